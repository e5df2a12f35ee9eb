#include "runner/authoring/trial_bandit.hpp"

#include <algorithm>
#include <limits>
#include <manyarms/distributions.hpp>

namespace manyarms::conformance {

constexpr double trial_sigma = 0.5;

Bandit with_layout(Bandit bandit, const TrialLayout& trial) {
  bandit.description += std::string(", on ") + trial.description;
  bandit.layout = trial.layout;
  if (bandit.layout && bandit.rewards == Rewards::gaussian) bandit.layout->sigma = trial_sigma;
  return bandit;
}

Problem problem_of(const Bandit& bandit) {
  constexpr double infinite = std::numeric_limits<double>::infinity();
  Problem problem{.arms = bandit.means.size(), .horizon = bandit.horizon};
  if (bandit.rewards == Rewards::gaussian) {
    problem.low = -infinite;
    problem.high = infinite;
    problem.family = "gaussian";
    problem.variance = trial_sigma * trial_sigma;
  } else if (bandit.rewards == Rewards::exponential) {
    problem.high = infinite;
    problem.family = "exponential";
    problem.deviation = std::ranges::max(bandit.means);
  } else if (bandit.rewards != Rewards::bernoulli) {
    problem.family = "";
  }
  return problem;
}

BindingContext context_of(const Bandit& bandit) {
  const auto positive = std::ranges::count_if(bandit.means, [](double mean) { return mean > 0; });
  return {.horizon = bandit.horizon, .sparsity = std::max<std::ptrdiff_t>(positive, 1)};
}

double draw_reward(Rewards rewards, double mean, Random& random) {
  if (rewards == Rewards::bernoulli) return random.uniform() < mean ? 1 : 0;
  if (rewards == Rewards::gaussian) return mean + trial_sigma * draw_normal(random);
  if (rewards == Rewards::exponential) return mean * draw_exponential(random);
  if (rewards == Rewards::constant) return mean;
  return mean + std::min(mean, 1 - mean) * (2 * random.uniform() - 1);
}

}  // namespace manyarms::conformance
