#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "runner/games/common/dealer.hpp"
#include "runner/results/tally.hpp"

namespace manyarms {

/// Holds back what a few games add to a tally. Adding each number to its exact sum would be much of
/// a short game, and many are added far faster together.
class HeldScores {
 public:
  HeldScores(std::size_t checkpoints, std::span<const char* const> phases, bool has_final_pick);

  /// These three record the game in hand.
  void set_score(std::size_t checkpoint, const Score& score) {
    regrets_[checkpoint][games_] = score.regret;
    best_pulls_[checkpoint][games_] = score.best_pulls;
  }
  void set_rounds_in_phase(std::size_t phase, std::size_t checkpoint, double rounds) {
    phases_[phase].rounds[checkpoint][games_] = rounds;
  }
  void end_game(double reward, double final_pick, Tally& tally);

  void add_to(Tally& tally);

 private:
  using Games = std::array<double, 40>;

  struct Phase {
    std::string series;
    std::vector<Games> rounds;
  };

  std::size_t games_ = 0;
  std::vector<Games> regrets_;  // These two are by checkpoint.
  std::vector<Games> best_pulls_;
  std::vector<Phase> phases_;
  Games rewards_{};
  Games final_picks_{};
  bool has_final_pick_;
};

}  // namespace manyarms
