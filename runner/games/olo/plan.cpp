#include "runner/games/olo/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "plugins/loaded.hpp"
#include "plugins/spec_formulas.hpp"
#include "runner/experiment/problem_draft.hpp"
#include "runner/games/olo/game.hpp"
#include "runner/games/olo/recording.hpp"
#include "runner/games/olo/scenarios.hpp"

namespace manyarms {
namespace {

class OloGame final : public Game {
 public:
  explicit OloGame(OloProblem problem) : problem_(std::move(problem)) {}

  void try_out(const std::shared_ptr<const Binding>& binding, const PlannedProblem& planned,
               Cell& cell, Notes& /*warnings*/) const override {
    cell.spec = LoadedLearner(binding, planned.problem).resolved_spec();
  }

  [[nodiscard]] std::unique_ptr<Simulator> make_simulator(
      const Plan& plan, CellId cell, const TraceRow& /*trace*/) const override {
    return make_olo_simulator(plan, cell, problem_);
  }

 private:
  OloProblem problem_;
};

/// A mistyped spec is refused before a long file is read, unless stored games may stand in for it.
/// A formula has to wait for the file's length.
void check_learners(PlanningContext& context, const Constants& variables) {
  try {
    for (const Entrant* entrant : context.entrants) {
      const Value spec = parse_spec(entrant->spec);
      if (std::ranges::any_of(names_in_formulas(spec),
                              [&](const std::string& name) { return variables.contains(name); })) {
        continue;
      }
      bind_spec(context.registry, Kind::learner, spec, {.horizon = 1});
    }
  } catch (const BadInput&) {
    if (context.stored.is_empty()) throw;
  }
}

OloProblem problem_of(ProblemDraft& draft) {
  const GivenProblem& given = draft.given;
  const auto refuse_if = [&](const char* key, bool is_given, const char* fault) {
    if (given.settings.contains(key) == is_given) throw BadKey(key, fault);
  };
  if (given.settings.contains("scenario")) {
    for (const char* key : {"gradients", "comparators"}) {
      refuse_if(key, true, "give a scenario, or gradients and comparators, but not both");
    }
    return make_scenario(draft.setting("scenario").name,
                         static_cast<std::uint64_t>(draft.setting("dimension").number),
                         draft.horizon);
  }
  refuse_if("comparators", false,
            "gradients need comparators: a file with a row a round, or with a single row for a "
            "fixed comparator");
  refuse_if("dimension", true,
            "dimension is for a scenario. That of files is their number of columns");
  check_learners(draft.context, draft.constants);
  draft.planned.description.is_recording = true;
  return read_recording({.gradients = draft.setting("gradients").name,
                         .comparators = draft.setting("comparators").name,
                         .options = given.table_options,
                         .folder = given.folder},
                        draft.horizon_is_given ? std::optional(draft.horizon) : std::nullopt);
}

}  // namespace

std::unique_ptr<const Game> plan_olo(ProblemDraft& draft) {
  OloProblem problem = problem_of(draft);
  const std::size_t dimension = problem.told.dimension;
  PlannedProblem& planned = draft.planned;
  planned.problem = problem.told;
  draft.horizon = planned.context.horizon = problem.told.horizon;
  draft.definition = fmt::format("{}, dimension {}", problem.definition, dimension);
  draft.hashes = {problem.fingerprint};
  const double bytes = 100 * static_cast<double>(dimension);
  planned.memory = {bytes, bytes, "this many learners, dimensions and threads"};
  planned.description.summary = fmt::format("dimension {}, {}", dimension, problem.summary);
  planned.description.reading = problem.reading;
  planned.description.arms = dimension;
  return std::make_unique<OloGame>(std::move(problem));
}

}  // namespace manyarms
