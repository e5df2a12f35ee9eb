#pragma once

#include <algorithm>
#include <cmath>
#include <manyarms/error.hpp>
#include <manyarms/kl.hpp>
#include <manyarms/record.hpp>
#include <string>
#include <string_view>

namespace manyarms {

/// The parameter `variance` of a policy that takes the mapped rewards to be Gaussian. Unless it is
/// given, it is that of a Gaussian problem, and otherwise 1/4, the most for rewards in [0, 1].
inline double gaussian_variance(const Setup& setup, const Problem& problem, const Scale& scale) {
  if (problem.family != "gaussian") return setup.number_or("variance", 0.25);
  if (!(problem.variance > 0) && !setup.given("variance")) {
    throw BadInput(
        "the rewards' variance is unknown or infinite. Give the one to allow for, as in "
        "variance=1");
  }
  return setup.number_or("variance", problem.variance / (scale.amplitude * scale.amplitude));
}

/// The divergence that a policy's user picked, or the one that fits the arms, on mapped rewards.
class Divergence {
 public:
  /// `name` is what the policy calls the choice: SMPyBandits has both "klucb" and "kl".
  static Parameters parameters(const char* name = "klucb") {
    return {Parameter::word(
                name, "None",
                "bernoulli|klucbBern|klBern, gaussian|klucbGauss|klGauss, "
                "poisson|klucbPoisson|klPoisson, exponential|klucbExp|klExp, "
                "gamma|klucbGamma|klGamma",
                "The divergence: bernoulli for a bounded family, or a given range that holds the "
                "rewards. Else the arms' own, or gaussian (SMPyBandits always takes bernoulli)")
                .as(Parameter::Role::family),
            Parameter::number("variance", "None",
                              "For gaussian, in units of mapped rewards: the problem's, unless "
                              "given")
                .above(0)
                .at_most(1e300)};
  }

  explicit Divergence(const Setup& setup, const char* name = "klucb")
      : Divergence(setup, name, setup.problem(), Scale(setup)) {}

  Divergence(const Setup& setup, const char* name, const Problem& problem, const Scale& scale)
      : variance_(gaussian_variance(setup, problem, scale)), shape_(problem.shape) {
    const bool bounded = scale.covers(problem);
    const bool own = !bounded && !problem.family.empty();
    const std::string_view word = setup.word_or(name, own ? problem.family.c_str() : "bernoulli");
    if (word == "gaussian") {
      family_ = Family::gaussian;
    } else if (word == "bernoulli") {
      if (!bounded) refuse(problem, name, word, "within [lower, lower + amplitude]");
    } else {
      if (problem.low < scale.lower) refuse(problem, name, word, "of at least `lower`");
      family_ = word == "poisson" ? Family::poisson : Family::gamma;
      if (word == "exponential") shape_ = 1;
    }
  }

  [[nodiscard]] bool is_bernoulli() const { return family_ == Family::bernoulli; }
  [[nodiscard]] bool is_gaussian() const { return family_ == Family::gaussian; }
  /// The variance that the Gaussian divergence assumes.
  [[nodiscard]] double variance() const { return variance_; }

  /// kl(m, q).
  double operator()(double m, double q) const {
    if (family_ == Family::bernoulli) return kl_bernoulli(m, q);
    if (family_ == Family::gaussian) return kl_gaussian(m, q, variance_);
    return family_ == Family::poisson ? kl_poisson(m, q) : kl_gamma(m, q, shape_);
  }

  /// U(m, δ) = sup { q : kl(m, q) ≤ δ }.
  [[nodiscard]] double upper(double m, double delta) const {
    if (family_ == Family::bernoulli) return kl_upper_bernoulli(m, delta);
    if (family_ == Family::gaussian) return kl_upper_gaussian(m, delta, variance_);
    return family_ == Family::poisson ? kl_upper_poisson(m, delta)
                                      : kl_upper_gamma(m, delta, shape_);
  }

  /// Whether U(mean, level / pulls) > q, for level ≥ 0. It solves nothing, and mostly divides and
  /// takes logarithms of nothing either.
  [[nodiscard]] bool upper_exceeds(const Record& arm, double level, double q) const {
    const double n = arm.pulls;
    const double gap = q * n - arm.sum;
    const double signed_square = gap * std::abs(gap);
    if (family_ == Family::gaussian) return signed_square < 2 * variance_ * level * n;
    if (family_ == Family::bernoulli) {
      if (q >= 1) return false;
      const detail::Fraction most = detail::kl_bernoulli_at_most(arm.sum, q * n, n);
      if (gap < 0 || n * most.above < level * most.below) return true;
    }
    return gap < 0 || barely_exceeds(arm, level, q);
  }

 private:
  enum class Family { bernoulli, gaussian, poisson, gamma };

  /// This is `upper_exceeds` for a q at or above the mean.
  [[nodiscard, gnu::noinline]] bool barely_exceeds(const Record& arm, double level,
                                                   double q) const {
    if (family_ == Family::bernoulli) {
      const double n = arm.pulls;
      const detail::Fraction least = detail::kl_bernoulli_at_least(arm.sum, q * n, n);
      if (n * least.above > level * least.below) return false;
    }
    return q < infinity && arm.pulls * (*this)(arm.mean(), q) < level;
  }

  [[noreturn, gnu::cold]] static void refuse(const Problem& problem, const char* name,
                                             std::string_view word, const char* range) {
    std::string message = std::string(name).append("=").append(word).append(" needs rewards ");
    message.append(range).append(", but they lie in [").append(to_text(problem.low)).append(", ");
    message.append(to_text(problem.high)).append("]. Use ").append(name).append("=gaussian, or ");
    if (problem.is_bounded()) {
      message.append("set lower=").append(to_text(problem.low));
      message.append(", amplitude=").append(to_text(problem.high - problem.low));
    } else {
      message.append("clip the arms with min and max");
    }
    throw BadInput(message);
  }

  Family family_ = Family::bernoulli;
  double variance_;
  double shape_;
};

}  // namespace manyarms
