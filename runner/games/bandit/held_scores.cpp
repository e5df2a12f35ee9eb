#include "runner/games/bandit/held_scores.hpp"

#include <string_view>

namespace manyarms {

HeldScores::HeldScores(std::size_t checkpoints, std::span<const char* const> phases,
                       bool has_final_pick)
    : regrets_(checkpoints), best_pulls_(checkpoints), has_final_pick_(has_final_pick) {
  phases_.reserve(phases.size());
  for (const char* phase : phases) {
    phases_.push_back({std::string(series::phase_prefix).append(phase), regrets_});
  }
}

void HeldScores::end_game(double reward, double final_pick, Tally& tally) {
  rewards_[games_] = reward;
  final_picks_[games_] = final_pick;
  if (++games_ == rewards_.size()) add_to(tally);
}

void HeldScores::add_to(Tally& tally) {
  if (games_ == 0) return;
  RegretCurve regret(tally, regrets_.size());
  for (std::size_t c = 0; c < regrets_.size(); ++c) regret.add_all(c, {regrets_[c].data(), games_});
  const auto add = [&](std::string_view name, std::span<const Games> entries) {
    const std::span<Sum> sums = tally.series(name, entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) sums[i].add_all({entries[i].data(), games_});
  };
  add(series::best_pulls, best_pulls_);
  for (const Phase& phase : phases_) add(phase.series, phase.rounds);
  add(series::reward, {&rewards_, 1});
  if (has_final_pick_) add(series::final_pick, {&final_picks_, 1});
  games_ = 0;
}

}  // namespace manyarms
