// Index policies that discount their past, and their two confidence bounds.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <manyarms/divergence.hpp>
#include <manyarms/policy.hpp>
#include <vector>

#include "policies/changing/discount_search.hpp"
#include "policies/common/arm_set.hpp"
#include "policies/common/memory_span.hpp"

namespace manyarms {

/// m + √(α·level / 2N).
class RootBound {
 public:
  static Parameters parameters() {
    return {Parameter::number("alpha", "1", "Exploration factor").above(0)};
  }

  explicit RootBound(const Setup& setup) : factor_(setup.number("alpha") / 2) {}

  [[nodiscard]] double index(const Record& arm, double level) const {
    return arm.mean() + std::sqrt(factor_ * level / arm.pulls);
  }
  /// Whether the index is above q.
  [[nodiscard]] bool exceeds(const Record& arm, double level, double q) const {
    const double gap = q - arm.mean();
    return gap < 0 || gap * gap * arm.pulls < factor_ * level;
  }
  [[nodiscard]] static double ceiling() { return infinity; }
  [[nodiscard]] Tangent tangent(double m, double q) const {
    return {(m + q) / 2, factor_ / (2 * (q - m))};
  }

 private:
  double factor_;
};

/// sup { q : N·kl(m, q) ≤ c·level }.
class KlBound {
 public:
  static Parameters parameters() {
    return Divergence::parameters() +
           Parameters{Parameter::number("c", "1", "Exploration factor").above(0)};
  }

  explicit KlBound(const Setup& setup) : kl_(setup), c_(setup.number("c")) {}

  [[nodiscard]] double index(const Record& arm, double level) const {
    const double delta = c_ * level / arm.pulls;
    // In this range `upper`'s `expm1` is slow, and has no digits to save.
    const bool is_plain = arm.sum == 0 && delta > 0.5 && delta < 30 && kl_.is_bernoulli();
    return is_plain ? 1 - std::exp(-delta) : kl_.upper(arm.mean(), delta);
  }
  /// It solves nothing. The test is made for one pull, so that a tiny count can't underflow.
  [[nodiscard]] bool exceeds(const Record& arm, double level, double q) const {
    return kl_.upper_exceeds({.pulls = 1, .sum = arm.mean()}, c_ * level / arm.pulls, q);
  }
  /// No index is higher.
  [[nodiscard]] double ceiling() const { return kl_.is_bernoulli() ? 1 : infinity; }
  /// Where the index is q, above m and under the ceiling. For gamma arms it is not concave.
  [[nodiscard]] Tangent tangent(double m, double q) const {
    if (!kl_.is_bernoulli() && !kl_.is_gaussian()) return {};
    const double slope = (kl_.is_bernoulli() ? q * (1 - q) : kl_.variance()) / (q - m);
    return {q - slope * kl_(m, q), c_ * slope};
  }

 private:
  Divergence kl_;
  double c_;
};

/// Plays the highest `Bound::index`, ties uniformly, and first any arm with no reward.
template <class Bound>
class DiscountedPolicy : public Policy {
 public:
  static Parameters parameters() {
    return Parameters{
               discount_parameter(),
               Parameter::boolean("useRealDiscount", "true", "Has no effect, as in SMPyBandits")} +
           Bound::parameters() + Scale::fitted_parameters();
  }

  explicit DiscountedPolicy(const Setup& setup) : DiscountedPolicy(setup, discount_of(setup)) {}
  DiscountedPolicy(const Setup& setup, double gamma)
      : setup_(setup),
        arms_(setup.problem().arms),
        scale_(setup),
        memory_(gamma),
        bound_(setup),
        search_(setup.lanes(), arms_) {}

  void start_game(const Key& key) override {
    random_ = Random(key);
    memory_.reset(arms_);
    rewards_ = 0;
    level_ = 0;
    search_.reset();
    allowed_.assign(arms_, 1);
    unknown_.reset(arms_);
    for (std::size_t arm = 0; arm < arms_; ++arm) unknown_.set(arm, true);
  }

  std::size_t choice() override {
    if (unknown_.size() > 0) return unknown_[random_.below(unknown_.size())];
    return search_.highest(DiscountedRound<Bound>{memory_, bound_, allowed_, level_}, random_);
  }

  void get_reward(std::size_t arm, double reward) override {
    memory_.add(arm, scale_(reward));
    search_.note_change(memory_, arm, allowed_[arm] != 0);
    if (unknown_.contains(arm)) classify(arm);
    if (++rewards_ > memory_.steady_from()) return;
    level_ = rewards_ <= first_levels_.size() ? first_levels_[rewards_ - 1] : level_at(rewards_);
    if (rewards_ > first_levels_.size() && rewards_ <= 16384) first_levels_.push_back(level_);
  }

  [[nodiscard]] bool can(Ability ability) const override {
    return ability == Ability::index || ability == Ability::subset || ability == Ability::forget;
  }

  [[nodiscard]] double index_at(std::size_t arm, std::uint64_t t) const override {
    const Record record = memory_[arm];
    return record.pulls == 0 ? infinity : bound_.index(record, level_at(t));
  }

  void allow(std::size_t arm, bool allowed) override {
    allowed_[arm] = allowed ? 1 : 0;
    search_.note_allowed(arm, allowed);
    classify(arm);
  }

  void forget(std::size_t arm) override {
    memory_.forget(arm);
    search_.note_change(memory_, arm, allowed_[arm] != 0);
    classify(arm);
  }

  void diagnose(Notes& notes) const override {
    std::vector<double> counts(arms_);
    for (std::size_t arm = 0; arm < arms_; ++arm) counts[arm] = memory_[arm].pulls;
    notes.numbers("counts", counts);
  }

  void warn(const Truth& truth, Notes& warnings) const override {
    warn_of_short_memory(setup_, truth, span(), warnings);
  }

  [[nodiscard]] Learning how_it_learns() const override {
    return {.needs_choices = false, .is_random = false, .memory = span().rewards};
  }

 private:
  [[nodiscard]] double level_at(std::uint64_t t) const {
    return std::log(std::max(1.0, memory_.weight(std::min(t, memory_.steady_from()))));
  }

  [[nodiscard]] MemorySpan span() const { return MemorySpan::of_discount(memory_.gamma()); }

  void classify(std::size_t arm) {
    unknown_.set(arm, allowed_[arm] != 0 && memory_[arm].pulls == 0);
  }

  const Setup& setup_;
  std::size_t arms_;
  Scale scale_;
  Discount memory_;
  Bound bound_;
  std::uint64_t rewards_ = 0;
  double level_ = 0;
  std::vector<double> first_levels_;  // From t = 1. They are the same in every game.
  CountOrder search_;
  std::vector<std::uint8_t> allowed_;
  ArmSet unknown_;  // Allowed, and with an infinite index.
  Random random_;
};

}  // namespace manyarms
