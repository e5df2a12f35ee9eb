#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <manyarms/error.hpp>

#include "core/text.hpp"
#include "runner/base/escape.hpp"
#include "runner/base/limits.hpp"
#include "runner/document/results/findings.hpp"
#include "runner/document/text_writer.hpp"
#include "runner/statistics/verdict.hpp"

namespace manyarms {
namespace {

/// Rounds up to one significant digit, within the limit.
std::uint64_t round_repetitions(double count) {
  const double unit = std::pow(10.0, std::floor(std::log10(count)));
  return static_cast<std::uint64_t>(
      std::min(std::ceil(count / unit) * unit, static_cast<double>(limits::repetitions.most)));
}

std::string note_on(const Cell& cell, const Dominance& dominance) {
  return fmt::format(
      "* A few runs dominate the mean of {}: half comes from {} of {}. Use about {} repetitions.",
      cell.label, dominance.runs, cell.regrets.size(), round_repetitions(dominance.enough));
}

/// One problem's part of the output.
class ProblemText {
 public:
  explicit ProblemText(const Findings& findings)
      : findings_(findings), problem_(findings.problem), analysis_(findings.analysis) {
    // Columns share a count of decimals, enough for three digits of the least mean.
    for (const std::size_t cell : analysis_.ranking) {
      const double size = std::abs(analysis_.summaries[cell]->score.mean);
      if (!std::isnormal(size)) continue;
      decimals_ = std::max(decimals_, 2 - static_cast<int>(std::floor(std::log10(size))));
    }
  }

  void write(TextWriter& writer) const {
    writer.table(ranking());
    if (const Table table = differences(); !table.rows.empty()) {
      writer.line();
      writer.table(table);
    }
    for (const TitledTable& titled : findings_.extras.tables) {
      if (titled.table.rows.empty()) continue;
      writer.line();
      writer.table(titled.table);
      if (!titled.note.empty()) writer.paragraph(titled.note, 2);
    }
    for (const std::size_t cell : analysis_.ranking) {
      const std::vector<std::string>& remarks = findings_.extras_of(cell).remarks;
      if (remarks.empty()) continue;
      writer.line();
      writer.line(problem_.cells[cell].spec, 2);
      for (const std::string& remark : remarks) writer.paragraph(remark, 4);
    }
    const std::vector<std::string> lines = notes();
    if (!lines.empty()) writer.line();
    for (const std::string& line : lines) writer.line(line, 2);
    for (const std::string& remark : findings_.extras.remarks) {
      writer.paragraph(remark, 2);
    }
    writer.line();
    writer.paragraph(analysis_.verdict);
  }

 private:
  [[nodiscard]] std::string number(double value) const {
    if (decimals_ > 5 || std::abs(value) >= 1e13) return fmt::format("{:.4g}", value);
    return fmt::format("{:.{}f}", value, decimals_);
  }

  [[nodiscard]] std::string interval(const Estimate& estimate) const {
    if (!estimate.interval) return "-";
    return fmt::format("[{}, {}]", number(estimate.interval->low), number(estimate.interval->high));
  }

  [[nodiscard]] std::string text_of(const Measure& measure, const Cell& cell) const {
    const std::optional<double> value = measure.of(problem_, cell);
    if (!value) return "-";
    if (measure.form == Measure::Form::share) return percent(*value);
    return measure.form == Measure::Form::amount ? number(*value) : rounded(*value);
  }

  [[nodiscard]] Table ranking() const {
    const GameKind& kind = findings_.document.kind;
    const Scoring& scoring = kind.scoring;
    Table table{{"rank", std::string(kind.entrant),
                 qualified(problem_.in_hindsight ? scoring.name : scoring.mean_name, problem_),
                 "95% interval"},
                {},
                1};
    if (scoring.has_spread) {
      table.headings.insert(table.headings.end(), {"median", "5%", "95%", "worst"});
    }
    const std::vector<Measure> measures = findings_.measures();
    for (const Measure& measure : measures) table.headings.emplace_back(measure.column);
    for (const std::size_t cell : analysis_.ranking) {
      const Summary& summary = *analysis_.summaries[cell];
      std::vector<Prose> row{to_text(summary.rank), problem_.cells[cell].label,
                             (summary.is_dominated ? "* " : "") + number(summary.score.mean),
                             interval(summary.score)};
      if (const Spread& spread = summary.spread; scoring.has_spread) {
        for (const double value : {spread.median, spread.p5, spread.p95, spread.worst}) {
          row.emplace_back(number(value));
        }
      }
      for (const Measure& measure : measures)
        row.emplace_back(text_of(measure, problem_.cells[cell]));
      table.rows.push_back(std::move(row));
    }
    for (const Cell& cell : problem_.cells) {
      if (cell.failure) table.rows.push_back({"-", cell.label, "failed"});
    }
    return table;
  }

  /// It compares with the baseline or the leader only: JSON and the report have every pair.
  [[nodiscard]] Table differences() const {
    if (analysis_.comparisons.empty() || !analysis_.comparisons.front().p_adjusted) return {};
    Table table{
        {findings_.document.analysis.baseline ? "against the baseline" : "against the first",
         "paired difference", "95% interval", "adjusted p", ""}};
    for (const Comparison& pair : findings_.main_pairs()) {
      table.rows.push_back(
          {problem_.cells[pair.a].label, number(pair.difference.mean), interval(pair.difference),
           *pair.p_adjusted < 1e-4 ? "<0.0001" : fmt::format("{:.4f}", *pair.p_adjusted),
           outcome_word(pair)});
    }
    return table;
  }

  static std::vector<std::string> details_of(const Summary& summary) {
    std::vector<std::string> details;
    std::vector<std::string> phases;
    phases.reserve(summary.phase_shares.size());
    for (const auto& [phase, share] : summary.phase_shares) {
      phases.push_back(fmt::format("{} {}", phase, percent(share)));
    }
    if (!phases.empty()) details.push_back("rounds in each phase: " + join(phases, ", "));
    if (summary.true_support) {
      details.push_back(
          fmt::format("final set was the true one in {} of games", percent(*summary.true_support)));
    }
    for (const auto& [name, mean] : summary.diagnostics) {
      details.push_back(fmt::format("{} at the end: {:.4g} on average", name, mean));
    }
    return details;
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> lines;
    for (const std::size_t cell : analysis_.ranking) {
      const Summary& summary = *analysis_.summaries[cell];
      const std::vector<std::string> details = details_of(summary);
      if (!details.empty()) lines.push_back(problem_.cells[cell].label);
      for (const std::string& detail : details) lines.push_back("  " + detail);
    }
    for (const std::size_t cell : analysis_.ranking) {
      const Summary& summary = *analysis_.summaries[cell];
      if (!summary.is_dominated) continue;
      const Cell& played = problem_.cells[cell];
      lines.push_back(note_on(played, *dominance_in(played.regrets, summary.score)));
    }
    if (problem_.in_hindsight) {
      lines.emplace_back(
          "Regret is against the table's best arm in hindsight, and may be negative.");
    }
    if (const std::string bounds = lower_bounds(); !bounds.empty()) {
      lines.push_back("Lower bounds: " + bounds);
      lines.emplace_back(
          "  They are asymptotic: a good policy can sit below them at a finite horizon.");
    }
    return lines;
  }

  [[nodiscard]] std::string lower_bounds() const {
    std::vector<std::string> bounds;
    for (const auto& [key, name, constant] : findings_.extras.lower_bounds) {
      if (!constant) continue;
      bounds.push_back(
          fmt::format("{} {:.4g} log T = {}", name, *constant,
                      number(*constant * std::log(static_cast<double>(problem_.horizon)))));
    }
    return join(bounds, "; ");
  }

  const Findings& findings_;
  const ProblemResults& problem_;
  const ProblemAnalysis& analysis_;
  int decimals_ = 1;
};

}  // namespace

void Document::write_text(TextWriter& writer) const {
  const auto skip_lines = [&] {
    writer.line();
    writer.line();
  };
  for (std::size_t p = 0; p < results.problems.size(); ++p) {
    const Findings findings(*this, p);
    if (p > 0) skip_lines();
    writer.line(findings.problem.name + ": " + findings.problem.summary);
    writer.line(fmt::format("Horizon {}, {} repetition{}, seed {}", findings.problem.horizon,
                            results.repetitions, results.repetitions == 1 ? "" : "s",
                            results.seed));
    if (const std::string looks = remark_on_looks(results); p == 0 && !looks.empty())
      writer.paragraph(looks);
    for (const std::string& text : findings.problem.reading) writer.paragraph(text);
    writer.line();
    ProblemText(findings).write(writer);
  }
  if (results.problems.size() == 1 || analysis.standings.size() == 1) return;
  skip_lines();
  writer.line(fmt::format("Standings over {} problems, {}", results.problems.size(),
                          analysis.baseline ? "each against the baseline" : "pair by pair"));
  writer.line();
  Table table = standings();
  for (std::string& heading : table.headings)
    heading[0] = static_cast<char>(std::tolower(heading[0]));
  writer.table(table);
  writer.line();
  writer.paragraph(analysis.verdict);
}

}  // namespace manyarms
