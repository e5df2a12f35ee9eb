#include "runner/experiment/file/source_readers.hpp"

#include <algorithm>

#include "runner/base/limits.hpp"
#include "runner/experiment/file/derivable.hpp"

namespace manyarms {
namespace {

/// Reads a list of means into `owner_of(problem)`, which is the problem or one of its segments.
template <class OwnerOf>
void read_mean_items(const Field& field, const std::string& key, GivenProblem& entry,
                     OwnerOf owner_of) {
  const std::vector<Field> items = field.items("[0.2, 0.5]");
  if (std::ranges::none_of(items,
                           [](const Field& item) { return item.is_text() || item.is_table(); })) {
    owner_of(entry).means = field.numbers();
    return;
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    const bool repeats = items[i].is_table();
    if (repeats) items[i].allow_keys("an item of means", {"mean", "count"});
    const Field mean = repeats ? items[i].require("mean", "mean = 0.5") : items[i];
    const std::optional<Field> count = repeats ? items[i].find("count") : std::nullopt;
    entry.places[item_key(key, i)] = mean.place();
    owner_of(entry).formulas.push_back({mean.formula(), 1, count.has_value()});
    if (!count) continue;
    read_derivable_count(*count, item_key(key, i) + "/count", 0, limits::arms.most, entry,
                         [owner_of, i](GivenProblem& given, std::uint64_t n) {
                           owner_of(given).formulas[i].count = n;
                         });
  }
}

}  // namespace

void read_means(const Field& field, const Field& /*problem*/, GivenProblem& entry) {
  read_mean_items(field, "means", entry,
                  [](GivenProblem& given) -> GivenProblem& { return given; });
}

void read_random_means(const Field& field, const Field& /*problem*/, GivenProblem& entry) {
  field.allow_keys("random_means", {"arms", "low", "high", "law", "sparsity", "min_gap"});
  entry.random_means = RandomMeans{};
  read_derivable_count(field.require("arms", "arms = 10"), "random_means/arms", 1,
                       limits::arms.most, entry,
                       [](GivenProblem& given, std::uint64_t n) { given.random_means->arms = n; });
  if (const auto sparsity = field.find("sparsity")) {
    read_derivable_count(
        *sparsity, "random_means/sparsity", 0, UINT64_MAX, entry,
        [](GivenProblem& given, std::uint64_t n) { given.random_means->sparsity = n; });
  }
  const auto read = [&](const std::string& key, double RandomMeans::*member) {
    const std::optional<Field> found = field.find(key);
    if (!found) return;
    read_derivable(*found, "random_means/" + key, entry,
                   [member](GivenProblem& given, double x) { (*given.random_means).*member = x; });
  };
  read("low", &RandomMeans::low);
  read("high", &RandomMeans::high);
  read("min_gap", &RandomMeans::min_gap);
  if (const auto law = field.find("law")) {
    if (field.find("low") || field.find("high")) {
      law->refuse(
          "low and high are for uniform means: leave them out, and clip the law with its own min "
          "and max");
    }
    entry.random_means->law = law->spec();
    entry.places["random_means/law"] = law->place();
  }
}

void read_segments(const Field& field, const Field& /*problem*/, GivenProblem& entry) {
  for (const Field& item : field.items("[{ start = 0, means = [0.1, 0.9] }]")) {
    item.allow_keys("a segment", {"start", "means", "family"});
    const std::size_t s = entry.segments.size();
    const std::string key = item_key("segments", s);
    entry.places[key] = item.place();
    entry.segments.emplace_back();
    read_derivable_count(
        item.require("start", "start = 0"), key + "/start", 0, UINT64_MAX, entry,
        [s](GivenProblem& given, std::uint64_t n) { given.segments[s].start = n; });
    read_mean_items(item.require("means", "means = [0.1, 0.9]"), key, entry,
                    [s](GivenProblem& given) -> GivenSegment& { return given.segments[s]; });
    if (const auto family = item.find("family")) {
      entry.segments[s].family = family->spec();
      entry.places[key + "/family"] = family->place();
    }
  }
}

void read_chains(const Field& field, const Field& problem, GivenProblem& entry) {
  if (const auto rested = problem.find("rested")) entry.rested = rested->boolean();
  for (const Field& item :
       field.items("[{ transitions = [[0.9, 0.1], [0.2, 0.8]], values = [0, 1] }]")) {
    item.allow_keys("a chain", {"transitions", "values"});
    const std::size_t c = entry.markov.size();
    const std::string key = item_key("markov", c);
    entry.places[key] = item.place();
    entry.markov.emplace_back();
    read_derivables(
        item.require("values", "values = [0, 1]"), key + "/values",
        entry, [c](GivenProblem & given) -> auto& { return given.markov[c].values; });
    const Field rows = item.require("transitions", "transitions = [[0.9, 0.1], [0.2, 0.8]]");
    for (const Field& row : rows.items("[[0.9, 0.1], [0.2, 0.8]]")) {
      const std::size_t r = entry.markov[c].transitions.size();
      entry.markov[c].transitions.emplace_back();
      read_derivables(
          row, item_key(key, r), entry,
          [ c, r ](GivenProblem & given) -> auto& { return given.markov[c].transitions[r]; });
    }
  }
}

void read_arms(const Field& field, const Field& /*problem*/, GivenProblem& entry) {
  for (const Field& item : field.items(R"toml(["Bernoulli(mean=0.2)"])toml")) {
    entry.places[item_key("arms", entry.arms.size())] = item.place();
    entry.arms.push_back(item.spec());
  }
}

}  // namespace manyarms
