#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <manyarms/random.hpp>

namespace manyarms::detail {

/// The order in which a draw counts a few tied arms. A scan and a sprint share it, so that one
/// seed gives both the same choices. It is the order of a list to which each arm is appended when
/// its record changes, and in which the last of the tied fills the place of the one that is drawn.
class TieOrder {
 public:
  static constexpr std::size_t most_arms = 16;

  void reset() { arms_ = 0x0123456789abcdefU; }

  void put_last(std::size_t arm) {
    const std::uint64_t place = place_of(arm);
    const std::uint64_t later = place - 1;
    arms_ = (arms_ & ~(later | 15 * place)) | (arms_ & later) << 4U | arm;
  }

  /// `tied` has a bit for each of two arms or more.
  std::size_t draw(unsigned tied, Random& random) {
    std::uint64_t places = 0;
    std::size_t count = 0;
    for (; tied != 0; tied &= tied - 1, ++count) {
      places |= place_of(static_cast<std::size_t>(std::countr_zero(tied)));
    }
    const int last = std::countr_zero(places);
    for (std::size_t rank = random.below(count); ++rank < count;) places &= places - 1;
    const int drawn = std::countr_zero(places);
    const std::uint64_t difference = (arms_ >> last ^ arms_ >> drawn) % 16;
    arms_ ^= difference << last | difference << drawn;
    return (arms_ >> last) % 16;
  }

 private:
  /// The lowest bit of the arm's digit.
  [[nodiscard]] std::uint64_t place_of(std::size_t arm) const {
    constexpr std::uint64_t ones = 0x1111111111111111U;
    std::uint64_t differences = arms_ ^ arm * ones;
    differences |= differences >> 1U;
    return ~(differences | differences >> 2U) & ones;
  }

  std::uint64_t arms_ = 0;  // A hexadecimal digit for each, with the last in the lowest place.
};

}  // namespace manyarms::detail
