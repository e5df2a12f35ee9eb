// Where a table lies in its file, judged from the opening rows by the rules of docs/data.md.
#pragma once

#include <manyarms/error.hpp>
#include <string>
#include <vector>

#include "runner/input/messages.hpp"
#include "runner/input/rows.hpp"

namespace manyarms {

/// A pattern in this many values or fewer may be chance, so it raises no doubt.
inline constexpr std::size_t few = 4;

/// A *cell* is a position in a row, from 0. A *column* is a position among the cells that are read.
using Cells = std::vector<std::size_t>;

struct Layout {
  char separator = ',';
  std::uint64_t first_row = 1;       ///< Earlier lines are titles and the header.
  std::uint64_t width_row = 1;       ///< The line that set the width.
  std::size_t width = 0;             ///< The number of cells in a row.
  std::vector<std::string> names{};  ///< There is one for each cell, or none without a header.
  std::vector<NameKind> kinds{};     ///< What each cell's name says.
  Cells read{};                      ///< The cell of each column.
  Cells unread{};
  std::vector<CsvRow> opening{};  ///< The first rows of data, which are 200 at most.

  /// Returns what a user calls the cell in a key: its name, or its number from 1.
  [[nodiscard]] std::string key(std::size_t cell) const {
    return names.empty() ? std::to_string(cell + 1) : names[cell];
  }
  [[nodiscard]] std::string label(std::size_t cell) const {
    return names.empty() || names[cell].empty() ? "column " + std::to_string(cell + 1) : key(cell);
  }
  [[nodiscard]] std::vector<std::string> labels(const Cells& cells) const;
  [[nodiscard]] NameKind kind(std::size_t cell) const { return kinds[cell]; }
  [[nodiscard]] bool only_names_rows(std::size_t cell) const {
    return kind(cell) == NameKind::time || kind(cell) == NameKind::id || key(cell).empty();
  }
  /// Returns the line that reads just these cells.
  [[nodiscard]] std::string how_to_pick(const Cells& cells) const;
  /// Returns the remedy's text, with `header = false` if its columns go by number.
  [[nodiscard]] std::string with_header(const Remedy& remedy) const;
};

/// The file has no column of a name in `TableOptions::columns`.
struct MissingColumn : BadInput {
  using BadInput::BadInput;
};

/// Throws BadInput where the file leaves doubt. The lines must be able to rewind.
Layout find_layout(Lines& lines, const TableOptions& options);

}  // namespace manyarms
