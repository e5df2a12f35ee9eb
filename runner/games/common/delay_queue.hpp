#pragma once

#include <cstddef>
#include <cstdint>
#include <manyarms/detail/fixed_delay.hpp>
#include <memory>
#include <vector>

#include "plugins/loaded.hpp"
#include "runner/experiment/planned_problem.hpp"
#include "runner/games/common/random_delays.hpp"

namespace manyarms {

/// Holds rewards back, as `detail::FixedDelay` says. If delays are drawn, rewards come in any
/// order.
class DelayQueue {
 public:
  explicit DelayQueue(const PlannedProblem& planned)
      : fixed_(planned.delay, planned.batch, planned.problem.horizon),
        random_(planned.delay_law ? std::make_unique<RandomDelays>(planned) : nullptr),
        is_prompt_(planned.delay == 0 && planned.batch == 1 && !random_),
        ring_(random_ ? 0 : fixed_.most_held()) {}

  [[nodiscard]] bool is_prompt() const { return is_prompt_; }
  [[nodiscard]] bool is_random() const { return random_ != nullptr; }
  /// For a loop that carries rewards itself. It is null if they are prompt, or delayed at random.
  detail::FixedDelay* fixed() { return is_prompt_ || random_ ? nullptr : &fixed_; }

  void start_game(std::uint64_t seed, std::uint64_t repetition) {
    if (random_) random_->start_game(seed, repetition);
    fixed_.start_game(ring_);
  }

  /// Call after each choice. A prompt queue keeps nothing, so it may be left out of some rounds.
  /// If the receiver has `never_rewarded(round)`, it is told of each reward that will never come.
  template <class Receiver>
  void carry(Receiver& policy, std::uint64_t round, std::size_t seat, double reward) {
    if (is_prompt()) return policy.numbered_reward(seat, reward, static_cast<ChoiceNumber>(round));
    if (random_) return carry_at_random(policy, round, seat, reward);
    if (!fixed_.is_ever_due(round)) give_up(policy, round);
    fixed_.carry(round, seat, reward, [&](std::size_t earlier, double late, std::uint64_t number) {
      policy.numbered_reward(earlier, late, static_cast<ChoiceNumber>(number));
    });
  }

 private:
  template <class Receiver>
  [[gnu::noinline]] void carry_at_random(Receiver& policy, std::uint64_t round, std::size_t seat,
                                         double reward) {
    if (!random_->hold(round, seat, reward)) give_up(policy, round);
    while (const auto held = random_->next_arrival()) {
      policy.numbered_reward(held->seat, held->value, static_cast<ChoiceNumber>(held->round));
    }
  }

  template <class Receiver>
  static void give_up([[maybe_unused]] Receiver& policy, [[maybe_unused]] std::uint64_t round) {
    if constexpr (requires { policy.never_rewarded(round); }) policy.never_rewarded(round);
  }

  detail::FixedDelay fixed_;
  std::unique_ptr<RandomDelays> random_;
  bool is_prompt_;
  std::vector<detail::FixedDelay::Held> ring_;
};

}  // namespace manyarms
