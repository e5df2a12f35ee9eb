// Student's interval and test, made safe for skewed samples. docs/statistics.md has the formulas
// and the measured levels.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "runner/statistics/sample.hpp"

namespace manyarms {

struct Moments {
  double mean = 0;
  double std_error = 0;
  double skew = 0;  ///< The mean's skew is the sample's over √n. It lies in (−1, 1).
};

/// A constant sample has exactly that mean, and no error.
Moments moments_of(std::span<const double> sample);
Moments moments_of_difference(std::span<const double> a, std::span<const double> b);

/// Intervals and tests for samples of one size.
///
/// A sample that missed the far end of a long tail has both too low a mean and too low a variance,
/// which is why Student's interval fails. So a mean that lies t standard errors from the sample's
/// is judged by a larger variance: s²·(1 + 2·|skew|·t) towards the tail.
class Inference {
 public:
  /// Its intervals miss with the chance `level`.
  explicit Inference(std::size_t count, double level = significance);

  /// Estimates one policy's mean. Away from the tail, the limit is Student's or a tighter one.
  [[nodiscard]] Estimate estimate(const Moments& moments) const;
  /// Estimates a mean of differences, which may have a tail each way. Away from the one that was
  /// seen, the variance is s²·(1 + |skew|·t).
  [[nodiscard]] Estimate estimate_difference(const Moments& moments) const;
  /// Two-sided, against a mean difference of 0. It needs two values at least.
  [[nodiscard]] double p_value(const Moments& moments) const;

  /// The chance that n fair signs agree. No sample says more than that, however little it varies.
  [[nodiscard]] double least_p_value() const;
  /// Student's quantile at 1 − level/2.
  [[nodiscard]] double quantile() const { return quantile_; }

 private:
  [[nodiscard]] Estimate widened(const Moments& moments, double growth_below,
                                 double growth_above) const;

  std::size_t count_;
  double quantile_ = 0;
};

/// Holm's step-down adjustment (1979), in the order given.
std::vector<double> holm_adjusted(std::span<const double> p_values);

}  // namespace manyarms
