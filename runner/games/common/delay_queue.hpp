#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "plugins/loaded.hpp"
#include "runner/experiment/planned_problem.hpp"
#include "runner/games/common/random_delays.hpp"

namespace manyarms {

/// Holds rewards back. With delay d, the reward for choice t is due after choice t + d, and due
/// rewards go out once there are `batch` of them. What is due when the game ends goes out then.
/// If delays are drawn, rewards come in any order.
class DelayQueue {
 public:
  explicit DelayQueue(const PlannedProblem& planned)
      : delay_(planned.delay),
        batch_(planned.batch),
        horizon_(planned.problem.horizon),
        ever_due_(horizon_ - std::min(delay_, horizon_)),
        ring_size_(std::min(ever_due_, delay_ + batch_)),
        random_(planned.delay_law ? std::make_unique<RandomDelays>(planned) : nullptr),
        is_prompt_(delay_ == 0 && batch_ == 1 && !random_) {}

  [[nodiscard]] bool is_prompt() const { return is_prompt_; }

  void start_game(std::uint64_t seed, std::uint64_t repetition) {
    if (random_) random_->start_game(seed, repetition);
    delivered_ = newest_ = oldest_ = 0;
    next_delivery_ = round_of_delivery();
  }

  /// Call after each choice. A prompt queue keeps nothing, so it may be left out of some rounds.
  /// If the receiver has `never_rewarded(round)`, it is told of each reward that will never come.
  template <class Receiver>
  void carry(Receiver& policy, std::uint64_t round, std::size_t seat, double reward) {
    if (is_prompt()) return policy.numbered_reward(seat, reward, static_cast<ChoiceNumber>(round));
    if (random_) return carry_at_random(policy, round, seat, reward);
    if (round < ever_due_) {
      if (newest_ == ring_.size()) ring_.emplace_back();
      ring_[newest_] = {seat, reward};
      newest_ = after(newest_);
    } else {
      give_up(policy, round);
    }
    if (round != next_delivery_) return;
    for (; delivered_ + delay_ <= round; ++delivered_, oldest_ = after(oldest_)) {
      const HeldReward& held = ring_[oldest_];
      policy.numbered_reward(held.seat, held.reward, static_cast<ChoiceNumber>(delivered_));
    }
    next_delivery_ = round_of_delivery();
  }

 private:
  struct HeldReward {
    std::size_t seat;
    double reward;
  };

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

  [[nodiscard]] std::size_t after(std::size_t place) const {
    return place + 1 == ring_size_ ? 0 : place + 1;
  }
  [[nodiscard]] std::uint64_t round_of_delivery() const {
    return std::min(delivered_ + delay_ + batch_, horizon_) - 1;
  }

  std::uint64_t delay_;
  std::uint64_t batch_;
  std::uint64_t horizon_;
  std::uint64_t ever_due_;  // The rewards of later choices never are.
  std::size_t ring_size_;
  std::unique_ptr<RandomDelays> random_;
  bool is_prompt_;
  std::vector<HeldReward> ring_;  // It grows to that size as it is first filled.
  std::size_t newest_ = 0;        // Where the next reward goes.
  std::size_t oldest_ = 0;
  std::uint64_t delivered_ = 0;
  std::uint64_t next_delivery_ = 0;
};

}  // namespace manyarms
