#include "runner/experiment/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <manyarms/error.hpp>
#include <map>
#include <set>

#include "core/text.hpp"
#include "plugins/activity.hpp"
#include "plugins/registry.hpp"
#include "runner/base/limits.hpp"
#include "runner/experiment/cell_maker.hpp"
#include "runner/experiment/problem_draft.hpp"
#include "runner/experiment/source_keys.hpp"
#include "runner/experiment/variables.hpp"
#include "runner/results/names.hpp"

namespace manyarms {
namespace {

std::string placed(const std::string& place, const std::string& message) {
  return place.empty() ? message : fmt::format("{}: {}", place, message);
}

/// Runs `action`, and puts `place` before the message of any bad input.
template <class Action>
auto at(const std::string& place, Action action) {
  try {
    return action();
  } catch (const BadInput& error) {
    throw BadInput(placed(place, error.what()));
  }
}

/// A repeated default gets a number; a repeated name that the user chose is a mistake.
template <class Entry, class Fallback>
std::vector<std::string> unique_names(const std::vector<Entry>& entries, std::string Entry::*given,
                                      std::string_view what, Fallback fallback) {
  std::set<std::string> taken;
  for (const Entry& entry : entries) {
    const std::string& name = entry.*given;
    at(entry.origin, [&] {
      require_utf8(name, what);
      if (!name.empty() && !taken.insert(name).second) {
        throw BadInput(fmt::format("{} {} is used twice. Change one", what, quote(name)));
      }
    });
  }
  std::map<std::string, std::size_t> uses;
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    std::string name = entry.*given;
    if (name.empty()) {
      const std::string base = name = fallback(entry, names.size());
      while (!taken.insert(name).second) name = fmt::format("{} #{}", base, ++uses[base] + 1);
    }
    names.push_back(std::move(name));
  }
  return names;
}

/// The positions of the names to run: all, or that of `only`.
std::vector<std::size_t> selected(const std::vector<std::string>& names, const std::string& only,
                                  std::string_view what) {
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (only.empty() || names[i] == only) positions.push_back(i);
  }
  if (positions.empty()) {
    if (names.empty())
      throw BadInput(fmt::format("there is no {} to run: give one at least", what));
    const std::string near = suggest(only, names);
    throw BadInput(fmt::format("no {} is called {}. {}", what, quote(only),
                               near.empty() ? "Choose from " + join(names, "; ") : near));
  }
  return positions;
}

/// An item whose formula uses i has a curve for each of its arms.
double curves_in(const std::vector<MeanFormula>& items) {
  std::uint64_t curves = 0;
  for (const MeanFormula& item : items) curves += Formula(item.formula).uses("i") ? item.count : 1;
  return static_cast<double>(curves);
}

/// The bytes that a run needs, from its size alone. The factors were measured with index policies:
/// what a policy keeps beyond that can't be known.
class MemoryNeed {
 public:
  MemoryNeed(const Experiment& experiment, std::size_t policies, std::size_t problems,
             unsigned threads)
      : experiment_(experiment),
        repetitions_(experiment.most_repetitions()),
        policies_(static_cast<double>(policies)),
        cells_(static_cast<double>(policies * problems)),
        threads_(static_cast<double>(
            std::min<std::uint64_t>(threads, policies * problems * repetitions_))) {}

  void add(const GivenProblem& entry) {
    const auto means = static_cast<double>(count_arms(entry));
    const double arms =
        means / static_cast<double>(std::max<std::size_t>(entry.segments.size(), 1));
    const std::uint64_t horizon = experiment_.horizon_of(entry);
    const auto waiting = static_cast<double>(
        entry.delay >= horizon ? 0
                               : std::min(entry.delay + std::min(entry.batch, horizon), horizon));
    regrets_ += policies_ * 8 * static_cast<double>(repetitions_);
    kept_ += means * 80 + policies_ * (arms * 64 + bytes_of_cell(horizon, repetitions_));
    // An arm that is written out keeps its text and its place, and a later segment more copies.
    kept_ +=
        static_cast<double>(entry.arms.size() + entry.formulas.size()) * 850 + (means - arms) * 100;
    comparisons_ += policies_ * policies_ * 200;
    // A thread makes an arm at its first pull, and keeps it for the next games.
    const double pulled =
        std::min(arms, static_cast<double>(horizon) *
                           std::ceil(static_cast<double>(repetitions_) / threads_));
    // Where means move, it keeps blocks of them too, for each pulled arm or each formula.
    const double curves = has_moving_means(entry) ? curves_in(entry.formulas) : 0;
    const double moving = curves > 0 ? pulled * 2500 + curves * 4000 : 0;
    kept_ += std::max(curves - static_cast<double>(entry.formulas.size()), 0.0) * 850;
    game_ = std::max(
        game_, threads_ * (arms * 170 + pulled * 1000 + moving + (entry.shuffle ? means * 16 : 0)));
    waiting_ = std::max(waiting_, threads_ * waiting * 24);
  }

  /// Counts what planning has found that a problem needs, and checks the total again if that grew.
  void require_with(const PlannedProblem& planned) {
    const MemoryUse& use = planned.memory;
    const double bytes = threads_ * use.per_thread + policies_ * use.per_cell;
    const double waiting = threads_ * bytes_for_drawn_delays(planned);
    if (bytes <= own_ && waiting <= waiting_) return;
    if (bytes > own_) own_cause_ = use.cause;
    own_ = std::max(own_, bytes);
    waiting_ = std::max(waiting_, waiting);
    require();
  }

  [[nodiscard]] double threads() const { return threads_; }

  void require() const {
    const std::map<double, std::string_view> causes{
        {regrets_, "this many repetitions of each policy on each problem"},
        {kept_, "this many arms, policies and problems"},
        {own_, own_cause_},
        {comparisons_, "comparing each pair of this many policies"},
        {game_, "this many arms on this many threads"},
        {waiting_, "the rewards held back by this delay and batch"}};
    require_memory_for_run(regrets_ + kept_ + comparisons_ + game_ + own_ + waiting_,
                           causes.rbegin()->second,
                           {cells_, static_cast<double>(repetitions_), threads_});
  }

 private:
  const Experiment& experiment_;
  std::uint64_t repetitions_;
  double policies_;
  double cells_;
  double threads_;  // Those that get a game.
  double regrets_ = 0;
  double kept_ = 0;
  double comparisons_ = 0;
  double game_ = 0;
  double own_ = 0;
  std::string_view own_cause_;
  double waiting_ = 0;
};

class Planner {
 public:
  Planner(const Experiment& experiment, const Registry& registry)
      : experiment_(experiment),
        context_{registry, StoredCells(experiment.stored)},
        labels_(unique_labels(experiment.policies)) {}

  Plan make(unsigned threads) {
    const std::vector<std::string> names =
        unique_names(experiment_.problems, &GivenProblem::name, "the problem name",
                     [](const GivenProblem&, std::size_t position) {
                       return fmt::format("problem {}", position + 1);
                     });
    const auto problems = selected(names, experiment_.only_problem, "problem");
    const auto policies = selected(labels_, experiment_.only_policy, "policy");
    if (const std::string& baseline = experiment_.baseline;
        !baseline.empty() && std::ranges::find(labels_, baseline) == labels_.end()) {
      refuse_baseline(baseline, labels_);
    }
    require_input(experiment_.has_auto_repetitions || !experiment_.max_repetitions,
                  "a cap on the repetitions is for a run that chooses their count. Give "
                  R"(--repetitions auto, or repetitions = "auto", or leave the cap out)");
    limits::repetitions.check(experiment_.most_repetitions());
    limits::pairs.check(problems.size() * policies.size());
    MemoryNeed need(experiment_, policies.size(), problems.size(), threads);
    for (const std::size_t p : problems) {
      with_problem(experiment_.problems[p], names[p],
                   [&](const GivenProblem& given) { need.add(given); });
    }
    need.require();
    context_.threads = std::max(need.threads(), 1.0);
    for (const std::size_t e : policies) context_.entrants.push_back(&experiment_.policies[e]);

    plan_.results.version = program_version();
    plan_.results.seed = experiment_.seed;
    plan_.results.repetitions = experiment_.most_repetitions();
    if (experiment_.has_auto_repetitions) plan_.results.start_doubling();
    plan_.results.source = experiment_.source;
    if (experiment_.only_policy.empty()) plan_.results.baseline = experiment_.baseline;
    for (const std::size_t p : problems) {
      add_problem(experiment_.problems[p], names[p]);
      need.require_with(plan_.problems.back());
      for (const std::size_t e : policies) add_cell(experiment_.policies[e], labels_[e]);
    }
    plan_.results.inputs = context_.fingerprints.files();
    plan_.results.inputs.insert(plan_.results.inputs.end(), experiment_.inputs.begin(),
                                experiment_.inputs.end());
    for (const GivenProblem& problem : experiment_.problems) {
      for (const auto& [key, value] : problem.settings) {
        if (find_kind_key(key)->is_table())
          plan_.results.inputs.push_back(problem.folder / value.name);
      }
    }
    return std::move(plan_);
  }

 private:
  /// A formula may give the horizon itself, and the others must then be worked out again with that.
  [[nodiscard]] GivenProblem derived(const GivenProblem& entry) const {
    const std::uint64_t assumed = experiment_.horizon_of(entry);
    GivenProblem given = with_derived_numbers(entry, assumed);
    const std::uint64_t horizon = experiment_.horizon_of(given);
    if (horizon == assumed) return given;
    given = with_derived_numbers(entry, horizon);
    require_input(experiment_.horizon_of(given) == horizon,
                  "the formula that gives the count of rounds can't use T, which is that count");
    return given;
  }

  /// Calls `action` on the problem with its numbers derived, and gives bad input its place.
  template <class Action>
  void with_problem(const GivenProblem& entry, const std::string& name, Action action) {
    where_ = experiment_.problems.size() == 1 ? "" : "problem " + quote(name);
    try {
      action(derived(entry));
    } catch (const BadInput& error) {
      const auto* fault = dynamic_cast<const BadKey*>(&error);
      const auto place = entry.places.find(fault != nullptr ? fault->key : "");
      throw BadInput(placed(place != entry.places.end() ? place->second : entry.origin,
                            placed(where_, error.what())));
    }
  }

  void add_problem(const GivenProblem& entry, const std::string& name) {
    const Activity activity("making the arms of problem " + quote(name));
    with_problem(entry, name, [&](const GivenProblem& given) {
      PlannedProblem planned = plan_problem(given, experiment_, context_);
      // A table's length is known only now, and the problem's formulas may use it as T.
      const std::uint64_t horizon = planned.description.horizon;
      if (horizon != experiment_.horizon_of(given) && !entry.derived.empty()) {
        planned = plan_problem(with_derived_numbers(entry, horizon), experiment_, context_);
      }
      plan_.problems.push_back(std::move(planned));
    });
    const PlannedProblem& planned = plan_.problems.back();
    if (const GameKind* first = plan_.problems.front().kind; planned.kind != first) {
      const GameKind& chosen = first->chosen_by.empty() ? *planned.kind : *first;
      throw BadInput(placed(
          entry.origin,
          fmt::format("a file holds one kind of game, so either all problems have {}, or none has. "
                      "Split the file, or in every problem {}",
                      join(split(chosen.chosen_by, ','), " or "), chosen.how_to_choose)));
    }
    plan_.results.game = planned.kind->name;
    plan_.policies.emplace_back();
    plan_.results.problems.push_back(planned.description);
    plan_.results.problems.back().name = name;
    for (const std::string& warning : planned.warnings) warn(warning);
  }

  void add_cell(const Entrant& entrant, const std::string& label) {
    const PlannedProblem& planned = plan_.problems.back();
    const auto make = [&] {
      return make_cell(entrant, label, planned, context_.registry, context_.fingerprints);
    };
    MadeCell made = at(entrant.origin, [&] {
      return at(where_,
                [&] { return context_.stored.make_or_find(make, entrant, label, planned); });
    });
    plan_.policies.back().push_back(made.binding);
    plan_.results.problems.back().cells.push_back(std::move(made.cell));
    for (const std::string& warning : made.warnings) warn(warning);
  }

  void warn(const std::string& text) { plan_.results.warnings.push_back(placed(where_, text)); }

  const Experiment& experiment_;
  PlanningContext context_;
  std::vector<std::string> labels_;
  Plan plan_;
  std::string where_;  // The current problem, if there are several.
};

}  // namespace

Plan make_plan(const Experiment& experiment, const Registry& registry, unsigned threads) {
  return Planner(experiment, registry).make(threads);
}

std::vector<std::string> unique_labels(const std::vector<Entrant>& entrants) {
  return unique_names(
      entrants, &Entrant::label, "the label",
      [](const Entrant& entrant, std::size_t) { return std::string(trim(entrant.spec)); });
}

}  // namespace manyarms
