// Tests of whether numbers that read well are the data that was meant.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/input/table_reader.hpp"
#include "runner/input/totals.hpp"

namespace manyarms {

/// A value is *far* from others if it is this many times their size or their range.
inline constexpr double far = 10;

/// Keeps the ends of a file's range of values, where a code for a missing value would lie.
class Extremes {
 public:
  /// The value comes from that column of the reader's row.
  void add(double value, const TableReader& reader, std::size_t column) {
    if (top_.takes(value)) {
      top_.place = reader.place(column);
      top_column_ = column;
    }
    if (bottom_.takes(-value)) bottom_.place = reader.place(column);
  }

  /// If there are no values, the low end is +∞ and the high end is −∞.
  [[nodiscard]] double low() const { return -bottom_.last; }
  [[nodiscard]] double high() const { return top_.last; }
  [[nodiscard]] const std::string& place_of(double end) const {
    return end == high() ? top_.place : bottom_.place;
  }
  /// Throws BadInput if an end may be a code. If `any_value` is false, only nines may be one.
  void refuse_codes(const TableReader& reader, bool any_value) const;

 private:
  /// The two greatest distinct values.
  struct End {
    bool takes(double value) {
      if (value <= next || value == last) return false;
      next = std::min(last, value);
      last = std::max(last, value);
      return last == value;
    }

    double last = -std::numeric_limits<double>::infinity();
    double next = last;
    std::string place;
  };

  End top_;
  End bottom_;  // It sees the values negated.
  std::size_t top_column_ = 0;
};

/// Watches a table's rows go by, in memory that doesn't grow with them.
class TableSurvey {
 public:
  /// Rewards are alike from column to column, but the coordinates of vectors may be of any size.
  enum class Of { rewards, vectors };

  /// The reader must outlive it.
  TableSurvey(const TableReader& reader, Of of);

  /// Takes the numbers of the reader's row.
  void add(std::span<const double> row);
  [[nodiscard]] const Extremes& extremes() const { return extremes_; }
  /// Throws BadInput for a log, a total, a code for a missing value, or a column that is unlike the
  /// rest.
  void refuse_doubts() const;
  /// Returns the refusal of a last row that totals the others, which a stated horizon settles.
  [[nodiscard]] std::optional<std::string> total_row() const;

 private:
  /// A *step* is the change from one row to the next, if there is one.
  struct Column {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    double last_step = 0, sum_of_sizes = 0;
    std::uint64_t steps = 0, rises = 0, repeated_steps = 0;
    bool is_whole = true;
    bool sums_others = true;
  };

  /// Returns the cells that are like the rest, and describes the others in `reasons`.
  Cells alike_cells(std::vector<std::string>& reasons) const;
  void refuse_log(const Cells& alike) const;
  [[nodiscard]] bool may_have_totals() const;
  void refuse_totals() const;

  const TableReader& reader_;
  const Layout& layout_;
  Of of_;
  std::vector<Column> columns_;
  std::vector<Ends> ends_;  // There is one for each column.
  Subtotals subtotals_;
  std::vector<std::string> mixed_;  // It describes unread columns that have some numbers.
  Cells textless_;                  // These began without numbers, and have shown no text either.
  Extremes extremes_;
  std::uint64_t rows_ = 0;
  std::uint64_t first_line_ = 0, last_line_ = 0;
};

}  // namespace manyarms
