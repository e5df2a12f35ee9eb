#include "runner/games/common/random_delays.hpp"

#include <algorithm>
#include <bit>

#include "core/streams.hpp"

namespace manyarms {

RandomDelays::RandomDelays(const PlannedProblem& planned)
    : law_(planned.delay_law->binding),
      batch_(planned.batch),
      horizon_(planned.problem.horizon),
      soon_(std::bit_ceil(
          std::min<std::uint64_t>({4 * planned.problem.delay + 16, horizon_, 1U << 14U}))) {}

void RandomDelays::start_game(std::uint64_t seed, std::uint64_t repetition) {
  law_.start(stream_key(seed, repetition, Stream::delay));
  // A game that names the best arm may have ended early.
  for (std::vector<Reward>& rewards : soon_) rewards.clear();
  later_ = {};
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
  const std::size_t mask = soon_.size() - 1;
  if (const Reward held{due, round, seat, reward}; due < horizon_) {
    due - round <= mask ? soon_[due & mask].push_back(held) : later_.push(held);
  }
  // Those in the heap have waited longer, so their choices came first.
  for (; !later_.empty() && later_.top().due == round; later_.pop()) due_.push_back(later_.top());
  for (const Reward& held : soon_[round & mask]) due_.push_back(held);
  soon_[round & mask].clear();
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
