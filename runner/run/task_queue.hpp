#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "runner/results/results.hpp"
#include "runner/run/simulator.hpp"

namespace manyarms {

/// Hands out work. Called from many threads.
class TaskSource {
 public:
  virtual ~TaskSource() = default;
  /// Takes in a worker's last result, if it has one, and gives it its next task, if there is one.
  virtual std::optional<Task> exchange(std::optional<TaskResult> result) = 0;
};

/// Hands out the games that `results` lacks, in tasks of about 20 ms, and records their results
/// there. Sums are exact, so how the games are cut into tasks never shows.
class TaskQueue final : public TaskSource {
 public:
  TaskQueue(Results& results, unsigned workers);

  std::optional<Task> exchange(std::optional<TaskResult> result) override;

  std::vector<CellUpdate> take_updates();
  /// The games and rounds that there were to play.
  [[nodiscard]] std::uint64_t games() const { return games_; }
  [[nodiscard]] double rounds() const { return rounds_; }
  /// Those of them whose results have come in.
  [[nodiscard]] Timing recorded();
  /// After the last task: fills in the cells that repeat another, and adds to the results' timing.
  void close();

 private:
  struct Account {
    std::deque<Range> unplayed;
    std::vector<Range> unreported;
    bool is_updated = false;
    std::uint64_t task_size = 1;
  };

  Cell& cell_at(CellId id) { return results_.problems[id.problem].cells[id.cell]; }
  Account& account_at(CellId id) { return accounts_[id.problem][id.cell]; }
  void open_account(CellId id);
  void record(const TaskResult& result);
  std::optional<Task> next_task();

  std::mutex mutex_;
  Results& results_;
  unsigned workers_;
  std::vector<std::vector<Account>> accounts_;
  std::deque<CellId> queue_;
  std::vector<CellId> updated_;
  std::vector<std::pair<CellId, CellId>> repeats_;  // A cell, and the one that is played for it.
  std::uint64_t games_ = 0;
  double rounds_ = 0;
  Timing played_;  // For progress, each game counts as its whole horizon.
  double rounds_played_ = 0;
};

}  // namespace manyarms
