// Prints the CPU nanoseconds that a game of workload A spends on its quantile curves and its final
// pick, with the merging of tasks. Regrets grow and spread about as klUCB's do there.
#include <cmath>
#include <cstdio>
#include <ctime>
#include <manyarms/distributions.hpp>
#include <vector>

#include "runner/games/common/final_pick.hpp"
#include "runner/results/results.hpp"

int main() {
  using namespace manyarms;
  constexpr std::uint64_t horizon = 10'000;
  constexpr std::size_t games_together = 40;  // As many as `HeldScores` holds.
  constexpr std::size_t games_in_task = 3 * games_together;
  constexpr std::size_t tasks = 100;
  constexpr std::size_t cells = 10;
  const std::vector<std::uint64_t> checkpoints = checkpoints_up_to(horizon);
  Random random;
  std::vector<double> regrets;
  for (std::size_t game = 0; game < tasks * games_in_task; game += games_together) {
    for (const std::uint64_t t : checkpoints) {
      for (std::size_t i = 0; i < games_together; ++i) {
        regrets.push_back(9 * std::log1p(static_cast<double>(t)) *
                          std::exp(0.2 * draw_normal(random)));
      }
    }
  }
  std::vector<double> means{0.3, 0.5, 0.7};
  means.resize(15);
  const std::vector<std::uint64_t> starts{0};

  const std::clock_t start = std::clock();
  double picks = 0;
  for (std::size_t c = 0; c < cells; ++c) {
    Tally cell;
    for (auto regret = regrets.begin(); regret != regrets.end();) {
      Tally task;
      task.histograms.resize(checkpoints.size());
      for (std::size_t game = 0; game < games_in_task; ++game) {
        picks += final_pick(means, {means.size(), starts, means, means}, horizon);
      }
      for (std::size_t game = 0; game < games_in_task; game += games_together) {
        for (Histogram& histogram : task.histograms) {
          histogram.add_all({regret, games_together});
          regret += games_together;
        }
      }
      cell.merge(task);
    }
    for (Histogram& histogram : cell.histograms) histogram.shrink();
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("%.0f\n", 1e9 * seconds / picks);  // Each game's pick is right, so they count games.
}
