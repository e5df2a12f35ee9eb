#include "runner/statistics/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "runner/base/escape.hpp"
#include "runner/results/names.hpp"
#include "runner/statistics/inference.hpp"

namespace manyarms {
namespace {

/// Below this, a kind of run that could change a mean may well be missing from the sample.
constexpr std::uint64_t ample_repetitions = 100;

/// The fewest repetitions with which any of that many pairs can be decided.
std::uint64_t fewest_to_decide(std::size_t pairs) {
  std::uint64_t count = 2;
  while (Inference(count).least_p_value() * static_cast<double>(pairs) >= significance) ++count;
  return count;
}

std::string outcome(const ProblemResults& problem, const ProblemAnalysis& analysis,
                    const Scoring& scoring) {
  const std::size_t leader = analysis.ranking.front();
  std::vector<std::string> beaten;
  std::vector<std::string> rivals;
  for (const std::size_t other : std::span(analysis.ranking).subspan(1)) {
    (analysis.compare(leader, other)->winner == leader ? beaten : rivals)
        .push_back(problem.cells[other].label);
  }
  const std::string label = set_apart(problem.cells[leader].label);
  if (rivals.empty()) {
    return fmt::format("{} wins: its {} is less than that of {}.", label, scoring.mean_name,
                       listed(beaten));
  }
  std::string text = fmt::format("No winner: {} is undecided against {}.", label, listed(rivals));
  if (!beaten.empty()) text += fmt::format(" It beats {}.", listed(beaten));
  return text;
}

std::string baseline_outcome(const ProblemResults& problem, const ProblemAnalysis& analysis,
                             std::size_t baseline) {
  std::vector<std::string> beaten;
  std::vector<std::string> better;
  std::vector<std::string> rivals;
  for (const std::size_t other : analysis.ranking) {
    if (other == baseline) continue;
    const std::optional<std::size_t> winner = analysis.compare(baseline, other)->winner;
    (!winner ? rivals : (winner == baseline ? beaten : better))
        .push_back(problem.cells[other].label);
  }
  std::vector<std::string> parts;
  if (!beaten.empty()) parts.push_back("beats " + listed(beaten));
  if (!better.empty()) parts.push_back("loses to " + listed(better));
  if (!rivals.empty()) parts.push_back("is undecided against " + listed(rivals));
  return fmt::format("The baseline {} {}.", set_apart(problem.cells[baseline].label),
                     join(parts, ". It "));
}

std::string caution(std::uint64_t repetitions) {
  if (repetitions == 1 || repetitions >= ample_repetitions) return "";
  const double unseen = 1 - std::pow(significance, 1 / static_cast<double>(repetitions));
  return fmt::format(
      " Note that {} repetitions can miss a bad run that comes {:.0f}% of the time: use {} or "
      "more.",
      repetitions, 100 * unseen, ample_repetitions);
}

std::string judgement(const ProblemResults& problem, const ProblemAnalysis& analysis,
                      const Scoring& scoring, std::uint64_t repetitions,
                      std::optional<std::size_t> baseline) {
  if (baseline && !analysis.summaries[*baseline]) return "No winner: the baseline failed.";
  if (analysis.comparisons.empty()) {
    return fmt::format("There is nothing to compare {} with.{}",
                       set_apart(problem.cells[analysis.ranking.front()].label),
                       caution(repetitions));
  }
  if (const std::uint64_t fewest = fewest_to_decide(analysis.comparisons.size());
      repetitions < fewest) {
    return fmt::format(
        "No winner: it takes {} repetitions at least to decide a pair, and there {}.", fewest,
        repetitions == 1 ? "is one" : fmt::format("are {}", repetitions));
  }
  return (baseline ? baseline_outcome(problem, analysis, *baseline)
                   : outcome(problem, analysis, scoring)) +
         table_caveat(problem) + caution(repetitions);
}

std::string_view remark_on_cap(const Results& results, bool is_settled) {
  const bool is_capped = !is_settled && results.repetitions == results.max_repetitions;
  return is_capped ? "The repetitions reached their cap: raise it to play more." : "";
}

/// In a run that chose its repetitions, says why the undecided pairs of `main` got no more games.
std::string closeness(const Results& results, const ProblemResults& problem,
                      const ProblemAnalysis& analysis, std::size_t main) {
  std::vector<std::string> close;
  for (const std::size_t other : analysis.ranking) {
    const std::optional<Comparison> pair = analysis.compare(main, other);
    if (pair && pair->is_close && !pair->winner) close.push_back(problem.cells[other].label);
  }
  return sentences({close.empty()
                        ? ""
                        : fmt::format("{} is within 1% of {}.",
                                      set_apart(problem.cells[main].label), listed(close)),
                    remark_on_cap(results, analysis.is_settled)});
}

std::string leadership(const std::vector<Standing>& standings) {
  std::vector<std::string> leaders;
  for (const Standing& standing : standings) {
    if (standing.mean_rank == standings.front().mean_rank) leaders.push_back(standing.label);
  }
  return fmt::format("{} {} overall, with a mean rank of {:.2f}.", listed(leaders),
                     leaders.size() == 1 ? "leads" : "lead", standings.front().mean_rank);
}

/// "Of 5 problems, a beats all the others on 3; b on 1. On the rest there is no winner."
std::string winners(const Analysis& analysis, const std::string& problems) {
  std::map<std::size_t, std::size_t> wins;
  bool is_any_open = false;
  for (const ProblemAnalysis& problem : analysis.problems) {
    if (problem.winner) ++wins[*problem.winner];
    is_any_open = is_any_open || !problem.winner;
  }
  if (wins.empty()) return fmt::format("There is no winner on any of the {}.", problems);
  std::vector<std::string> parts;
  for (const Standing& standing : analysis.standings) {
    if (!wins.contains(standing.cell)) continue;
    parts.push_back(fmt::format("{} {} {}", set_apart(standing.label),
                                parts.empty() ? "beats all the others on" : "on",
                                wins[standing.cell]));
  }
  return fmt::format("Of {}, {}.{}", problems, join(parts, "; "),
                     is_any_open ? " On the rest there is no winner." : "");
}

}  // namespace

std::string verdict_on(const Results& results, const ProblemResults& problem,
                       const ProblemAnalysis& analysis, const Scoring& scoring,
                       std::optional<std::size_t> baseline) {
  std::vector<std::string> failed;
  for (const Cell& cell : problem.cells) {
    if (cell.failure) failed.push_back(cell.label);
  }
  if (analysis.ranking.empty()) return fmt::format("No winner: {} failed.", listed(failed));
  const std::string text =
      sentences({judgement(problem, analysis, scoring, results.repetitions, baseline),
                 closeness(results, problem, analysis, baseline.value_or(analysis.ranking.front())),
                 scoring.caveat != nullptr ? scoring.caveat(problem) : ""});
  return failed.empty() ? text : fmt::format("{} Left out as failed: {}.", text, listed(failed));
}

std::string overall_verdict(const Results& results, const Analysis& analysis) {
  if (analysis.problems.size() == 1) return analysis.problems.front().verdict;
  if (analysis.standings.size() == 1) {
    return fmt::format("There is nothing to compare {} with.",
                       set_apart(analysis.standings.front().label));
  }
  const std::string problems = counted(analysis.problems.size(), "problem", "problems");
  const std::string_view cap =
      remark_on_cap(results, std::ranges::all_of(analysis.problems, &ProblemAnalysis::is_settled));
  if (!analysis.baseline) {
    return sentences({leadership(analysis.standings), winners(analysis, problems), cap}) +
           table_caveat(results);
  }
  const Standing& own = *std::ranges::find(analysis.standings, *analysis.baseline, &Standing::cell);
  const std::string record = fmt::format(
      "On {}, the baseline {} wins {} of its {} and loses {}.", problems, set_apart(own.label),
      own.wins, counted(own.wins + own.undecided + own.losses, "pair", "pairs"), own.losses);
  return sentences({leadership(analysis.standings), record, cap}) + table_caveat(results);
}

std::string remark_on_looks(const Results& results) {
  if (results.looks() == 1) return "";
  return fmt::format(
      "The run chose its repetitions, up to {}. Adjusted p-values allow for the {} looks at the "
      "results "
      "that this may take.",
      results.max_repetitions, results.looks());
}

std::string table_caveat(const ProblemResults& problem) {
  return problem.is_one_table() ? " This holds for this table only." : "";
}

std::string table_caveat(const Results& results) {
  std::vector<std::string> names;
  for (const ProblemResults& problem : results.problems) {
    if (problem.is_one_table()) names.push_back(problem.name);
  }
  if (names.empty()) return "";
  return fmt::format(" The {} on {} {} only.", names.size() == 1 ? "result" : "results",
                     listed(names),
                     names.size() == 1 ? "holds for that table" : "hold for those tables");
}

}  // namespace manyarms
