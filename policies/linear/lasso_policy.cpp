#include "policies/linear/lasso_policy.hpp"

#include <algorithm>
#include <cmath>

namespace manyarms::linear {

LassoPolicy::LassoPolicy(const Setup& setup, double most_rows)
    : LinearPolicy(setup), centres_(setup.given("centre") && setup.boolean("centre")) {
  const std::size_t blocks = context_.has_arm_rows ? 1 : arms_;
  const std::size_t entries = blocks * context_.dimension;
  log_entries_ = std::log(std::max(static_cast<double>(entries), 2.0));
  const std::size_t models = spreads_rows() ? 1 : blocks;
  const std::size_t dimension = entries / models;
  require_memory(context_, static_cast<double>(models), static_cast<double>(dimension), most_rows);
  models_.assign(models, Lasso(dimension, centres_));
  theta_.resize(blocks);
}

void LassoPolicy::require_memory(const Context& context, double models, double dimension,
                                 double rows) {
  context.require_memory(Lasso::bytes(models, dimension, rows > 0 ? rows : HUGE_VAL),
                         "Use fewer columns or arms, or give a shorter horizon");
}

void LassoPolicy::start_game(const Key& key) {
  LinearPolicy::start_game(key);
  for (Lasso& model : models_) model.clear();
  for (std::vector<Term>& terms : theta_) terms.clear();
  if (spreads_rows()) spread_row_.resize(padded(arms_ * context_.dimension));
}

void LassoPolicy::warn(const Truth& truth, Notes& warnings) const {
  LinearPolicy::warn(truth, warnings);
  if (!spreads_rows() || !context_.has_intercept) return;
  warnings.text("centre",
                "centre=true fits a constant beside the arms' intercepts, which add up to one "
                "already, so the fit can't tell them apart. Leave centre out");
}

void LassoPolicy::add_row(std::size_t arm, const double* x, double target) {
  if (spreads_rows()) {
    std::ranges::fill(spread_row_, 0);
    std::copy_n(x, context_.dimension, &spread_row_[arm * context_.dimension]);
    x = spread_row_.data();
  }
  models_[models_.size() == 1 ? 0 : arm].add(x, target);
}

void LassoPolicy::adopt(std::size_t model, std::span<const Term> terms) {
  if (!spreads_rows()) {
    theta_[model].assign(terms.begin(), terms.end());
    return;
  }
  for (std::vector<Term>& own : theta_) own.clear();
  for (const auto& [entry, value] : terms) {
    theta_[entry / context_.dimension].push_back({entry % context_.dimension, value});
  }
}

void LassoPolicy::fit(const Penalty& penalty) {
  double rows = 0;
  for (const Lasso& model : models_) rows += model.rows();
  for (std::size_t model = 0; model < models_.size(); ++model) {
    models_[model].fit(penalty, rows);
    adopt(model, models_[model].terms());
  }
}

double LassoPolicy::count_above(double least) const {
  double count = 0;
  for (const Lasso& model : models_) {
    for (const auto& [column, value] : model.terms()) {
      if (model.weight(column) * std::abs(value) > least) count += 1;
    }
  }
  return count;
}

void LassoPolicy::refit_above(double least) {
  std::vector<Term> kept;
  for (std::size_t place = 0; place < models_.size(); ++place) {
    Lasso& model = models_[place];
    kept.clear();
    for (const Term& term : model.terms()) {
      if (model.weight(term.column) * std::abs(term.value) > least) kept.push_back(term);
    }
    model.least_squares(kept);
    adopt(place, kept);
  }
}

double LassoPolicy::estimate(std::size_t arm, const double* x) const {
  double sum = 0;
  for (const Term& term : theta_[context_.has_arm_rows ? 0 : arm]) {
    sum += term.value * x[term.column];
  }
  return sum;
}

double LassoPolicy::index_at(std::size_t arm, std::uint64_t /*t*/) const {
  return estimate(arm, row(arm));
}

void LassoPolicy::score(std::span<double> scores) const {
  if (!context_.has_arm_rows) {
    const double* x = row(0);
    for (std::size_t arm = 0; arm < arms_; ++arm) scores[arm] = estimate(arm, x);
    return;
  }
  std::ranges::fill(scores, 0);
  context_.visit([&](const auto& rows) {
    for (const auto [column, value] : theta_[0]) {
      for (std::size_t arm = 0; arm < arms_; ++arm) scores[arm] += value * rows[arm][column];
    }
  });
}

}  // namespace manyarms::linear
