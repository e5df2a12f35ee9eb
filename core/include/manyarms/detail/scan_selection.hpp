#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <manyarms/detail/arm_scan.hpp>
#include <manyarms/detail/index_shape.hpp>
#include <manyarms/detail/leader_walk.hpp>
#include <manyarms/random.hpp>
#include <manyarms/record.hpp>
#include <span>
#include <utility>

namespace manyarms::detail {

/// Finds the arm with the highest monotone index, exactly, by an `ArmScan`. A change of arm costs
/// one scan. An arm that wins twice gets a lease, in which no rival is read.
///
/// Where the shape is unknown, a row holds the index at the end of an *epoch*, some rounds ahead.
template <class Formula>
class ScanSelection {
 public:
  /// The last three must stay in place.
  ScanSelection(const Lanes* lanes, std::span<const Record> records, Timeline<Formula>& timeline,
                Lease& lease)
      : timeline_(timeline), lease_(lease), scan_(lanes, records) {}

  /// See `ArmScan::reset`.
  void reset(TieOrder* order) {
    scan_.reset(order);
    epoch_ = 8;
    epoch_end_ = computed_ = changes_ = counted_from_ = 0;
    has_calmed_ = false;
  }

  /// Call when an arm's record changes.
  void touch(std::size_t arm) {
    if (arm != scan_.leader()) scan_.touch(arm);
  }

  /// Lets an open lease of a root shape allow for a rival's coming record, and says if it could.
  bool widens_lease(std::size_t rival, const Record& record) {
    if (timeline_.shape() != Shape::root || lease_.end == 0 || record.pulls == 0) return false;
    const double value = above(value_of(Shape::root, root_terms(record), lease_x_));
    lease_.threshold = std::max(lease_.threshold, value);
    scan_.touch(rival);
    return value < large;
  }

  void touch_all() { scan_.touch_all(); }
  void allow(std::size_t arm, bool allowed) { scan_.allow(arm, allowed); }

  /// Whether the leader now seldom changes, and the shape is unknown. A `LazySelection` then
  /// computes fewer indexes, since it tightens only the bounds that need it.
  [[nodiscard]] bool has_calmed() const { return has_calmed_; }

  /// The choice, where the lease can't tell it. `t` never falls within a game.
  [[gnu::noinline]] std::size_t reconsider(const Formula& formula, std::uint64_t t,
                                           Random& random) {
    const Shape shape = timeline_.shape();
    const auto& moment = timeline_.at(formula, t);
    const double x = moment.x;
    const Time& now = lease_.past = moment.time;
    const std::uint64_t old_end = std::exchange(lease_.end, 0);
    if (shape == Shape::unknown && (t >= epoch_end_ || computed_ > 2 * scan_.rows() + 8)) {
      start_epoch(formula, t);
    }
    if (scan_.has_changes()) [[unlikely]] {
      catch_up(formula);
    }
    const TopTwo rivals = scan_at(shape, x);
    timeline_.at(formula, t + 1);  // So that the next scan needn't wait for a logarithm.
    double own = Columns::absent;
    if (scan_.leader() != ArmScan::nobody) {
      const Record& record = scan_.leader_record();
      if (record.pulls > 0 && rivals.first < large &&
          formula.exceeds(record, now, above(rivals.first))) {
        return keep_leader(formula, t, old_end, x, rivals.first);
      }
      own = scan_.depose([&](const Record& arm) { return terms_of(formula, arm, Fit::quick); },
                         [&](const Terms& terms) { return value_of(shape, terms, x); });
    }
    const double rest = above(std::max(own, rivals.second));
    if (rivals.first > rest) [[likely]] {
      const Record& record = scan_.record_in(rivals.first_row());
      if ((is_exact(shape) && rivals.first < large) || record.pulls == 0 ||
          formula.exceeds(record, now, rest)) {
        ++changes_;
        return scan_.elect(rivals.first_row(), random);
      }
    }
    if (shape == Shape::under_line &&
        (own > above(rivals.first) || tightens(formula, rivals.first, x))) {
      return reconsider(formula, t, random);
    }
    return settle(formula, rivals.first, own, random);
  }

 private:
  static constexpr double large = 1e300;

  [[nodiscard, gnu::always_inline]] TopTwo scan_at(Shape shape, double x) const {
    return scan_.scan(shape == Shape::hinge ? scan_.lanes().hinge : scan_.lanes().line, x);
  }

  [[nodiscard]] Terms terms_of(const Formula& formula, const Record& record,
                               [[maybe_unused]] Fit fit) const {
    if constexpr (may_have_shape<Formula>) {
      if (timeline_.shape() == Shape::root) return root_terms(record);
      if constexpr (requires { formula.terms(record, lease_.past, fit); }) {
        if (timeline_.shape() != Shape::unknown) return formula.terms(record, lease_.past, fit);
      }
    }
    return {std::max(formula.index(record, epoch_last_), -1e99)};
  }

  [[nodiscard, gnu::noinline]] Terms terms_afar(const Formula& formula, const Record& record,
                                                Fit fit) const {
    return terms_of(formula, record, fit);
  }

  [[gnu::noinline]] void catch_up(const Formula& formula) {
    scan_.catch_up([&](const Record& record) { return terms_afar(formula, record, Fit::quick); });
  }

  /// Whether new terms lower the row that has this value.
  [[gnu::noinline]] bool tightens(const Formula& formula, double value, double x) {
    const std::size_t row = TopTwo::row_of(value);
    if (std::abs(value) > large) return false;
    for (const Fit fit : {Fit::quick, Fit::tight}) {
      const Terms terms = ArmScan::sound(terms_afar(formula, scan_.record_in(row), fit));
      if (!(above(terms.a + terms.b * x) < value)) continue;
      scan_.renew(row, terms);
      return true;
    }
    return false;
  }

  /// An epoch is as long as makes its start cost about what its loose bounds do.
  [[gnu::noinline]] void start_epoch(const Formula& formula, std::uint64_t t) {
    epoch_ = computed_ > scan_.rows() ? epoch_ / 2 : std::min(epoch_ + epoch_ / 2 + 1, 8 + t / 8);
    if (t >= counted_from_ + 64 + counted_from_ / 2) {
      has_calmed_ = 16 * changes_ < t - counted_from_;
      counted_from_ = t;
      changes_ = 0;
    }
    computed_ = 0;
    epoch_last_ = Time(t + epoch_);
    epoch_end_ = t + epoch_ + 1;
    for (std::size_t row = 0; row < scan_.rows(); ++row) {
      const Record& record = scan_.record_in(row);
      if (record.pulls <= 0) continue;
      scan_.renew(row, ArmScan::sound(terms_afar(formula, record, Fit::quick)));
    }
  }

  /// Opens a lease.
  [[gnu::noinline]] std::size_t keep_leader(const Formula& formula, std::uint64_t t,
                                            std::uint64_t old_end, double x, double rivals) {
    const Shape shape = timeline_.shape();
    lease_.end = epoch_end_;
    if (shape != Shape::unknown) {
      const std::uint64_t last = timeline_.last_of_lease(t, old_end);
      lease_.end = last + 1;
      lease_x_ = timeline_.later_x(formula, last);
      if (lease_x_ > x) rivals = scan_at(shape, lease_x_).first;
    }
    lease_.threshold = above(rivals);
    return scan_.leader();
  }

  /// The values can't tell the choice, because of a tie or a loose bound.
  [[gnu::noinline]] std::size_t settle(const Formula& formula, double rival, double own,
                                       Random& random) {
    const Shape shape = timeline_.shape();
    const Time& now = lease_.past;
    double floor = std::max(own, rival);
    std::size_t known = ArmScan::nobody;
    if (!is_exact(shape) || floor > large) {
      floor = Columns::absent;
      if (rival > -large) {
        const Record& record = scan_.record_in(known = TopTwo::row_of(rival));
        floor = record.pulls > 0 ? formula.index(record, now) : ArmScan::unbounded;
      }
    }
    const auto index_of = [&](std::size_t row) {
      ++computed_;
      return row == known ? floor : formula.index(scan_.record_in(row), now);
    };
    // A NaN leaves every arm a contender, and so is found.
    return scan_.settle(floor > -large ? below(std::min(floor, large)) : -large, index_of, random);
  }

  Timeline<Formula>& timeline_;
  Lease& lease_;
  ArmScan scan_;
  std::uint64_t epoch_ = 0;  // Its length.
  std::uint64_t epoch_end_ = 0;
  std::uint64_t computed_ = 0;  // Indexes that `settle` has needed in this epoch.
  Time epoch_last_;
  double lease_x_ = 0;         // That of the lease's last round.
  std::uint64_t changes_ = 0;  // Outright changes of leader since round `counted_from_`.
  std::uint64_t counted_from_ = 0;
  bool has_calmed_ = false;
};

}  // namespace manyarms::detail
