#pragma once

#include <cstdint>
#include <manyarms/context.hpp>
#include <manyarms/problem.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "plugins/binding.hpp"
#include "runner/experiment/delays.hpp"
#include "runner/experiment/experiment.hpp"
#include "runner/experiment/lineup.hpp"
#include "runner/experiment/sources/contexts.hpp"
#include "runner/experiment/sources/listed.hpp"
#include "runner/experiment/sources/log.hpp"
#include "runner/experiment/sources/markov.hpp"
#include "runner/experiment/sources/moving.hpp"
#include "runner/experiment/sources/random_means.hpp"
#include "runner/experiment/sources/segments.hpp"
#include "runner/experiment/sources/table.hpp"

namespace manyarms {

class Game;
struct GameKind;

/// Where a problem's arms come from, with what a game needs of them beside the lineup. To add a
/// source, give it a file in sources/ and a row in source_keys.cpp: the compiler then asks for
/// its identity. If its lineup has no recipes, it needs a dealer too.
using ArmSource =
    std::variant<ListedArms, SegmentedArms, RandomArms, RestlessArms, RestedArms, MarkovArms,
                 TableArms, LogArms, FixedActions, DrawnContexts, LabelledRows>;

/// The bytes that a kind of game needs beyond those of the arms and the results.
struct MemoryUse {
  double per_thread = 0;
  double per_cell = 0;
  std::string_view cause{};  ///< A refusal names this: "this many dimensions".
};

/// A problem that has been validated, ready to be played.
struct PlannedProblem {
  const GameKind* kind = nullptr;
  std::shared_ptr<const Game> game;
  MemoryUse memory;
  Problem problem;                      ///< What policies are told.
  std::optional<ContextLayout> layout;  ///< It is set if the problem has contexts.
  BindingContext context;
  ArmSource source;
  Lineup lineup;  ///< With random means, that of repetition 0.
  bool shuffle = false;
  std::uint64_t delay = 0;  ///< It is 0 if there is a law.
  std::optional<DelayLaw> delay_law;
  std::uint64_t batch = 1;
  std::string fingerprint;     ///< The hashes of its arms' libraries, or of its files.
  ProblemResults description;  ///< It has no name and no cells yet.
  std::vector<std::string> warnings;

  /// Then the best arm changes with them, and the lineup doesn't hold a round's means.
  [[nodiscard]] bool has_changing_contexts() const { return layout && !layout->is_fixed; }
};

class ProblemDraft;
struct PlanningContext;

/// The problem's numbers must have been derived. Throws BadInput: a BadKey, where the fault lies in
/// one key.
PlannedProblem plan_problem(const GivenProblem& given, const Experiment& experiment,
                            PlanningContext& context);

/// Plans a draft's source of arms, its shuffle, delay and batch, and starts its summary and its
/// definition. A kind of game that has arms calls this, and then adds what is its own.
void plan_arms(ProblemDraft& draft);

}  // namespace manyarms
