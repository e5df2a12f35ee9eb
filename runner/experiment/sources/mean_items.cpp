#include "runner/experiment/sources/mean_items.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "runner/experiment/problem_draft.hpp"
#include "runner/experiment/variables.hpp"

namespace manyarms {
namespace {

void append_item(const MeanFormula& item, const Constants& constants, std::vector<double>& means) {
  const Formula formula(item.formula);
  if (!varies_by_arm(item, formula, constants)) {
    means.insert(means.end(), item.count, finite_value(formula, constants));
    return;
  }
  Evaluator mean_of(formula, constants, {"i"});
  for (std::uint64_t i = 0; i < item.count; ++i) {
    const double mean = means.emplace_back(mean_of({static_cast<double>(i)}));
    if (std::isfinite(mean)) continue;
    throw BadInput(fmt::format("{} comes to {} at i = {}, not a finite number", quote(item.formula),
                               std::isnan(mean) ? "nan" : to_text(mean), i));
  }
}

}  // namespace

std::uint64_t arms_in(std::span<const MeanFormula> items) {
  std::uint64_t arms = 0;
  for (const MeanFormula& item : items) arms += item.count;
  return arms;
}

Constants constants_for(std::span<const MeanFormula> items, const ProblemDraft& draft) {
  Constants constants = draft.constants;
  constants.emplace("K", static_cast<double>(arms_in(items) + draft.given.zeros));
  return constants;
}

bool varies_by_arm(const MeanFormula& item, const Formula& formula, const Constants& constants) {
  if (!formula.uses("i") || constants.contains("i")) return false;
  require_input(item.has_count,
                "i is an arm's number within an item that has a count. In an experiment file, "
                R"(write means = [{ mean = "0.1 + 0.2*i", count = 5 }])");
  return true;
}

std::vector<double> means_of_items(std::span<const MeanFormula> items, const std::string& key,
                                   const ProblemDraft& draft) {
  const Constants constants = constants_for(items, draft);
  std::vector<double> means;
  for (std::size_t position = 0; position < items.size(); ++position) {
    about(item_key(key, position), [&] { append_item(items[position], constants, means); });
  }
  return means;
}

}  // namespace manyarms
