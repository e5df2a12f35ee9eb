// Finds totals that no word marks, by their sums alone. The rows go by once, in memory that doesn't
// grow with them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace manyarms {

/// A total of several columns may have been rounded, or summed before its terms were.
inline constexpr double rounding_of_a_total = 0.005;

/// The first and last of some numbers, either of which may be the sum of the others.
struct Ends {
  void add(double value) {
    if (count++ == 0) first = value;
    last = value;
    sum += value;
    nonzeros += value != 0 ? 1 : 0;
  }

  double first = 0, last = 0, sum = 0;
  std::uint64_t count = 0, nonzeros = 0;
};

/// Whether that end is the sum of the others in each series, and in some of two or more.
bool are_totals(std::span<const Ends> series, double Ends::*end, double rounding);

/// Finds rows that each sum up the group of rows just before them, or each the group just after.
class Subtotals {
 public:
  /// The first such row, and how many there are.
  struct Found {
    std::uint64_t line = 0;
    std::size_t tag = 0;
    std::uint64_t count = 0;

    /// Returns the message that asks to delete them.
    [[nodiscard]] std::string refusal(std::string_view file) const;
  };

  Subtotals(std::size_t width, double rounding);

  /// `tag` is the caller's, such as the row's arm.
  void add(std::span<const double> row, std::uint64_t line, std::size_t tag = 0);
  /// Returns nothing if the sums that match may be chance.
  [[nodiscard]] std::optional<Found> found() const;

 private:
  /// One way to read the rows so far: some closed groups, and then an open one. A *term* is a row
  /// that is neither a total nor all zeros, and a row's *size* is its largest absolute value.
  struct Reading {
    void add(std::span<const double> row, double size);
    [[nodiscard]] Reading closed_by(const Found& total) const;

    std::vector<double> sum;  // This and the next two describe the open group.
    double largest = 0;
    std::uint64_t terms = 0;
    std::uint64_t closed_terms = 0;
    Found found{};
    bool is_certain = false;
  };

  [[nodiscard]] bool is_total(const Reading& group, std::span<const double> row, double size) const;

  double rounding_;
  /// These have totals below their groups. A match may be chance, as in 1, 1, 2, so the reading
  /// before the latest match is kept, and so is the one with no match.
  std::vector<Reading> below_;
  Reading above_;
  std::vector<double> head_;  // It is the row above that open group, and empty between groups.
  double head_size_ = 0;
  Found head_place_;
};

}  // namespace manyarms
