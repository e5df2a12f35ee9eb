#include "runner/experiment/planned_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "runner/base/limits.hpp"
#include "runner/experiment/identity.hpp"
#include "runner/experiment/problem_draft.hpp"
#include "runner/experiment/source_keys.hpp"
#include "runner/experiment/variables.hpp"

namespace manyarms {
namespace {

/// What `sparsity=auto` means, or why it can't be had.
void count_positive_means(ProblemDraft& draft) {
  const Truth truth = draft.planned.lineup.truth();
  std::set<std::ptrdiff_t> counts;
  for (std::size_t segment = 0; segment < truth.starts.size(); ++segment) {
    counts.insert(
        std::ranges::count_if(truth.segment(segment), [](double mean) { return mean > 0; }));
  }
  BindingContext& context = draft.planned.context;
  if (draft.planned.description.motion != Motion::none) {
    context.why_no_sparsity = "the means move in this problem";
  } else if (draft.planned.has_changing_contexts()) {
    context.why_no_sparsity = "the means change with the context in this problem";
  } else if (draft.positive_count_varies || counts.size() > 1) {
    context.why_no_sparsity = "that count varies in this problem";
  } else if (*counts.begin() == 0) {
    context.why_no_sparsity = "no mean is positive";
  } else {
    context.sparsity = static_cast<std::size_t>(*counts.begin());
  }
}

std::string summary_of(const ProblemDraft& draft) {
  const PlannedProblem& planned = draft.planned;
  const std::size_t arms = planned.problem.arms;
  const std::size_t segments = planned.description.segments.size();
  std::string text = fmt::format("{} arm{}, {}", arms, arms == 1 ? "" : "s", draft.kind);
  if (segments > 1) text += fmt::format(", {} segments", segments);
  if (planned.shuffle) text += ", shuffled";
  if (planned.delay > 0) text += fmt::format(", delay {}", planned.delay);
  if (planned.delay_law) text += ", delays drawn from " + planned.delay_law->text;
  if (planned.batch > 1) text += fmt::format(", batches of {}", planned.batch);
  return text;
}

void describe_arms_of(ProblemDraft& draft) {
  ProblemResults& description = draft.planned.description;
  const Truth truth = draft.planned.lineup.truth();
  description.arms = truth.arms;
  std::vector<Segment>& rows =
      description.formulas.empty() ? description.segments : description.samples;
  for (std::size_t s = 0; s < truth.starts.size() && !draft.hides_means; ++s) {
    Segment& segment = rows.emplace_back();
    segment.start = truth.starts[s];
    segment.means.assign(truth.segment(s).begin(), truth.segment(s).end());
  }
  description.summary = summary_of(draft);
  draft.definition = definition_of_arms(draft.given, draft.planned);
}

void refuse_keys_of_arms(const GivenProblem& given) {
  const auto refuse_if = [](bool is_given, const char* key) {
    if (!is_given) return;
    throw BadKey(key, fmt::format("this kind of game has no arms: leave out {}", key));
  };
  for (const SourceKey& source : source_keys())
    refuse_if(source.size_in(given).is_given, source.key);
  refuse_if(!given.family.empty(), "family");
  refuse_if(given.zeros > 0, "zeros");
  refuse_if(given.shuffle, "shuffle");
  refuse_if(given.has_delay(), "delay");
  refuse_if(given.batch != 1, "batch");
}

/// A formula would read the variable, while the game read the key.
void refuse_variables_named_as_keys(const GivenProblem& given, const GameKind& kind) {
  for (const Variable& variable : given.variables) {
    if (find_key(kind.keys, variable.name) == nullptr) continue;
    throw BadKey("let/" + variable.name,
                 fmt::format("{} is a key of the problem: choose another name", variable.name));
  }
}

}  // namespace

PlannedProblem plan_problem(const GivenProblem& given, const Experiment& experiment,
                            PlanningContext& context) {
  require_one_kind(given.settings);
  const GameKind& kind = kind_chosen_by(given.settings);
  refuse_variables_named_as_keys(given, kind);
  if (!kind.has_arms) refuse_keys_of_arms(given);
  ProblemDraft draft(given, experiment, context);
  limits::horizon.check(draft.horizon);
  PlannedProblem& planned = draft.planned;
  planned.kind = &kind;
  planned.game = kind.plan(draft);

  planned.context.variables = constants_of(given, draft.horizon);
  if (kind.has_arms) {
    planned.context.variables.emplace("K", static_cast<double>(planned.problem.arms));
  }
  for (const std::string& hash : draft.hashes) planned.fingerprint += hash;
  ProblemResults& description = planned.description;
  description.sweep = given.sweep;
  description.horizon = draft.horizon;
  description.checkpoints = checkpoints_up_to(draft.horizon);
  description.identity = hash_text(fmt::format("{}, horizon {}", draft.definition, draft.horizon));
  return std::move(planned);
}

void plan_arms(ProblemDraft& draft) {
  const GivenProblem& given = draft.given;
  const SourceKey& source = source_key_of(given);
  Limit{"delay", limits::horizon.most}.check(given.delay, 0);
  Limit{"batch", limits::horizon.most}.check(given.batch);
  count_arms(given);
  source.plan(draft);
  draft.constants = constants_of(given, draft.horizon);  // A table may have set the horizon.

  PlannedProblem& planned = draft.planned;
  planned.shuffle = given.shuffle;
  planned.problem = draft.rewards.problem();
  planned.problem.arms = planned.lineup.truth().arms;
  planned.problem.horizon = planned.context.horizon = draft.horizon;
  plan_delays(draft);
  const double best = std::ranges::max(planned.lineup.truth().means);
  if (planned.problem.family == "bernoulli" && best > 0) {
    planned.problem.rarity = std::exp2(std::ceil(-std::log2(best)));
  }
  count_positive_means(draft);
  describe_arms_of(draft);
}

}  // namespace manyarms
