#pragma once

#include <algorithm>
#include <manyarms/kl_index_policy.hpp>

#include "policies/common/index_terms.hpp"
#include "policies/common/least_sums.hpp"

namespace manyarms {

/// A `KlIndexPolicy` whose level reads only the arm's count, and never rises with it. That allows
/// two short cuts, which `detail::AnyFormula` and `detail::LeaderWalk` define. It may also declare
/// that level's `growth`, where `log_of_share` stands for log(t/N).
template <class Formula>
class CountKlPolicy : public KlIndexPolicy<Formula> {
 public:
  static Parameters parameters() {
    return KlIndexPolicy<Formula>::parameters(Scale::fitted_parameters());
  }

  static constexpr Growth growth = Growth::unknown;

  explicit CountKlPolicy(const Setup& setup) : KlIndexPolicy<Formula>(setup) {}

  [[nodiscard]] bool exceeds(const Record& arm, const Time& time, double q) const {
    return terms_.exceeds(this->kl(), arm, level_at(arm.pulls, time), q);
  }

  /// The Bernoulli U(m, δ) is concave in δ, so its tangent bounds it, tightly where it bends
  /// little.
  [[nodiscard]] double later_bound(const detail::EarlierBound& earlier, const Time& now) const {
    const auto& [arm, bound, then] = earlier;
    const double each = 1 / arm.pulls;
    const double gap = bound - arm.sum * each;
    if (!this->kl().is_bernoulli() || !(gap > 0 && bound < 1)) return infinity;
    const double more = (level_at(arm.pulls, now) - level_at(arm.pulls, then)) * each;
    const double rise = more * bound * (1 - bound) / gap;
    return rise < 0.02 * std::min(gap, 1 - bound) ? bound + rise : infinity;
  }

  [[nodiscard]] detail::LeastSums least_sums(const detail::Lead& lead) const {
    return least_sums_of_kl(lead, this->kl(), level_at(lead.last_pulls, lead.time));
  }

  [[nodiscard]] detail::Shape shape() const {
    if (Formula::growth == Growth::unknown) return detail::Shape::unknown;
    const bool is_hinge = Formula::growth == Growth::log_of_share && this->kl().is_gaussian();
    return is_hinge ? detail::Shape::hinge : KlTerms::shape(this->kl());
  }

  [[nodiscard]] double x_at(const Time& time) const {
    if (Formula::growth != Growth::shared) return time.log_t;
    return KlTerms::x_at(this->kl(), level_at(0, time));
  }

  [[nodiscard]] detail::Terms terms(const Record& arm, const Time& time, detail::Fit fit) const {
    const Divergence& kl = this->kl();
    if (Formula::growth == Growth::shared) return terms_.terms(arm, level_at(0, time), fit);
    if (kl.is_gaussian()) return hinge_terms(arm, 2 * kl.variance() * this->c(), arm.pulls);
    const double log_n = std::log(arm.pulls);
    const detail::Terms in_level = terms_.terms(arm, this->c() * (time.log_t - log_n), fit);
    const double slope = in_level.b * this->c();
    return {in_level.a - slope * log_n, slope};
  }

 private:
  [[nodiscard]] double level_at(double pulls, const Time& time) const {
    return this->c() * static_cast<const Formula&>(*this).level({.pulls = pulls}, time);
  }

  KlTerms terms_;
};

}  // namespace manyarms
