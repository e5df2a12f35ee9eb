#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runner/base/limits.hpp"
#include "runner/input/doubts.hpp"
#include "runner/input/log/arm_names.hpp"

namespace manyarms {

struct LogRow {
  std::size_t arm = 0;
  std::uint64_t pulls = 1;         ///< The row's count, or 1 in a log without counts.
  std::optional<double> reward{};  ///< The total of those pulls, or none if it is still awaited.
  std::uint64_t weight = 1;        ///< The whole row happened this many times, which may be 0.
};

/// A column that the caller reads for itself.
struct FurtherColumn {
  std::string name;
  bool holds_labels = false;
};

/// What differs between the users of a log.
struct LogUse {
  Limit pulls;                   ///< The most pulls that the whole log may stand for.
  bool takes_any_total = false;  ///< A total may exceed its count, as that of Poisson rewards may.
  std::vector<FurtherColumn> further{};  ///< In `LogReader::table`, these come last.
  std::string how_to_name_further{};     ///< It ends the refusal of a missing column.
};

/// Reads a log a row at a time, in memory that grows only with its arms. It may have no rows. Every
/// fault is a BadInput, and some show only at the end.
class LogReader {
 public:
  LogReader(const TableSource& source, const LogColumns& columns, ArmNames its_arms,
            const LogUse& use);

  [[nodiscard]] bool has_counts() const { return !columns_.count.empty(); }
  std::optional<LogRow> next();

  /// The cells of the latest row.
  TableReader& table() { return reader_; }

  // The rest describes the rows so far.
  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  [[nodiscard]] std::uint64_t pulls() const { return pulls_; }
  /// Returns the range of the rewards of single pulls.
  [[nodiscard]] const Extremes& extremes() const { return extremes_; }
  /// Returns sentences that name the columns read and passed over, and the rewards' range.
  [[nodiscard]] std::string describe() const;

  ArmNames arms;

 private:
  /// How many columns it reads itself.
  [[nodiscard]] std::size_t own_columns() const { return reader_.columns() - use_.further.size(); }
  std::uint64_t read_count(std::size_t column);
  std::optional<double> read_reward();
  double total_of(double reward, double count);
  void watch_for_totals(const LogRow& row);
  void refuse_totals() const;
  void refuse_doubts() const;

  LogColumns columns_;
  LogUse use_;
  TableReader reader_;
  std::string success_;  // It is folded.
  bool has_rates_;
  Extremes extremes_;
  std::uint64_t rows_ = 0, pulls_ = 0, pending_rows_ = 0;
  Subtotals subtotals_;
  std::vector<Ends> rewards_of_, pulls_of_;  // Each has one for each arm.
  std::optional<double> first_reward_;
  bool rewards_differ_ = false;
  // These hold the places of the first misspelt arm and awaited reward.
  std::string misspelt_place_, pending_place_;
  std::string pending_text_;
};

}  // namespace manyarms
