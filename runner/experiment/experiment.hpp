// What flags and files both build: an experiment as its user gave it, with sweeps expanded.
// `make_plan` validates it.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/spec.hpp"
#include "runner/experiment/given_contexts.hpp"
#include "runner/experiment/settings.hpp"
#include "runner/input/table_options.hpp"
#include "runner/results/results.hpp"

namespace manyarms {

struct Entrant {
  std::string spec;
  std::string label{};  ///< Empty for the spec as typed.
  Sweep sweep{};
  std::string origin{};  ///< Such as "study.toml:4:3", to put before its errors.
};

/// Means drawn anew for each repetition.
struct RandomMeans {
  std::uint64_t arms = 0;
  double low = 0;
  double high = 1;
  std::optional<std::uint64_t> sparsity{};  ///< Only this many are drawn; the others are 0.
  std::string law{};   ///< An arm's spec, to draw from in place of the uniform law on [low, high].
  double min_gap = 0;  ///< Between any two of the means drawn.
};

struct LogSource {
  TableSource file;
  LogColumns columns{};
  std::vector<std::string> arm_names{};  ///< Empty for those of the log.
  bool shrink = true;  ///< Whether the means are shrunk towards that of all the rewards.

  auto operator<=>(const LogSource&) const = default;
};

/// A Markov arm. Row i of its transitions is the law of the state after state i.
struct Chain {
  std::vector<std::vector<double>> transitions;
  std::vector<double> values;  ///< What each state pays.
};

/// An item of `means`: so many arms, whose mean is a formula.
struct MeanFormula {
  std::string formula;
  std::uint64_t count = 1;
  bool has_count = false;  ///< Only then may the formula use i, an arm's number within the item.
};

struct GivenSegment {
  std::uint64_t start = 0;
  std::vector<double> means{};
  std::vector<MeanFormula> formulas{};  ///< In place of `means`, unless all are plain numbers.
  std::string family{};                 ///< Empty for the problem's.
};

/// A name for formulas to use. Its own formula may use the variables before it.
struct Variable {
  std::string name;
  std::string formula;
};

struct GivenProblem;

/// A number that was given as a formula, to be set once the variables and the horizon are known.
struct DerivedNumber {
  std::string key;  ///< As in `GivenProblem::places`.
  std::string formula;
  std::function<void(GivenProblem&, double)> set;  ///< Throws BadInput for a value that won't do.
};

/// A problem as its user gave it. If its kind of game has arms, it has exactly one source of them.
struct GivenProblem {
  static constexpr const char* default_family = "Bernoulli";

  std::string name{};    ///< Empty for "problem N".
  std::string family{};  ///< Empty for the default.
  std::vector<double> means{};
  std::vector<MeanFormula> formulas{};  ///< In place of `means`, unless all are plain numbers.
  std::vector<std::string> arms{};
  std::optional<RandomMeans> random_means{};
  std::vector<GivenSegment> segments{};
  std::vector<Chain> markov{};
  bool rested = true;  ///< Whether a chain steps only when its arm is pulled.
  std::optional<TableSource> table{};
  std::optional<LogSource> log{};
  std::optional<GivenRows> features{};
  std::optional<GivenRows> context{};
  std::optional<LabelledSource> labelled{};
  std::optional<GivenTheta> theta{};
  std::optional<bool> intercept{};
  std::uint64_t zeros = 0;  ///< Arms of the family with mean 0, appended.
  std::optional<std::uint64_t> horizon{};
  bool shuffle = false;
  std::uint64_t delay = 0;
  std::string delay_law{};  ///< In place of `delay`, an arm's spec from which delays are drawn.
  std::uint64_t batch = 1;
  Settings settings{};             ///< The keys of its kind of game, which they also pick.
  std::filesystem::path folder{};  ///< The names of its files start from here.
  TableOptions table_options{};    ///< How the tables that `settings` name are read.
  std::vector<Variable> variables{};
  std::vector<DerivedNumber> derived{};
  Sweep sweep{};
  std::string origin{};
  /// Finer origins, by key: "family", or `item_key("arms", 2)`.
  std::map<std::string, std::string> places{};

  [[nodiscard]] bool has_delay() const { return delay > 0 || !delay_law.empty(); }
  /// The file that gives its arms, if one does.
  [[nodiscard]] TableSource* data_file();
};

inline std::string item_key(std::string_view list, std::size_t position) {
  return std::string(list) + "/" + std::to_string(position);
}

struct Experiment {
  static constexpr std::uint64_t default_horizon = 10'000;  ///< But a table's is its length.
  static constexpr std::uint64_t default_max_repetitions = 10'000;

  std::uint64_t seed = 1;
  std::optional<std::uint64_t> horizon{};  ///< For problems without their own.
  std::uint64_t repetitions = 100;
  bool has_auto_repetitions = false;  ///< Then the run chooses their count, up to a cap.
  std::optional<std::uint64_t> max_repetitions{};
  std::vector<Entrant> policies{};
  std::vector<GivenProblem> problems{};
  std::string baseline{};      ///< If set, the label with which alone each other is compared.
  std::string only_policy{};   ///< If set, the one label to run.
  std::string only_problem{};  ///< If set, the one problem to run.
  std::string source{};        ///< The file's text, if it came from one.
  /// A results folder, whose cells may stand in for policies that can't be made here.
  std::optional<std::filesystem::path> stored{};
  /// The experiment file, and the tables and logs of all its problems. No output may replace them.
  std::vector<std::filesystem::path> inputs{};

  [[nodiscard]] std::uint64_t horizon_of(const GivenProblem& problem) const;
  /// The most games that a cell may come to play.
  [[nodiscard]] std::uint64_t most_repetitions() const {
    return has_auto_repetitions ? max_repetitions.value_or(default_max_repetitions) : repetitions;
  }
};

/// "two arms (zeros=10, sigma=0.5)"
std::string swept_name(const Sweep& sweep);

/// Sets one of `problem_counts`, or a key of a kind of game, in place of any formula for it. Throws
/// BadInput for a value that the key never takes. The delay may also be a spec.
void set_key(GivenProblem& problem, std::string_view key, const Value& value);

/// Sets that key in every problem. A sweep over it shrinks to that one value.
void override_problems(Experiment& experiment, std::string_view key, const Value& value);

}  // namespace manyarms
