#include "runner/experiment/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/spec.hpp"
#include "core/text.hpp"
#include "runner/experiment/game_kind.hpp"
#include "runner/experiment/problem_counts.hpp"
#include "runner/experiment/variables.hpp"

namespace manyarms {

TableSource* GivenProblem::data_file() {
  if (table) return &*table;
  if (log) return &log->file;
  if (labelled) return &labelled->file;
  return features && features->file ? &*features->file : nullptr;
}

std::uint64_t Experiment::horizon_of(const GivenProblem& problem) const {
  if (problem.horizon || horizon) return problem.horizon ? *problem.horizon : *horizon;
  const GameKind& kind = kind_chosen_by(problem.settings);
  return kind.default_horizon != nullptr ? kind.default_horizon(problem.settings) : default_horizon;
}

std::string swept_name(const Sweep& sweep) {
  std::vector<std::string> parts;
  parts.reserve(sweep.points.size());
  for (const auto& [parameter, value] : sweep.points) {
    parts.push_back(fmt::format("{}={}", parameter, value));
  }
  return fmt::format("{} ({})", sweep.group, join(parts, ", "));
}

void set_key(GivenProblem& problem, std::string_view key, const Value& value) {
  const bool is_law = key == "delay" && value.kind == Value::Kind::spec;
  if (key == "delay") problem.delay_law = is_law ? to_string(value) : "";
  if (is_law) {
    problem.delay = 0;
  } else if (const ProblemCount* count = find_problem_count(key)) {
    count->set(problem, whole_count(value.number, key, count->least, count->most));
  } else {
    problem.settings[std::string(key)] = checked_setting(*find_kind_key(key), value);
  }
  std::erase_if(problem.derived, [&](const DerivedNumber& number) { return number.key == key; });
}

void override_problems(Experiment& experiment, std::string_view key, const Value& value) {
  std::vector<GivenProblem> kept;
  std::set<std::string> names;
  for (GivenProblem& problem : experiment.problems) {
    set_key(problem, key, value);
    problem.places.erase(std::string(key));
    const auto point = std::ranges::find(problem.sweep.points, key, &SweepPoint::parameter);
    if (point != problem.sweep.points.end()) {
      point->value = to_string(value);
      problem.name = swept_name(problem.sweep);
      if (!names.insert(problem.name).second) continue;
    }
    kept.push_back(std::move(problem));
  }
  experiment.problems = std::move(kept);
}

}  // namespace manyarms
