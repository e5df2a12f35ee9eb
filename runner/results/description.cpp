#include "runner/results/description.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

// nlohmann's macros in Debian 12 can't write an optional.
template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& to, const std::optional<Value>& value) {
    to = value ? json(*value) : json();
  }
  static void from_json(const json& from, std::optional<Value>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<Value>());
  }
};

namespace manyarms {

// These members' names are the stored format's keys. One that a record lacks takes the member's
// default, and one that this version doesn't know is passed over, so a record can grow.
NLOHMANN_JSON_SERIALIZE_ENUM(Motion, {{Motion::none, "none"},
                                      {Motion::restless, "restless"},
                                      {Motion::rested, "rested"},
                                      {Motion::markov, "markov"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(SweepPoint, parameter, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sweep, group, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Segment, start, means)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Cell, label, given_spec, spec, sweep, phases,
                                                fingerprint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ProblemResults, name, sweep, summary, identity,
                                                horizon, arms, segments, motion, formulas, samples,
                                                least, greatest, arm_names, recorded_means, reading,
                                                in_hindsight, lai_robbins, sparse_bound,
                                                is_recording, checkpoints, cells)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Results, game, version, seed, repetitions,
                                                max_repetitions, command, source, baseline,
                                                warnings, problems, unused)

namespace {

constexpr std::array problem_lists{std::pair("problems", &Results::problems),
                                   std::pair("unused", &Results::unused)};

/// A problem's facts are stored among its members, so they are the keys that name no member.
std::string facts_in(const nlohmann::json& problem) {
  static const nlohmann::json members = ProblemResults();
  nlohmann::json facts;
  for (const auto& [key, value] : problem.items()) {
    if (!members.contains(key) && !value.is_null()) facts[key] = value;
  }
  return facts.is_null() ? "" : facts.dump();
}

}  // namespace

std::string write_description(const Results& results) {
  nlohmann::json stored = results;
  for (const auto& [key, problems] : problem_lists) {
    for (std::size_t p = 0; p < (results.*problems).size(); ++p) {
      const std::string& facts = (results.*problems)[p].facts;
      if (!facts.empty()) stored[key][p].update(nlohmann::json::parse(facts));
    }
  }
  return stored.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Results read_description(const std::string& json) {
  try {
    const nlohmann::json stored = nlohmann::json::parse(json);
    auto results = stored.get<Results>();
    for (const auto& [key, problems] : problem_lists) {
      for (std::size_t p = 0; p < (results.*problems).size(); ++p) {
        (results.*problems)[p].facts = facts_in(stored.at(key).at(p));
      }
    }
    return results;
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(std::string("its experiment is malformed: ") + error.what());
  }
}

}  // namespace manyarms
