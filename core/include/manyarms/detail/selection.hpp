#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <manyarms/detail/index_shape.hpp>
#include <manyarms/detail/lazy_selection.hpp>
#include <manyarms/detail/leader_walk.hpp>
#include <manyarms/detail/scan_selection.hpp>
#include <manyarms/detail/sprint.hpp>
#include <optional>
#include <span>
#include <vector>

namespace manyarms::detail {

/// Finds the allowed arm with the highest monotone index, exactly, in the way that suits the count
/// of arms and the index's shape. Each way may open a `Lease`, in which no rival is read.
///
/// `Formula` has `index(record, time)`, and `exceeds(record, time, q)` for "index > q".
template <class Formula>
class Selection {
 public:
  /// The records must stay in place. With no lanes, nothing is scanned.
  Selection(const Lanes* lanes, std::span<const Record> records, const AnyFormula& formula)
      : records_(records),
        allowed_(records.size()),
        lanes_(records.size() <= most_scanned ? lanes : nullptr),
        lazy_(formula, lease_) {}
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;
  [[gnu::noinline]] ~Selection() = default;

  /// Starts a game, with every arm allowed.
  [[gnu::noinline]] void reset(const Formula& formula) {
    reset_to_plain();
    timeline_.start_game(formula);
    if (lanes_ == nullptr) return turn_to_heaps();
    way_ = Way::scan;
    if (!scan_) scan_.emplace(lanes_, records_, timeline_, lease_);
    scan_->reset(can_sprint() ? sprinter_.new_tie_order() : nullptr);
    for (std::size_t arm = 0; arm < records_.size(); ++arm) {
      if (records_[arm].pulls > 0) touch_rival(arm);
    }
  }

  /// Starts a game in which it only knows which arms are allowed.
  void reset_to_plain() {
    std::fill(allowed_.begin(), allowed_.end(), 1);
    end_lease();
    way_ = Way::plain;
    sprinter_.stop();
  }

  /// `t` never falls within a game.
  [[gnu::always_inline]] std::size_t choice(const Formula& formula, std::uint64_t t,
                                            Random& random) {
    if (lease_.holds(formula, records_, t)) return lease_.leader;
    sprinter_.count_scan();
    if (way_ == Way::scan && scan_->has_calmed()) [[unlikely]] {
      turn_to_heaps();
    }
    return lease_.leader = way_ == Way::scan ? scan_->reconsider(formula, t, random)
                                             : lazy_.reconsider(t, random);
  }

  /// Call after `reset`, with the same records, to let this game be played in sprints.
  void offer_sprints(Record* records, const Scale& scale, Random& random) {
    if (way_ == Way::scan && can_sprint()) sprinter_.start_game(records, scale, random);
  }

  [[nodiscard]] bool is_due_to_sprint(std::uint64_t t) const {
    return may_have_shape<Formula> && sprinter_.is_due(t);
  }

  /// Plays some of the rounds, or none, and adds them to `t`.
  [[gnu::noinline]] void play_sprint(const Formula& formula, Rounds& rounds, std::uint64_t& t) {
    const std::uint64_t first = t;
    if constexpr (may_have_shape<Formula>) {
      const auto x_at = [&formula](std::uint64_t round) { return formula.x_at(Time(round)); };
      sprinter_.run(*lanes_, rounds, t, x_at);
    }
    if (t == first) return;
    end_lease();
    scan_->touch_all();
  }

  /// Call before an arm's record changes.
  void touch(std::size_t arm) {
    if (arm != lease_.leader) [[unlikely]] {
      touch_rival(arm);
    }
  }

  /// The same, where the new record is known. A lease may then outlast the change.
  void touch(std::size_t arm, const Record& record) {
    if (arm == lease_.leader || (way_ == Way::scan && scan_->widens_lease(arm, record))) return;
    touch_rival(arm);
  }

  [[gnu::noinline]] void allow(std::size_t arm, bool allowed) {
    if (allowed == is_allowed(arm)) return;
    allowed_[arm] = allowed ? 1 : 0;
    end_lease();
    sprinter_.stop();
    if (way_ == Way::scan) scan_->allow(arm, allowed);
    if (way_ == Way::heaps) allowed ? lazy_.add(arm) : lazy_.remove(arm);
  }

  [[nodiscard]] bool is_allowed(std::size_t arm) const { return allowed_[arm] != 0; }
  [[nodiscard]] const Lease& lease() const { return lease_; }

 private:
  enum class Way { plain, scan, heaps };

  /// With more arms than this, heaps cost less than a scan.
  static constexpr std::size_t most_scanned = 400;

  [[nodiscard]] bool can_sprint() const {
    return timeline_.shape() == Shape::root && records_.size() <= Sprint::most_arms;
  }

  /// The next change of any record then reaches `touch_rival`.
  void end_lease() {
    lease_.end = 0;
    lease_.leader = ArmScan::nobody;
  }

  [[gnu::noinline]] void touch_rival(std::size_t arm) {
    end_lease();
    if (way_ == Way::scan) scan_->touch(arm);
    if (way_ == Way::heaps) lazy_.touch(arm);
  }

  [[gnu::noinline]] void turn_to_heaps() {
    way_ = Way::heaps;
    end_lease();
    lazy_.reset(records_);
    for (std::size_t arm = 0; arm < allowed_.size(); ++arm) {
      if (!is_allowed(arm)) lazy_.remove(arm);
    }
  }

  Lease lease_;  // Its leader is the last choice, while no other arm has changed.
  Way way_ = Way::plain;
  std::span<const Record> records_;
  std::vector<std::uint8_t> allowed_;
  const Lanes* lanes_;
  Timeline<Formula> timeline_;
  Sprinter sprinter_;
  std::optional<ScanSelection<Formula>> scan_;
  LazySelection lazy_;
};

}  // namespace manyarms::detail
