#include "runner/results/reuse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"

namespace manyarms {
namespace {

std::string difference_between(const Results& stored, const Results& next) {
  if (stored.seed != next.seed)
    return fmt::format("seed {}, where this run has {}", stored.seed, next.seed);
  if (stored.repetitions > next.repetitions)
    return fmt::format("{} repetitions, where this run has {}{}", stored.repetitions,
                       next.max_repetitions > 0 ? "at most " : "", next.repetitions);
  std::set<std::string> identities;
  for (const ProblemResults& problem : next.problems) identities.insert(problem.identity);
  const auto is_common = [&](const ProblemResults& problem) {
    return identities.contains(problem.identity);
  };
  if (std::ranges::any_of(stored.problems, is_common) ||
      std::ranges::any_of(stored.unused, is_common))
    return "";
  const ProblemResults& first = stored.problems.at(0);
  return fmt::format(
      "no problem in common with this run, which lacks {} ({}, horizon {}) or defines it "
      "differently",
      quote(first.name), first.summary, first.horizon);
}

}  // namespace

Reuse::Reuse(const Results& stored, const Results& next)
    : difference(difference_between(stored, next)) {
  std::map<std::string, const Cell*> by_key;
  std::map<std::string, const Cell*> by_typed_spec;  // A rebuilt plugin may have other defaults.
  for_each_cell(next, [&](const ProblemResults& problem, const Cell& cell, const std::string& key) {
    by_key[key] = by_typed_spec[problem.identity + cell.given_spec] = &cell;
  });
  const auto sort_out = [&](ProblemResults problem) {
    for (Cell& cell : std::exchange(problem.cells, {})) {
      const std::string key = cell_key(stored, problem, cell);
      const Cell* same = by_key[key];
      const Cell* heir = same != nullptr ? same : by_typed_spec[problem.identity + cell.given_spec];
      if (heir != nullptr && heir->fingerprint != cell.fingerprint) {
        stale[key] = {cell.fingerprint, heir};
      } else if (same == nullptr) {
        problem.cells.push_back(std::move(cell));
      }
    }
    const std::size_t count = problem.cells.size();
    if (count > 0) unused.push_back(std::move(problem));
    return count;
  };
  for (const ProblemResults& problem : stored.problems) newly_unused += sort_out(problem);
  for (const ProblemResults& problem : stored.unused) sort_out(problem);
}

}  // namespace manyarms
