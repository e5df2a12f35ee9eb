// Loops over many numbers, in the widest vectors that this processor has. No result depends on
// the width.
#pragma once

#include <array>
#include <manyarms/detail/lanes.hpp>
#include <optional>
#include <span>

namespace manyarms {

/// False if one is NaN.
bool all_within(std::span<const double> values, double low, double high);

/// Cuts each term·`scale` into a whole part and two more digits of base `radix`, all rounded
/// towards zero, and returns the sum of each place. It returns nothing if a whole part has more
/// than one digit, or is NaN. The count is a multiple of `Columns::widest`, and the sums must stay
/// exact.
std::optional<std::array<double, 3>> sum_digits(std::span<const double> terms, double scale,
                                                double radix);

/// The scans and the random draws, which the host also lends to its plugins.
const detail::Lanes& widest_lanes();

}  // namespace manyarms
