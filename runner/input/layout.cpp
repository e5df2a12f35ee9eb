#include "runner/input/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"

namespace manyarms {
namespace {

using Names = std::vector<std::string>;
using Rows = std::span<const CsvRow>;

/// The opening rows of a file, split at one separator.
struct Sample {
  std::string file;
  char separator = ',';
  std::vector<CsvRow> rows{};
  std::optional<CsvRow> comment{};  // NumPy writes its header as a comment above the first row.

  [[noreturn]] void refuse(const CsvRow& row, std::string_view why) const {
    throw BadInput(fmt::format("{}: {}", place_in(file, row.number), why));
  }
};

/// Rewinds, and then reads the `sep=;` with which a spreadsheet's file may open.
std::optional<char> declared_separator(Lines& lines) {
  lines.rewind();
  std::string_view line = lines.next().value_or("");
  if (line.size() == 7 && line.starts_with('"')) line = line.substr(1, 5);
  if (line.size() == 5 && line.starts_with("sep=")) return line.back();
  lines.rewind();
  return std::nullopt;
}

Sample sample_of(Lines& lines, char separator) {
  declared_separator(lines);
  Sample sample{lines.name(), separator};
  for (RowSplitter rows(lines, separator); sample.rows.size() < 200 && rows.next();) {
    if (!rows.row().is_comment) sample.rows.push_back(rows.row());
    if (sample.rows.empty()) sample.comment = rows.row();
    if (sample.rows.size() > few && lines.bytes() > 2'000'000) break;  // The rows are very wide.
  }
  return sample;
}

/// Returns the cells that bear each wanted name. One that is spelt just so outranks the others.
std::vector<Cells> cells_named(const CsvRow& row, const Names& wanted) {
  const auto key = [](std::string_view name) {
    return join(split(fold_name(fold_text(name)), ' '), "");
  };
  std::map<std::string, Cells> by_key;
  for (std::size_t cell = 0; cell < row.filled; ++cell) by_key[key(row[cell])].push_back(cell);
  std::vector<Cells> found;
  for (const std::string& name : wanted) {
    Cells& cells = found.emplace_back(by_key[key(name)]);
    const auto differs = [&](std::size_t cell) { return row[cell] != name; };
    if (!std::ranges::all_of(cells, differs)) std::erase_if(cells, differs);
  }
  return found;
}

/// Returns the first row that lacks the fewest of the names, and how many it lacks.
std::pair<const CsvRow*, std::ptrdiff_t> row_naming(const Sample& sample, const Names& wanted) {
  std::pair<const CsvRow*, std::ptrdiff_t> best{nullptr, std::ssize(wanted) + 1};
  const auto consider = [&](const CsvRow& row) {
    // Split at spaces, a title such as "Each arm and its reward" has the names too.
    const bool may_replace = best.second == 0 && &row == best.first + 1 && !is_digits(wanted[0]);
    if (best.second == 0 && !may_replace) return;
    const std::ptrdiff_t lacking = std::ranges::count(cells_named(row, wanted), Cells());
    const bool is_wider = lacking == best.second && best.first->filled == 1 && row.filled > 1;
    if (lacking < best.second || lacking == 0 || is_wider) best = {&row, lacking};
  };
  std::ranges::for_each(sample.rows, consider);
  if (sample.comment) consider(*sample.comment);
  return best;
}

/// Takes the first separator that shows the wanted names. Failing that, it takes the one that best
/// splits the later rows: into numbers alone, into numbers and text, or at least into text.
Sample best_sample(Lines& lines, const TableOptions& options, const Names& wanted) {
  const auto stated = options.separator ? options.separator : declared_separator(lines);
  if (stated) return sample_of(lines, *stated);
  std::pair best{0, ','};
  for (const char separator : separators) {
    // The first sample reads the opening rows. Splitting them at what they lack shows nothing new.
    if (separator != separators[0] && !lines.has_read(separator)) continue;
    Sample sample = sample_of(lines, separator);
    std::vector<int> grades;
    for (const CsvRow& row : Rows(sample.rows).subspan(sample.rows.size() / 2)) {
      const std::size_t numbers = row.count(CellKind::number);
      const bool is_split = row.size() > 1 && !row.is_misquoted;
      grades.push_back(is_split ? 1 + int{numbers > 0} + int{numbers == row.filled} : 0);
    }
    std::ranges::sort(grades);
    const int grade = grades.empty() ? 0 : grades[grades.size() / 2];
    const auto has_room = [&](const CsvRow& row) { return row.filled >= wanted.size(); };
    const bool may_name =
        !wanted.empty() && (sample.comment || std::ranges::any_of(sample.rows, has_room));
    if (grade == 3 || (may_name && row_naming(sample, wanted).second == 0)) return sample;
    if (grade > best.first) best = {grade, separator};
  }
  return sample_of(lines, best.second);
}

/// Whether the rows have numbers in that cell, and no more often text.
bool holds_numbers(Rows rows, std::size_t cell) {
  const auto kind = [&](const CsvRow& row) { return row.kind(cell); };
  const std::ptrdiff_t numbers = std::ranges::count(rows, CellKind::number, kind);
  return numbers > 0 && numbers >= std::ranges::count(rows, CellKind::label, kind);
}

/// Whether a header lacks just a cell for the row names, as that of R's write.table does. Those are
/// quoted, or count the rows. Among commas, an extra cell may come from a decimal comma instead.
bool omits_row_names(const CsvRow& header, Rows data, char separator) {
  std::size_t number = !data.empty() && data[0][0] == "0" ? 0 : 1;
  const auto is_named = [&](const CsvRow& row) {
    const bool is_label = row.kind(0) == CellKind::label;
    if (header.opener == '"') return row.opener == '"' && (is_digits(row[0]) || is_label);
    return separator != ',' &&
           (row[0] == std::to_string(number++) || (separator != ' ' && is_label));
  };
  return !data.empty() && data[0].filled == header.size() + 1 &&
         (header.size() > 1 || (header.opener == '"' && separator == ' ')) &&
         std::ranges::all_of(data, is_named);
}

/// Returns the layout of the rows from `first_row` on, in which no column has been chosen yet.
Layout layout_of(const Sample& sample, const CsvRow* header, std::uint64_t first_row) {
  Layout layout{sample.separator, first_row, first_row};
  layout.opening.assign(std::ranges::lower_bound(sample.rows, first_row, {}, &CsvRow::number),
                        sample.rows.end());
  if (header == nullptr && layout.opening.empty()) return layout;
  const CsvRow& top = header != nullptr ? *header : layout.opening[0];
  const std::size_t corner = omits_row_names(top, layout.opening, sample.separator) ? 1 : 0;
  layout.width_row = top.number;
  layout.width = corner + top.filled;  // Separators at the end of every row make no column.
  for (const CsvRow& row : layout.opening) {
    layout.width = std::clamp(row.filled, layout.width, corner + top.size());
  }
  for (std::size_t cell = 0; header != nullptr && cell < layout.width; ++cell) {
    layout.names.emplace_back(cell < corner ? "" : top[cell - corner]);
  }
  return layout;
}

Layout under(const Sample& sample, const CsvRow& header) {
  return layout_of(sample, &header, header.number + 1);
}

/// Whether a first row's whole numbers may be names: they count from 0, or no row is like them.
bool may_be_names(Rows rows, const Cells& cells) {
  const auto whole = [](std::string_view cell) {
    return is_digits(cell) ? plain_number(cell).value_or(-1) : -1;
  };
  std::set<double> names;
  for (const std::size_t cell : cells) names.insert(whole(rows[0][cell]));
  if (rows.size() < 2 || names.size() < cells.size() || *names.begin() < 0) return false;
  const auto counts = [&](std::size_t cell) { return rows[0][cell] == std::to_string(cell); };
  const auto is_like = [&](const CsvRow& row) {
    const auto [low, high] = std::minmax({whole(row[cells.front()]), whole(row[cells.back()])});
    return low >= 0 && high >= std::max(*names.begin(), 2.0);
  };
  return std::ranges::all_of(cells, counts) || (rows.size() > few && *names.rbegin() > 1 &&
                                                std::ranges::none_of(rows.subspan(1), is_like));
}

/// Tells the titles, the header and the data apart, where the user has named no columns.
Layout find_header(const Sample& sample, std::optional<bool> has_header) {
  const Rows rows = sample.rows;
  Cells cells;  // Titles are at the top, so the later rows show which cells hold numbers.
  const Rows later = rows.subspan((rows.size() + (rows.size() > 2 ? 1 : 0)) / 2);
  for (std::size_t cell = 0; !later.empty() && cell < later[0].size(); ++cell) {
    if (holds_numbers(later, cell)) cells.push_back(cell);
  }
  if (cells.empty())
    return has_header == false || rows.empty() ? layout_of(sample, nullptr, 1)
                                               : under(sample, rows[0]);
  const auto count = [&](const CsvRow& row, CellKind kind) {
    return std::ranges::count(cells, kind, [&](std::size_t cell) { return row.kind(cell); });
  };
  const auto full = std::ranges::max_element(
      rows, {}, [&](const CsvRow& row) { return count(row, CellKind::number); });
  const auto is_lone = [&](const CsvRow& row) {
    return row.filled - row.count(CellKind::empty) == 1 && full->filled > 1;
  };

  // The header is the last row of words above the numbers. Among spaces, so are titles, so there it
  // must have a word for each column.
  const auto is_header = [&](const CsvRow& row) {
    if (omits_row_names(row, {full, rows.end()}, sample.separator)) return true;
    const bool fits = row.filled > cells.back() && row.filled <= full->size();
    return count(row, CellKind::number) == 0 && count(row, CellKind::label) > 0 &&
           !row.is_misquoted &&
           (fits || (sample.separator != ' ' && !is_lone(row) && !full->follows_gap));
  };
  for (auto row = full; row-- != rows.begin() && has_header != false;) {
    if (!is_header(*row)) continue;
    if (row != rows.begin() && !row->follows_gap && is_header(row[-1]) &&
        row[-1].filled >= row->filled && row[-1].size() == row->size()) {
      sample.refuse(*row, "this row and the one above may each be the header. Delete the other");
    }
    return under(sample, *row);
  }

  const auto is_title = [&](const CsvRow& row) {
    const bool has_words = row.count(CellKind::number) == 0 || count(row, CellKind::label) > 0;
    return has_words && std::ranges::any_of(row.text, [](unsigned char c) { return c >= 'A'; }) &&
           (is_lone(row) || row.size() != full->size());
  };
  const Rows data(std::find_if_not(rows.begin(), full, is_title), rows.end());
  const CsvRow& first = data[0];
  if (has_header == false) return layout_of(sample, nullptr, first.number);
  // Numbers are names beside a corner, as in pandas's ",0,1" or in "date,10,20".
  const NameKind corner = kind_of_name(first[0]);
  const bool has_corner = corner == NameKind::time || corner == NameKind::id ||
                          (first[0].empty() && is_digits(first[first.filled - 1]));
  if (data.size() > 1 && has_corner && data[1][0] != first[0]) return under(sample, first);
  const std::optional<CsvRow>& comment = sample.comment;
  if (comment && &first == rows.data() && comment->filled == first.filled && is_header(*comment)) {
    if (!has_header || !may_be_names(data, cells)) return under(sample, *comment);
  }
  // A stated header is the title just above the numbers, unless they may be names themselves.
  if (has_header) {
    const bool is_above = &first != rows.data() && !first.follows_gap && !may_be_names(data, cells);
    return under(sample, is_above ? (&first)[-1] : first);
  }
  if (!may_be_names(data, cells)) return layout_of(sample, nullptr, first.number);
  sample.refuse(first,
                "the row may name the columns, or be data. For names, give `header = true` or "
                "`--header yes`. For data, give `header = false` or `--header no`");
}

Layout find_named(const Sample& sample, const Names& wanted) {
  const auto [header, lacking] = row_naming(sample, wanted);
  if (header == nullptr) throw MissingColumn(sample.file + " is empty");
  Layout layout = under(sample, *header);
  const std::size_t corner = omits_row_names(*header, layout.opening, sample.separator) ? 1 : 0;
  for (const Cells& cells : cells_named(*header, wanted)) {
    const std::string name = quote(wanted[layout.read.size()]);
    if (cells.size() > 1) sample.refuse(*header, "two columns are named " + name + ". Rename one");
    if (cells.empty()) {
      throw MissingColumn(fmt::format(
          "{}: the header has no column named {}. It has '{}'{}",
          place_in(sample.file, header->number), name, list_names(layout.names, "', '"),
          header->count(CellKind::number) == 0
              ? ""
              : ". Without a header, give `header = false` or `--header no`, and use numbers"));
    }
    layout.read.push_back(corner + cells[0]);
  }
  if (const CsvRow* above =
          header->is_comment || header == sample.rows.data() ? nullptr : header - 1;
      above != nullptr && !header->follows_gap && above->filled == layout.width &&
      above->kind(layout.read.back()) == CellKind::number) {
    sample.refuse(*above, "a row of data comes before the header. Move it, or delete it");
  }
  return layout;
}

/// Whether a column's name says that it only orders or identifies the rows.
bool names_the_rows(const Layout& layout, std::size_t cell) {
  if (layout.key(cell).empty()) return layout.read.empty();
  if (layout.kind(cell) != NameKind::time) return layout.kind(cell) == NameKind::id;
  // No time jumps between 0 and 1, as an arm named `day` may. Nor is the last word of the title
  // "Rewards per round" a time, above three columns with spaces between them.
  std::vector<double> times;
  times.reserve(layout.opening.size());
  for (const CsvRow& row : layout.opening) times.push_back(plain_number(row[cell]).value_or(-1));
  if (std::ranges::is_sorted(times) || std::ranges::is_sorted(times, std::greater())) return true;
  return layout.separator != ' ' && std::set(times.begin(), times.end()) != std::set{0.0, 1.0};
}

}  // namespace

Layout find_layout(Lines& lines, const TableOptions& options) {
  const Names& wanted = options.columns;
  const bool by_name = !wanted.empty() && options.header != false;
  const Sample sample = best_sample(lines, options, by_name ? wanted : Names());
  Layout layout = by_name ? find_named(sample, wanted) : find_header(sample, options.header);
  for (const std::string& name : by_name ? Names() : wanted) {
    const double number = is_digits(name) ? plain_number(name).value_or(0) : 0;
    if (layout.opening.empty()) layout.width = wanted.size();
    if (number < 1 || number > static_cast<double>(layout.width)) {
      throw MissingColumn(
          fmt::format("{} has no header, so its columns go by the numbers 1 to {}, not {}",
                      sample.file, layout.width, quote(name)));
    }
    layout.read.push_back(static_cast<std::size_t>(number) - 1);
  }
  const std::set<std::size_t> stated(layout.read.begin(), layout.read.end());
  if (stated.size() < wanted.size()) {
    throw BadInput(sample.file + ": one column is named twice in " + list_names(wanted));
  }
  for (std::size_t cell = 0; cell < layout.width; ++cell) {
    layout.kinds.push_back(kind_of_name(layout.key(cell)));
    if (wanted.empty() && holds_numbers(layout.opening, cell) && !names_the_rows(layout, cell)) {
      layout.read.push_back(cell);
    } else if (!stated.contains(cell)) {
      layout.unread.push_back(cell);
    }
  }
  if (!layout.read.empty()) return layout;
  throw BadInput(sample.file + " has no rows of numbers, other than times and ids");
}

Names Layout::labels(const Cells& cells) const {
  Names all(cells.size());
  std::ranges::transform(cells, all.begin(), [&](std::size_t cell) { return label(cell); });
  return all;
}

std::string Layout::how_to_pick(const Cells& cells) const {
  Names keys(cells.size());
  std::ranges::transform(cells, keys.begin(), [&](std::size_t cell) { return key(cell); });
  return with_header(Remedy::of_list("columns", "columns", keys));
}

std::string Layout::with_header(const Remedy& remedy) const {
  if (!names.empty()) return remedy.text();
  return Remedy{remedy.keys + "` with `header = false", remedy.flags + " --header no"}.text();
}

}  // namespace manyarms
