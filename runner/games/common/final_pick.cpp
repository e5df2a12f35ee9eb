#include "runner/games/common/final_pick.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace manyarms {

double final_pick(std::span<const double> pulls, const Truth& truth, std::uint64_t horizon) {
  const std::size_t segments = truth.starts.size();
  if (segments == 1) return final_pick(pulls, truth.segment(0), 0);
  std::vector<double> totals(pulls.size());
  for (std::size_t s = 0; s < segments && truth.starts[s] < horizon; ++s) {
    const std::uint64_t end = s + 1 < segments ? std::min(truth.starts[s + 1], horizon) : horizon;
    const auto rounds = static_cast<double>(end - truth.starts[s]);
    const std::span<const double> means = truth.segment(s);
    for (std::size_t arm = 0; arm < totals.size(); ++arm) totals[arm] += rounds * means[arm];
  }
  const double size = std::abs(std::ranges::max(totals));
  return final_pick(pulls, totals, 1e-15 * static_cast<double>(segments - 1) * size);
}

double final_pick(std::span<const double> pulls, std::span<const double> values, double rounding) {
  const double best = std::ranges::max(values);
  const double most = std::ranges::max(pulls);
  double tied = 0;
  double right = 0;
  for (std::size_t arm = 0; arm < pulls.size(); ++arm) {
    if (pulls[arm] != most) continue;
    tied += 1;
    right += values[arm] >= best - rounding ? 1 : 0;
  }
  return right / tied;
}

}  // namespace manyarms
