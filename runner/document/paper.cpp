#include "runner/document/paper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "runner/base/escape.hpp"
#include "runner/base/fingerprint.hpp"
#include "runner/base/limits.hpp"
#include "runner/document/gnuplot.hpp"
#include "runner/document/latex.hpp"
#include "runner/document/results/findings.hpp"
#include "runner/statistics/verdict.hpp"

namespace manyarms {
namespace {

/// Bounds the memory that a large run's files take.
constexpr std::size_t figures_at_once = 200;
/// A part of a name this long may be cut by `slug`.
constexpr std::size_t long_part = 40;

/// Names figures by their subjects alone. Where that loses what may tell two apart, it adds a hash.
class StableNames {
 public:
  StableNames(const Document& document, const Look& look) {
    document.make_figures(look, [&](const std::vector<Figure>& figures) {
      for (const Figure& figure : figures) ++uses_[plain(figure.name)];
    });
  }

  [[nodiscard]] std::string of(const FigureName& name) const {
    const auto is_lossy = [](const std::string& part) {
      return part.size() >= long_part || character_count(part) < part.size() || slug(part).empty();
    };
    std::string stem = plain(name);
    if (uses_.at(stem) == 1 && std::ranges::none_of(name.subject, is_lossy)) return stem;
    return stem + "-" + hash_text(join(name.subject, "\n")).substr(0, 8);
  }

 private:
  static std::string plain(const FigureName& name) {
    std::vector<std::string> parts;
    for (const std::string& part : name.subject) {
      if (std::string short_part = slug(part); !short_part.empty())
        parts.push_back(std::move(short_part));
    }
    return join(parts, "-");
  }

  std::map<std::string, std::size_t> uses_;
};

/// An error that is only rounding counts as none.
double error_of(const Estimate& score) {
  const double error = score.std_error.value_or(0);
  return error > 1e-9 * std::abs(score.mean) ? error : 0;
}

/// All of a problem's numbers are rounded like this one. That gives the least error two significant
/// digits, or, where there are no errors, the least mean four.
double unit_of(const ProblemAnalysis& analysis) {
  double error = HUGE_VAL;
  double mean = HUGE_VAL;
  for (const auto& summary : analysis.summaries) {
    if (!summary) continue;
    if (error_of(summary->score) > 0) error = std::min(error, error_of(summary->score));
    if (summary->score.mean != 0) mean = std::min(mean, std::abs(summary->score.mean));
  }
  return std::isfinite(error) ? 10 * error : mean / 10;
}

std::string with_error(const Estimate& score, double unit) {
  const std::string mean = rounded_like(score.mean, unit);
  return score.std_error ? mean + " ± " + rounded_like(error_of(score), unit) : mean;
}

Table transposed(const Table& table, const std::string& corner) {
  Table result{{corner}};
  for (const std::vector<Prose>& row : table.rows) result.headings.push_back(row.front().plain());
  for (std::size_t column = 1; column < table.headings.size(); ++column) {
    std::vector<Prose>& row = result.rows.emplace_back(1, table.headings[column]);
    for (const std::vector<Prose>& old : table.rows) row.push_back(old[column]);
  }
  return result;
}

/// `all_pairs` tells which cells are as good as the best.
Prose regret_entry(std::size_t cell, const ProblemAnalysis& analysis,
                   const ProblemAnalysis& all_pairs, std::optional<std::size_t> baseline) {
  if (!analysis.summaries[cell]) return "failed";
  const std::optional<Comparison> with_best = all_pairs.compare(cell, all_pairs.ranking.front());
  Prose entry = bold_if(!with_best || !with_best->winner,
                        with_error(analysis.summaries[cell]->score, unit_of(analysis)));
  const auto pair = baseline ? analysis.compare(cell, *baseline) : std::nullopt;
  if (!pair || !pair->winner) return entry;
  return entry + (pair->winner == cell ? " ↓" : " ↑");
}

std::string caveat_comment(const Results& results) {
  const std::string caveat = table_caveat(results);
  return caveat.empty() ? "" : "%" + latex_text(caveat) + "\n";
}

}  // namespace

void write_paper_files(const Document& document, const PaperRequest& request, Naming naming,
                       const WriteNamed& write) {
  write("regrets.tex", regrets_latex(document, request.tex));
  write("standings.tex", caveat_comment(document.results) +
                             latex_table(document.standings(), request.tex.has_tex_labels));
  std::optional<StableNames> stable;
  if (naming == Naming::stable) stable.emplace(document, request.look);
  std::vector<Script> scripts;
  const auto draw_scripts = [&] {
    const std::vector<std::string> drawings = request.format == FigureFormat::png
                                                  ? draw_side_by_side(scripts, default_threads())
                                                  : draw(scripts);
    for (std::size_t i = 0; i < scripts.size(); ++i) write(scripts[i].output, drawings[i]);
    scripts.clear();
  };
  document.make_figures(request.look, [&](std::vector<Figure> figures) {
    if (scripts.size() >= figures_at_once) draw_scripts();
    for (Figure& figure : figures) {
      if (stable) figure.name.file = stable->of(figure.name);
      scripts.push_back(standalone_script(figure, request.format, request.look.size));
      write(figure.name.file + ".gp", scripts.back().text);
      write(figure.name.file + ".csv", figure_csv(figure));
    }
  });
  draw_scripts();
}

std::string regrets_latex(const Document& document, TexLook look) {
  const Results& results = document.results;
  const std::optional<std::size_t> baseline = document.analysis.baseline;
  const std::optional<Analysis> without_baseline =
      baseline ? std::optional(analyse(results, document.kind.scoring, "")) : std::nullopt;
  const Analysis& all_pairs = baseline ? *without_baseline : document.analysis;

  Table table{{"Problem"}};
  for (const Cell& cell : results.problems.at(0).cells) table.headings.push_back(cell.label);
  for (std::size_t p = 0; p < results.problems.size(); ++p) {
    std::vector<Prose>& row = table.rows.emplace_back(
        1, results.problems[p].name +
               (results.problems[p].is_one_table() ? " (this table only)" : ""));
    for (std::size_t cell = 0; cell < results.problems[p].cells.size(); ++cell) {
      row.push_back(
          regret_entry(cell, document.analysis.problems[p], all_pairs.problems[p], baseline));
    }
  }
  std::string text = fmt::format(
      "% Mean {}, plus or minus its standard error, over {}.\n"
      "% Bold: the least, and those not told apart from it (paired, Holm-adjusted over all pairs, "
      "5%).\n",
      document.kind.scoring.final_name, counted(results.repetitions, "repetition", "repetitions"));
  if (results.looks() > 1) text += "% " + remark_on_looks(results) + "\n";
  if (baseline) {
    text += fmt::format("% Arrows: lower or higher than {} (Holm-adjusted over its pairs alone).\n",
                        latex_text(results.baseline));
  }
  if (look.is_transposed) table = transposed(table, capitalised(document.kind.entrant));
  return text + caveat_comment(results) + latex_table(table, look.has_tex_labels);
}

}  // namespace manyarms
