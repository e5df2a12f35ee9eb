#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <manyarms/detail/arm_classes.hpp>
#include <manyarms/detail/bound_ladder.hpp>
#include <manyarms/detail/leader_walk.hpp>
#include <manyarms/random.hpp>
#include <manyarms/record.hpp>
#include <span>
#include <stdexcept>
#include <vector>

namespace manyarms::detail {

/// A bound that held on a record's index at an earlier time.
struct EarlierBound {
  const Record& record;
  double bound;
  const Time& time;
};

/// A formula of any class, so that a plugin compiles one `LazySelection` for all its policies.
///
/// The class has `index(record, time)`, and `exceeds(record, time, q)` for "index > q". It may have
/// `later_bound(EarlierBound, now)`, which gives a tight bound `now`, or +∞ if the index must be
/// computed.
class AnyFormula {
 public:
  /// `base` is part of a `Formula`, which need not be constructed yet.
  template <class Formula, class Base>
  static AnyFormula of(const Base& base) {
    AnyFormula any;
    any.self_ = &base;
    any.index_ = [](const void* self, const Record& arm, const Time& time) -> double {
      return whole<Formula, Base>(self).index(arm, time);
    };
    any.exceeds_ = [](const void* self, const Record& arm, const Time& time, double q) -> bool {
      return whole<Formula, Base>(self).exceeds(arm, time, q);
    };
    if constexpr (requires { &Formula::later_bound; }) {
      any.later_bound_ = [](const void* self, const EarlierBound& earlier, const Time& now) {
        return whole<Formula, Base>(self).later_bound(earlier, now);
      };
    }
    return any;
  }

  [[nodiscard]] double index(const Record& arm, const Time& time) const {
    return index_(self_, arm, time);
  }
  [[nodiscard]] bool exceeds(const Record& arm, const Time& time, double q) const {
    return exceeds_(self_, arm, time, q);
  }
  [[nodiscard]] double later_bound(const EarlierBound& earlier, const Time& now) const {
    return later_bound_ == nullptr ? std::numeric_limits<double>::infinity()
                                   : later_bound_(self_, earlier, now);
  }

 private:
  template <class Formula, class Base>
  static const Formula& whole(const void* self) {
    return static_cast<const Formula&>(*static_cast<const Base*>(self));
  }

  const void* self_ = nullptr;
  double (*index_)(const void*, const Record&, const Time&) = nullptr;
  bool (*exceeds_)(const void*, const Record&, const Time&, double) = nullptr;
  double (*later_bound_)(const void*, const EarlierBound&, const Time&) = nullptr;
};

/// Finds the arm with the highest monotone index, exactly, without reading most arms. It serves
/// where there are too many for a `ScanSelection`.
///
/// Rivals wait on a ladder of upper bounds. The leader stands outside it, and is played again while
/// its index, at a time already past, beats every bound. Only when bounds can't tell are indexes
/// computed at the true t.
///
/// It is a template only so that the bundled plugins can share one build of it.
template <class = void>
class BasicLazySelection {
 public:
  /// The lease must stay in place.
  BasicLazySelection(const AnyFormula& formula, Lease& lease) : formula_(formula), lease_(lease) {}

  /// Starts afresh, with every arm allowed. The records must stay in place.
  [[gnu::noinline]] void reset(std::span<const Record> records) {
    records_ = records;
    classes_.reset(records.size());
    ladder_.clear();
    leader_ = nobody;
    crowd_before_ = 0;
    for (std::size_t arm = 0; arm < records.size(); ++arm) {
      const Id id = classes_.insert(arm, records[arm]);
      if (id != ArmClasses::none) ladder_.enter(id, [](Id, const Time&) { return infinite; });
    }
  }

  /// Call before an arm's record changes.
  void touch(std::size_t arm) {
    if (arm != leader_ && classes_.holds(arm)) [[unlikely]] {
      hand_lead_to(arm);
    }
  }

  [[gnu::noinline]] void add(std::size_t arm) {
    enter(arm);
    crowd_before_ = 0;
  }

  void remove(std::size_t arm) {
    if (arm == leader_) {
      leader_ = nobody;
      crowd_before_ = 0;
    } else {
      classes_.erase(arm);
    }
  }

  /// The choice, where the lease can't tell it. `t` never falls within a game.
  std::size_t reconsider(std::uint64_t t, Random& random) {
    return t < crowd_before_ ? follow_crowd(t, random) : search(t, random);
  }

 private:
  using Id = ArmClasses::Id;
  using Entry = BoundLadder::Entry;
  static constexpr std::size_t nobody = ~std::size_t{0};
  static constexpr double infinite = std::numeric_limits<double>::infinity();

  [[nodiscard]] double index_of(Id id, const Time& time) const {
    const Record& record = classes_[id].record;
    if (record.pulls == 0) return infinite;
    const double index = formula_.index(record, time);
    if (std::isnan(index)) throw std::domain_error("an index is NaN");
    return index;
  }

  /// A little above the index, so that rounding never hides a tie from `exceeds`.
  [[nodiscard]] auto bound() const {
    return [this](Id id, const Time& time) {
      const double index = index_of(id, time);
      return index * (index > 0 ? 1 + 1e-10 : 1 - 1e-10) + 1e-100;
    };
  }

  [[nodiscard]] auto renewed() const {
    return [this](Id id, double last, const Time& then, const Time& now) {
      const EarlierBound earlier{classes_[id].record, last, then};
      const double later = last < infinite ? formula_.later_bound(earlier, now) : last;
      return later < infinite ? later : bound()(id, now);
    };
  }

  auto release_if_empty() {
    return [this](Id id) { return classes_.release_if_empty(id); };
  }

  void enter(std::size_t arm) {
    if (classes_.cluttered()) ladder_.sweep(release_if_empty());
    const Id id = classes_.insert(arm, records_[arm]);
    if (id != ArmClasses::none) ladder_.enter(id, bound());
  }

  [[gnu::noinline]] void hand_lead_to(std::size_t arm) {
    classes_.erase(arm);
    if (leader_ != nobody) enter(leader_);
    leader_ = arm;
    crowd_before_ = 0;
  }

  /// Whether a record's index is now above that of every class on the ladder.
  bool beats_all(const Record& record, std::uint64_t t) {
    if (record.pulls == 0) return false;
    while (!formula_.exceeds(record, lease_.past, ladder_.top())) {
      if (!ladder_.can_tighten_top()) return false;
      const Entry entry = ladder_.pop();
      if (!classes_.release_if_empty(entry.id)) ladder_.tighten(entry, t, bound());
    }
    return true;
  }

  /// Keeps, in `winners_`, the classes whose index is the highest at the true t.
  void compare_exactly(std::uint64_t t) {
    double best = index_of(winners_.front(), lease_.past);
    while (ladder_.top() >= best && !ladder_.empty()) {
      const Entry entry = ladder_.pop();
      if (classes_.release_if_empty(entry.id)) continue;
      if (ladder_.can_tighten(entry)) {
        ladder_.tighten(entry, t, bound());
        continue;
      }
      contenders_.push_back(entry);
      const double index = index_of(entry.id, lease_.past);
      if (index > best) winners_.clear();
      if (index >= best) winners_.push_back(entry.id);
      best = std::max(best, index);
    }
  }

  std::size_t draw_winner(Random& random) const {
    std::size_t tied = 0;
    for (const Id id : winners_) tied += classes_[id].arms.size();
    std::size_t position = tied > 1 ? random.below(tied) : 0;
    const Id* id = winners_.data();
    while (position >= classes_[*id].arms.size()) position -= classes_[*id++].arms.size();
    return classes_[*id].arms[position];
  }

  void draw_leader_from(Id id, Random& random) {
    const std::vector<Id>& arms = classes_[id].arms;
    leader_ = arms[arms.size() > 1 ? random.below(arms.size()) : 0];
    classes_.erase(leader_);
  }

  /// Mostly the class with the highest bound beats all other bounds, and no heap need change.
  bool elect_outright(Random& random) {
    const Entry first = ladder_.first();
    const auto& [record, arms, next] = classes_[first.id];
    if (arms.empty()) return false;
    const double second = ladder_.second(first);
    if (record.pulls == 0 ? second == infinite : !formula_.exceeds(record, lease_.past, second)) {
      return false;
    }
    draw_leader_from(first.id, random);
    if (classes_.release_if_empty(first.id)) {
      ladder_.pop(first.rung);
    } else if (arms.size() > 1) {
      crowd_ = first.id;
      crowd_before_ = ladder_.end();
    }
    return true;
  }

  void elect_leader(std::uint64_t t, Random& random) {
    if (leader_ != nobody) enter(leader_);
    if (!ladder_.empty() && elect_outright(random)) return;
    Entry first{};
    do {
      if (ladder_.empty()) throw std::logic_error("no arm is allowed");
      first = ladder_.pop();
    } while (classes_.release_if_empty(first.id));
    contenders_.clear();
    contenders_.push_back(first);
    winners_.clear();
    winners_.push_back(first.id);
    if (!beats_all(classes_[first.id].record, t)) compare_exactly(t);
    leader_ = draw_winner(random);
    classes_.erase(leader_);
    for (const Entry& entry : contenders_) {
      if (!classes_.release_if_empty(entry.id)) ladder_.push(entry);
    }
  }

  /// A class that won outright wins again, so long as no bound is new.
  [[gnu::noinline]] std::size_t follow_crowd(std::uint64_t t, Random& random) {
    if (classes_[crowd_].arms.size() < 2 || !classes_.join(leader_, records_[leader_])) {
      return search(t, random);
    }
    draw_leader_from(crowd_, random);
    return leader_;
  }

  [[gnu::noinline, gnu::flatten]] std::size_t search(std::uint64_t t, Random& random) {
    lease_.past = Time(t);
    crowd_before_ = 0;
    ladder_.advance_to(t, renewed(), release_if_empty());
    if (leader_ == nobody || !beats_all(records_[leader_], t)) {
      elect_leader(t, random);
    }
    lease_.threshold = ladder_.top();
    lease_.end = records_[leader_].pulls == 0 || crowd_before_ > 0 ? 0 : ladder_.end();
    return leader_;
  }

  AnyFormula formula_;
  Lease& lease_;
  std::uint64_t crowd_before_ = 0;  // Before this round, `crowd_` beats every other bound.
  Id crowd_ = 0;
  std::size_t leader_ = nobody;
  std::span<const Record> records_;
  ArmClasses classes_;
  BoundLadder ladder_;
  std::vector<Entry> contenders_;
  std::vector<Id> winners_;
};

using LazySelection = BasicLazySelection<>;

}  // namespace manyarms::detail
