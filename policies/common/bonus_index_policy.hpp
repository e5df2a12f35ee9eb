#pragma once

#include <cmath>
#include <manyarms/index_policy.hpp>

#include "policies/common/exploration.hpp"
#include "policies/common/index_terms.hpp"
#include "policies/common/least_sums.hpp"

namespace manyarms {

/// An index policy whose index is mean + √(level / pulls). `Formula` supplies
///
///     double level(const Record& arm, const Time& time) const;
///
/// which reads only the arm's count, is never negative, never rises with that count and never falls
/// as time passes. It may also declare that level's `growth`.
template <class Formula>
class BonusIndexPolicy : public IndexPolicy<Formula> {
 public:
  static constexpr bool monotone = true;
  static constexpr Growth growth = Growth::unknown;

  explicit BonusIndexPolicy(const Setup& setup) : IndexPolicy<Formula>(setup) {}

  [[nodiscard]] double index(const Record& arm, const Time& time) const {
    return mean_plus_bonus(arm, level_of(arm, time));
  }

  /// With no root and no division.
  [[nodiscard]] bool exceeds(const Record& arm, const Time& time, double q) const {
    const double gap = q * arm.pulls - arm.sum;
    return gap * std::abs(gap) < level_of(arm, time) * arm.pulls;
  }

  [[nodiscard]] detail::LeastSums least_sums(const detail::Lead& lead) const {
    return least_sums_of_bonus(lead, level_of({.pulls = lead.last_pulls}, lead.time));
  }

  static detail::Shape shape() {
    if (Formula::growth == Growth::unknown) return detail::Shape::unknown;
    return Formula::growth == Growth::shared ? detail::Shape::root : detail::Shape::hinge;
  }

  [[nodiscard]] double x_at(const Time& time) const {
    return Formula::growth == Growth::shared ? std::sqrt(level_of({}, time)) : time.log_t;
  }

  [[nodiscard]] detail::Terms terms(const Record& arm, const Time& /*time*/,
                                    detail::Fit /*fit*/) const
      requires(Formula::growth == Growth::log_of_share) {
    return hinge_terms(arm, own().factor(), own().share(arm));
  }

 private:
  [[nodiscard]] const Formula& own() const { return static_cast<const Formula&>(*this); }

  [[nodiscard]] double level_of(const Record& arm, const Time& time) const {
    return own().level(arm, time);
  }
};

/// The same for the level factor·log⁺(t / share). `Formula` supplies `factor()` and `share(arm)`.
template <class Formula>
class ShareIndexPolicy : public BonusIndexPolicy<Formula> {
 public:
  static constexpr Growth growth = Growth::log_of_share;

  explicit ShareIndexPolicy(const Setup& setup) : BonusIndexPolicy<Formula>(setup) {}

  [[nodiscard]] double level(const Record& arm, const Time& time) const {
    const auto& formula = static_cast<const Formula&>(*this);
    return formula.factor() * log_plus(time.t / formula.share(arm));
  }
};

}  // namespace manyarms
