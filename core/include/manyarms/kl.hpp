// Kullback-Leibler divergences between two laws of one family, given by their means, and their
// upper confidence bounds U(m, δ) = sup { q : kl(m, q) ≤ δ }. Bounds are good to about 1e-12.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace manyarms {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

namespace detail {

/// x·log(x/y), with 0·log 0 = 0.
inline double relative_entropy(double x, double y) {
  if (x <= 0) return 0;
  if (y <= 0) return infinity;
  return x * (x / y < infinity ? std::log(x / y) : std::log(x) - std::log(y));
}

/// The root of exp(u) − 1 − u = y on the side of `u`, which must lie beyond it. The function is
/// convex, so Newton's steps only move inwards.
inline double solve_exp_excess(double y, double u) {
  for (int i = 0; i < 64; ++i) {
    const double slope = std::expm1(u);
    const double step = (slope - u - y) / slope;
    u -= step;
    if (!(std::abs(step) > 1e-8 * std::abs(u) + 1e-15)) break;
  }
  return u;
}

/// The Bernoulli bound for any 0 < m < 1, by Newton's method from above on y = −log(1 − q), in
/// which the divergence is convex and well scaled even where q rounds to 1.
inline double bernoulli_upper_from_above(double m, double delta) {
  const double target = delta - m * std::log(m) - (1 - m) * std::log1p(-m);
  const double pinsker = m + std::sqrt(delta / 2);
  double y = target / (1 - m);
  if (pinsker < 1) y = std::min(y, -std::log1p(-pinsker));
  for (int i = 0; i < 64; ++i) {
    const double q = -std::expm1(-y);
    const double step = ((1 - m) * y - m * std::log(q) - target) * q / (q - m);
    y -= step;
    if (!(step > 1e-7 * (q - m))) break;
  }
  return -std::expm1(-y);
}

struct Fraction {
  double above;
  double below;
};

// For m ≤ q < 1, the Bernoulli kl(m, q) is (q − m)²/2 times the mean of 1 / x(1 − x), for x drawn
// from [m, q] with a density in proportion to x − m. That function's fourth derivative is positive,
// so Gauss's rule of two points falls short of the mean, and Lobatto's of three exceeds it. To
// spare a division, both may be given n·m and n·q, with n.

inline Fraction kl_bernoulli_at_least(double m, double q, double n = 1) {
  constexpr double root_six = 2.449489742783178;
  const double gap = q - m;
  const double low = m + gap * (0.6 - root_six / 10);
  const double high = m + gap * (0.6 + root_six / 10);
  const double at_low = low * (n - low);
  const double at_high = high * (n - high);
  return {gap * gap * ((0.25 - root_six / 36) * at_high + (0.25 + root_six / 36) * at_low),
          at_low * at_high};
}

inline Fraction kl_bernoulli_at_most(double m, double q, double n = 1) {
  const double gap = q - m;
  const double inner = m + gap * 0.6;
  const double at_m = m * (n - m);
  const double at_inner = inner * (n - inner);
  const double at_q = q * (n - q);
  return {gap * gap * (at_inner * (2 * at_q + 9 * at_m) + 25 * at_m * at_q),
          72 * at_m * at_q * at_inner};
}

/// The first terms of the Bernoulli bound's series in z = √(2δ / m(1 − m)).
inline double bernoulli_upper_series(double m, double z) {
  const double v = m * (1 - m);
  return m + v * z * (1 + z * ((1 - 2 * m) * (1.0 / 3) + z * (1 - 13 * v) * (1.0 / 36)));
}

}  // namespace detail

inline double kl_bernoulli(double m, double q) {
  return std::max(0.0, detail::relative_entropy(m, q) + detail::relative_entropy(1 - m, 1 - q));
}

inline double kl_gaussian(double m, double q, double variance) {
  return (m - q) * (m - q) / (2 * variance);
}

inline double kl_poisson(double m, double q) {
  return std::max(0.0, q - m + detail::relative_entropy(m, q));
}

/// The divergence between gamma laws of one shape. Shape 1 is the exponential law.
inline double kl_gamma(double m, double q, double shape) {
  if (m == q) return 0;
  if (m <= 0 || q <= 0 || m / q == infinity) return infinity;
  return shape * std::max(0.0, m / q - 1 - std::log(m / q));
}

inline double kl_upper_bernoulli(double m, double delta) {
  if (m >= 1 || delta == infinity) return 1;
  if (delta <= 0) return m;
  if (m <= 0) return -std::expm1(-delta);
  // The inverted Taylor series in z starts so close that one or two of Halley's steps finish.
  const double v = m * (1 - m);
  const double z = std::sqrt(2 * delta / v);
  double q = detail::bernoulli_upper_series(m, z);
  if (z < 1e-3) return q;
  for (int i = 0; i < 3 && z < 4 && m < q && q < 1; ++i) {
    const double gap = q - m;
    const double w = q * (1 - q);
    const double excess = m * std::log(m / q) + (1 - m) * std::log((1 - m) / (1 - q)) - delta;
    const double step = 2 * excess * gap * w / (2 * gap * gap - excess * (gap * gap + v));
    if (std::abs(step) < 1e-4 * std::min(gap, 1 - q)) return q - step;
    q -= step;
  }
  return detail::bernoulli_upper_from_above(m, delta);
}

inline double kl_upper_gaussian(double m, double delta, double variance) {
  return m + std::sqrt(2 * variance * std::max(delta, 0.0));
}

inline double kl_upper_poisson(double m, double delta) {
  if (delta <= 0) return m;
  const double y = delta / m;
  if (m <= 0 || y == infinity) return delta;
  return m * std::exp(detail::solve_exp_excess(y, std::min(std::sqrt(2 * y), std::log(2 + 2 * y))));
}

inline double kl_upper_gamma(double m, double delta, double shape) {
  if (delta <= 0 || m <= 0) return m;
  const double y = delta / shape;
  if (y == infinity) return infinity;
  // The factor is applied in two halves, since the whole can overflow where the bound does not.
  const double half = std::exp(-detail::solve_exp_excess(y, -std::sqrt(2 * y) - y) / 2);
  return m * half * half;
}

}  // namespace manyarms
