// The dealers of means that are formulas. `ArmDealer` documents what all dealers share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runner/games/common/dealer.hpp"

namespace manyarms {

/// An arm's rewards are drawn a block of steps at a time, each block from its own stream. So what
/// an arm pays at a step is the same for every policy.
class MovingDealer {
 public:
  static void start_segment(std::size_t /*segment*/) {}

  [[nodiscard]] double pulls(std::size_t seat) const {
    return static_cast<double>(hands_[seat].pulls);
  }
  /// By seat: the best arms are those of the greatest value.
  [[nodiscard]] std::span<const double> final_pick_values() const { return final_pick_values_; }

 protected:
  /// It is part of every result: never change it.
  static constexpr std::uint64_t block = 128;
  static constexpr std::uint64_t no_block = UINT64_MAX;

  /// What a seat holds.
  struct Hand {
    std::size_t arm = 0;
    std::size_t curve = 0;
    std::uint64_t pulls = 0;
    std::uint64_t dealt = no_block;  ///< The block that `rewards` holds.
    std::vector<double> rewards;
  };

  /// A curve's means over one block.
  struct Means {
    std::vector<double> nominal;
    std::vector<double> truth;
  };

  MovingDealer(const PlannedProblem& planned, const MovingMeans& means, std::uint64_t seed);

  void take_seats(std::uint64_t repetition, std::span<const std::size_t> seats);
  /// The last block ends at the horizon.
  [[nodiscard]] std::size_t rounds_in(std::uint64_t number) const {
    return std::min(block, means_.horizon - number * block);
  }
  void read(std::size_t curve, std::uint64_t number, Means& means);
  void deal(Hand& hand, std::uint64_t number, std::span<const double> nominal);

  const MovingMeans& means_;
  CurveReader reader_;
  std::vector<Hand> hands_;

 private:
  const Problem& told_;
  std::uint64_t seed_;
  std::uint64_t repetition_ = 0;
  std::vector<double> final_pick_values_;
};

/// Restless means, by the block of rounds. A list has a place for every block, or else just one,
/// which holds the latest.
struct MeanBlocks {
  struct Block {
    std::uint64_t number = UINT64_MAX;
    std::vector<double> values;
  };

  std::vector<std::vector<Block>> of_curves;
  std::vector<Block> best;
};

/// Regret is against the best arm of each round.
class RestlessDealer : public MovingDealer {
 public:
  RestlessDealer(const PlannedProblem& planned, std::uint64_t seed);

  void start_game(std::uint64_t repetition, const Lineup& lineup,
                  std::span<const std::size_t> seats);

  std::span<const double> ahead(std::size_t seat, std::uint64_t round) {
    Hand& hand = hands_[seat];
    if (hand.dealt != round / block) [[unlikely]] {
      refill(seat, round / block);
    }
    return std::span<const double>(hand.rewards).subspan(round % block);
  }
  void pull(std::size_t seat, std::uint64_t round, std::size_t count);

  [[nodiscard]] Score score() const { return score_; }
  [[nodiscard]] double reward() const { return reward_; }
  /// The true mean of a seat's pull, for oracles.
  double mean_at(std::size_t seat, std::uint64_t /*pulls*/, std::uint64_t round) {
    return reader_.at(hands_[seat].curve, round);
  }

 private:
  void refill(std::size_t seat, std::uint64_t number);
  /// Returns the curve's nominal means, followed by its true ones if those differ.
  std::span<const double> means_of(std::size_t curve, std::uint64_t number);
  /// Returns the greatest true mean of each round.
  const double* best_means(std::uint64_t number);

  std::shared_ptr<MeanBlocks> kept_;  // If it is shared, it is full, and so never changes.
  Means scratch_;
  const double* best_ = nullptr;
  std::vector<const double*> truths_;  // By seat.
  Score score_;
  double reward_ = 0;
};

/// Regret is against the best split of the rounds so far, and is known only at a checkpoint.
class RestedDealer : public MovingDealer {
 public:
  RestedDealer(const PlannedProblem& planned, std::uint64_t seed);

  void start_game(std::uint64_t repetition, const Lineup& lineup,
                  std::span<const std::size_t> seats);

  std::span<const double> ahead(std::size_t seat, std::uint64_t /*round*/) {
    Hand& hand = hands_[seat];
    if (hand.dealt != hand.pulls / block) [[unlikely]] {
      refill(hand);
    }
    return std::span<const double>(hand.rewards).subspan(hand.pulls % block);
  }
  void pull(std::size_t seat, std::uint64_t round, std::size_t count);

  [[nodiscard]] Score score() const;
  [[nodiscard]] double reward() const { return static_cast<double>(earned()); }
  double mean_at(std::size_t seat, std::uint64_t pulls, std::uint64_t /*round*/) {
    return reader_.at(hands_[seat].curve, pulls);
  }

 private:
  /// An arm's own sums, so that equal pulls give equal regrets in whatever order they were made.
  struct Account {
    Means means;
    long double earned = 0;
    double size = 0;  // The sum of the means' magnitudes, which bounds the rounding.
  };

  void refill(Hand& hand);
  [[nodiscard]] long double earned() const;

  std::span<const std::uint64_t> checkpoints_;
  std::span<const double> best_totals_;
  std::vector<Account> accounts_;  // By arm.
};

template <>
struct DealerOf<RestlessArms> {
  using Type = RestlessDealer;
};
template <>
struct DealerOf<RestedArms> {
  using Type = RestedDealer;
};

}  // namespace manyarms
