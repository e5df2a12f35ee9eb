#pragma once

#include <cstddef>
#include <cstdint>
#include <manyarms/detail/fixed_delay.hpp>

namespace manyarms::detail {

/// What an arm's next pulls will pay. It may be empty.
struct DrawnRewards {
  const double* next = nullptr;
  const double* end = nullptr;
};

/// Rounds to play in one go, from rewards that were drawn ahead. Each is a choice, and then that
/// arm's next reward. Play stops at `end`, or with `is_chosen` set at a choice that has no reward.
struct Rounds {
  DrawnRewards* rewards;  ///< One for each arm.
  std::size_t arms;
  bool has_all_rewards = true;  ///< False if only the chosen arm ever has any.
  FixedDelay* delay = nullptr;  ///< If there is one, the rewards go through it.
  /// The choice of each round before `noted_rounds` is written here.
  std::uint32_t* noted = nullptr;
  std::uint64_t noted_rounds = 0;
  std::uint64_t round = 0;  ///< The next to be paid. It is also the number of that choice.
  std::uint64_t end = 0;
  std::size_t arm = 0;     ///< The last choice.
  bool is_chosen = false;  ///< Whether that is the choice of `round`.
};

}  // namespace manyarms::detail
