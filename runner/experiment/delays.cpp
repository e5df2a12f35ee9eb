#include "runner/experiment/delays.hpp"

#include <fmt/format.h>

#include <manyarms/pending.hpp>
#include <vector>

#include "core/streams.hpp"
#include "runner/base/limits.hpp"
#include "runner/experiment/problem_draft.hpp"

namespace manyarms {
namespace {

constexpr auto pending_patience = static_cast<std::uint64_t>(Pending<bool>::patience);

void measure_delays(LoadedArm& arm, std::uint64_t horizon, DelayLaw& law) {
  std::vector<double> draws(10'000);
  try {
    arm.start(stream_key(0, 0, Stream::delay));
    arm.draw(draws);
  } catch (const std::runtime_error& error) {
    throw BadInput(fmt::format("no delay can be drawn: {}", error.what()));
  }
  const std::uint64_t least = rounded_delay(std::ranges::min(draws), horizon);
  const double share = 1 / static_cast<double>(draws.size());
  for (const double draw : draws) {
    const std::uint64_t delay = rounded_delay(draw, horizon);
    if (delay == horizon) continue;  // That reward never comes, so nothing keeps it.
    law.awaited += share * static_cast<double>(delay);
    if (delay > least + pending_patience) law.overtaken += share;
  }
}

void plan_delay_law(ProblemDraft& draft) {
  const std::string& spec = draft.given.delay_law;
  DelayLaw& law = draft.planned.delay_law.emplace();
  try {
    law.binding = draft.bind_arm(spec);
  } catch (const BadInput& error) {
    throw BadInput(
        fmt::format("a delay is a whole number, a formula in the problem's variables, or an arm's "
                    "law such as Poisson(mean=20): {}",
                    error.what()));
  }
  law.text = to_string(draft.spec_of(spec));
  LoadedArm arm(law.binding);
  const double mean = arm.law().mean;
  require_input(mean >= 0,
                fmt::format("a delay can't be negative, and {} has a mean of {}", law.text, mean));
  measure_delays(arm, draft.horizon, law);
  draft.planned.problem.delay = rounded_delay(mean, limits::horizon.most);
}

}  // namespace

void plan_delays(ProblemDraft& draft) {
  PlannedProblem& planned = draft.planned;
  planned.delay = planned.problem.delay = draft.given.delay;
  planned.batch = planned.problem.batch = draft.given.batch;
  if (!draft.given.delay_law.empty()) about("delay", [&] { plan_delay_law(draft); });
}

double bytes_for_drawn_delays(const PlannedProblem& planned) {
  if (!planned.delay_law) return 0;
  double each = 64;  // A reward takes 32 bytes, in a vector that doubles.
  if (std::holds_alternative<DrawnContexts>(planned.source)) {
    const std::size_t rows = planned.layout->has_arm_rows ? planned.problem.arms : 1;
    each += 200 + static_cast<double>(sizeof(float) * planned.layout->stride() * rows);
  }
  const auto batch = static_cast<double>(std::min(planned.batch, planned.problem.horizon));
  return each * (planned.delay_law->awaited + batch);
}

void require_patience(const Binding& policy, const DelayLaw& law) {
  constexpr double negligible = 0.001;
  policy.for_each_plugin([&](const Plugin& plugin) {
    if (!plugin.info.needs.own_probabilities || law.overtaken < negligible) return;
    throw BadInput(fmt::format(
        "{} forgets a choice once one that is {} rounds later has been answered, so under the "
        "delay {} it would lose about {:.1f}% of its rewards. Leave it out, or give delays that "
        "differ less",
        plugin.info.name, pending_patience, law.text, 100 * law.overtaken));
  });
}

}  // namespace manyarms
