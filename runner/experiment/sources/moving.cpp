#include "runner/experiment/sources/moving.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <manyarms/random.hpp>
#include <map>
#include <span>
#include <utility>

#include "runner/experiment/problem_draft.hpp"
#include "runner/experiment/sources/best_split.hpp"
#include "runner/experiment/sources/mean_items.hpp"

namespace manyarms {
namespace {

/// "t", "n", or null if no mean moves.
const char* step_of(const GivenProblem& given) {
  const char* step = nullptr;
  for (std::size_t i = 0; i < given.formulas.size(); ++i) {
    about(item_key("means", i), [&] {
      const Formula formula(given.formulas[i].formula);
      for (const char* name : {"t", "n"}) {
        if (!formula.uses(name) || given.formulas[i].count == 0) continue;
        require_input(step == nullptr || *step == *name,
                      "the means use both n and t. A problem is either rested, with formulas in "
                      "the arm's pulls n, or restless, with formulas in the round t");
        step = name;
      }
    });
  }
  return step;
}

void add_curves(ProblemDraft& draft, MovingMeans& means) {
  const std::vector<MeanFormula>& items = draft.given.formulas;
  const Constants constants = constants_for(items, draft);
  std::map<std::string, std::size_t> positions;
  const auto add_curve = [&](const Formula& parsed, std::string text, Constants used,
                             std::uint64_t count, const std::string& key) {
    Evaluator formula(parsed, used, {means.step});
    if (formula.is_constant()) text = to_text(formula());
    const auto [position, is_new] = positions.emplace(text, means.curves.size());
    if (is_new) {
      std::erase_if(used, [&](const auto& constant) {
        return formula.is_constant() || !parsed.uses(constant.first);
      });
      means.curves.push_back({text, std::move(formula), key, std::move(used)});
    }
    means.curves[position->second].arms += count;
    means.curve_of.insert(means.curve_of.end(), count, position->second);
  };
  const auto add = [&](const MeanFormula& item, const std::string& key) {
    if (item.count == 0) return;
    const Formula parsed(item.formula);
    if (!varies_by_arm(item, parsed, constants)) {
      return add_curve(parsed, item.formula, constants, item.count, key);
    }
    Constants own = constants;
    for (std::uint64_t i = 0; i < item.count; ++i) {
      own["i"] = static_cast<double>(i);
      add_curve(parsed, fmt::format("{}, with i = {}", item.formula, i), own, 1, key);
    }
  };
  for (std::size_t position = 0; position < items.size(); ++position) {
    const std::string key = item_key("means", position);
    about(key, [&] { add(items[position], key); });
  }
  add({"0", draft.given.zeros}, "zeros");
}

/// Each curve's mean over the horizon. It reads, and so checks, each of the first 10^7 rounds, and
/// a sample of the rest.
std::vector<double> averages(const MovingMeans& means, CurveReader& reader) {
  const std::uint64_t scanned = std::min<std::uint64_t>(means.horizon, 10'000'000);
  const std::uint64_t rest = means.horizon - scanned;
  const std::uint64_t samples = std::min<std::uint64_t>(rest, 10'000);
  std::vector<double> all;
  for (std::size_t curve = 0; curve < means.curves.size(); ++curve) {
    if (means.curves[curve].formula.is_constant()) {
      all.push_back(reader.at(curve, 0));
      continue;
    }
    long double total = 0;
    reader.scan(curve, scanned, [&](std::uint64_t /*step*/, double mean) { total += mean; });
    for (std::uint64_t i = 1; i <= samples; ++i) {
      total += reader.at(curve, scanned + rest * i / samples - 1) * static_cast<double>(rest) /
               static_cast<double>(samples);
    }
    all.push_back(static_cast<double>(total / static_cast<long double>(means.horizon)));
  }
  const double best = std::ranges::max(all);
  for (double& average : all) {
    if (best - average <= 1e-13 * std::abs(best)) average = best;  // They differ by rounding.
  }
  return all;
}

void sample_means(const MovingMeans& means, CurveReader& reader, Lineup& lineup) {
  const std::uint64_t rows =
      std::min(means.horizon, std::clamp<std::uint64_t>(100'000 / means.curve_of.size(), 2, 201));
  lineup.starts.clear();
  for (std::uint64_t row = 0; row < rows; ++row) {
    const std::uint64_t step = row == 0 ? 0 : (means.horizon - 1) * row / (rows - 1);
    lineup.starts.push_back(step);
    for (const std::size_t curve : means.curve_of) {
      double nominal = 0;
      double truth = 0;
      reader.read(curve, step, {&nominal, 1}, {&truth, 1});
      lineup.means.push_back(truth);
      lineup.unclipped_means.push_back(nominal);
    }
  }
}

/// A curve's least and greatest mean from step `first` to `last`. If those are more than `most`, it
/// reads a few hundred, at random so that they keep time with no period.
std::pair<double, double> range_of(CurveReader& reader, std::size_t curve, std::uint64_t first,
                                   std::uint64_t last, std::uint64_t most) {
  std::vector<double> found{reader.at(curve, first), reader.at(curve, last)};
  if (const std::uint64_t steps = last - first; steps <= most) {
    std::vector<double> nominal(steps);
    found.resize(2 + steps);
    reader.read(curve, first, nominal, std::span(found).subspan(2));
  } else {
    Random random(Key{{first}});
    while (found.size() < std::min<std::uint64_t>(most, 500)) {
      found.push_back(reader.at(curve, first + random.below(steps)));
    }
  }
  const auto [low, high] = std::ranges::minmax(found);
  return {low, high};
}

/// Samples alone would hide a mean that moves faster than they come.
void find_ranges(const MovingMeans& means, const std::vector<std::uint64_t>& starts,
                 ProblemResults& results) {
  if (starts.size() == means.horizon) return;
  const std::size_t curves = means.curves.size();
  const std::uint64_t most = std::max<std::uint64_t>(20'000'000 / (curves * starts.size()), 32);
  CurveReader reader(means);
  std::vector<std::pair<double, double>> ranges(curves);
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    for (std::size_t curve = 0; curve < curves; ++curve) {
      const bool moves = !means.curves[curve].formula.is_constant();
      ranges[curve] = range_of(reader, curve, starts[row], starts[row + 1], moves ? most : 0);
    }
    Segment& least = results.least.emplace_back(Segment{starts[row], {}});
    Segment& greatest = results.greatest.emplace_back(least);
    for (const std::size_t curve : means.curve_of) {
      least.means.push_back(ranges[curve].first);
      greatest.means.push_back(ranges[curve].second);
    }
  }
}

}  // namespace

bool has_moving_means(const GivenProblem& given) { return step_of(given) != nullptr; }

void plan_moving_means(ProblemDraft& draft) {
  const auto means = std::make_shared<MovingMeans>();
  means->step = step_of(draft.given);
  means->horizon = draft.horizon;
  means->family = draft.family();
  add_curves(draft, *means);
  CurveReader reader(*means);

  PlannedProblem& planned = draft.planned;
  if (*means->step == 'n') {
    BestSplit best =
        about("means", [&] { return best_split(*means, reader, draft.context.splits); });
    means->final_pick_values = std::move(best.quotas);
    planned.source = RestedArms{means, std::move(best.totals)};
    planned.description.motion = Motion::rested;
    draft.kind += ", rested";
  } else {
    means->final_pick_values = averages(*means, reader);
    planned.source = RestlessArms{means};
    planned.description.motion = Motion::restless;
    draft.kind += ", restless";
  }
  sample_means(*means, reader, planned.lineup);
  for (const std::size_t curve : means->curve_of) {
    planned.description.formulas.push_back(means->curves[curve].text);
  }

  means->known = reader.known();
  find_ranges(*means, planned.lineup.starts, planned.description);
  const auto [low, high] = means->known;
  for (const double mean : {low, low + (high - low) / 2, high}) {
    LoadedArm arm(means->family, mean);
    draft.rewards.add(arm);
  }
}

}  // namespace manyarms
