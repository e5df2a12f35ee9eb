#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runner/games/bandit/held_scores.hpp"
#include "runner/games/common/dealer.hpp"

namespace manyarms {

/// A game's first rounds, in which checkpoints are close together. Stopping at each would cost more
/// than the rounds do, so the choices are noted, and those checkpoints are scored afterwards.
class Opening {
 public:
  /// It has no checkpoint.
  Opening() = default;

  /// It takes as many as save the most time, within the first segment. The last is never among
  /// them.
  explicit Opening(const PlannedProblem& planned) {
    const std::span<const std::uint64_t> all = planned.description.checkpoints;
    const std::vector<std::uint64_t>& starts = planned.lineup.starts;
    const std::uint64_t limit = std::min(starts.size() > 1 ? starts[1] : most_rounds, most_rounds);
    const std::uint64_t rounds_worth_a_stop = 20 + planned.problem.arms;
    std::uint64_t most_saved = 0;
    for (std::size_t count = 1; count < all.size() && all[count] <= limit; ++count) {
      if (count * rounds_worth_a_stop <= all[count - 1] + most_saved) continue;
      most_saved = count * rounds_worth_a_stop - all[count - 1];
      checkpoints_ = all.first(count);
    }
    choices_.resize(checkpoints_.empty() ? 0 : checkpoints_.back());
  }

  [[nodiscard]] std::size_t checkpoints() const { return checkpoints_.size(); }
  /// Each round's seat goes here.
  std::span<std::uint32_t> choices() { return choices_; }

  /// Call at the checkpoint after these, whose score is `next`. No rounding takes a regret above
  /// it.
  void score(const ArmDealer& dealer, const Score& next, HeldScores& scores) const {
    double regret = 0;
    std::int64_t best_pulls = 0;
    std::size_t round = 0;
    for (std::size_t c = 0; c < checkpoints_.size(); ++c) {
      for (; round < checkpoints_[c]; ++round) {
        const double gap = dealer.gap(choices_[round]);
        regret += gap;
        best_pulls += static_cast<std::int64_t>(!(gap > 0));
      }
      scores.set_score(c, {std::min(regret, next.regret), static_cast<double>(best_pulls)});
    }
  }

 private:
  static constexpr std::uint64_t most_rounds = 1U << 14U;

  std::span<const std::uint64_t> checkpoints_;
  std::vector<std::uint32_t> choices_;
};

}  // namespace manyarms
