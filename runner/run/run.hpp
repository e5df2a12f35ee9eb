// The one way to run, for the program and the library alike: threads, ranks, storing, resuming,
// progress and stopping.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "runner/results/results.hpp"
#include "runner/run/simulator.hpp"

namespace manyarms {

struct Job {
  Results results;  ///< No game has been played into these yet.
  MakeSimulator make_simulator;
};

struct RunOptions {
  unsigned threads = 1;
  bool mpi = false;
  std::optional<std::filesystem::path> out{};  ///< The folder to keep results in, and resume from.
  bool overwrite = false;
  bool use_stored = false;  ///< Whether stored games may stand in for a policy that can't be made.

  /// The folder whose games the run may use.
  [[nodiscard]] std::optional<std::filesystem::path> resumed() const {
    return overwrite ? std::nullopt : out;
  }
};

/// The totals are of what this run has to play, without what its folder held. They rise each time
/// that it doubles its repetitions.
struct Progress {
  std::uint64_t games = 0;
  std::uint64_t total_games = 0;
  double rounds = 0;  ///< With those of games under way.
  double total_rounds = 0;
  double seconds = 0;
};

/// Is told how a run goes, always on the thread that called `run`. This one ignores it all.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void notice(const std::string& /*text*/) {}
  /// Nothing more will be refused, and games are about to be played.
  virtual void started(const Results& /*results*/) {}
  /// Called at the start, five times a second, and at the end.
  virtual void progress(const Progress& /*progress*/) {}
  /// Asked 20 times a second or more while games are played.
  [[nodiscard]] virtual bool wants_stop() { return false; }
  /// The finished games have been saved, unless `error` says why not. The run goes on to wait for
  /// its threads, of which one may be stuck in a plugin: a program may prefer to exit here.
  virtual void stopping(const std::string& /*error*/) {}
  /// All games are played and saved.
  virtual void ended() {}
};

/// Plays the games that the folder lacks, and writes its files. A game that throws fails its cell,
/// not the run. Returns nothing if it was stopped, and on all MPI ranks but the first.
///
/// Throws BadInput, having changed nothing, if the folder can't be used or the ranks differ.
std::optional<Results> run(Job job, const RunOptions& options, Observer& observer);

}  // namespace manyarms
