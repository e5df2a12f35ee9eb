#include "runner/experiment/sources/segments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "runner/experiment/problem_draft.hpp"
#include "runner/experiment/sources/mean_items.hpp"

namespace manyarms {
namespace {

std::uint64_t means_in(const GivenSegment& segment) {
  return segment.means.size() + arms_in(segment.formulas);
}

SegmentedArms::Row append_segment(ProblemDraft& draft, const GivenSegment& segment,
                                  const std::string& key) {
  std::vector<std::uint64_t>& starts = draft.planned.lineup.starts;
  const std::uint64_t listed = means_in(draft.given.segments.front());
  require_input(!starts.empty() || segment.start == 0, "the first segment must have start = 0");
  require_input(
      starts.empty() || segment.start > starts.back(),
      fmt::format("segments must be in order: the one with start = {} is not", segment.start));
  require_input(means_in(segment) == listed,
                fmt::format("the segment with start = {} has {} means, and the first has {}",
                            segment.start, means_in(segment), listed));
  starts.push_back(segment.start);
  SegmentedArms::Row row;
  row.means =
      segment.formulas.empty() ? segment.means : means_of_items(segment.formulas, key, draft);
  row.family = segment.family.empty()
                   ? draft.family()
                   : about(key + "/family", [&] { return draft.bind_family(segment.family); });
  draft.append_means(row.means, row.family);
  return row;
}

/// "Bernoulli, then Gaussian(sigma=0.5)". It names the first few families of the segments played.
std::string families_of(const ProblemDraft& draft) {
  constexpr std::size_t most = 4;
  std::vector<std::string> names;
  for (std::size_t s = 0; s < draft.planned.lineup.starts.size() && names.size() <= most; ++s) {
    const std::string& own = draft.given.segments[s].family;
    std::string name = own.empty() ? draft.kind : to_string(draft.spec_of(own));
    if (names.empty() || name != names.back()) names.push_back(std::move(name));
  }
  if (names.size() > most) names.back() = "others";
  return join(names, ", then ");
}

/// A shorter horizon, from a flag or a sweep, may end before a change.
void drop_unreached_segments(ProblemDraft& draft) {
  Lineup& lineup = draft.planned.lineup;
  const std::size_t arms = lineup.truth().arms;
  if (std::erase_if(lineup.starts, [&](std::uint64_t start) { return start >= draft.horizon; })) {
    draft.planned.warnings.push_back(fmt::format(
        "segments that start at or after the horizon, {}, are never played", draft.horizon));
  }
  const std::size_t kept = arms * lineup.starts.size();
  lineup.recipes.resize(kept);
  lineup.means.resize(kept);
  lineup.unclipped_means.resize(kept);
}

}  // namespace

void plan_segments(ProblemDraft& draft) {
  const GivenProblem& given = draft.given;
  std::vector<std::uint64_t>& starts = draft.planned.lineup.starts;
  starts.clear();
  const auto lacks_family = [](const GivenSegment& segment) { return segment.family.empty(); };
  if (!given.family.empty() && std::ranges::none_of(given.segments, lacks_family)) {
    throw BadKey(
        "family",
        "every segment has its own family, so the problem's would change nothing. Leave it "
        "out. To sweep a segment's parameter, give it a variable: Gaussian(sigma=s)");
  }
  SegmentedArms source;
  source.rows.reserve(given.segments.size());
  for (const GivenSegment& segment : given.segments) {
    const std::string key = item_key("segments", starts.size());
    source.rows.push_back(about(key, [&] { return append_segment(draft, segment, key); }));
  }
  const std::size_t arms = means_in(given.segments.front()) + given.zeros;
  draft.read_means([&](std::size_t position) { return item_key("segments", position / arms); });
  drop_unreached_segments(draft);
  if (starts.size() == 1) draft.find_lower_bounds();
  draft.kind = families_of(draft);
  draft.planned.source = std::move(source);
}

}  // namespace manyarms
