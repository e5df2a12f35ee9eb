#include "policies/linear/ridge_policy.hpp"

namespace manyarms::linear {

RidgePolicy::RidgePolicy(const Setup& setup, Options options)
    : LinearPolicy(setup),
      ridge_(context_.has_arm_rows ? 1 : arms_, context_.dimension,
             {.is_repenalised = !setup.given("ridge"), .bounds_widths = options.uses_widths}),
      given_ridge_(if_given(setup, "ridge")),
      follows_columns_(options.uses_scales || !given_ridge_),
      columns_(context_.dimension) {
  context_.require_memory(ridge_.bytes(),
                          "A ridge model grows as the square of the dimension. Use fewer columns, "
                          "or a policy on a Lasso, such as SALasso");
}

Parameters RidgePolicy::ridge_parameters() {
  return {positive("ridge",
                   "The penalty on each entry of θ; unless given, each follows its column's scale"),
          sigma_parameter()};
}

void RidgePolicy::start_game(const Key& key) {
  LinearPolicy::start_game(key);
  ridge_.clear();
  columns_.clear();
  variance_bounds_.resize(arms_);
  squared_row_.resize(padded(context_.dimension));
  rescale();
}

void RidgePolicy::numbered_reward(std::size_t arm, double reward, ChoiceNumber /*number*/) {
  const double* x = row(arm);
  if (follows_columns_) columns_.add(x);
  if (scales_.add(reward)) rescale();
  learn(model_of(arm), x, reward);
}

/// A smaller penalty would be lost in the rounding of Σ x·xᵀ.
double RidgePolicy::penalty_root() const { return std::max(sigma() / scales_.size(), 1e-8); }

void RidgePolicy::rescale() {
  const std::vector<double> sizes = columns_.sizes();
  std::vector<double> roots = sizes;
  for (double& root : roots) root = given_ridge_ ? std::sqrt(*given_ridge_) : root * penalty_root();
  // With no scales yet, the default model is left at 0, so that play is uniform.
  if (given_ridge_ && rewards() == 0) ridge_.penalise(roots, 0);
  if (!given_ridge_ && rewards() > 0) {
    ridge_.penalise(roots, context_.has_intercept ? prior_intercept() : 0);
  }
  rescaled(roots, sizes);
}

void RidgePolicy::multiply_rows(const double* theta, std::span<double> scores) const {
  context_.visit([&](const auto& all) {
    const auto rows = rows_of(all, 0, arms_);
    kernels_.of(rows).dots(rows, theta, scores.data());
  });
}

void RidgePolicy::score(std::span<double> scores) const {
  if (context_.has_arm_rows) {
    multiply_rows(ridge_.thetas().first, scores);
  } else {
    kernels_.doubles.dots(ridge_.thetas(), row(0), scores.data());
  }
}

std::size_t RidgePolicy::estimate_and_bound(std::span<double> estimates) const {
  if (context_.has_arm_rows) {
    context_.visit([&](const auto& all) {
      const auto rows = rows_of(all, 0, arms_);
      kernels_.of(rows).dots(rows, ridge_.thetas().first, estimates.data());
      kernels_.of(rows).weigh_squares(rows, ridge_.bounds().first, variance_bounds_.data());
    });
  } else {
    const double* x = row(0);
    kernels_.doubles.dots(ridge_.thetas(), x, estimates.data());
    std::ranges::fill(squared_row_, 0);
    kernels_.add_squares(x, squared_row_.size(), squared_row_.data());
    kernels_.doubles.dots(ridge_.bounds(), squared_row_.data(), variance_bounds_.data());
  }
  bar(estimates);
  std::size_t leader = 0;
  double top = estimates[0];
  for (std::size_t arm = 1; arm < arms_; ++arm) {
    leader += static_cast<std::size_t>(estimates[arm] > top) * (arm - leader);
    top = std::max(top, estimates[arm]);
  }
  return leader;
}

}  // namespace manyarms::linear
