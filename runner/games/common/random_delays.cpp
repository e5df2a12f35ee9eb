#include "runner/games/common/random_delays.hpp"

#include <algorithm>

#include "core/streams.hpp"

namespace manyarms {

RandomDelays::RandomDelays(const PlannedProblem& planned)
    : law_(planned.delay_law->binding), batch_(planned.batch), horizon_(planned.problem.horizon) {}

void RandomDelays::start_game(std::uint64_t seed, std::uint64_t repetition) {
  law_.start(stream_key(seed, repetition, Stream::delay));
  while (!awaited_.empty()) awaited_.pop();  // A game that names the best arm may end early.
  due_.clear();
  arriving_ = 0;
}

bool RandomDelays::hold(std::uint64_t round, std::size_t seat, double reward) {
  constexpr std::uint64_t block = 256;
  if (round % block == 0) {
    draws_.resize(std::min(block, horizon_ - round));
    law_.draw(draws_);
  }
  const std::uint64_t due = round + rounded_delay(draws_[round % block], horizon_);
  if (due < horizon_) awaited_.push({due, round, seat, reward});
  for (; !awaited_.empty() && awaited_.top().due == round; awaited_.pop()) {
    due_.push_back(awaited_.top());
  }
  const bool is_whole = batch_ == 1 || round + 1 == horizon_;
  arriving_ = due_.size() - (is_whole ? 0 : due_.size() % batch_);
  return due < horizon_;
}

std::optional<RandomDelays::Reward> RandomDelays::next_arrival() {
  if (arriving_ == 0) return std::nullopt;
  --arriving_;
  const Reward reward = due_.front();
  due_.pop_front();
  return reward;
}

}  // namespace manyarms
