// The dealers of problems that have contexts. `context(round)` gives a round's rows, by seat.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plugins/padded_rows.hpp"
#include "runner/games/bandit/awaited_rows.hpp"
#include "runner/games/bandit/drawn_rows.hpp"
#include "runner/games/common/dealer.hpp"

namespace manyarms {

/// Pays as an ordinary problem with the same means does.
class FixedActionDealer : public ArmDealer {
 public:
  FixedActionDealer(const PlannedProblem& planned, std::uint64_t seed);

  void start_game(std::uint64_t repetition, const Lineup& lineup,
                  std::span<const std::size_t> seats);
  [[nodiscard]] const void* context(std::uint64_t /*round*/) const { return rows_[0]; }

 private:
  const FixedActions& source_;
  PaddedRows<double> rows_;
};

/// The accounts of a dealer whose best arm changes with the context. Such a dealer has `deal`,
/// which starts each round, in turn. It can give the context of any round whose reward is awaited.
class ContextAccounts {
 public:
  static void start_segment(std::size_t /*segment*/) {}

  [[nodiscard]] Score score() const { return score_; }
  [[nodiscard]] double reward() const { return reward_; }
  [[nodiscard]] double pulls(std::size_t seat) const { return pulls_[seat]; }

 protected:
  void open(std::span<const std::size_t> seats) {
    seats_ = seats;
    pulls_.assign(seats.size(), 0);
    score_ = {};
    reward_ = 0;
  }
  void enter(std::size_t seat, double mean, double best_mean, bool is_best) {
    score_.regret += best_mean - mean;
    score_.best_pulls += is_best ? 1 : 0;
    reward_ += mean;
    pulls_[seat] += 1;
  }

  std::span<const std::size_t> seats_;

 private:
  std::vector<double> pulls_;
  Score score_;
  double reward_ = 0;
};

/// Draws each round's rows and its one draw of noise, which serves whichever arm is played.
class DrawnContextDealer : public ContextAccounts {
 public:
  DrawnContextDealer(const PlannedProblem& planned, std::uint64_t seed);

  void start_game(std::uint64_t repetition, const Lineup& lineup,
                  std::span<const std::size_t> seats);
  void deal(std::uint64_t round);
  [[nodiscard]] const void* context(std::uint64_t round) const { return kept_[round]; }
  /// That round's context will not be asked for again.
  void release(std::uint64_t round) { kept_.release(round); }

  std::span<const double> ahead(std::size_t seat, std::uint64_t /*round*/) {
    mean_ = model_.mean_of(scores_[seat]);
    paid_ = model_.sigma > 0 ? mean_ + model_.sigma * noise_ : static_cast<double>(noise_ < mean_);
    return {&paid_, 1};
  }
  /// It follows `ahead`, for the same seat.
  void pull(std::size_t seat, std::uint64_t /*round*/, std::size_t /*count*/) {
    enter(seat, mean_, model_.mean_of(best_score_), scores_[seat] == best_score_);
  }

 private:
  const LinearModel& model_;
  const ContextLayout& layout_;
  std::uint64_t seed_;
  DrawnRows drawn_;
  AwaitedRows<float> kept_;
  PaddedRows<double> theta_;        // By seat, if each arm has one.
  std::vector<std::size_t> quads_;  // As in `RowProducts`.
  std::vector<double> scores_;      // This round's x·θ, by seat.
  Random noise_stream_;
  double best_score_ = 0;
  double noise_ = 0;
  double mean_ = 0;
  double paid_ = 0;
};

/// Plays each row of a table once. Its label pays 1.
class LabelledDealer : public ContextAccounts {
 public:
  LabelledDealer(const PlannedProblem& planned, std::uint64_t seed);

  void start_game(std::uint64_t repetition, const Lineup& lineup,
                  std::span<const std::size_t> seats);
  void deal(std::uint64_t round);
  /// It is valid until the next call.
  const void* context(std::uint64_t round);

  std::span<const double> ahead(std::size_t seat, std::uint64_t round) {
    paid_ = seats_[seat] == table_.labels[order_[round]] ? 1 : 0;
    return {&paid_, 1};
  }
  /// It follows `ahead`, for the same seat.
  void pull(std::size_t seat, std::uint64_t /*round*/, std::size_t /*count*/) {
    enter(seat, paid_, 1, paid_ == 1);
  }

 private:
  const LabelledRows& source_;
  const LabelledTable& table_;
  std::uint64_t seed_;
  std::vector<std::size_t> order_;  // Each round's row, as far as the rounds have been dealt.
  Random order_stream_;
  PaddedRows<double> context_;
  std::size_t expanded_ = SIZE_MAX;  // The row that `context_` holds.
  double paid_ = 0;
};

template <>
struct DealerOf<FixedActions> {
  using Type = FixedActionDealer;
};
template <>
struct DealerOf<DrawnContexts> {
  using Type = DrawnContextDealer;
};
template <>
struct DealerOf<LabelledRows> {
  using Type = LabelledDealer;
};

}  // namespace manyarms
