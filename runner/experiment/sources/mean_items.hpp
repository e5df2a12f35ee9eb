// The items of a list of means, each a formula for one arm or for several.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/evaluator.hpp"
#include "runner/experiment/experiment.hpp"

namespace manyarms {

class ProblemDraft;

std::uint64_t arms_in(std::span<const MeanFormula> items);

/// What a formula among these items may use beside i: the problem's variables, T, and K, which is
/// the number of arms unless a variable has that name.
Constants constants_for(std::span<const MeanFormula> items, const ProblemDraft& draft);

/// Whether the item's arms differ, since its formula uses i and no variable has that name. Throws
/// BadInput if it does so without a count.
bool varies_by_arm(const MeanFormula& item, const Formula& formula, const Constants& constants);

/// The means of a list whose means don't move. `key` is the list's, in `GivenProblem::places`.
std::vector<double> means_of_items(std::span<const MeanFormula> items, const std::string& key,
                                   const ProblemDraft& draft);

}  // namespace manyarms
