// How late a problem's rewards come: by a fixed count of rounds, or by a count drawn for each.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>

#include "plugins/binding.hpp"

namespace manyarms {

class ProblemDraft;
struct PlannedProblem;

/// The law from which each choice's delay is drawn.
struct DelayLaw {
  std::shared_ptr<const Binding> binding;  ///< It is an arm's.
  std::string text;                        ///< People know it by this: "Poisson(mean=20)".
  // These two come from a sample of the law, which is the same for every seed.
  double awaited = 0;    ///< How many rewards are on their way at once, on average.
  double overtaken = 0;  ///< The share of rewards that come after a `Pending` has given them up.
};

/// A draw as a count of rounds: the nearest, from 0 to `most`.
inline std::uint64_t rounded_delay(double draw, std::uint64_t most) {
  return static_cast<std::uint64_t>(std::clamp(std::round(draw), 0.0, static_cast<double>(most)));
}

/// Plans the delay and the batch, once the horizon is known.
void plan_delays(ProblemDraft& draft);

/// The bytes that one game needs for the rewards that a law holds back, and for their contexts.
double bytes_for_drawn_delays(const PlannedProblem& planned);

/// Throws BadInput for a policy that would give up on choices whose rewards are still to come.
void require_patience(const Binding& policy, const DelayLaw& law);

}  // namespace manyarms
