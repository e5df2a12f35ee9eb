#include "runner/experiment/problem_draft.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runner/experiment/lower_bounds.hpp"
#include "runner/experiment/problem_counts.hpp"
#include "runner/experiment/variables.hpp"

namespace manyarms {
namespace {

/// A variable that is named like a parameter of the family would pass for its setting.
void refuse_idle_namesake(const Plugin& family, const Value& spec,
                          const std::vector<Variable>& variables) {
  const std::vector<const Value*> values = match_keys(family, spec);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Parameter& parameter = family.info.parameters[i];
    if (values[i] != nullptr || parameter.role == Parameter::Role::mean ||
        std::ranges::count(variables, parameter.name, &Variable::name) == 0) {
      continue;
    }
    throw BadInput(
        fmt::format("the variable {0} doesn't set {1}'s {0} by itself. Write "
                    "{1}({0}={0}), or give the variable another name",
                    parameter.name, family.info.name));
  }
}

}  // namespace

ProblemDraft::ProblemDraft(const GivenProblem& its_given, const Experiment& experiment,
                           PlanningContext& its_context)
    : given(its_given),
      context(its_context),
      seed(experiment.seed),
      repetitions(experiment.most_repetitions()),
      horizon_is_given(given.horizon || experiment.horizon),
      horizon(experiment.horizon_of(given)),
      constants(constants_of(given, horizon)) {}

Value ProblemDraft::setting(std::string_view key) const {
  if (const auto found = given.settings.find(key); found != given.settings.end()) {
    return found->second;
  }
  const char* text = find_key(planned.kind->keys, key)->parameter.default_value;
  return text == Parameter::required ? Value() : parse_value(text);
}

Value ProblemDraft::spec_of(const std::string& text) const {
  return with_variables(parse_spec(text), constants);
}

std::shared_ptr<const Binding> ProblemDraft::bind(const std::string& spec, bool is_family) {
  const Value parsed = spec_of(spec);
  auto binding = bind_spec(context.registry, Kind::arm, parsed,
                           {.is_family = is_family, .variables = constants});
  hashes.insert(context.fingerprints.of_libraries(*binding));
  return binding;
}

std::shared_ptr<const Binding> ProblemDraft::bind_arm(const std::string& spec) {
  return bind(spec, false);
}

std::shared_ptr<const Binding> ProblemDraft::bind_family(const std::string& spec) {
  auto binding = bind(spec, true);
  refuse_idle_namesake(*binding->plugin, parse_spec(spec), given.variables);
  return binding;
}

const std::shared_ptr<const Binding>& ProblemDraft::family() {
  if (family_) return family_;
  const std::string spec = given.family.empty() ? GivenProblem::default_family : given.family;
  try {
    family_ = bind_family(spec);
  } catch (const BadInput& error) {
    // A sweep's mistyped key has been taken for a parameter of the family.
    const bool is_swept = std::ranges::any_of(given.sweep.points, [&](const SweepPoint& point) {
      return find_problem_count(point.parameter) == nullptr &&
             !given.settings.contains(point.parameter) && !constants.contains(point.parameter);
    });
    const char* hint =
        ". A sweep takes the problem's variables, the family's parameters, zeros, horizon, delay "
        "and batch";
    throw BadKey("family", fmt::format("{}{}", error.what(), is_swept ? hint : ""));
  }
  kind = to_string(spec_of(spec));
  return family_;
}

void ProblemDraft::append_means(const std::vector<double>& means,
                                const std::shared_ptr<const Binding>& own) {
  std::vector<ArmRecipe>& recipes = planned.lineup.recipes;
  if (means.empty() && given.zeros == 0) return;
  const std::shared_ptr<const Binding>& law = own ? own : family();
  for (const double mean : means) recipes.push_back({law, mean});
  recipes.insert(recipes.end(), given.zeros, {law, 0.0});
}

void ProblemDraft::find_lower_bounds() {
  const std::vector<double>& means = planned.lineup.means;
  const double best = std::ranges::max(means);
  std::vector<double> divergences(means.size());
  planned.lineup.for_each_arm(
      [&](std::size_t i, const LoadedArm& arm) { divergences[i] = arm.divergence(best); });
  planned.description.lai_robbins = lai_robbins_bound(means, divergences);
  if (rewards.is_plain_gaussian()) {
    planned.description.sparse_bound = sparse_bound(means, rewards.problem().variance);
  }
}

}  // namespace manyarms
