// The loop of a `Stretch`, within a plugin. Calls name the class, so that they are direct and
// inline.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <manyarms/detail/rounds.hpp>
#include <manyarms/detail/streak.hpp>
#include <manyarms/policy.hpp>
#include <type_traits>
#include <utility>

namespace manyarms::detail {

template <class P>
std::size_t choose_directly(P& policy, ChoiceNumber number) {
  if constexpr (std::is_same_v<decltype(&P::numbered_choice), decltype(&Policy::numbered_choice)>) {
    return policy.P::choice();
  } else {
    return policy.P::numbered_choice(number);
  }
}

template <class P>
void pay_directly(P& policy, std::size_t arm, double reward, ChoiceNumber number) {
  if constexpr (std::is_same_v<decltype(&P::numbered_reward), decltype(&Policy::numbered_reward)>) {
    policy.P::get_reward(arm, reward);
  } else {
    policy.P::numbered_reward(arm, reward, number);
  }
}

/// Returns the next round. A streak ends with a choice, so the last round is never part of one.
template <class P>
std::uint64_t play_streak(P& policy, Rounds& rounds) {
  DrawnRewards& rewards = rounds.rewards[rounds.arm];
  const std::size_t most =
      std::min(static_cast<std::size_t>(rewards.end - rewards.next), rounds.end - rounds.round - 1);
  const std::size_t used =
      most > 0 ? policy.play_streak(rounds.arm, Upcoming{{rewards.next, most}}) : 0;
  if (used == 0) return rounds.round;
  if (rounds.round < rounds.noted_rounds) {
    std::fill_n(rounds.noted + rounds.round, std::min(used, rounds.noted_rounds - rounds.round),
                static_cast<std::uint32_t>(rounds.arm));
  }
  rewards.next += used;
  return rounds.round += used;
}

template <class P>
void play_rounds(P& policy, Rounds& rounds) {
  DrawnRewards* const rewards = rounds.rewards;
  FixedDelay* const delay = rounds.delay;
  // These are kept in registers, and `rounds` is brought up to date for whoever else reads it.
  std::size_t arm = rounds.arm;
  bool is_chosen = std::exchange(rounds.is_chosen, false);
  for (std::uint64_t round = rounds.round; round < rounds.end; rounds.round = ++round) {
    if constexpr (plays_sprints<P>) {
      if (policy.is_due_to_sprint()) [[unlikely]] {
        rounds.is_chosen = is_chosen;
        policy.play_sprint(rounds);
        if (rounds.round == rounds.end) return;
        round = rounds.round;
        arm = rounds.arm;
        is_chosen = std::exchange(rounds.is_chosen, false);
      }
    }
    if (!std::exchange(is_chosen, false)) [[likely]] {
      [[maybe_unused]] const std::size_t last = arm;
      rounds.arm = arm = choose_directly(policy, static_cast<ChoiceNumber>(round));
      if constexpr (plays_streaks<P>) {
        if (delay == nullptr && arm == last) round = play_streak(policy, rounds);
      }
    }
    if (arm >= rounds.arms || rewards[arm].next == rewards[arm].end) [[unlikely]] {
      rounds.is_chosen = true;
      return;
    }
    if (round < rounds.noted_rounds) [[unlikely]] {
      rounds.noted[round] = static_cast<std::uint32_t>(arm);
    }
    const double reward = *rewards[arm].next++;
    if (delay == nullptr) [[likely]] {
      pay_directly(policy, arm, reward, static_cast<ChoiceNumber>(round));
    } else {
      delay->carry(round, arm, reward, [&](std::size_t earlier, double late, std::uint64_t number) {
        pay_directly(policy, earlier, late, static_cast<ChoiceNumber>(number));
      });
    }
  }
}

}  // namespace manyarms::detail
