#include "runner/games/identification/game.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <manyarms/argmax.hpp>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/streams.hpp"
#include "runner/experiment/plan.hpp"
#include "runner/games/common/dealer.hpp"
#include "runner/games/common/delay_queue.hpp"
#include "runner/games/common/final_pick.hpp"
#include "runner/games/common/seating.hpp"
#include "runner/games/identification/series.hpp"
#include "runner/games/identification/stopping_test.hpp"
#include "runner/run/recheck.hpp"
#include "runner/run/simulator.hpp"

namespace manyarms {
namespace {

/// Stands in for the stopping test in a game that has a budget.
class BudgetMeans {
 public:
  explicit BudgetMeans(const Problem& problem) : arms_(problem.arms) {}

  void start_game() { arms_.assign(arms_.size(), {}); }
  void add(std::size_t arm, double reward) { arms_[arm].add(reward); }
  static bool says_stop() { return false; }

  /// An arm with no reward leads only if none has one.
  [[nodiscard]] std::size_t leader(Random random) const {
    return argmax(arms_.size(), random, [&](std::size_t arm) {
      return arms_[arm].pulls > 0 ? arms_[arm].mean() : -infinity;
    });
  }

  /// Games that differ in an arm's count or total of rewards all but surely differ in this.
  [[nodiscard]] double signature() const {
    double sum = 0;
    for (std::size_t arm = 0; arm < arms_.size(); ++arm) {
      const Record& own = arms_[arm];
      if (own.pulls == 0) continue;
      sum += std::sqrt(static_cast<double>(arm) + 2) * (std::sqrt(own.pulls) + own.mean());
    }
    return sum;
  }

 private:
  std::vector<Record> arms_;
};

/// The policy only chooses arms. The `Judge` sees the same rewards, and stops and answers.
template <class Judge>
class IdentificationSimulator final : public Simulator {
 public:
  IdentificationSimulator(const Plan& plan, CellId id, TraceRow trace)
      : planned_(plan.problems[id.problem]),
        seed_(plan.results.seed),
        trace_(std::move(trace)),
        policy_(plan.policies[id.problem][id.cell], planned_.problem),
        judge_(planned_.problem),
        dealer_(planned_, seed_),
        delay_queue_(planned_),
        seating_(planned_, seed_) {}

  double play(std::uint64_t repetition, Tally& tally, RoundCounter& counter) override {
    start_game(repetition);
    constexpr std::uint64_t rounds_per_count = 1U << 14U;
    bool has_stopped = false;
    while (!has_stopped && round_ < planned_.problem.horizon) {
      const std::uint64_t start = round_;
      has_stopped = play_until(std::min(start + rounds_per_count, planned_.problem.horizon));
      counter.count(round_ - start);
    }
    tally_pulls(tally);
    if constexpr (std::is_same_v<Judge, BudgetMeans>) {
      const std::span<Sum> signatures = tally.series(series::signatures, most_games_rechecked);
      if (repetition < signatures.size()) signatures[repetition].add(judge_.signature());
      return tally_answer(judge_.leader(Random(stream_key(seed_, repetition, Stream::answer))),
                          tally);
    } else {
      tally_answer(has_stopped ? std::optional(judge_.leader()) : std::nullopt, tally);
      tally_stop(has_stopped, tally);
      return static_cast<double>(round_);
    }
  }

  [[nodiscard]] std::vector<double> pulls_so_far() const override {
    return pulls_from(dealer_, planned_.problem.arms);
  }
  [[nodiscard]] std::uint64_t round() const override { return round_; }

  /// The delay queue calls this.
  void numbered_reward(std::size_t seat, double reward, ChoiceNumber number) {
    policy_.numbered_reward(seat, reward, number);
    judge_.add(seat, reward);
  }

 private:
  void start_game(std::uint64_t repetition) {
    round_ = 0;
    seating_.start_game(repetition);
    dealer_.start_game(repetition, seating_.lineup(), seating_.seats());
    dealer_.start_segment(0);
    delay_queue_.start_game(seed_, repetition);
    judge_.start_game();
    policy_.show_truth(seating_.truth());
    policy_.start_game(stream_key(seed_, repetition, Stream::policy));
  }

  /// Returns whether the judge stopped the game.
  [[gnu::noinline]] bool play_until(std::uint64_t end) {
    while (round_ < end) {
      const std::uint64_t t = round_;
      const std::size_t seat = policy_.numbered_choice(static_cast<ChoiceNumber>(t));
      const double reward = dealer_.ahead(seat, t).front();
      dealer_.pull(seat, t, 1);
      if (trace_) [[unlikely]] {
        trace_(fmt::format("{},{},{}", t, seating_.seats()[seat], reward));
      }
      delay_queue_.carry(*this, t, seat, reward);
      round_ = t + 1;
      if (judge_.says_stop()) return true;
    }
    return false;
  }

  void tally_pulls(Tally& tally) {
    const std::span<const std::size_t> seats = seating_.seats();
    const std::span<Sum> sums = tally.series(series::pulls, seats.size());
    pulls_.resize(seats.size());
    for (std::size_t seat = 0; seat < seats.size(); ++seat) {
      pulls_[seat] = dealer_.pulls(seat);
      sums[seats[seat]].add(pulls_[seat]);
    }
    tally.series(series::final_pick, 1)[0].add(final_pick(pulls_, seating_.truth().means));
    tally.series(series::rounds, 1)[0].add(static_cast<double>(round_));
  }

  /// Returns 1 if the answer is wrong, and else 0.
  double tally_answer(std::optional<std::size_t> seat, Tally& tally) const {
    const std::span<const double> means = seating_.truth().means;
    const double best = std::ranges::max(means);
    const double shortfall = seat ? best - means[*seat] : 0;
    const double epsilon = planned_.problem.goal.epsilon;
    // A gap that was typed as ε may differ from it by rounding.
    const double rounding = epsilon > 0 ? 1e-15 * (std::abs(best) + epsilon) : 0;
    const double wrong = shortfall > epsilon + rounding ? 1 : 0;
    tally.series(series::answered, 1)[0].add(seat ? 1 : 0);
    tally.series(series::wrong, 1)[0].add(wrong);
    tally.series(series::shortfall, 1)[0].add(shortfall);
    return wrong;
  }

  void tally_stop(bool has_stopped, Tally& tally) const {
    const std::vector<std::uint64_t>& checkpoints = planned_.description.checkpoints;
    const std::span<Sum> sums = tally.series(series::stopped, checkpoints.size());
    for (std::size_t c = 0; c < checkpoints.size(); ++c) {
      if (has_stopped && round_ <= checkpoints[c]) sums[c].add(1);
    }
  }

  const PlannedProblem& planned_;
  std::uint64_t seed_;
  TraceRow trace_;
  LoadedPolicy policy_;
  Judge judge_;
  ArmDealer dealer_;
  DelayQueue delay_queue_;
  Seating seating_;
  std::vector<double> pulls_;  // By seat.
  std::uint64_t round_ = 0;
};

}  // namespace

std::unique_ptr<Simulator> make_confidence_simulator(const Plan& plan, CellId cell,
                                                     const TraceRow& trace) {
  return std::make_unique<IdentificationSimulator<StoppingTest>>(plan, cell, trace);
}

std::unique_ptr<Simulator> make_budget_simulator(const Plan& plan, CellId cell,
                                                 const TraceRow& trace) {
  return std::make_unique<IdentificationSimulator<BudgetMeans>>(plan, cell, trace);
}

}  // namespace manyarms
