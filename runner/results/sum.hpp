#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

namespace manyarms {

/// A sum of up to 2^25 doubles whose value doesn't depend on their order or grouping, so that
/// threads, ranks and resumed runs agree to the bit.
///
/// The number line is cut at fixed places into bins of 38 bits. Each term is cut likewise, and the
/// three highest bins that any term has reached are summed as integers, with no carries. That keeps
/// 76 bits or more below the largest term (after Demmel and Nguyen, "Parallel Reproducible
/// Summation", 2015). The layout is stored as it is: see docs/results.md.
class Sum {
 public:
  void add(double term) {
    double rest = term * power_of_two(-width * top_);
    if (!(std::abs(rest) < bin)) [[unlikely]] {
      return add_beyond(term);
    }
    for (std::int64_t& sum : bins_) {
      const auto part = static_cast<std::int64_t>(rest);
      sum += part;
      rest = (rest - static_cast<double>(part)) * bin;
    }
  }

  /// It adds each in turn, to the same bits, but in vector instructions. It takes up to 2^15.
  void add_all(std::span<const double> terms);

  void merge(Sum other);
  [[nodiscard]] double value() const;

 private:
  static constexpr int width = 38;
  static constexpr double bin = 0x1p38;

  static double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52U);
  }

  void add_beyond(double term);
  void raise_top(int top);

  std::array<std::int64_t, 3> bins_{};  // Bin i counts units of 2^(38·(top − i)).
  std::int32_t top_ = -26;
  float not_finite_ = 0;  // The sum of the infinite and NaN terms.
};

}  // namespace manyarms
