// From results to what can be said of them. Every table, file and report shows these figures.
// Cells are named by their position in `ProblemResults::cells`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "runner/results/results.hpp"
#include "runner/statistics/measures.hpp"
#include "runner/statistics/sample.hpp"

namespace manyarms {

struct NamedValue {
  std::string name;
  double value = 0;
};

/// One cell's figures. Those that its game or its policy doesn't keep are empty.
struct Summary {
  Estimate score;
  Spread spread;
  double rank = 1;            ///< By mean score, from 1. Equal means share their ranks' mean.
  bool is_dominated = false;  ///< A few runs dominate the mean, so tables mark it.
  std::vector<NamedValue> phase_shares;  ///< Each of the cell's `phases` has a share of all rounds.
  std::optional<double> true_support;    ///< The share of games that ended on the true set.
  std::vector<NamedValue> diagnostics;   ///< Means over the games, by name.
};

/// Two cells, compared repetition by repetition.
struct Comparison {
  std::size_t a = 0;
  std::size_t b = 0;
  Estimate difference;              ///< The score of a minus that of b. It is not adjusted.
  std::optional<double> p_value{};  ///< Two-sided. One repetition gives none.
  /// It is adjusted by Holm's method over the problem's pairs, and then times the run's looks.
  std::optional<double> p_adjusted{};
  std::optional<std::size_t> winner{};  ///< a or b, if the adjusted p-value is below 5%.
  /// Whether the two means are shown to differ by less than 1%. Only a run that chooses its
  /// repetitions asks.
  bool is_close = false;

  /// Whether more games are needless, since the two are told apart or are close.
  [[nodiscard]] bool is_settled() const {
    return is_close || p_adjusted.value_or(1) < significance;
  }
};

/// Says how `a` fared: "wins", "loses" or "undecided".
std::string outcome_word(const Comparison& pair);

struct ProblemAnalysis {
  std::vector<std::optional<Summary>> summaries;  ///< By cell. A failed one has none.
  std::vector<std::size_t> ranking;               ///< Cells that didn't fail, least score first.
  /// Each pair that didn't fail, once, with a < b, sorted by a and then b. With a baseline, only
  /// its pairs.
  std::vector<Comparison> comparisons;
  std::vector<std::size_t> unbeaten;  ///< The cells that lost no comparison, as ranked.
  std::optional<std::size_t> winner;  ///< The cell that beat all others, if there are others.
  bool is_settled = true;             ///< Whether each pair of the leader, or of the baseline, is.
  std::string verdict;                ///< A sentence or two of plain text, with labels in it.

  /// The comparison with `a` first, whichever way it is kept. Nothing if they were not compared.
  [[nodiscard]] std::optional<Comparison> compare(std::size_t a, std::size_t b) const;
};

/// One policy over all problems. Wins, undecided and losses count pairs.
struct Standing {
  std::size_t cell = 0;
  std::string label;
  std::size_t wins = 0;
  std::size_t undecided = 0;
  std::size_t losses = 0;
  std::size_t failures = 0;  ///< Problems on which it failed. There it ranks last.
  double mean_rank = 0;
};

struct Analysis {
  std::vector<ProblemAnalysis> problems;  ///< In the results' order.
  std::optional<std::size_t> baseline;
  std::string verdict;                ///< It covers all the problems.
  std::vector<Standing> standings;    ///< Best mean rank first.
  std::vector<std::string> warnings;  ///< Remarks on the statistics, beside `Results::warnings`.
};

/// Throws BadInput unless the results are complete.
Analysis analyse(const Results& results, const Scoring& scoring = {});
/// Takes this label as the baseline, in place of the results' own, or none if it is empty.
Analysis analyse(const Results& results, const Scoring& scoring, const std::string& baseline);

}  // namespace manyarms
