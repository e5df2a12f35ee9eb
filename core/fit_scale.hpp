// Fits `lower` and `amplitude` to a problem, so that the rewards' units don't matter to a policy.
// The host does so for each plugin whose defaults are `auto`, and a wrapper for its own arithmetic.
// docs/policies.md gives the rule for users.
#pragma once

#include <algorithm>
#include <limits>
#include <manyarms/error.hpp>
#include <manyarms/problem.hpp>
#include <manyarms/record.hpp>
#include <optional>
#include <utility>

namespace manyarms {

/// What a policy assumes of its mapped rewards.
enum class RewardModel {
  unit_noise,  ///< They are no noisier than rewards in [0, 1], as UCB assumes.
  unit_range,  ///< They lie in [0, 1], as Exp3 and the Bernoulli divergence assume.
  any_family,  ///< They are of whichever family the problem tells, as plain klUCB assumes.
  gaussian,    ///< They are Gaussian, with the variance that the problem tells.
  unscaled,    ///< They are of a family that has its own unit, such as Poisson, or needs none.
};

struct FittedScale {
  Scale scale;
  Problem problem;  ///< What the policy is to be told of the problem.
};

/// `lower` and `amplitude` are kept if they are given. Throws BadInput if no scale can be known.
/// Unbounded rewards are left unmapped for `unit_range`, so that the policy's own check refuses
/// them.
inline FittedScale fit_scale(Problem problem, RewardModel model, std::optional<double> lower = {},
                             std::optional<double> amplitude = {}) {
  Scale scale(lower.value_or(0), amplitude.value_or(1));
  const bool may_take_range =
      model == RewardModel::unit_noise ||
      (model == RewardModel::any_family && lower.value_or(problem.low) <= problem.low);
  const bool takes_range = model == RewardModel::unit_range
                               ? problem.is_bounded()
                               : may_take_range && problem.has_bounded_family();
  if (takes_range) {
    if (!lower && !(amplitude && scale.covers(problem))) scale.lower = problem.low;
    const double width = problem.high - std::min(problem.low, scale.lower);
    if (!amplitude && width > 0) scale.amplitude = width;
  }
  if (takes_range || amplitude || model == RewardModel::unit_range)
    return {scale, std::move(problem)};

  const double noise = problem.noise();
  if (model == RewardModel::unit_noise) {
    if (!(noise > 0)) {
      throw BadInput(
          "the rewards have no bounds, and their variance is unknown or infinite. Give twice the "
          "standard deviation to allow for, as in amplitude=2");
    }
    scale.amplitude = 2 * noise;
  } else if (problem.family != "bernoulli") {
    // The policy's `variance` carries the scale, so one that the user gives is in the rewards' own
    // units. The top of the range is hidden, or small rewards would pass for Bernoulli's.
    if (problem.family != "gaussian" &&
        (model == RewardModel::gaussian ||
         (model == RewardModel::any_family && problem.family.empty()))) {
      problem.family = "gaussian";
      problem.variance = noise * noise;
    }
    problem.deviation = noise;
    problem.high = std::numeric_limits<double>::infinity();
  }
  return {scale, std::move(problem)};
}

}  // namespace manyarms
