#include <manyarms/error.hpp>

#include "runner/cli/commands.hpp"
#include "runner/cli/experiment_flags.hpp"
#include "runner/cli/play.hpp"
#include "runner/cli/table_flags.hpp"
#include "runner/games/olo/scenarios.hpp"

namespace manyarms {
namespace {

void require_one_source(const Arguments& arguments) {
  if (arguments.has("scenario")) {
    refuse_flags(arguments, table_flags(), "files, not for --scenario");
    for (const std::string flag : {"gradients", "comparators", "columns"}) {
      if (arguments.has(flag)) throw BadInput("--" + flag + " is for files, not for --scenario");
    }
  } else if (!arguments.has("gradients")) {
    throw BadInput("give --gradients FILE and --comparators FILE, or --scenario with one of " +
                   std::string(scenario_names));
  } else if (!arguments.has("comparators")) {
    throw BadInput(
        "--gradients needs --comparators FILE: a row a round, or a single row for a fixed "
        "comparator");
  } else if (arguments.has("dimension")) {
    throw BadInput("--dimension is for --scenario. That of files is their number of columns");
  }
}

int play_learners(const Arguments& arguments) {
  if (!arguments.has("learner")) {
    throw BadInput("there is no learner to run: give --learner SPEC. See `manyarms list`");
  }
  require_one_source(arguments);
  Experiment experiment;
  for (const std::string& spec : arguments.texts("learner")) experiment.policies.push_back({spec});
  GivenProblem& problem = experiment.problems.emplace_back();
  if (const auto scenario = arguments.text("scenario")) {
    set_key(problem, "scenario", Value::word(*scenario));
    problem.name = problem.settings["scenario"].name;
  } else {
    for (const char* key : {"gradients", "comparators"}) {
      set_key(problem, key, Value::text(*arguments.text(key)));
    }
    problem.name = *arguments.text("gradients");
    problem.table_options = table_options_of(arguments);
    experiment.repetitions = 1;
  }
  return play_experiment(std::move(experiment), arguments);
}

}  // namespace

Command olo_command() {
  return {"olo",
          {},
          "Run online linear learners, and check their regret against their bounds",
          Flags{{"learner", "SPEC", "A learner to run, such as 'Alg5(eta=0.2)'", true},
                {"gradients", "FILE", "A table of gradients, a row a round"},
                {"comparators", "FILE", "A table of comparators: a row a round, or one fixed row"},
                {"columns", "A,B,...",
                 "The columns to read, in this order (default: all but row names)"}} +
              key_flags(game_kind("linear")) +
              Flags{{"horizon", "T",
                     "Rounds in a game (default: all the rows, or 10000 for a scenario)"},
                    {"repetitions", "N",
                     "Games for each learner (default: 1, or 100 for a scenario). auto doubles "
                     "them until the leader is clear"},
                    max_repetitions_flag(),
                    {"seed", "N", "The seed of every random stream (default 1)"}} +
              entrant_flags() + table_flags() + play_flags(),
          {"manyarms olo --scenario switching --learner Alg5 --learner Alg6 --learner OGD",
           "manyarms olo --learner 'Alg5(alpha=1, eta=0.2, gamma=0.01)' --gradients G.csv \\\n"
           "      --comparators U.csv",
           "manyarms olo --scenario adversary --dimension 3 --learner 'PABLO(learner=Alg6)' --out "
           "pablo"},
          play_learners};
}

}  // namespace manyarms
