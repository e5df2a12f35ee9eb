#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <manyarms/random.hpp>

namespace manyarms::detail {

/// The order in which a draw counts a few tied arms. A scan and a sprint share it, so that one
/// seed gives both the same choices. It is the order of a list to which each arm is appended when
/// its record changes, and in which the last fills the place of one that is drawn.
class TieOrder {
 public:
  static constexpr std::size_t most_arms = 16;

  void reset() {
    for (std::size_t arm = 0; arm < most_arms; ++arm) put_last(arm);
  }

  void put_last(std::size_t arm) { places_[arm] = last_ += most_arms; }

  /// `tied` has a bit for each of two arms or more.
  std::size_t draw(unsigned tied, Random& random) {
    std::array<std::uint64_t, most_arms> keys;
    std::size_t count = 0;
    for (; tied != 0; tied &= tied - 1) {
      const auto arm = static_cast<std::size_t>(std::countr_zero(tied));
      keys[count++] = places_[arm] + arm;
    }
    std::array<std::uint8_t, most_arms> in_order{};
    for (std::size_t i = 0; i < count; ++i) {
      std::size_t before = 0;
      for (std::size_t j = 0; j < count; ++j) before += keys[j] < keys[i] ? 1 : 0;
      in_order[before] = static_cast<std::uint8_t>(keys[i] % most_arms);
    }
    const std::size_t drawn = in_order[random.below(count)];
    places_[in_order[count - 1]] = places_[drawn];
    return drawn;
  }

 private:
  std::array<std::uint64_t, most_arms> places_{};  // Multiples of `most_arms`.
  std::uint64_t last_ = 0;
};

}  // namespace manyarms::detail
