// What a run found, before any statistics. Every output derives from this, and run.db holds all of
// it. To store a new field, give it a default and list it in description.cpp.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runner/results/tally.hpp"

namespace manyarms {

/// One swept parameter's value, as in a spec.
struct SweepPoint {
  std::string parameter;
  std::string value;
};

/// Where an entry stands in a sweep. Both are empty if it was not swept.
struct Sweep {
  std::string group;  ///< The label or name that the sweep's entries share.
  std::vector<SweepPoint> points;
};

struct Failure {
  std::uint64_t repetition = 0;  ///< The first that fails.
  std::uint64_t round = 0;
  std::string message;
};

/// Repetitions first … first + count − 1.
struct Range {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] std::uint64_t end() const { return first + count; }
};

/// One policy, or learner, on one problem.
struct Cell {
  std::string label;  ///< Unique within the problem.
  /// As the user gave it, in canonical spelling, and then the value of each variable that it uses.
  std::string given_spec;
  std::string spec;  ///< Resolved: every default is filled in.
  Sweep sweep;
  std::vector<std::string> phases;
  std::string fingerprint;  ///< A hash of the program, and of each library and table used.
  /// If set, why it can't be played here: its folder's games stand in for it. Not stored.
  std::string unplayable;
  /// Whether its policy or its arms come from a plugin that isn't bundled. Not stored.
  bool has_users_code = false;
  /// A report that selects or renames keeps `only_policy_flag` here. Not stored.
  std::optional<std::string> flag_in_run;

  std::optional<Failure> failure;  ///< If set, the numbers below mean nothing.
  std::vector<double> regrets;     ///< Each game's score. Only those in `played` are set.
  std::vector<Range> played;       ///< Sorted, and not touching.
  Tally tally;                     ///< It covers exactly the games in `played`.
  std::optional<double> seconds;   ///< The time spent on them. Format 1 lacks it.
};

struct Segment {
  std::uint64_t start = 0;
  std::vector<double> means;
};

/// How a problem's means move, other than by segments.
enum class Motion { none, restless, rested, markov };

struct ProblemResults {
  std::string name;  ///< Unique.
  Sweep sweep;
  std::string summary;   ///< One line for people: "50 arms, Gaussian(sigma=0.5)".
  std::string identity;  ///< A hash of all that defines its games, but for the seed and the code.
  std::uint64_t horizon = 0;
  std::size_t arms = 0;  ///< In a kind of game that has no arms, this is the dimension.
  /// True means: one segment if stationary or a table, none if they are drawn for each repetition
  /// or are formulas. Markov arms have their stationary means.
  std::vector<Segment> segments;
  Motion motion = Motion::none;
  std::vector<std::string> formulas;   ///< If restless or rested: each arm's mean,
  std::vector<Segment> samples;        ///< and its value at some rounds, or counts of pulls.
  std::vector<Segment> least;          ///< From each sample to the next: the least means,
  std::vector<Segment> greatest;       ///< and the greatest. Empty if every step is a sample.
  std::vector<std::string> arm_names;  ///< From a table's header, or a log.
  std::vector<double> recorded_means;  ///< A log's own means, before any shrinking.
  std::vector<std::string> reading;    ///< What was read from its files, in short paragraphs.
  bool in_hindsight = false;  ///< A table: regret is against its best column, and may be negative.
  std::optional<double> lai_robbins;  ///< Asymptotic lower bounds: constants before log T.
  std::optional<double> sparse_bound;
  bool is_recording = false;  ///< Every game meets the same rows of a file, which holds no arms.
  /// What its kind of game stores beside these members, as a JSON object. It may be empty.
  std::string facts;
  std::vector<std::uint64_t> checkpoints;  ///< Counts of rounds, rising to the horizon.
  std::vector<Cell> cells;                 ///< Every problem has the same labels, in one order.
  /// A report that selects or renames keeps `only_problem_flag` here. Not stored.
  std::optional<std::string> flag_in_run;

  /// Whether a verdict holds only for the rows that were read, and for no law behind them.
  [[nodiscard]] bool is_one_table() const { return in_hindsight || is_recording; }
};

struct Timing {
  double seconds = 0;
  std::uint64_t games = 0;  ///< Played by this run, not those read from its folder.
  double rounds = 0;
  unsigned threads = 0;
};

struct Results {
  std::string game = "bandit";  ///< The name of its `GameKind`.
  std::string version;
  std::uint64_t seed = 0;
  std::uint64_t repetitions = 0;
  /// It is 0 unless the run chooses its repetitions. Such a run takes a *look* at its verdicts
  /// after 100, 200, 400, ... games, and last after this many, until they are settled.
  std::uint64_t max_repetitions = 0;
  std::string command;   ///< Reproduces the run, in shell syntax. Empty if a program ran it.
  std::string source;    ///< The experiment file's text, if there was one.
  std::string baseline;  ///< If set, the label with which alone each other is compared.
  std::vector<std::string> warnings;  ///< They tell of poor fits to the problems.
  std::vector<ProblemResults> problems;
  /// Cells of earlier runs, whose games the folder keeps in case a later run wants them again.
  std::vector<ProblemResults> unused;
  Timing timing;
  /// The files that the run reads, which no output may replace. Not stored.
  std::vector<std::filesystem::path> inputs;

  /// Makes the repetitions the cap, and sets them to those of the first look.
  void start_doubling();
  /// Raises the repetitions to those of the next look. It returns false if none is left.
  bool take_next_look();
  /// How many looks the run may take, and so share the 5%. It is 1 for a fixed count.
  [[nodiscard]] std::size_t looks() const;

  /// Whether every cell has failed or played all its repetitions.
  [[nodiscard]] bool is_complete() const;
  [[nodiscard]] bool has_failure() const;
  /// Says which measures it lacks, if some cells were stored in format 1.
  [[nodiscard]] std::optional<std::string> missing_measures() const;
};

struct CellId {
  std::size_t problem = 0;
  std::size_t cell = 0;

  bool operator==(const CellId&) const = default;
};

/// What a cell has gained since it was last saved.
struct CellUpdate {
  CellId cell;
  std::vector<Range> played;  ///< Their regrets are in the cell, and no thread writes them again.
  Tally tally;                ///< Whole.
  std::optional<Failure> failure;
  double seconds = 0;  ///< Whole.
};

const char* program_version();

/// Cells with one key and fingerprint have the same results.
std::string cell_key(const Results& results, const ProblemResults& problem, const Cell& cell);

/// Calls `visit(problem, cell, key)` for each cell of some `Results`, const or not.
void for_each_cell(auto& results, auto visit) {
  for (auto& problem : results.problems) {
    for (auto& cell : problem.cells) visit(problem, cell, cell_key(results, problem, cell));
  }
}

/// The rounds of all the games in a tally. A game lasts the horizon, unless it tallies its rounds.
double rounds_played(const ProblemResults& problem, const Tally& tally);

/// Rounds at which curves are kept: a hundred at most, for both linear and logarithmic time.
std::vector<std::uint64_t> checkpoints_up_to(std::uint64_t horizon);

/// Adds a range that doesn't overlap them to sorted ranges, joining neighbours.
void add_range(std::vector<Range>& ranges, Range range);

/// A failed cell's problem, repetition, round and cause, and a command that reproduces it.
std::string describe_failure(const Results& results, const ProblemResults& problem,
                             const Cell& cell);

/// These return what to add to the run's command so that it plays only this problem, or this cell's
/// policy: a space and a flag, or nothing if the run has no other. A run that chooses its
/// repetitions gets nothing either, since a part of it could stop at another count.
std::string only_problem_flag(const Results& results, const ProblemResults& problem);
std::string only_policy_flag(const Results& results, const ProblemResults& problem,
                             const Cell& cell);

}  // namespace manyarms
