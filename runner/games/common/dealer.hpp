// Where a game's rewards come from. A dealer knows arms by seat: see `Seating`.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "plugins/loaded.hpp"
#include "runner/experiment/planned_problem.hpp"

namespace manyarms {

/// A game so far.
struct Score {
  double regret = 0;
  double best_pulls = 0;
};

/// Deals from arms. The n-th pull of an arm in a segment pays the same to every policy.
class ArmDealer {
 public:
  ArmDealer(const PlannedProblem& planned, std::uint64_t seed);

  /// `seats` holds the arm in each seat. Both must stay in place through the game.
  void start_game(std::uint64_t repetition, const Lineup& lineup,
                  std::span<const std::size_t> seats);
  void start_segment(std::size_t segment);

  /// What the next pulls of a seat from this round on would pay: one pull at least.
  std::span<const double> ahead(std::size_t seat, std::uint64_t /*round*/) {
    const detail::DrawnRewards& rewards = drawn_rewards_[seat];
    if (rewards.next == rewards.end) [[unlikely]] {
      refill(seat);
    }
    return {rewards.next, rewards.end};
  }
  /// Makes the first `count` of those pulls.
  void pull(std::size_t seat, std::uint64_t /*round*/, std::size_t count) {
    drawn_rewards_[seat].next += count;
  }
  /// By seat. To advance `next` is to pull, and a seat with none left is refilled by `ahead`.
  detail::DrawnRewards* drawn_rewards() { return drawn_rewards_.data(); }

  [[nodiscard]] Score score() const;
  /// What a pull of the seat adds to the regret, in this segment.
  [[nodiscard]] double gap(std::size_t seat) const { return accounts_[seats_[seat]].gap; }
  /// The sum of the means of the pulls so far.
  [[nodiscard]] double reward() const;
  [[nodiscard]] double pulls(std::size_t seat) const {
    return earlier_pulls_[seat] + pulls_in_segment(accounts_[seats_[seat]]);
  }

 private:
  /// Pulls are counted from the rewards that are left, so a round counts nothing.
  struct Account {
    const detail::DrawnRewards* rewards = nullptr;
    std::int64_t drawn = 0;  ///< In this segment.
    double gap = 0;
  };

  /// An arm is made at its first pull, and kept while its recipe stays the same.
  struct ArmSampler {
    ArmRecipe recipe;
    std::unique_ptr<LoadedArm> arm;
    Random random;  ///< For an arm of a log, which no plugin draws.
    std::vector<double> block;
    std::size_t usual_pulls = 0;  ///< About their median over the games so far.
  };

  [[nodiscard]] static double pulls_in_segment(const Account& account) {
    return static_cast<double>(account.drawn - (account.rewards->end - account.rewards->next));
  }

  void refill(std::size_t seat);

  const RewardLog* log_ = nullptr;
  std::uint64_t seed_;
  std::uint64_t horizon_;
  std::size_t largest_block_;
  std::size_t spare_draws_;  // How many more than its usual pulls an arm first draws.
  std::vector<detail::DrawnRewards> drawn_rewards_;  // By seat.
  std::vector<double> earlier_pulls_;                // By seat, in earlier segments.
  std::vector<ArmSampler> samplers_;                 // By arm.
  std::vector<Account> accounts_;                    // By arm.
  std::vector<std::size_t> best_arms_;
  Score earlier_;
  double earlier_reward_ = 0;
  std::uint64_t repetition_ = 0;
  std::size_t segment_ = 0;
  const Lineup* lineup_ = nullptr;
  std::span<const std::size_t> seats_;
};

/// Deals from a table, whose row is the round. Regret is against the best column in hindsight.
class TableDealer {
 public:
  TableDealer(const PlannedProblem& planned, std::uint64_t seed);

  void start_game(std::uint64_t repetition, const Lineup& lineup,
                  std::span<const std::size_t> seats);
  static void start_segment(std::size_t /*segment*/) {}

  [[nodiscard]] std::span<const double> ahead(std::size_t seat, std::uint64_t round) const {
    return {&table_.rewards[round * table_.arms + seats_[seat]], 1};
  }
  void pull(std::size_t seat, std::uint64_t round, std::size_t /*count*/) {
    const double* row = &table_.rewards[round * table_.arms];
    const std::size_t arm = seats_[seat];
    score_.regret += row[best_] - row[arm];
    score_.best_pulls += means_[arm] == means_[best_] ? 1 : 0;
    reward_ += row[arm];
    pulls_[seat] += 1;
  }

  [[nodiscard]] Score score() const { return {source_.tidy(score_.regret), score_.best_pulls}; }
  [[nodiscard]] double reward() const { return reward_; }
  [[nodiscard]] double pulls(std::size_t seat) const { return pulls_[seat]; }

 private:
  const TableArms& source_;
  const RewardTable& table_;
  std::span<const double> means_;
  std::size_t best_;
  std::span<const std::size_t> seats_;
  std::vector<double> pulls_;
  Score score_;
  double reward_ = 0;
};

/// By seat.
template <class Dealer>
std::vector<double> pulls_from(const Dealer& dealer, std::size_t arms) {
  std::vector<double> pulls(arms);
  for (std::size_t seat = 0; seat < arms; ++seat) pulls[seat] = dealer.pulls(seat);
  return pulls;
}

/// The dealer of each source of arms.
template <class Source>
struct DealerOf {
  using Type = ArmDealer;
};
template <>
struct DealerOf<TableArms> {
  using Type = TableDealer;
};

}  // namespace manyarms
