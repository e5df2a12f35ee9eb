#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runner/base/escape.hpp"
#include "runner/document/results/problem_figures.hpp"
#include "runner/document/results/problem_tables.hpp"
#include "runner/document/results/sweep_figures.hpp"
#include "runner/results/names.hpp"
#include "runner/statistics/verdict.hpp"

namespace manyarms {
namespace {

// A browser slows on a page of many megabytes. Problems have figures until it holds about the first
// of these, and then tables alone until the second.
constexpr std::size_t bytes_with_figures = 6'000'000;
constexpr std::size_t bytes_with_tables = 8'000'000;
constexpr std::size_t bytes_of_sweeps = 1'500'000;
constexpr std::size_t most_verdicts = 1'000;

std::string section_of(std::size_t position) { return fmt::format("problem-{}", position + 1); }

/// A verdict in a few words.
Prose outcome_of(const Findings& findings) {
  const ProblemAnalysis& analysis = findings.analysis;
  if (analysis.comparisons.empty()) return analysis.verdict;
  const std::optional<std::size_t> baseline = findings.document.analysis.baseline;
  const std::size_t subject = baseline.value_or(analysis.ranking.front());
  std::size_t wins = 0;
  std::size_t losses = 0;
  for (const std::size_t other : analysis.ranking) {
    const std::optional<Comparison> pair = analysis.compare(subject, other);
    if (pair && pair->winner) ++(pair->winner == subject ? wins : losses);
  }
  const std::size_t others = analysis.ranking.size() - 1;
  const std::string caveat = table_caveat(findings.problem);
  if (baseline) {
    return fmt::format("The baseline beats {} of {}, and loses to {}.{}", wins,
                       counted(others, "other", "others"), losses, caveat);
  }
  const Prose name = bold_if(true, shortened_to(findings.problem.cells[subject].label, 40));
  if (wins == others) return name + (" wins." + caveat);
  return "No winner: " + name +
         fmt::format(" is undecided against {}.{}", counted(others - wins, "other", "others"),
                     caveat);
}

/// Each problem's outcome, with a link to its section if it is one of the first `sections`.
Table winners_table(const Document& document, std::size_t sections) {
  Table table{.headings = {"Problem", "Outcome"}, .holds_sentences = true};
  for (std::size_t i = 0; i < std::min(document.results.problems.size(), most_verdicts); ++i) {
    const Findings findings(document, i);
    const std::string& name = findings.problem.name;
    table.rows.push_back(
        {i < sections ? link_to(section_of(i), name) : name, outcome_of(findings)});
  }
  return table;
}

void add_standings(Page& page, const Document& document) {
  const std::string& baseline = document.results.baseline;
  page.heading("Standings", "standings");
  page.table(document.standings());
  page.note(fmt::format(
      "{} meet the same {}, and {} on each problem. A pair is decided if its p-value, "
      "Holm-adjusted over that problem's pairs, is below 5%. Ranks are by {}, decided or "
      "not. Click a name or a line to highlight it everywhere.",
      capitalised(document.kind.entrants), document.kind.has_arms ? "rewards" : "draws",
      baseline.empty() ? "each pair is compared"
                       : "each is compared with " + set_apart(baseline) + " alone,",
      document.kind.scoring.mean_name));
  page.note(remark_on_looks(document.results));
}

void add_sweeps(Page& page, const Document& document) {
  std::vector<Figure> figures = problem_sweep_figures(document);
  std::size_t bytes = 0;
  const std::size_t left_out = std::erase_if(figures, [&](const Figure& figure) {
    return (bytes += inline_bytes(figure)) > bytes_of_sweeps;
  });
  page.figures(std::move(figures), "Across problems");
  if (left_out > 0) {
    page.warning(
        fmt::format("To keep this page small, it leaves out {}. `manyarms report` with `--figures "
                    "svg` draws them all.",
                    counted(left_out, "figure", "figures")));
  }
}

void add_problem(Page& page, const Findings& findings, bool has_figures) {
  const Document& document = findings.document;
  const ProblemResults& problem = findings.problem;
  page.begin_section(problem.name, section_of(findings.number - 1));
  add_facts(page, findings);
  if (document.results.problems.size() > 1) page.verdict(findings.analysis.verdict);
  for (const Prose& verdict : findings.extras.verdicts) page.verdict(verdict);
  std::vector<std::string> failures = findings.extras.errors;
  for (const Cell& cell : problem.cells) {
    if (cell.failure) failures.push_back(document.failure_of(problem, cell));
  }
  page.warnings(failures, "failures");
  add_scores(page, findings);
  for (const TitledTable& table : findings.extras.tables) page.table(table);
  add_cell_remarks(page, findings);
  if (has_figures) {
    if (findings.shown.size() < findings.analysis.ranking.size()) {
      page.note(fmt::format("The figures and the matrix show the best {}.", findings.shown.size()));
    }
    page.figures(performance_figures(findings, page.look()));
    add_head_to_head(page, findings);
  }
  add_diagnostics(page, findings);
  if (has_figures) page.figures(phase_figures(findings), "Phases over time");
  add_reproduction(page, findings);
  page.end_section();
}

Prose omissions(std::size_t drawn, std::size_t sections, std::size_t problems) {
  return fmt::format(
             "To keep this page small, it has figures for the first {} of the {}{}. summary.csv "
             "and results.json hold them all, and ",
             drawn, counted(problems, "problem", "problems"),
             sections < problems
                 ? ", and tables for the first " + rounded(static_cast<double>(sections))
                 : "") +
         as_code("manyarms report") + " with " + as_code("--figures svg") + " draws them all.";
}

}  // namespace

void Document::write_page(Page& page) const {
  page.set_title(kind.entrant, kind.entrants);
  page.begin_section("Verdict", "verdict");
  page.verdict(analysis.verdict + " " + link_to("standings", "See the standings."));
  const std::size_t overview = page.reserve();
  add_standings(page, *this);
  page.warnings(all_warnings(), "warnings");
  page.note(results.missing_measures().value_or(""));
  add_sweeps(page, *this);
  page.end_section();

  const std::size_t problems = results.problems.size();
  std::size_t drawn = 0;
  std::size_t sections = 0;
  for (; sections < problems && (sections == 0 || page.bytes() < bytes_with_tables); ++sections) {
    const bool has_figures = sections == 0 || page.bytes() < bytes_with_figures;
    add_problem(page, Findings(*this, sections), has_figures);
    if (has_figures) ++drawn;
  }
  page.reproduction();

  page.return_to(overview);
  if (problems > 1) page.table(winners_table(*this, sections));
  if (drawn < problems) page.warning(omissions(drawn, sections, problems));
}

}  // namespace manyarms
