// Policies that refit a Lasso after each reward, and never explore: the variety of the contexts
// must do that for them.
#pragma once

#include <algorithm>
#include <cmath>

#include "policies/linear/lasso_policy.hpp"

namespace manyarms::linear {

class GreedyLasso : public LassoPolicy {
 public:
  void warn(const Truth& truth, Notes& warnings) const override {
    LassoPolicy::warn(truth, warnings);
    warn_of_greed(warnings, "LinUCB and LassoBandit do explore");
  }

 protected:
  explicit GreedyLasso(const Setup& setup)
      : LassoPolicy(setup), lambda0_(if_given(setup, "lambda0")) {}

  std::optional<double> lambda0_;
};

class SALasso final : public GreedyLasso {
 public:
  explicit SALasso(const Setup& setup) : GreedyLasso(setup) {}

  static Info info() {
    return {.name = "SALasso",
            .summary = "Greedy on a Lasso, with no need to know the sparsity",
            .details =
                "After each reward it fits Lasso(λ₀·√((4·log n + 2·log D)/n)). It never explores, "
                "so it may never play the best arm if the actions are fixed, or one context has "
                "an intercept. The authors' code centres, and waits for six rewards.",
            .citation = "Oh, Iyengar and Zeevi, Sparsity-Agnostic Lasso Bandit, ICML 2021",
            .parameters = {positive("lambda0", "λ₀; unless given, 0.4·σ on scaled columns"),
                           centre_parameter(), sigma_parameter()},
            .needs = {.context = true}};
  }

  void numbered_reward(std::size_t arm, double reward, ChoiceNumber /*number*/) override {
    add_reward(arm, reward);
    const double n = rewards();
    fit(penalty(lambda0_, 0.4 * sigma(), std::sqrt((4 * std::log(n) + 2 * log_entries()) / n)));
  }
};

class THLasso final : public GreedyLasso {
 public:
  explicit THLasso(const Setup& setup) : GreedyLasso(setup) {}

  static Info info() {
    return {.name = "THLasso",
            .summary = "Greedy on least squares, over the columns that a Lasso finds large",
            .details =
                "From n = 2 it fits Lasso(λ), with λ = λ₀·√(2·log n·log D/n). If k entries are "
                "above 4λ, it keeps those above 4λ·√k. It never explores, so it may never play "
                "the best arm if the actions are fixed, or one context has an intercept.",
            .citation = "Ariu, Abe and Proutière, Thresholded Lasso Bandit, ICML 2022",
            .parameters = {positive("lambda0", "λ₀; unless given, 0.075·σ on scaled columns"),
                           sigma_parameter()},
            .needs = {.context = true}};
  }

  void numbered_reward(std::size_t arm, double reward, ChoiceNumber /*number*/) override {
    add_reward(arm, reward);
    const double n = rewards();
    if (n < 2) return;
    const Penalty used =
        penalty(lambda0_, 0.075 * sigma(), std::sqrt(2 * std::log(n) * log_entries() / n));
    fit(used);
    const double large = count_above(4 * used.lambda);
    refit_above(4 * used.lambda * std::sqrt(std::max(large, 1.0)));
  }
};

}  // namespace manyarms::linear
