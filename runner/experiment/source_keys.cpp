#include "runner/experiment/source_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "runner/base/limits.hpp"
#include "runner/experiment/file/source_readers.hpp"
#include "runner/experiment/problem_draft.hpp"

namespace manyarms {
namespace {

/// The size of a problem's means, or of a segment's.
template <class Given>
SourceSize size_of_means(const Given& given) {
  SourceSize size{!given.means.empty() || !given.formulas.empty(), given.means.size(),
                  8 * given.means.size()};
  for (const MeanFormula& item : given.formulas) {
    size.arms += item.count;
    size.bytes += sizeof item + item.formula.size();
  }
  return size;
}

SourceSize size_of_arms(const GivenProblem& given) {
  SourceSize size{!given.arms.empty(), given.arms.size()};
  for (const std::string& arm : given.arms) size.bytes += sizeof(std::string) + arm.size();
  return size;
}

SourceSize size_of_random_means(const GivenProblem& given) {
  return given.random_means ? SourceSize{true, given.random_means->arms} : SourceSize{};
}

SourceSize size_of_segments(const GivenProblem& given) {
  if (given.segments.empty()) return {};
  SourceSize size{true, size_of_means(given.segments.front()).arms};
  for (const GivenSegment& segment : given.segments) {
    size.bytes += sizeof segment + segment.family.size() + size_of_means(segment).bytes;
  }
  return size;
}

SourceSize size_of_chains(const GivenProblem& given) {
  SourceSize size{!given.markov.empty(), given.markov.size()};
  for (const Chain& chain : given.markov) {
    for (const auto& row : chain.transitions)
      size.bytes += sizeof(std::vector<double>) + 8 * row.size();
  }
  return size;
}

template <auto file>
SourceSize size_of_file(const GivenProblem& given) {
  return {(given.*file).has_value()};
}

template <auto member>
SourceSize size_of_rows(const GivenProblem& given) {
  const std::optional<GivenRows>& rows = given.*member;
  if (!rows) return {};
  SourceSize size{true, rows->arms + rows->listed.size()};
  for (const auto& row : rows->listed) size.bytes += sizeof(std::vector<double>) + 8 * row.size();
  if (!given.theta) return size;
  for (const auto& list : given.theta->listed) size.bytes += sizeof(GivenTheta::Run) * list.size();
  return size;
}

void plan_means(ProblemDraft& draft) {
  has_moving_means(draft.given) ? plan_moving_means(draft) : plan_listed_arms(draft);
}

constexpr std::array source_table{
    SourceKey{"means", "zeros", read_means, size_of_means<GivenProblem>, plan_means},
    SourceKey{"arms", "zeros", read_arms, size_of_arms, plan_listed_arms},
    SourceKey{"random_means", "zeros", read_random_means, size_of_random_means, plan_random_means},
    SourceKey{"segments", "zeros", read_segments, size_of_segments, plan_segments},
    SourceKey{"markov", "rested", read_chains, size_of_chains, plan_markov_arms},
    SourceKey{"features", "theta, intercept", read_features, size_of_rows<&GivenProblem::features>,
              plan_features},
    SourceKey{"context", "theta, intercept", read_context, size_of_rows<&GivenProblem::context>,
              plan_context},
    SourceKey{"labelled", "intercept", read_labelled_source, size_of_file<&GivenProblem::labelled>,
              plan_labelled},
    SourceKey{"table", "columns, separator, header, decimal, encoding, missing", read_table_source,
              size_of_file<&GivenProblem::table>, plan_table},
    SourceKey{"log", "separator, header, decimal, encoding, missing", read_log_source,
              size_of_file<&GivenProblem::log>, plan_log}};

}  // namespace

std::span<const SourceKey> source_keys() { return source_table; }

const SourceKey& source_key_of(const GivenProblem& given) {
  const auto is_given = [&](const SourceKey& source) { return source.size_in(given).is_given; };
  const auto count = std::ranges::count_if(source_table, is_given);
  if (count == 1) return *std::ranges::find_if(source_table, is_given);
  if (count == 0 && given.zeros > 0) return source_table.front();
  std::vector<std::string> keys;
  for (const SourceKey& source : source_keys().first(source_table.size() - 1)) {
    keys.emplace_back(source.key);
  }
  throw BadInput(fmt::format("a problem needs {} of {} and {}, such as {}",
                             count == 0 ? "one" : "only one", join(keys, ", "),
                             source_table.back().key,
                             given.origin.empty() ? "--means 0.2,0.5" : "means = [0.2, 0.5]"));
}

std::uint64_t count_arms(const GivenProblem& given) {
  std::uint64_t listed = 0;
  for (const SourceKey& source : source_table)
    listed = std::max(listed, source.size_in(given).arms);
  limits::arms.check(std::max(listed, given.zeros), 0);  // Then their sum can't overflow.
  limits::arms.check(listed + given.zeros, given.segments.empty() ? 0 : 1);
  return (listed + given.zeros) * std::max<std::size_t>(given.segments.size(), 1);
}

}  // namespace manyarms
