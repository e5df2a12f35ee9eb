#include "runner/document/document.hpp"

#include <fmt/format.h>

#include "runner/base/escape.hpp"
#include "runner/document/results/findings.hpp"
#include "runner/document/results/problem_figures.hpp"
#include "runner/document/results/sweep_figures.hpp"

namespace manyarms {

void Document::make_figures(const Look& look,
                            const std::function<void(std::vector<Figure>)>& add) const {
  add(problem_sweep_figures(*this));
  for (std::size_t position = 0; position < results.problems.size(); ++position) {
    const Findings findings(*this, position);
    add(performance_figures(findings, look));
    add(phase_figures(findings));
  }
}

Table Document::standings() const {
  Table table{{capitalised(kind.entrant), "Mean rank", "Wins", "Undecided", "Losses"}};
  const bool has_failure = results.has_failure();
  if (has_failure) table.headings.emplace_back("Failures");
  for (const Standing& standing : analysis.standings) {
    table.rows.push_back({key_to({standing.label, style_at(standing.cell)}),
                          fmt::format("{:.2f}", standing.mean_rank), std::to_string(standing.wins),
                          std::to_string(standing.undecided), std::to_string(standing.losses)});
    if (has_failure) table.rows.back().emplace_back(std::to_string(standing.failures));
  }
  return table;
}

std::string Document::failure_of(const ProblemResults& problem, const Cell& cell) const {
  std::string text = describe_failure(results, problem, cell);
  if (results.command.empty()) return text;
  return text + only_problem_flag(results, problem) + only_policy_flag(results, problem, cell);
}

std::vector<std::string> Document::errors() const {
  std::vector<std::string> all;
  for (std::size_t position = 0; position < results.problems.size(); ++position) {
    const Findings findings(*this, position);
    for (const Cell& cell : findings.problem.cells) {
      if (cell.failure) all.push_back(failure_of(findings.problem, cell));
    }
    all.insert(all.end(), findings.extras.errors.begin(), findings.extras.errors.end());
  }
  return all;
}

std::vector<std::string> Document::all_warnings() const {
  std::vector<std::string> all = results.warnings;
  all.insert(all.end(), analysis.warnings.begin(), analysis.warnings.end());
  return all;
}

}  // namespace manyarms
