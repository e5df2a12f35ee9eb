// Plain bandits: one policy pulls one arm in each round, and is ranked by its regret.
#include <fmt/format.h>

#include <iterator>
#include <memory>
#include <nlohmann/json.hpp>

#include "runner/base/csv.hpp"
#include "runner/document/results/findings.hpp"
#include "runner/games/bandit/game.hpp"
#include "runner/games/common/arm_measures.hpp"

namespace manyarms {
namespace {

/// The cells of the played arm's row, without the intercept. Each follows a comma.
std::string played_row(const ContextLayout& layout, const Round& round) {
  const Context context(layout, &round.rows);
  std::string cells;
  for (std::size_t j = 0; j < layout.dimension - (layout.has_intercept ? 1 : 0); ++j) {
    fmt::format_to(std::back_inserter(cells), ",{}", context.at(round.seat, j));
  }
  return cells;
}

class BanditGame final : public Game {
 public:
  [[nodiscard]] std::unique_ptr<Simulator> make_simulator(const Plan& plan, CellId cell,
                                                          const TraceRow& trace) const override {
    if (!trace) return make_bandit_simulator(plan, cell);
    const std::optional<ContextLayout>& layout = plan.problems[cell.problem].layout;
    return make_bandit_simulator(plan, cell, [trace, &layout](const Round& round) {
      trace(fmt::format("{},{},{},{}{}", round.t, round.arm, round.reward, csv_text(round.phase),
                        layout ? played_row(*layout, round) : ""));
    });
  }
};

std::unique_ptr<const Game> plan_bandit(ProblemDraft& draft) {
  plan_arms(draft);
  return std::make_unique<BanditGame>();
}

/// Says what regret is measured against, where its plain meaning or its heading doesn't.
Extras bandit_extras(const Findings& findings) {
  const ProblemResults& problem = findings.problem;
  Extras extras{.benchmark = problem.in_hindsight ? "best_column" : "best_arm",
                .lower_bounds = {LowerBound{"lai_robbins", "Lai-Robbins", problem.lai_robbins},
                                 LowerBound{"sparse", "sparse", problem.sparse_bound}}};
  if (!problem.facts.empty()) extras.keys = nlohmann::ordered_json::parse(problem.facts);
  if (extras.keys.contains("contexts") && extras.keys["contexts"]["fixed"] == false) {
    extras.benchmark = "best_arm_each_round";
    extras.remarks = {extras.keys["contexts"]["source"] == "labelled"
                          ? "Regret counts the mistakes."
                          : "Regret is against the best arm for each round's context."};
  } else if (problem.motion == Motion::rested) {
    extras.benchmark = "best_split";
    extras.remarks = {
        "Regret is against the best split of as many pulls among the arms, so its curve may fall."};
  } else if (problem.motion == Motion::markov) {
    extras.benchmark = "best_stationary_arm";
    extras.remarks = {
        "Regret is against always playing the arm of the best stationary mean, on the same paths. "
        "It may be negative."};
  } else if (problem.motion == Motion::restless || problem.segments.size() > 1) {
    extras.benchmark = "best_arm_each_round";
    extras.remarks = {"Regret is against the best arm of each round."};
  }
  return extras;
}

}  // namespace

extern constexpr GameKind bandit_kind{.name = "bandit",
                                      .plan = plan_bandit,
                                      .trace_columns = "t,arm,reward,phase",
                                      .measures = arm_measures,
                                      .summary_columns = arm_summary_columns,
                                      .curve_columns = arm_curve_columns,
                                      .extras = bandit_extras};

}  // namespace manyarms
