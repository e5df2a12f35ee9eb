#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "runner/experiment/sources/moving_means.hpp"

namespace manyarms {

struct GivenProblem;
class ProblemDraft;
struct MeanBlocks;

// For both, the lineup's rows are samples of the means, for warnings and for the report.

/// Means that are formulas in the round.
struct RestlessArms {
  /// The values of those formulas, which all threads share while any plays the problem.
  struct Shared {
    std::mutex mutex;
    std::weak_ptr<MeanBlocks> blocks;
  };

  std::shared_ptr<const MovingMeans> means;
  std::shared_ptr<Shared> shared = std::make_shared<Shared>();
};

/// Means that are formulas in the arm's own pulls. A curve's value for the final pick is its quota:
/// how many of an arm's first pulls belong to a best split of the horizon.
struct RestedArms {
  std::shared_ptr<const MovingMeans> means;
  std::vector<double> best_totals;  ///< At each checkpoint: the most that any split could earn.
};

/// Whether one of the problem's means uses t or n. Throws BadInput if both are used.
bool has_moving_means(const GivenProblem& given);

void plan_moving_means(ProblemDraft& draft);

}  // namespace manyarms
