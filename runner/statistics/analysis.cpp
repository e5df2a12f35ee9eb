#include "runner/statistics/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <manyarms/error.hpp>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "runner/statistics/curves.hpp"
#include "runner/statistics/inference.hpp"
#include "runner/statistics/verdict.hpp"

namespace manyarms {
namespace {

/// Equal regrets, summed from different gaps, may differ in their last bits.
bool differ(const Summary& a, const Summary& b) {
  const double x = a.score.mean;
  const double y = b.score.mean;
  return std::abs(x - y) > 1e-13 * std::min(std::abs(x), std::abs(y));
}

void add_series(Summary& summary, const ProblemResults& problem, const Cell& cell) {
  const Tally& tally = cell.tally;
  summary.true_support = tally.final_mean(series::true_support);
  const double rounds =
      tally.final_mean(series::rounds).value_or(static_cast<double>(problem.horizon));
  for (const std::string& phase : cell.phases) {
    const auto share = tally.final_mean(std::string(series::phase_prefix) + phase, rounds);
    summary.phase_shares.push_back({phase, share.value_or(0)});
  }
  for (const auto& [name, sums] : cell.tally.sums) {
    if (!name.starts_with(series::diagnostic_prefix)) continue;
    summary.diagnostics.push_back(
        {name.substr(series::diagnostic_prefix.size()), tally.final_mean(name).value_or(0)});
  }
}

void rank(ProblemAnalysis& analysis) {
  std::vector<std::size_t>& ranking = analysis.ranking;
  const auto summary_at = [&](std::size_t place) -> Summary& {
    return *analysis.summaries[ranking[place]];
  };
  std::ranges::sort(ranking, {}, [&](std::size_t cell) {
    const double mean = analysis.summaries[cell]->score.mean;
    return std::pair(std::isnan(mean) ? std::numeric_limits<double>::infinity() : mean, cell);
  });
  for (std::size_t first = 0, end = 1; first < ranking.size(); first = end++) {
    while (end < ranking.size() && !differ(summary_at(first), summary_at(end))) ++end;
    for (std::size_t place = first; place < end; ++place) {
      summary_at(place).rank = static_cast<double>(first + 1 + end) / 2;
    }
  }
}

void name_winners(const ProblemResults& problem, const Scoring& scoring, std::size_t looks,
                  ProblemAnalysis& analysis) {
  std::vector<bool> may_win(problem.cells.size());
  for (const std::size_t cell : analysis.ranking) {
    may_win[cell] = scoring.may_win == nullptr || scoring.may_win(problem, problem.cells[cell]);
  }
  std::vector<double> p_values;
  p_values.reserve(analysis.comparisons.size());
  for (const Comparison& pair : analysis.comparisons) p_values.push_back(*pair.p_value);
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (std::size_t i = 0; i < adjusted.size(); ++i) {
    Comparison& pair = analysis.comparisons[i];
    pair.p_adjusted = std::min(adjusted[i] * static_cast<double>(looks), 1.0);
    const std::size_t better = pair.difference.mean < 0 ? pair.a : pair.b;
    if (*pair.p_adjusted < significance && may_win[better]) pair.winner = better;
  }
}

/// Each cell's record on one problem, with its rank as the mean rank.
std::vector<Standing> records_in(const ProblemAnalysis& analysis) {
  std::vector<Standing> records(analysis.summaries.size());
  const double last = static_cast<double>(analysis.ranking.size() + 1 + records.size()) / 2;
  for (std::size_t cell = 0; cell < records.size(); ++cell) {
    const std::optional<Summary>& summary = analysis.summaries[cell];
    records[cell].failures = summary ? 0 : 1;
    records[cell].mean_rank = summary ? summary->rank : last;
  }
  for (const Comparison& pair : analysis.comparisons) {
    for (const std::size_t cell : {pair.a, pair.b}) {
      Standing& record = records[cell];
      ++(!pair.winner ? record.undecided : (pair.winner == cell ? record.wins : record.losses));
    }
  }
  return records;
}

class Analyst {
 public:
  Analyst(const Results& results, const Scoring& scoring, const std::string& baseline)
      : results_(results),
        scoring_(scoring),
        inference_(results.repetitions),
        level_of_look_(significance / static_cast<double>(results.looks())),
        inference_of_look_(results.repetitions, level_of_look_) {
    const std::vector<Cell>& cells = results.problems.at(0).cells;
    const auto found = std::ranges::find(cells, baseline, &Cell::label);
    if (found != cells.end()) whole_.baseline = static_cast<std::size_t>(found - cells.begin());
  }

  Analysis analyse() {
    for (const ProblemResults& problem : results_.problems) add_problem(problem);
    for (Standing& standing : whole_.standings) {
      standing.mean_rank /= static_cast<double>(results_.problems.size());
    }
    std::ranges::sort(whole_.standings, {}, [](const Standing& standing) {
      return std::tuple(standing.mean_rank, -static_cast<double>(standing.wins), standing.cell);
    });
    whole_.verdict = overall_verdict(results_, whole_);
    return std::move(whole_);
  }

 private:
  void add_problem(const ProblemResults& problem) {
    ProblemAnalysis& analysis = whole_.problems.emplace_back();
    analysis.summaries.resize(problem.cells.size());
    for (std::size_t cell = 0; cell < problem.cells.size(); ++cell) {
      if (problem.cells[cell].failure) continue;
      analysis.summaries[cell] = summarise(problem, problem.cells[cell]);
      analysis.ranking.push_back(cell);
    }
    compare_pairs(problem, analysis);
    rank(analysis);
    const std::vector<Standing> records = records_in(analysis);
    for (const std::size_t cell : analysis.ranking) {
      if (records[cell].losses == 0) analysis.unbeaten.push_back(cell);
      if (records[cell].wins > 0 && records[cell].wins + 1 == analysis.ranking.size()) {
        analysis.winner = cell;
      }
    }
    analysis.is_settled = std::ranges::all_of(analysis.comparisons, [&](const Comparison& pair) {
      const std::size_t main = whole_.baseline.value_or(analysis.ranking.front());
      return (pair.a != main && pair.b != main) || pair.is_settled();
    });
    analysis.verdict = verdict_on(results_, problem, analysis, scoring_, whole_.baseline);
    add_to_standings(problem, records);
  }

  Summary summarise(const ProblemResults& problem, const Cell& cell) {
    Summary summary;
    summary.score = scoring_.estimate != nullptr ? scoring_.estimate(cell.regrets)
                                                 : inference_.estimate(moments_of(cell.regrets));
    if (auto& interval = summary.score.interval) interval = within_reach(*interval, problem, cell);
    summary.spread = spread_of(cell.regrets);
    add_series(summary, problem, cell);
    if (scoring_.warning != nullptr) warn(problem, cell, scoring_.warning(problem, cell));
    summary.is_dominated = scoring_.has_spread && dominance_in(cell.regrets, summary.score);
    return summary;
  }

  void warn(const ProblemResults& problem, const Cell& cell, const std::string& text) {
    if (text.empty()) return;
    whole_.warnings.push_back(fmt::format(
        "{}{}: {}",
        results_.problems.size() == 1 ? "" : fmt::format("problem {}: ", quote(problem.name)),
        cell.label, text));
  }

  /// Whether the interval of the difference, at a look's level, is within 1% of each mean's size.
  [[nodiscard]] bool are_close(const Moments& difference, const Summary& a,
                               const Summary& b) const {
    const Interval interval = *inference_of_look_.estimate_difference(difference).interval;
    // Scores of 0 or 1 that never differed may still do so in this share of the games.
    const double unseen =
        scoring_.has_spread ? 0
                            : -std::log(level_of_look_) / static_cast<double>(results_.repetitions);
    return std::max({-interval.low, interval.high, unseen}) <
           0.01 * std::min(std::abs(a.score.mean), std::abs(b.score.mean));
  }

  /// It needs `ranking` to be still in the cells' order.
  void compare_pairs(const ProblemResults& problem, ProblemAnalysis& analysis) const {
    const std::span<const std::size_t> cells = analysis.ranking;
    const bool is_testable = results_.repetitions > 1;
    if (!whole_.baseline) analysis.comparisons.reserve(cells.size() * (cells.size() - 1) / 2);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t a = cells[i];
      for (const std::size_t b : cells.subspan(i + 1)) {
        if (whole_.baseline && a != whole_.baseline && b != whole_.baseline) continue;
        const Moments moments =
            moments_of_difference(problem.cells[a].regrets, problem.cells[b].regrets);
        Comparison pair{a, b, inference_.estimate_difference(moments)};
        if (is_testable && !differ(*analysis.summaries[a], *analysis.summaries[b])) {
          pair.p_value = 1;
        } else if (is_testable) {
          pair.p_value = scoring_.p_value != nullptr
                             ? scoring_.p_value(problem.cells[a].regrets, problem.cells[b].regrets)
                             : inference_.p_value(moments);
        }
        pair.is_close = is_testable && results_.max_repetitions > 0 &&
                        are_close(moments, *analysis.summaries[a], *analysis.summaries[b]);
        analysis.comparisons.push_back(pair);
      }
    }
    if (is_testable) name_winners(problem, scoring_, results_.looks(), analysis);
  }

  void add_to_standings(const ProblemResults& problem, const std::vector<Standing>& records) {
    whole_.standings.resize(records.size());
    for (std::size_t cell = 0; cell < records.size(); ++cell) {
      Standing& total = whole_.standings[cell];
      total.cell = cell;
      total.label = problem.cells[cell].label;
      total.wins += records[cell].wins;
      total.undecided += records[cell].undecided;
      total.losses += records[cell].losses;
      total.failures += records[cell].failures;
      total.mean_rank += records[cell].mean_rank;
    }
  }

  const Results& results_;
  const Scoring& scoring_;
  Inference inference_;
  double level_of_look_;
  Inference inference_of_look_;
  Analysis whole_;
};

}  // namespace

std::string outcome_word(const Comparison& pair) {
  if (!pair.winner) return "undecided";
  return pair.winner == pair.a ? "wins" : "loses";
}

std::optional<Comparison> ProblemAnalysis::compare(std::size_t a, std::size_t b) const {
  const auto cells_of = [](const Comparison& pair) { return std::pair(pair.a, pair.b); };
  const std::pair wanted(std::min(a, b), std::max(a, b));
  const auto found = std::ranges::lower_bound(comparisons, wanted, {}, cells_of);
  if (found == comparisons.end() || cells_of(*found) != wanted) return std::nullopt;
  Comparison pair = *found;
  if (a < b) return pair;
  // Subtracting from 0, unlike negation, gives no −0.
  std::swap(pair.a, pair.b);
  pair.difference.mean = 0 - pair.difference.mean;
  if (auto& interval = pair.difference.interval) interval = {0 - interval->high, 0 - interval->low};
  return pair;
}

Analysis analyse(const Results& results, const Scoring& scoring) {
  return analyse(results, scoring, results.baseline);
}

Analysis analyse(const Results& results, const Scoring& scoring, const std::string& baseline) {
  if (!results.is_complete()) {
    throw BadInput("the run is unfinished. Run its command again, with the same --out, to resume");
  }
  return Analyst(results, scoring, baseline).analyse();
}

}  // namespace manyarms
