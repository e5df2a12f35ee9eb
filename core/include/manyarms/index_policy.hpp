#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <manyarms/argmax.hpp>
#include <manyarms/detail/leader_walk.hpp>
#include <manyarms/detail/selection.hpp>
#include <manyarms/policy.hpp>
#include <manyarms/record.hpp>
#include <manyarms/setup.hpp>
#include <span>
#include <type_traits>
#include <vector>

namespace manyarms {

/// Plays an arm with the highest index, ties uniformly; an arm with no reward yet has index +∞.
/// `Formula`, the class that derives from this, supplies
///
///     double index(const Record& arm, const Time& time) const;
///
/// If that reads no other arm and never falls as time passes, add
/// `static constexpr bool monotone = true;`, or a plain member where only the constructor can tell.
/// The choices follow the same law, and most rounds then cost one index, however many arms there
/// are.
template <class Formula>
class IndexPolicy : public Policy {
 public:
  static constexpr bool monotone = false;

  explicit IndexPolicy(const Setup& setup)
      : scale_(setup),
        records_(setup.problem().arms),
        walk_(scale_, setup.problem()),
        selection_(setup.lanes(), records_, detail::AnyFormula::of<Formula>(*this)) {}

  void start_game(const Key& key) override {
    random_ = Random(key);
    rewards_ = 0;
    for (Record& record : records_) record = {};
    formula().monotone ? selection_.reset(formula()) : selection_.reset_to_plain();
    selection_.offer_sprints(records_.data(), scale_, random_);
  }

  std::size_t choice() override {
    if (formula().monotone) return selection_.choice(formula(), rewards_, random_);
    const Time time(rewards_);
    Argmax best(random_);
    for (std::size_t arm = 0; arm < records_.size(); ++arm) {
      if (selection_.is_allowed(arm)) best.offer(arm, index_of(records_[arm], time));
    }
    return best.arm();
  }

  void get_reward(std::size_t arm, double reward) override {
    if (formula().monotone) selection_.touch(arm);
    records_[arm].add(scale_(reward));
    ++rewards_;
  }

  /// Internal: see `detail::Upcoming`.
  std::size_t play_streak(std::size_t arm, const detail::Upcoming& upcoming) {
    return walk_.through(selection_.lease(), formula(), records_[arm], rewards_, upcoming);
  }

  /// Internal: see `detail::Sprint`.
  [[nodiscard]] bool is_due_to_sprint() const { return selection_.is_due_to_sprint(rewards_); }
  void play_sprint(detail::Rounds& rounds) { selection_.play_sprint(formula(), rounds, rewards_); }

  /// Whether the index is above q. A formula may hide this with a test that is cheaper.
  [[nodiscard]] bool exceeds(const Record& arm, const Time& time, double q) const {
    return formula().index(arm, time) > q;
  }

  [[nodiscard]] bool can(Ability ability) const override {
    return ability == Ability::index || ability == Ability::subset || ability == Ability::forget ||
           (ability == Ability::monotone_index && formula().monotone);
  }

  [[nodiscard]] double index_at(std::size_t arm, std::uint64_t t) const override {
    return index_of(records_[arm], Time(t));
  }

  /// The chances are known where the indexes are monotone, and so not random, and alone make the
  /// choice.
  bool next_chances(std::span<double> chances) const override {
    constexpr bool chooses_by_index = requires {
      requires std::is_same_v<decltype(&Formula::choice), decltype(&IndexPolicy::choice)>;
    };
    return chooses_by_index && can(Ability::monotone_index) && chances_by_index(chances);
  }

  [[nodiscard]] Learning how_it_learns() const override {
    return {.needs_choices = false, .is_random = false};
  }

  void allow(std::size_t arm, bool allowed) override { selection_.allow(arm, allowed); }

  /// Time goes on: only the arm's record is dropped.
  void forget(std::size_t arm) override {
    const bool allowed = selection_.is_allowed(arm);
    selection_.allow(arm, false);
    records_[arm] = {};
    selection_.allow(arm, allowed);
  }

  [[nodiscard]] std::span<const Record> records() const { return records_; }
  [[nodiscard]] double arm_count() const { return static_cast<double>(records_.size()); }
  [[nodiscard]] const Scale& scale() const { return scale_; }

 protected:
  /// Shares a chance of 1 among the allowed arms of highest index. False if none is allowed.
  [[gnu::noinline]] bool chances_by_index(std::span<double> chances) const {
    double highest = -std::numeric_limits<double>::infinity();
    double ties = 0;
    for (std::size_t arm = 0; arm < chances.size(); ++arm) {
      chances[arm] = index_at(arm, rewards_);
      if (!selection_.is_allowed(arm) || chances[arm] < highest) continue;
      ties = chances[arm] == highest ? ties + 1 : 1;
      highest = chances[arm];
    }
    for (std::size_t arm = 0; arm < chances.size(); ++arm) {
      chances[arm] = selection_.is_allowed(arm) && chances[arm] == highest ? 1 / ties : 0;
    }
    return ties > 0;
  }

  /// These two stand for `get_reward` in a policy that keeps its records in a way of its own.
  void set_record(std::size_t arm, const Record& record) {
    if (formula().monotone) selection_.touch(arm, record);
    records_[arm] = record;
  }
  void count_reward() { ++rewards_; }

 private:
  [[nodiscard]] const Formula& formula() const { return static_cast<const Formula&>(*this); }

  [[nodiscard]] double index_of(const Record& arm, const Time& time) const {
    return arm.pulls == 0 ? std::numeric_limits<double>::infinity() : formula().index(arm, time);
  }

  Scale scale_;
  std::uint64_t rewards_ = 0;
  std::vector<Record> records_;
  detail::LeaderWalk walk_;
  Random random_;
  detail::Selection<Formula> selection_;
};

}  // namespace manyarms
