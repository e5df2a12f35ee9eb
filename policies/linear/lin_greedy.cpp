// Policies that follow a ridge model's estimates, and explore at random.
#include <algorithm>
#include <cmath>
#include <manyarms/plugin.hpp>

#include "policies/common/chances.hpp"
#include "policies/linear/ridge_policy.hpp"

namespace manyarms::linear {

class LinGreedy final : public RidgePolicy {
 public:
  explicit LinGreedy(const Setup& setup)
      : RidgePolicy(setup, {}), epsilon_(if_given(setup, "epsilon")) {}

  static Info info() {
    return {
        .name = "LinGreedy",
        .summary = "The highest estimate of a ridge regression, or at times a uniform arm",
        .details =
            "With chance ε it plays a uniform arm, and otherwise the highest x·θ̂. It matches "
            "coba, mabwiser and Open Bandit Pipeline, and follows no one paper.",
        .parameters = Parameters{not_negative("epsilon", "ε; 1/√(n + 1) unless given").at_most(1)} +
                      ridge_parameters(),
        .needs = {.context = true}};
  }

  void warn(const Truth& truth, Notes& warnings) const override {
    RidgePolicy::warn(truth, warnings);
    if (epsilon_ == 0) warn_of_greed(warnings, "Leave epsilon out");
  }

 private:
  [[nodiscard]] double exploration() const override {
    return epsilon_ ? *epsilon_ : 1 / std::sqrt(rewards() + 1);
  }

  std::optional<double> epsilon_;
};

class SquareCB final : public RidgePolicy {
 public:
  explicit SquareCB(const Setup& setup)
      : RidgePolicy(setup, {}),
        gamma_(if_given(setup, "gamma")),
        exponent_(setup.number("exponent")) {}

  static Info info() {
    return {
        .name = "SquareCB",
        .summary = "An arm drawn with a chance that falls with its estimated gap",
        .details =
            "The leader has the highest x·θ̂. Each other arm has chance 1/(K + "
            "γ·(n + 1)^exponent·gap), and the leader has the rest. It matches Pearl; it was "
            "not checked against the paper or its authors' code.",
        .citation =
            "Foster and Rakhlin, Beyond UCB: Optimal and Efficient Contextual Bandits with "
            "Regression Oracles, ICML 2020",
        .parameters =
            Parameters{
                not_negative("gamma", "γ; 3·√K/σ unless given"),
                Parameter::number("exponent", "0.5", "How fast exploration fades").at_least(0)} +
            ridge_parameters(),
        .needs = {.context = true}};
  }

  std::size_t numbered_choice(ChoiceNumber /*number*/) override {
    next_chances(scores_);
    return draw_from(scores_, random_);
  }

  /// Arms that tie for the lead are each as likely to be the leader, so they share the rest.
  bool next_chances(std::span<double> chances) const override {
    score(chances);
    bar(chances);
    double top = chances[0];
    for (const double estimate : chances) top = std::max(top, estimate);
    const double steepness = rate();
    const double arms = allowed_count();
    // An arm that is not allowed has an infinite gap, and so no chance.
    shares_.resize(arms_);
    double rest = 1;
    double leaders = 0;
    for (std::size_t arm = 0; arm < arms_; ++arm) {
      rest -= shares_[arm] = 1 / (arms + steepness * (top - chances[arm]));
      leaders += static_cast<double>(chances[arm] >= top);
    }
    const double bonus = rest / leaders;
    for (std::size_t arm = 0; arm < arms_; ++arm) {
      chances[arm] = shares_[arm] + static_cast<double>(chances[arm] >= top) * bonus;
    }
    return true;
  }

 private:
  /// It is finite and positive, so that its product with any gap is a number.
  [[nodiscard]] double rate() const {
    const double n = rewards() + 1;
    const double growth = exponent_ == 0.5 ? std::sqrt(n) : std::min(std::pow(n, exponent_), 1e50);
    return std::max(gamma_.value_or(3 * std::sqrt(arm_count()) / sigma()) * growth, 1e-300);
  }

  std::optional<double> gamma_;
  double exponent_;
  mutable std::vector<double> shares_;
};

}  // namespace manyarms::linear

MANYARMS_EXPORT(manyarms::linear::LinGreedy, manyarms::linear::SquareCB)
