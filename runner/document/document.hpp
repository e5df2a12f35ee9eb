#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runner/experiment/game_kind.hpp"
#include "runner/statistics/analysis.hpp"

namespace manyarms {

class JsonWriter;
class Page;
class TextWriter;
struct Figure;
struct Look;
struct Sheet;
struct Table;

/// All that is shown of a finished run, as typed prose, tables and figures. It follows its kind's
/// measures and extras, and makes each part on demand. The code is in results/, and
/// docs/results.md describes what it writes.
class Document {
 public:
  /// The results must outlive it. Throws BadInput unless they are complete.
  explicit Document(const Results& finished) : Document(finished, game_kind(finished.game)) {}
  Document(const Results& finished, const GameKind& its_kind)
      : kind(its_kind), results(finished), analysis(analyse(finished, its_kind.scoring)) {}
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  void write_text(TextWriter& writer) const;
  void write_json(JsonWriter& json) const;
  void write_page(Page& page) const;
  /// It has a row for each cell.
  [[nodiscard]] Sheet summary_sheet() const;
  /// These are the other CSV files of a results folder.
  [[nodiscard]] std::vector<Sheet> detail_sheets() const;
  /// Makes every figure, also those for which the page has no room.
  void make_figures(const Look& look, const std::function<void(std::vector<Figure>)>& add) const;
  /// Each entrant's record over all problems.
  [[nodiscard]] Table standings() const;

  /// A failed cell's problem, repetition, round and cause, and a command that reproduces it.
  [[nodiscard]] std::string failure_of(const ProblemResults& problem, const Cell& cell) const;
  /// Why the run counts as failed, if it does: its failed cells, and its kind's own errors.
  [[nodiscard]] std::vector<std::string> errors() const;
  /// The warnings of the results, and then those of the analysis.
  [[nodiscard]] std::vector<std::string> all_warnings() const;

  const GameKind& kind;
  const Results& results;
  const Analysis analysis;
};

}  // namespace manyarms
