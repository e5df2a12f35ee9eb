#include "runner/experiment/labelled_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "runner/base/limits.hpp"
#include "runner/experiment/bad_key.hpp"
#include "runner/input/doubts.hpp"
#include "runner/input/table_reader.hpp"

namespace manyarms {
namespace {

/// Numbers a column's values, as they first appear.
class Categories {
 public:
  std::size_t number_of(std::string_view value) {
    if (const auto found = numbers_.find(value); found != numbers_.end()) return found->second;
    // Spellings that differ only in their Unicode form are one value.
    const auto [composed, is_new] = numbers_.emplace(compose_text(value), names.size());
    if (is_new) names.push_back(composed->first);
    return numbers_.emplace(value, composed->second).first->second;
  }

  std::vector<std::string> names;

 private:
  std::map<std::string, std::size_t, std::less<>> numbers_;
};

Layout layout_naming(const TableSource& file, std::vector<std::string> names) {
  TableOptions options = file.options;
  options.columns = std::move(names);
  Lines lines(file);
  return find_layout(lines, options);
}

/// The label's column comes first, and then those of the context.
TableReader open_labelled(const LabelledSource& source) {
  const TableSource& file = source.file;
  require_input(file.options.header || !is_digits(source.label),
                fmt::format("the label {} may be a column's number or its name. For a number, give "
                            "`header = false`. For a name, give `header = true`",
                            source.label));
  const Layout layout = layout_naming(file, {source.label});
  const auto cells_of = [&](const std::vector<std::string>& names) {
    return names.empty() ? Cells() : layout_naming(file, names).read;
  };
  const Cells categorical = cells_of(source.categorical);
  Cells cells = cells_of(file.options.columns);
  require_input(std::ranges::count(cells, layout.read[0]) == 0,
                fmt::format("the label {} is among columns, which would give the answer away. Take "
                            "it out of columns",
                            quote(source.label)));
  for (const std::size_t cell : file.options.columns.empty() ? layout.unread : Cells()) {
    const bool names_rows = layout.key(cell).empty() || layout.kind(cell) == NameKind::id;
    if (!names_rows || std::ranges::count(categorical, cell) > 0) cells.push_back(cell);
  }
  require_input(!cells.empty(), file.name + " has no column but the label and the rows' names");
  for (const std::size_t cell : categorical) {
    require_input(std::ranges::count(cells, cell) > 0 || cell == layout.read[0],
                  fmt::format("{} is in categorical, but is no column of the context. Take it out "
                              "of categorical",
                              quote(layout.key(cell))));
  }

  TableOptions options = file.options;
  options.columns = {source.label};
  std::vector<Holds> holds{Holds::known_labels};
  for (const std::size_t cell : cells) {
    options.columns.push_back(layout.key(cell));
    holds.push_back(std::ranges::count(categorical, cell) > 0 ? Holds::known_labels
                                                              : Holds::numbers);
  }
  return {Lines(file), std::move(options), std::move(holds)};
}

class LabelledReader {
 public:
  explicit LabelledReader(const LabelledSource& source)
      : source_(source),
        reader_(open_labelled(source)),
        categories_(reader_.columns()),
        extremes_(reader_.columns()) {
    table_.columns.resize(reader_.columns() - 1);
    if (source.categorical.empty()) return;
    declared_ = layout_naming(source.file, source.categorical).read;
  }

  LabelledTable read() {
    while (reader_.next()) read_row();
    require_input(!table_.labels.empty(),
                  fmt::format("{} has no rows. {}", reader_.file(), reader_.describe_rest()));
    for (std::size_t column = 0; column < reader_.columns(); ++column) refuse_doubts(column);
    table_.arm_names = categories_[0].names;
    require_input(table_.arm_names.size() > 1,
                  fmt::format("every row has the label {}, and a bandit needs two arms. Give "
                              "another column as label",
                              quote(table_.arm_names[0])));
    require_repeats(0, "Give a column of classes as label");
    limits::arms.check(table_.arm_names.size());
    lay_out_columns();
    return std::move(table_);
  }

 private:
  [[nodiscard]] std::string name_of(std::size_t column) const {
    return reader_.layout().label(reader_.layout().read[column]);
  }

  [[nodiscard]] bool is_declared(std::size_t column) const {
    return std::ranges::count(declared_, reader_.layout().read[column]) > 0;
  }

  void read_row() {
    total_mark_.clear();
    std::vector<double>& cells = table_.cells;
    if (cells.size() + table_.columns.size() > cells.capacity()) {
      const std::size_t room = 2 * (cells.size() + table_.columns.size());
      require_memory(static_cast<double>((room + cells.size()) * sizeof(double)), reader_.file());
      cells.reserve(room);
    }
    for (std::size_t column = 1; column < reader_.columns(); ++column) {
      cells.push_back(read_context_cell(column));
    }
    const std::string label(reader_.text(0));
    const bool may_be_missing =
        kind_of(label) == CellKind::missing && !reader_.options().is_all_data();
    if (label.empty() || may_be_missing) {
      reader_.refuse(0, sentences({"the row has no label. Fill it in, or to leave out such rows, "
                                   "give " +
                                       how_to_leave_out(reader_.options(), {label}) + ".",
                                   may_be_missing ? if_all_is_data : ""}));
    }
    table_.labels.push_back(static_cast<std::uint32_t>(read_category(0)));
  }

  std::size_t read_category(std::size_t column) {
    const std::string_view text = reader_.text(column);
    const std::size_t known = categories_[column].names.size();
    const std::size_t number = categories_[column].number_of(text);
    if (number == known && !is_declared(column) && marks_a_total(text, true)) total_mark_ = text;
    return number;
  }

  /// The first row settles whether a column has numbers.
  double read_context_cell(std::size_t column) {
    const std::string_view text = reader_.text(column);
    const bool is_number = !is_declared(column) && reader_.try_number(text).has_value();
    bool& is_categorical = table_.columns[column - 1].is_categorical;
    if (table_.labels.empty()) is_categorical = !is_number;
    if (is_categorical == is_number) {
      const std::string other = is_number ? categories_[column].names[0] : std::string(text);
      reader_.refuse(
          column,
          fmt::format("the column {} mixes numbers with {}. Correct it, name the column in "
                      "categorical, or leave it out of columns. To leave out the rows, give {}",
                      quote(name_of(column)), other.empty() ? "empty cells" : quote(other),
                      how_to_leave_out(reader_.options(), {other})));
    }
    if (is_categorical) return static_cast<double>(read_category(column));
    const double number = reader_.number(column);
    if (std::abs(number) > largest_feature) {
      reader_.refuse(column, fmt::format("{} is beyond the limit of ±{}. Rescale the column",
                                         number, largest_feature));
    }
    extremes_[column].add(number, reader_, column);
    return number;
  }

  /// A column that `categorical` names is taken as it stands, and a user who gives `missing` has
  /// looked for codes.
  void refuse_doubts(std::size_t column) const {
    if (!reader_.options().missing) extremes_[column].refuse_codes(reader_, false);
    const std::vector<std::string>& values = categories_[column].names;
    if (values.empty() || is_declared(column)) return;
    const auto refuse = [&](std::string_view doubt, std::string_view remedy) {
      throw BadInput(fmt::format(
          "{}: the column {} {}. {}. If each of its values is a class of its own, name the column "
          "in categorical",
          reader_.file(), quote(name_of(column)), doubt, remedy));
    };
    if (values.back() == total_mark_ && !total_mark_.empty()) {
      refuse(fmt::format("ends with {}, as a row of totals would", quote(total_mark_)),
             "To leave the row out, give " + how_to_leave_out(reader_.options(), {total_mark_}));
    }
    if (column > 0 && values.size() > few && std::ranges::all_of(values, is_nearly_a_number)) {
      refuse(fmt::format("has numbers with text beside them, such as {}", quote(values[0])),
             "Save them as plain numbers");
    }
    std::map<std::string, std::string_view> by_spelling;
    for (const std::string& value : values) {
      const auto [first, is_new] = by_spelling.emplace(spelling_of(value), value);
      if (is_new) continue;
      refuse(fmt::format("has both {} and {}", quote(first->second), quote(value)),
             "Spell them alike");
    }
  }

  void require_repeats(std::size_t column, std::string_view remedy) const {
    require_input(categories_[column].names.size() < table_.labels.size(),
                  fmt::format("{}: the column {} has a different value in every row, so nothing "
                              "can be learnt of it. {}",
                              reader_.file(), quote(name_of(column)), remedy));
  }

  void lay_out_columns() {
    std::vector<std::string> numeric;
    std::vector<std::string> categorical;
    for (std::size_t column = 1; column < reader_.columns(); ++column) {
      table_.columns[column - 1].first_entry = table_.entries;
      if (table_.columns[column - 1].is_categorical) {
        require_repeats(column, "Give columns, without it");
        const std::size_t values = categories_[column].names.size();
        categorical.push_back(fmt::format("{} ({})", name_of(column), values));
        table_.entries += values;
      } else {
        if (source_.standardize) standardize(column - 1);
        numeric.push_back(name_of(column));
        table_.entries += 1;
      }
    }
    limits::columns.check(table_.entries);
    table_.reading = {
        fmt::format("Arms, from {}: {}.", name_of(0), list_names(table_.arm_names)),
        sentences({numeric.empty()
                       ? ""
                       : fmt::format("Numbers{}: {}.", source_.standardize ? ", standardized" : "",
                                     list_names(numeric)),
                   categorical.empty() ? ""
                                       : fmt::format("Categories, with their counts of values: {}.",
                                                     list_names(categorical)),
                   reader_.describe_rest()})};
  }

  void standardize(std::size_t column) {
    const auto for_each = [&](auto action) {
      for (std::size_t i = column; i < table_.cells.size(); i += table_.columns.size()) {
        action(table_.cells[i]);
      }
    };
    // Measured from the first cell and in the column's reach, squares neither cancel nor vanish.
    const double first = table_.cells[column];
    double reach = 0;
    for_each([&](double& x) { reach = std::max(reach, std::abs(x -= first)); });
    if (reach == 0) return;
    const auto rows = static_cast<double>(table_.labels.size());
    double sum = 0;
    for_each([&](double& x) { sum += x /= reach; });
    double squares = 0;
    for_each([&](double& x) {
      x -= sum / rows;
      squares += x * x;
    });
    for_each([deviation = std::sqrt(squares / rows)](double& x) { x /= deviation; });
  }

  const LabelledSource& source_;
  TableReader reader_;
  Cells declared_;                      // Those that the user has called categorical.
  std::vector<Categories> categories_;  // For each of the reader's columns.
  std::vector<Extremes> extremes_;      // The same.
  std::string total_mark_;              // The last row's, if no earlier row had that value.
  LabelledTable table_;
};

}  // namespace

void LabelledTable::expand(std::size_t row, double* context) const {
  std::fill_n(context, entries, 0.0);
  const double* cell = &cells[row * columns.size()];
  for (const Column& column : columns) {
    if (column.is_categorical) {
      context[column.first_entry + static_cast<std::size_t>(*cell++)] = 1;
    } else {
      context[column.first_entry] = *cell++;
    }
  }
}

LabelledTable read_labelled_table(const LabelledSource& source) {
  return LabelledReader(source).read();
}

}  // namespace manyarms
