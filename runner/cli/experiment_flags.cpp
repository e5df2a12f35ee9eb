#include "runner/cli/experiment_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <manyarms/error.hpp>

#include "core/numbers.hpp"
#include "core/text.hpp"
#include "runner/cli/common.hpp"
#include "runner/cli/play.hpp"
#include "runner/cli/trace.hpp"
#include "runner/games/kinds.hpp"

namespace manyarms {
namespace {

Value value_of_flag(const Parameter& parameter, const Arguments& arguments) {
  const std::string text = *arguments.text(parameter.name);
  if (parameter.is_list) {
    return parse_value(text.find(',') == std::string::npos ? text : "[" + text + "]");
  }
  switch (parameter.type) {
    case Parameter::Type::integer:
      return Value::of(static_cast<double>(*arguments.count(parameter.name)));
    case Parameter::Type::number:
      return Value::of(*arguments.number(parameter.name));
    case Parameter::Type::word:
      return Value::word(text);
    default:
      return parse_value(text);
  }
}

void override_repetitions(Experiment& experiment, const Arguments& arguments) {
  if (const auto text = arguments.text("repetitions")) {
    experiment.has_auto_repetitions = fold_name(*text) == "auto";
    if (!experiment.has_auto_repetitions) {
      if (!read_number(*text)) {
        throw BadInput(fmt::format(
            "--repetitions must be a whole number, such as 1000 or 1e3, or auto, not {}",
            quote(*text)));
      }
      experiment.repetitions = *arguments.count("repetitions");
      experiment.max_repetitions.reset();
    }
  }
  if (const auto most = arguments.count("max-repetitions")) experiment.max_repetitions = most;
}

/// A delay that starts with a letter is a law.
Value delay_of(const Arguments& arguments) {
  const std::string text = *arguments.text("delay");
  if (std::isalpha(static_cast<unsigned char>(text.front())) == 0 || read_number(text)) {
    return Value::of(static_cast<double>(*arguments.count("delay")));
  }
  try {
    return parse_spec(text);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format(
        "--delay must be a whole number, or an arm's law such as 'Poisson(mean=20)': {}",
        error.what()));
  }
}

void override_with_flags(Experiment& experiment, const Arguments& arguments) {
  experiment.seed = arguments.count("seed").value_or(experiment.seed);
  override_repetitions(experiment, arguments);
  experiment.baseline = arguments.text("baseline").value_or(experiment.baseline);
  experiment.only_policy = arguments.text("only-policy").value_or("");
  experiment.only_problem = arguments.text("only-problem").value_or("");
  if (arguments.has("delay")) override_problems(experiment, "delay", delay_of(arguments));
  for (const char* key : {"horizon", "batch"}) {
    if (const auto count = arguments.count(key)) {
      override_problems(experiment, key, Value::of(static_cast<double>(*count)));
    }
  }
  for (const GameKind* kind : game_kinds()) {
    for (const ProblemKey& key : kind->keys) {
      if (key.placeholder.empty() || !arguments.has(key.parameter.name)) continue;
      override_problems(experiment, key.parameter.name, value_of_flag(key.parameter, arguments));
    }
  }
}

}  // namespace

Flags key_flags(const GameKind& kind) {
  Flags flags;
  for (const ProblemKey& key : kind.keys) {
    if (key.placeholder.empty()) continue;
    flags.push_back({key.parameter.name, std::string(key.placeholder), key.parameter.help});
  }
  return flags;
}

Flag max_repetitions_flag() {
  return {"max-repetitions", "N", "The cap on --repetitions auto (default 10000)"};
}

Flags entrant_flags() {
  return {baseline_flag(), {"only-policy", "LABEL", "Play this one of the policies"}};
}

Flags experiment_flags(bool (*is_offered)(const GameKind&)) {
  Flags flags{{"horizon", "T", "Rounds in a game (default 10000)"},
              {"repetitions", "N",
               "Games for each policy on each problem (default 100). auto doubles them from 100 "
               "until the leader is told from each rival, or is within 1% of it"},
              max_repetitions_flag(),
              {"seed", "N", "The seed of every random stream (default 1)"},
              {"delay", "D",
               "The reward for choice t arrives after choice t + D. D is a whole number, or an "
               "arm's law to draw each delay from, such as 'Poisson(mean=20)'"},
              {"batch", "B", "Rewards arrive in groups of B"}};
  for (const GameKind* kind : game_kinds()) {
    for (const Flag& flag : is_offered(*kind) ? key_flags(*kind) : Flags()) {
      if (std::ranges::count(flags, flag.name, &Flag::name) == 0) flags.push_back(flag);
    }
  }
  return flags + entrant_flags() + trace_flags() + play_flags();
}

int play_experiment(Experiment experiment, const Arguments& arguments) {
  const PlayOptions options(arguments);
  override_with_flags(experiment, arguments);
  experiment.stored = options.resumed();
  const auto registry = open_registry(arguments);
  Plan plan = make_plan(experiment, *registry, options.threads);
  const Trace trace(arguments, plan, options.out);
  const Played played = play(job_of(plan), options);
  trace.write(played.results);
  return played.status;
}

}  // namespace manyarms
