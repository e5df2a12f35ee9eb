#include "runner/results/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.hpp"
#include "runner/base/escape.hpp"
#include "runner/base/fingerprint.hpp"

namespace manyarms {
namespace {

/// The level of a stored run follows from this, so it never changes.
constexpr std::uint64_t first_look = 100;

template <class Test>
bool any_cell(const Results& results, Test test) {
  return std::ranges::any_of(results.problems, [&](const ProblemResults& problem) {
    return std::ranges::any_of(problem.cells, test);
  });
}

}  // namespace

void Results::start_doubling() {
  max_repetitions = repetitions;
  repetitions = std::min(first_look, max_repetitions);
}

bool Results::take_next_look() {
  if (repetitions >= max_repetitions) return false;
  repetitions = std::min(2 * repetitions, max_repetitions);
  return true;
}

std::size_t Results::looks() const {
  std::size_t count = 1;
  for (std::uint64_t games = first_look; games < max_repetitions; games *= 2) ++count;
  return count;
}

bool Results::is_complete() const {
  return !any_cell(
      *this, [&](const Cell& cell) { return !cell.failure && cell.tally.games < repetitions; });
}

bool Results::has_failure() const {
  return any_cell(*this, [](const Cell& cell) { return cell.failure.has_value(); });
}

std::optional<std::string> Results::missing_measures() const {
  if (!any_cell(*this, [](const Cell& cell) { return cell.tally.games > 0 && !cell.seconds; }))
    return std::nullopt;
  return "Games stored by an older manyarms lack later measures, such as quantile curves and "
         "times. To add them, run the experiment again, with its plugins.";
}

const char* program_version() { return MANYARMS_VERSION; }

std::string cell_key(const Results& results, const ProblemResults& problem, const Cell& cell) {
  return hash_text(fmt::format("{} {} {}", results.seed, problem.identity, cell.spec));
}

double rounds_played(const ProblemResults& problem, const Tally& tally) {
  const auto rounds = tally.sums.find(series::rounds);
  if (rounds != tally.sums.end()) return rounds->second.at(0).value();
  return static_cast<double>(tally.games) * static_cast<double>(problem.horizon);
}

std::vector<std::uint64_t> checkpoints_up_to(std::uint64_t horizon) {
  constexpr std::uint64_t linear = 50;
  constexpr int logarithmic = 40;
  std::set<std::uint64_t> rounds;
  for (std::uint64_t i = 1; i <= linear; ++i) rounds.insert((horizon * i + linear - 1) / linear);
  for (int i = 0; i < logarithmic; ++i) {
    const double round =
        std::pow(static_cast<double>(horizon), static_cast<double>(i) / logarithmic);
    rounds.insert(static_cast<std::uint64_t>(std::llround(round)));
  }
  return {rounds.begin(), rounds.end()};
}

void add_range(std::vector<Range>& ranges, Range range) {
  auto at = ranges.insert(std::ranges::upper_bound(ranges, range.first, {}, &Range::first), range);
  if (at + 1 != ranges.end() && at->end() == (at + 1)->first) {
    at->count += (at + 1)->count;
    ranges.erase(at + 1);
  }
  if (at != ranges.begin() && (at - 1)->end() == at->first) {
    (at - 1)->count += at->count;
    ranges.erase(at);
  }
}

std::string describe_failure(const Results& results, const ProblemResults& problem,
                             const Cell& cell) {
  const Failure failure = cell.failure.value_or(Failure{});
  std::string text =
      fmt::format("{} failed on problem {}, repetition {}, round {}: {}", quote(cell.label),
                  quote(problem.name), failure.repetition, failure.round, failure.message);
  return results.command.empty() ? text : text + ". To reproduce: " + results.command;
}

std::string only_problem_flag(const Results& results, const ProblemResults& problem) {
  if (results.max_repetitions > 0) return "";
  return problem.flag_in_run.value_or(
      results.problems.size() > 1 ? " " + shell_word("--only-problem=" + problem.name) : "");
}

std::string only_policy_flag(const Results& results, const ProblemResults& problem,
                             const Cell& cell) {
  if (results.max_repetitions > 0) return "";
  return cell.flag_in_run.value_or(
      problem.cells.size() > 1 ? " " + shell_word("--only-policy=" + cell.label) : "");
}

}  // namespace manyarms
