// What one cell holds, and what its words say about its column or its row.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace manyarms {

struct CellNumber {
  double value = 0;         ///< It is finite. `3.5%` is 0.035, and `True` is 1.
  std::string_view unit{};  ///< A percent or currency sign, or nothing. It outlives the cell.
};

/// Reads a number as programs and spreadsheets write it: `1e-3`, `True`, `-1,204.50`, `3.5%`, `$24`
/// or `(12)`. `decimal` is a point or a comma, and the other of the two may mark thousands.
std::optional<CellNumber> read_cell(std::string_view cell, char decimal);
/// Reads a number without a unit, with whichever decimal mark fits.
std::optional<double> plain_number(std::string_view cell);

enum class CellKind {
  empty,
  number,
  missing,  ///< Such as NA, nan, inf, #DIV/0! or a dash.
  label,    ///< Words, or a date.
};

CellKind kind_of(std::string_view cell);

/// Whether a cell is a number, with or without something beside it, as `12 kg` and `<0.01` are.
bool is_nearly_a_number(std::string_view cell);
/// Whether the text has digits only, and one at least.
bool is_digits(std::string_view text);
/// Whether the cell is such as #N/A and #DIV/0!, in any of a spreadsheet's languages.
bool is_spreadsheet_error(std::string_view cell);

/// Returns the form in which two spellings of a name are equal: one Unicode form, one letter case.
std::string fold_text(std::string_view utf8);
/// Returns one Unicode form that looks the same: é as one character, and not as e and an accent.
std::string compose_text(std::string_view utf8);
/// Returns the form that `Red` shares with `red.`, and `3` with `3.0`.
std::string spelling_of(std::string_view name);

enum class NameKind { other, time, id, note, total, arm, control, reward, propensity, count, rate };

/// Letter case, spaces and punctuation don't matter: `userId` and `User ID` are alike.
NameKind kind_of_name(std::string_view column);
/// Whether the name's last word is among `words`, which are in lower case and have spaces between.
bool ends_in_one_of(std::string_view column, std::string_view words);

/// Whether a cell marks its row as a total, as `Total`, `Total: all` and `Phone Total` do. In a
/// cell that names its row, so do words such as `Mean`, which elsewhere may be mere values.
bool marks_a_total(std::string_view cell, bool names_the_row);

}  // namespace manyarms
