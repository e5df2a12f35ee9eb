#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <manyarms/detail/lanes.hpp>
#include <manyarms/detail/tie_order.hpp>
#include <manyarms/random.hpp>
#include <manyarms/record.hpp>
#include <span>
#include <stdexcept>
#include <vector>

namespace manyarms::detail {

/// Finds the arm of highest index by reading all arms in vector instructions. Each record has a row
/// of terms, which gives its index or a bound above it. Where the values can't tell, `settle`
/// computes the indexes of the few contenders, so the choice is always the definition's.
///
/// Arms of equal record tie exactly, and nearly always share one row. The *leader*, the arm last
/// chosen, is in no row, so that its record changes at no cost.
class ArmScan {
 public:
  static constexpr std::size_t nobody = ~std::size_t{0};
  /// The value of an arm with no reward, or whose terms are too large to trust.
  static constexpr double unbounded = 1e308;

  /// The records, of which there are `Columns::most_rows` at most, must stay in place.
  ArmScan(const Lanes* lanes, std::span<const Record> records)
      : lanes_(lanes),
        records_(records),
        table_(records.size()),
        rows_(records.size()),
        places_(records.size()),
        hints_(std::bit_ceil(8 * records.size())),
        hint_shift_(64 - std::countr_zero(hints_.size())) {}

  /// Every record must be empty. The scan keeps any `order` up to date, and draws ties by it.
  [[gnu::noinline]] void reset(TieOrder* order = nullptr) {
    order_ = order;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      rows_[row].arms.clear();
      rows_[row].record = no_record;
    }
    table_.resize(0);
    free_ = none;
    leader_ = nobody;
    changed_.clear();
    const std::size_t row = open_row({}, {unbounded});
    for (std::size_t arm = 0; arm < places_.size(); ++arm) {
      places_[arm] = {};
      join(row, arm);
    }
  }

  [[nodiscard]] const Lanes& lanes() const { return *lanes_; }
  [[nodiscard]] std::size_t leader() const { return leader_; }
  [[nodiscard]] const Record& leader_record() const { return records_[leader_]; }
  [[nodiscard]] const Record& record_in(std::size_t row) const { return rows_[row].record; }
  [[nodiscard]] bool is_allowed(std::size_t arm) const { return places_[arm].is_allowed; }
  [[nodiscard]] std::size_t rows() const { return table_.rows(); }

  /// Call when the record of an arm other than the leader changes.
  [[gnu::noinline]] void touch(std::size_t arm) {
    put_last(arm);
    set_aside(arm);
  }

  /// Call after a sprint, which may have changed any record, and has kept the order itself.
  void touch_all() {
    if (changed_.size() == places_.size()) return;
    leader_ = nobody;
    for (std::size_t arm = 0; arm < places_.size(); ++arm) set_aside(arm);
  }

  void allow(std::size_t arm, bool allowed) {
    if (arm == leader_) leader_ = nobody;
    places_[arm].is_allowed = allowed;
    touch(arm);
  }

  [[nodiscard]] bool has_changes() const { return !changed_.empty(); }

  /// Call before a scan. `terms_of(record)` is asked only of a record that has a reward.
  template <class TermsOf>
  void catch_up(const TermsOf& terms_of) {
    for (; !changed_.empty(); changed_.pop_back()) {
      const Number arm = changed_.back();
      if (places_[arm].is_allowed) enter(arm, terms_of);
      places_[arm].is_changed = false;
    }
  }

  /// Gives sound terms to a row that has an arm.
  void renew(std::size_t row, const Terms& terms) { table_.set(row, terms); }

  /// Terms that are too large, or NaN, are replaced by some that always contend.
  static Terms sound(const Terms& terms) {
    const double size = std::abs(terms.a) + std::abs(terms.b) + std::abs(terms.c);
    return size < 1e100 ? terms : Terms{unbounded};
  }

  /// The leader's two highest rivals.
  [[nodiscard]] TopTwo scan(Lanes::Scan form, double x, double y = 0) const {
    return form(table_.columns(), x, y);
  }

  /// Puts the leader in a row again. If that is a new one, which the last scan lacks, it returns
  /// the row's `value_of(terms)`, and otherwise `Columns::absent`.
  template <class TermsOf, class ValueOf>
  [[gnu::always_inline]] double depose(const TermsOf& terms_of, const ValueOf& value_of) {
    put_last(leader_);
    const std::size_t row = enter(leader_, terms_of);
    leader_ = nobody;
    return row == none ? Columns::absent : table_.columns().values[row] = value_of(table_.at(row));
  }

  /// Makes a leader of one of the row's arms, drawn uniformly. There must be no leader.
  [[gnu::always_inline]] std::size_t elect(std::size_t row, Random& random) {
    const std::size_t size = rows_[row].arms.size();
    if (size == 1) return crown(leave(row, 0));
    if (order_ == nullptr) return crown(leave(row, random.below(size)));
    return elect_in_order(bits_of(row), random);
  }

  /// Elects uniformly among the arms of highest `index_of(row)`, which is asked only of a row that
  /// has a reward. A row whose value in the last scan was under `floor` must be unable to tie.
  template <class IndexOf>
  std::size_t settle(double floor, const IndexOf& index_of, Random& random) {
    RowBits marks;
    lanes_->at_least(table_.columns(), std::max(floor, Columns::absent / 2), marks);
    winners_.clear();
    double best = -infinite;
    table_.for_each_marked(marks, [&](std::size_t row) {
      const double index = rows_[row].record.pulls > 0 ? index_of(row) : infinite;
      if (std::isnan(index)) throw std::domain_error("an index is NaN");
      if (index > best) winners_.clear();
      if (index >= best) winners_.push_back(static_cast<Number>(row));
      best = std::max(best, index);
    });
    return elect_among_winners(random);
  }

 private:
  using Number = std::uint16_t;  // That of an arm or a row.
  static constexpr Number none = 0xffff;
  static constexpr Record no_record{.pulls = -1};
  static constexpr double infinite = std::numeric_limits<double>::infinity();

  struct Row {
    Record record = no_record;
    std::vector<Number> arms;
    std::size_t next_free = none;
  };

  struct Place {
    Number row = none;
    Number position = 0;
    bool is_allowed = true;
    bool is_changed = false;
  };

  /// The row that was last opened for this record, or for another with the same hash.
  Number& hint(const Record& record) {
    const auto bits = std::bit_cast<std::uint64_t>(record.sum + 0.6180339887498949 * record.pulls);
    return hints_[(bits * 0x9e3779b97f4a7c15U) >> hint_shift_];
  }

  /// Returns the arm's row if that had to be opened, else `none`.
  template <class TermsOf>
  [[gnu::always_inline]] std::size_t enter(std::size_t arm, const TermsOf& terms_of) {
    const Record& record = records_[arm];
    std::size_t row = hint(record);
    const Record& there = rows_[row].record;
    // One test, since a branch for each would be mispredicted.
    const bool is_new = (static_cast<int>(there.pulls != record.pulls) |
                         static_cast<int>(there.sum != record.sum)) != 0 ||
                        there.squares != record.squares;
    if (is_new)
      row = open_row(record, record.pulls > 0 ? sound(terms_of(record)) : Terms{unbounded});
    join(row, arm);
    return is_new ? row : none;
  }

  [[gnu::always_inline]] std::size_t open_row(const Record& record, const Terms& terms) {
    std::size_t row = free_;
    if (row == none) {
      table_.resize((row = table_.rows()) + 1);
    } else {
      free_ = rows_[row].next_free;
    }
    rows_[row].record = record;
    hint(record) = static_cast<Number>(row);
    table_.set(row, terms);
    return row;
  }

  [[gnu::always_inline]] void join(std::size_t row, std::size_t arm) {
    std::vector<Number>& arms = rows_[row].arms;
    places_[arm].row = static_cast<Number>(row);
    places_[arm].position = static_cast<Number>(arms.size());
    const auto number = static_cast<Number>(arm);
    arms.push_back(number);
  }

  /// Returns the arm that was there.
  [[gnu::always_inline]] std::size_t leave(std::size_t row, std::size_t position) {
    std::vector<Number>& arms = rows_[row].arms;
    const Number arm = arms[position];
    if (arms.size() == 1) {
      table_.make_absent(row);
      rows_[row].record.pulls = no_record.pulls;
      rows_[row].next_free = free_;
      free_ = row;
    } else {
      arms[position] = arms.back();
      places_[arms.back()].position = static_cast<Number>(position);
    }
    arms.pop_back();
    places_[arm].row = none;
    return arm;
  }

  void put_last(std::size_t arm) {
    if (order_ != nullptr) order_->put_last(arm);
  }

  void set_aside(std::size_t arm) {
    Place& place = places_[arm];
    if (place.is_changed) return;
    if (place.row != none) leave(place.row, place.position);
    place.is_changed = true;
    changed_.push_back(static_cast<Number>(arm));
  }

  std::size_t crown(std::size_t arm) {
    put_last(arm);
    return leader_ = arm;
  }

  [[nodiscard]] unsigned bits_of(std::size_t row) const {
    unsigned bits = 0;
    for (const Number arm : rows_[row].arms) bits |= 1U << arm;
    return bits;
  }

  [[gnu::noinline]] std::size_t elect_in_order(unsigned tied, Random& random) {
    const Place& place = places_[order_->draw(tied, random)];
    return crown(leave(place.row, place.position));
  }

  [[gnu::noinline]] std::size_t elect_among_winners(Random& random) {
    if (winners_.empty()) throw std::logic_error("no arm is allowed");
    std::size_t tied = 0;
    for (const Number row : winners_) tied += rows_[row].arms.size();
    if (order_ != nullptr && tied > 1) {
      unsigned bits = 0;
      for (const Number row : winners_) bits |= bits_of(row);
      return elect_in_order(bits, random);
    }
    std::size_t position = tied > 1 ? random.below(tied) : 0;
    const Number* row = winners_.data();
    while (position >= rows_[*row].arms.size()) position -= rows_[*row++].arms.size();
    return crown(leave(*row, position));
  }

  const Lanes* lanes_;
  std::span<const Record> records_;
  TieOrder* order_ = nullptr;
  std::size_t leader_ = nobody;
  std::size_t free_ = none;  // The first of a list of rows with no arm.
  TermTable table_;
  std::vector<Row> rows_;
  std::vector<Place> places_;  // By arm.
  std::vector<Number> hints_;
  int hint_shift_;
  std::vector<Number> changed_;  // Arms that have left their rows since the last scan.
  std::vector<Number> winners_;
};

}  // namespace manyarms::detail
