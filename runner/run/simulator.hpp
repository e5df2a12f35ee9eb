// What the scheduler needs of a kind of game.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "runner/results/results.hpp"

namespace manyarms {

/// Shared by a run's threads.
class RoundCounter {
 public:
  /// Thrown through a game to end it. Not a `std::exception`, since it is no failure.
  struct Stopped {};

  /// A game calls this at its end, and every few thousand rounds.
  void count(std::uint64_t rounds) {
    rounds_.fetch_add(rounds, std::memory_order_relaxed);
    if (stopped_.load(std::memory_order_relaxed)) throw Stopped{};
  }
  void stop() { stopped_ = true; }
  [[nodiscard]] bool is_stopped() const { return stopped_; }
  [[nodiscard]] std::uint64_t rounds() const { return rounds_; }

 private:
  std::atomic<std::uint64_t> rounds_ = 0;
  std::atomic<bool> stopped_ = false;
};

/// What a thread plays at one go.
struct Task {
  CellId cell;
  Range repetitions;
};

struct TaskResult {
  Task task;
  std::vector<double> regrets;  ///< A slow task is cut short, and has only its first games'.
  Tally tally;
  std::optional<Failure> failure;  ///< If set, none of the task's games count.
  double seconds = 0;
};

/// Plays one cell's games, on one thread. A game depends on its repetition's number alone.
class Simulator {
 public:
  virtual ~Simulator() = default;

  /// Adds a game's series to the tally, and returns its score, such as its final regret.
  virtual double play(std::uint64_t repetition, Tally& tally, RoundCounter& counter) = 0;
  /// A simulator may hold some series back, to add many games' at once. This adds those, so call
  /// it after the last game that goes to a tally.
  virtual void finish(Tally& /*tally*/) {}
  /// Of the game in hand, if its tally has nothing until the end. Ranks compare them.
  [[nodiscard]] virtual std::vector<double> pulls_so_far() const { return {}; }
  /// The round being played, to say where a game failed.
  [[nodiscard]] virtual std::uint64_t round() const = 0;
  /// A simulator whose games are played in another process sends it a whole task at once. If it
  /// returns nothing, the caller plays the games one by one.
  virtual std::optional<TaskResult> play_elsewhere(const Task& /*task*/,
                                                   RoundCounter& /*counter*/) {
    return std::nullopt;
  }
};

/// Called from many threads.
using MakeSimulator = std::function<std::unique_ptr<Simulator>(CellId)>;

}  // namespace manyarms
