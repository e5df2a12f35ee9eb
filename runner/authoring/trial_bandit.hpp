// Policies are checked on these small problems, which need no plugin for their arms.
#pragma once

#include <cstdint>
#include <manyarms/context.hpp>
#include <manyarms/problem.hpp>
#include <manyarms/random.hpp>
#include <optional>
#include <string>
#include <vector>

#include "plugins/binding.hpp"
#include "runner/authoring/trial_contexts.hpp"

namespace manyarms::conformance {

enum class Rewards { bernoulli, fractional, constant, gaussian, exponential };

/// A protocol says how a game departs from "choose, then learn the reward".
enum class Protocol {
  plain,
  delay,
  batches,
  silence,
  unrequested,
  history,
  subset,
  forget,
  monotone
};

struct Bandit {
  std::string description;
  Rewards rewards;
  std::vector<double> means;
  std::uint64_t rounds = 200;
  std::uint64_t horizon = 200;
  Protocol protocol = Protocol::plain;
  std::optional<ContextLayout> layout{};
};

Bandit with_layout(Bandit bandit, const TrialLayout& trial);

Problem problem_of(const Bandit& bandit);
BindingContext context_of(const Bandit& bandit);
double draw_reward(Rewards rewards, double mean, Random& random);

}  // namespace manyarms::conformance
