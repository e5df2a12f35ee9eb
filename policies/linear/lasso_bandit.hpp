// The Lasso bandit. Each arm has two fits: one on its forced pulls, which screens the arms, and one
// on all its pulls, which chooses among those that pass.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <manyarms/pending.hpp>

#include "policies/linear/lasso_policy.hpp"

namespace manyarms::linear {

class LassoBandit final : public LinearPolicy {
 public:
  explicit LassoBandit(const Setup& setup)
      : LinearPolicy(setup),
        q_(setup.count("q")),
        h_(if_given(setup, "h")),
        lambda1_(if_given(setup, "lambda1")),
        lambda2_(if_given(setup, "lambda2")),
        rows_(context_.has_arm_rows ? arms_ : 1),
        entries_(rows_ * context_.dimension) {
    LassoPolicy::require_memory(context_, 2 * arm_count(), static_cast<double>(entries_),
                                2 * static_cast<double>(setup.problem().horizon));
    const Lasso empty(entries_, setup.boolean("centre"));
    fits_.assign(arms_, {empty, empty});
    loses_intercept_ = setup.boolean("centre") && context_.has_intercept;
  }

  static Info info() {
    return {
        .name = "LassoBandit",
        .summary = "Two Lassos for each arm, with forced pulls at doubling intervals",
        .details =
            "Its x is the one context, or all the arms' rows end to end. Of the blocks of K·q "
            "choices, numbers 1, 2, 4, 8, … pull each arm q times. Otherwise it keeps the arms "
            "within h/2 of the best by Lasso(λ₁) on their forced pulls, and plays the best of "
            "them by Lasso(λ₂·√((log n + log D)/n)) on all their pulls. It matches Kim and Paik's "
            "code for it; it was not checked against the paper or its authors' code.",
        .citation =
            "Bastani and Bayati, Online Decision Making with High-Dimensional Covariates, "
            "Operations Research, 2020",
        .parameters =
            {Parameter::integer("q", "1", "The pulls of each arm in a forced block").at_least(1),
             positive("h", "The width of the screen; 10 times the rewards' size unless given"),
             positive("lambda1", "λ₁; unless given, σ on scaled columns"),
             positive("lambda2", "λ₂; unless given, σ·√K/2 on scaled columns"),
             LassoPolicy::centre_parameter(), sigma_parameter()},
        .needs = {.context = true}};
  }

  /// Its schedule forces every arm, so it takes no subset.
  [[nodiscard]] bool can(Ability ability) const override { return ability == Ability::index; }

  void start_game(const Key& key) override {
    LinearPolicy::start_game(key);
    choices_ = 0;
    forced_choices_.clear();
    for (Fits& fits : fits_) {
      fits.forced.clear();
      fits.all.clear();
    }
    joined_.resize(padded(entries_));
  }

  std::size_t numbered_choice(ChoiceNumber number) override {
    const std::size_t arm = LinearPolicy::numbered_choice(number);
    if (forced_arm()) forced_choices_.put(number, arm, true);
    ++choices_;
    return arm;
  }

  void numbered_reward(std::size_t arm, double reward, ChoiceNumber number) override {
    scales_.add(reward);
    const double* x = joined_rows();
    const auto learn = [&](Lasso& model, const Penalty& penalty) {
      model.add(x, reward);
      model.fit(penalty, model.rows());
    };
    if (forced_choices_.take(number, arm)) {
      learn(fits_[arm].forced, LassoPolicy::penalty(lambda1_, sigma(), 1));
    }
    const double n = rewards();
    const double log_entries = std::log(std::max(static_cast<double>(entries_), 2.0));
    learn(fits_[arm].all, LassoPolicy::penalty(lambda2_, sigma() * std::sqrt(arm_count()) / 2,
                                               std::sqrt((std::log(n) + log_entries) / n)));
  }

  [[nodiscard]] double index_at(std::size_t arm, std::uint64_t /*t*/) const override {
    return fits_[arm].all.estimate(joined_rows());
  }

  void warn(const Truth& truth, Notes& warnings) const override {
    LinearPolicy::warn(truth, warnings);
    if (!loses_intercept_) return;
    warnings.text("centre",
                  "centre=true takes away each arm's intercept, so it can't see that one arm pays "
                  "more on average. Leave centre out");
  }

 private:
  struct Fits {
    Lasso forced;
    Lasso all;
  };

  [[nodiscard]] std::optional<std::size_t> forced_arm() const {
    const std::size_t turn = choices_ / q_;
    return std::has_single_bit(turn / arms_ + 1) ? std::optional(turn % arms_) : std::nullopt;
  }

  void score(std::span<double> scores) const override {
    if (const std::optional<std::size_t> arm = forced_arm()) {
      std::ranges::fill(scores, 0);
      scores[*arm] = 1;
      return;
    }
    const double* x = joined_rows();
    for (std::size_t arm = 0; arm < arms_; ++arm) scores[arm] = fits_[arm].forced.estimate(x);
    const double least = std::ranges::max(scores) - h_.value_or(10 * scales_.size()) / 2;
    for (std::size_t arm = 0; arm < arms_; ++arm) {
      scores[arm] = scores[arm] >= least ? fits_[arm].all.estimate(x) : -HUGE_VAL;
    }
  }

  [[nodiscard]] const double* joined_rows() const {
    for (std::size_t i = 0; i < rows_; ++i) {
      context_.copy_row(i, std::span(joined_).subspan(i * context_.dimension));
    }
    return joined_.data();
  }

  std::size_t q_;
  std::optional<double> h_;
  std::optional<double> lambda1_;
  std::optional<double> lambda2_;
  std::size_t rows_;
  std::size_t entries_;  ///< D.
  bool loses_intercept_ = false;
  std::size_t choices_ = 0;
  Pending<bool> forced_choices_;
  std::vector<Fits> fits_;
  mutable Doubles joined_;
};

}  // namespace manyarms::linear
