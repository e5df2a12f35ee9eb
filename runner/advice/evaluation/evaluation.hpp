// Scores policies on a log that another policy made. docs/service.md gives the methods.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plugins/registry.hpp"
#include "runner/input/table_options.hpp"
#include "runner/statistics/sample.hpp"

namespace manyarms {

/// What to score, and on which log. Shares and lists of columns are as the user typed them.
struct EvaluationRequest {
  TableSource history;
  LogColumns columns{};
  std::optional<std::size_t> arm_count{};
  std::vector<std::string> arm_names{};
  std::string family{};

  std::optional<std::string> propensity_column{};
  std::optional<std::string> logging{};  ///< The logging policy's shares, in place of that column.
  std::optional<double> least_propensity{};
  std::vector<std::string> context_columns{};

  std::vector<std::string> target_columns{};
  std::vector<std::string> target_chances{};
  std::vector<std::string> target_shares{};
  std::vector<std::string> frozen{};
  std::optional<std::uint64_t> train{};
  std::vector<std::string> policies{};
  std::optional<std::uint64_t> horizon{};

  std::optional<std::uint64_t> draws{};
  std::uint64_t seed = 1;
};

/// What weighting finds of a fixed target.
struct Weighting {
  double ips = 0;
  double snips = 0;
  double dm = 0;
  double dr = 0;
  double effective_rows = 0;
  double mean_weight = 0;
  double mean_weight_error = 0;
  double max_weight = 0;
  std::vector<double> shares{};  ///< Only a frozen policy has them.
};

/// What replay played of a policy that learns.
struct Replayed {
  std::string policy{};  ///< The resolved spec.
  std::uint64_t games = 0;
  std::uint64_t rounds = 0;  ///< Those of the finished games.
};

/// One entrant's mean reward, and its difference from the logging policy's.
struct EntrantScore {
  std::string label{};
  double value = 0;
  std::optional<double> std_error{};
  std::optional<Interval> interval{};
  double difference = 0;
  std::optional<Interval> difference_interval{};
  std::optional<double> p_value{};
  std::optional<double> p_adjusted{};
  bool leans_better = false;  ///< The side on which the p-value's evidence lies.
  std::optional<Weighting> weighting{};
  std::optional<Replayed> replayed{};
};

struct Evaluation {
  std::uint64_t seed = 0;
  std::uint64_t rows = 0;  ///< Those that were scored.
  std::vector<std::string> names{};
  double logged_mean = 0;
  std::string reading{};
  std::vector<std::string> notices{};  ///< They say what to give for a fuller answer.
  std::vector<std::string> warnings{};
  std::vector<EntrantScore> scores{};
};

/// Throws BadInput.
Evaluation evaluate(const EvaluationRequest& request, const Registry& registry);

}  // namespace manyarms
