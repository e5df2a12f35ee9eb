#include <set>

#include "core/text.hpp"
#include "runner/document/results/findings.hpp"
#include "runner/statistics/curves.hpp"

namespace manyarms {
namespace {

/// Calls `visit(findings, position)` for each cell, in the order given.
template <class Visit>
void for_each_finding(const Document& document, Visit visit) {
  for (std::size_t p = 0; p < document.results.problems.size(); ++p) {
    const Findings findings(document, p);
    for (std::size_t c = 0; c < findings.problem.cells.size(); ++c) visit(findings, c);
  }
}

void add_sweep_values(SheetRow& row, const std::string& prefix, const Sweep& sweep) {
  for (const auto& [parameter, value] : sweep.points) {
    row.emplace_back(prefix + parameter, SheetValue::as_typed(value));
  }
}

void add_measures(SheetRow& row, const Findings& findings, const Cell& cell,
                  const Summary& summary) {
  const GameKind& kind = findings.document.kind;
  add_estimate(row, kind.scoring.key, summary.score);
  if (kind.scoring.has_spread) {
    const Spread& spread = summary.spread;
    row.insert(row.end(), {{"median", spread.median},
                           {"p5", spread.p5},
                           {"p95", spread.p95},
                           {"worst", spread.worst}});
  }
  row.emplace_back("rank", summary.rank);
  for (const Measure& measure : kind.measures) {
    row.emplace_back(measure.key, measure.of(findings.problem, cell));
  }
  if (summary.true_support) row.emplace_back("true_support", summary.true_support);
  for (const auto& [phase, share] : summary.phase_shares) row.emplace_back("phase_" + phase, share);
  for (const auto& [name, mean] : summary.diagnostics) row.emplace_back("diagnostic_" + name, mean);
}

void add_curve_rows(const AddRow& add, const Findings& findings, std::size_t position) {
  const std::optional<Summary>& summary = findings.analysis.summaries[position];
  if (!summary) return;
  const ProblemResults& problem = findings.problem;
  const Cell& cell = problem.cells[position];
  const Curves curves = curves_of(problem, cell, summary->score);
  std::vector<NamedCurve> others = findings.extras_of(position).curves;
  others.push_back({"best_arm_rate", curves.best_arm_rate});
  for (std::size_t p = 0; p < cell.phases.size(); ++p) {
    others.push_back({"phase_" + cell.phases[p], curves.phase_rates[p]});
  }
  SheetRow row{{"problem", problem.name}, {"label", cell.label}};
  for (std::size_t c = 0; c < problem.checkpoints.size(); ++c) {
    row.erase(row.begin() + 2, row.end());
    row.emplace_back("t", problem.checkpoints[c]);
    if (!curves.regret.empty()) {
      add_estimate(row, findings.document.kind.scoring.key, curves.regret_at(c));
    }
    add_quantiles(row, curves, c);
    for (const auto& [name, values] : others) {
      if (c < values.size()) row.emplace_back(name, values[c]);
    }
    if (row.size() > 3) add(row);
  }
}

/// It has a row for each checkpoint of each cell.
Sheet curves_sheet(const Document& document) {
  Sheet sheet{"curves", split(document.kind.curve_columns, ','), [&document](const AddRow& add) {
                for_each_finding(document, [&](const Findings& findings, std::size_t position) {
                  add_curve_rows(add, findings, position);
                });
              }};
  std::set<std::string> others;
  for_each_finding(document, [&](const Findings& findings, std::size_t position) {
    for (const std::string& phase : findings.problem.cells[position].phases) {
      others.insert("phase_" + phase);
    }
    for (const NamedCurve& curve : findings.extras_of(position).curves) others.insert(curve.name);
  });
  for (const std::string& column : sheet.columns) others.erase(column);
  sheet.columns.insert(sheet.columns.end(), others.begin(), others.end());
  return sheet;
}

/// It has a row for each arm of each cell.
Sheet pulls_sheet(const Results& results) {
  const auto make_rows = [&results](const AddRow& add) {
    for (const ProblemResults& problem : results.problems) {
      for (const Cell& cell : problem.cells) {
        if (cell.failure) continue;
        const std::vector<double> pulls = cell.tally.means(series::pulls);
        for (std::size_t arm = 0; arm < pulls.size(); ++arm) {
          add({{"problem", problem.name},
               {"label", cell.label},
               {"arm", arm},
               {"mean_pulls", pulls[arm]}});
        }
      }
    }
  };
  return {"pulls", split("problem,label,arm,mean_pulls", ','), make_rows};
}

SheetRow summary_row(const Findings& findings, std::size_t position) {
  const Document& document = findings.document;
  const ProblemResults& problem = findings.problem;
  const Cell& cell = problem.cells[position];
  SheetRow row{{"problem", problem.name},
               {"label", cell.label},
               {std::string(document.kind.entrant), cell.spec},
               {"seed", document.results.seed},
               {"horizon", problem.horizon},
               {"repetitions", document.results.repetitions}};
  if (document.kind.summary_columns.find(",in_hindsight,") != std::string_view::npos) {
    row.emplace_back("in_hindsight", problem.in_hindsight);
  }
  add_sweep_values(row, "problem_", problem.sweep);
  add_sweep_values(row, "policy_", cell.sweep);
  if (const auto& summary = findings.analysis.summaries[position]) {
    add_measures(row, findings, cell, *summary);
  } else {
    row.emplace_back("error", document.failure_of(problem, cell));
  }
  const SheetRow& own = findings.extras_of(position).columns;
  row.insert(row.end(), own.begin(), own.end());
  return row;
}

}  // namespace

Sheet Document::summary_sheet() const {
  Sheet sheet{"summary", split(kind.summary_columns, ','), [this](const AddRow& add) {
                for_each_finding(*this, [&](const Findings& findings, std::size_t position) {
                  add(summary_row(findings, position));
                });
              }};
  sheet.add_unlisted_columns();
  return sheet;
}

std::vector<Sheet> Document::detail_sheets() const {
  std::vector<Sheet> sheets{curves_sheet(*this)};
  if (kind.has_arms) sheets.push_back(pulls_sheet(results));
  return sheets;
}

}  // namespace manyarms
