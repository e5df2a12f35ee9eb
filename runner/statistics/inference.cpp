#include "runner/statistics/inference.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace manyarms {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Student = boost::math::students_t_distribution<double, InDoubles>;

/// The variance gained for each standard error moved, where `skew` is positive if the move is
/// towards the long tail. To first order a known skew gives just that. But a sample that missed the
/// tail understates its skew, and where two tails oppose it may have the wrong sign.
double growth(double skew) { return skew > 0 ? 2 * skew : -skew; }

/// One policy's regret has one tail, so its short side needs no widening. A lone far value has a
/// skew near 1, and moves the mean by one standard error: this takes about that much back.
double growth_with_one_tail(double skew) { return skew > 0 ? growth(skew) : -0.8 * skew * skew; }

/// One pass, since it is made for each pair of policies. Measuring from the first value avoids
/// cancellation, and long double keeps cubes in range.
template <class ValueAt>
Moments moments_in(std::size_t count, ValueAt value_at) {
  const long double origin = value_at(0);
  long double first = 0;
  long double second = 0;
  long double third = 0;
  for (std::size_t i = 1; i < count; ++i) {
    const long double x = value_at(i) - origin;
    first += x;
    second += x * x;
    third += x * x * x;
  }
  const auto n = static_cast<long double>(count);
  const long double shift = first / n;
  const long double squares = second - shift * first;
  const long double cubes = third - 3 * shift * second + 2 * shift * shift * first;
  const auto mean = static_cast<double>(origin + shift);
  if (!(squares > 0)) return {.mean = mean};
  return {mean, static_cast<double>(std::sqrt(squares / (n - 1) / n)),
          static_cast<double>(cubes / (squares * std::sqrt(squares)))};
}

/// The t at which t / √(1 + growth·t) reaches the quantile, on one side.
double reach(double quantile, double its_growth) {
  const double half = its_growth * quantile / 2;
  return quantile * (half + std::hypot(1.0, half));
}

}  // namespace

Moments moments_of(std::span<const double> sample) {
  return moments_in(sample.size(), [&](std::size_t i) { return sample[i]; });
}

Moments moments_of_difference(std::span<const double> a, std::span<const double> b) {
  return moments_in(a.size(), [&](std::size_t i) { return a[i] - b[i]; });
}

Inference::Inference(std::size_t count, double level) : count_(count) {
  if (count < 2) return;
  quantile_ = boost::math::quantile(Student(static_cast<double>(count - 1)), 1 - level / 2);
}

Estimate Inference::estimate(const Moments& moments) const {
  return widened(moments, growth_with_one_tail(-moments.skew), growth_with_one_tail(moments.skew));
}

Estimate Inference::estimate_difference(const Moments& moments) const {
  return widened(moments, growth(-moments.skew), growth(moments.skew));
}

Estimate Inference::widened(const Moments& moments, double growth_below,
                            double growth_above) const {
  if (count_ < 2) return {moments.mean};
  return {moments.mean, moments.std_error,
          Interval{moments.mean - moments.std_error * reach(quantile_, growth_below),
                   moments.mean + moments.std_error * reach(quantile_, growth_above)}};
}

double Inference::p_value(const Moments& moments) const {
  if (moments.mean == 0 || !std::isfinite(moments.mean)) return 1;
  const double t = moments.mean / moments.std_error;
  if (std::isinf(t * t)) return least_p_value();
  const double score =
      std::abs(t) / std::sqrt(1 + growth(t > 0 ? -moments.skew : moments.skew) * std::abs(t));
  const double tail = boost::math::cdf(Student(static_cast<double>(count_ - 1)), -score);
  return std::max(2 * tail, least_p_value());
}

double Inference::least_p_value() const { return std::exp2(1 - static_cast<double>(count_)); }

std::vector<double> holm_adjusted(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> adjusted(p_values.size());
  double highest = 0;
  std::size_t left = order.size();
  for (const std::size_t i : order) {
    highest = std::max(highest, static_cast<double>(left--) * p_values[i]);
    adjusted[i] = std::min(highest, 1.0);
  }
  return adjusted;
}

}  // namespace manyarms
