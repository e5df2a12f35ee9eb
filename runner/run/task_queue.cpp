#include "runner/run/task_queue.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace manyarms {
namespace {

constexpr double task_seconds = 0.02;

}  // namespace

TaskQueue::TaskQueue(Results& results, unsigned workers) : results_(results), workers_(workers) {
  std::map<std::string, CellId> firsts;
  for (std::size_t p = 0; p < results.problems.size(); ++p) {
    const ProblemResults& problem = results.problems[p];
    accounts_.emplace_back(problem.cells.size());
    for (std::size_t c = 0; c < problem.cells.size(); ++c) {
      const auto [first, is_new] =
          firsts.emplace(cell_key(results, problem, problem.cells[c]), CellId{p, c});
      is_new ? open_account({p, c}) : repeats_.push_back({{p, c}, first->second});
    }
  }
}

void TaskQueue::open_account(CellId id) {
  Cell& cell = cell_at(id);
  cell.regrets.resize(results_.repetitions);
  if (cell.failure) return updated_.push_back(id);  // It failed to play a stored game again.
  std::uint64_t next = 0;
  const auto add_gap_before = [&](std::uint64_t end) {
    if (next < end) account_at(id).unplayed.push_back({next, end - next});
  };
  for (const Range& range : cell.played) {
    add_gap_before(range.first);
    next = range.end();
  }
  add_gap_before(results_.repetitions);
  queue_.push_back(id);
  games_ += results_.repetitions - cell.tally.games;
  rounds_ += static_cast<double>(results_.repetitions - cell.tally.games) *
             static_cast<double>(results_.problems[id.problem].horizon);
}

std::optional<Task> TaskQueue::exchange(std::optional<TaskResult> result) {
  const std::scoped_lock lock(mutex_);
  if (result) record(*result);
  return next_task();
}

void TaskQueue::record(const TaskResult& result) {
  const auto [id, asked] = result.task;
  Cell& cell = cell_at(id);
  Account& account = account_at(id);
  if (!std::exchange(account.is_updated, true)) updated_.push_back(id);
  if (result.failure) {
    if (!cell.failure || result.failure->repetition < cell.failure->repetition)
      cell.failure = result.failure;
    return;
  }
  const Range played{asked.first, result.regrets.size()};
  std::ranges::copy(result.regrets, &cell.regrets[played.first]);
  cell.tally.merge(result.tally);
  cell.seconds = cell.seconds.value_or(0) + result.seconds;
  if (cell.tally.games == results_.repetitions) {
    for (Histogram& histogram : cell.tally.histograms) histogram.shrink();
  }
  add_range(cell.played, played);
  add_range(account.unreported, played);
  if (played.count < asked.count) {
    account.unplayed.push_front({played.end(), asked.count - played.count});
    queue_.push_front(id);
  }
  const auto games = static_cast<double>(played.count);
  account.task_size = static_cast<std::uint64_t>(
      std::clamp(games * task_seconds / (result.seconds + 1e-9), 1.0, 16 * games));
  played_.games += played.count;
  rounds_played_ += rounds_played(results_.problems[id.problem], result.tally);
  played_.rounds += games * static_cast<double>(results_.problems[id.problem].horizon);
}

std::optional<Task> TaskQueue::next_task() {
  for (; !queue_.empty(); queue_.pop_front()) {
    const CellId id = queue_.front();
    Account& account = account_at(id);
    // Games before a failure are still played, so that the first failure is the one reported.
    if (const auto& failure = cell_at(id).failure) {
      std::erase_if(account.unplayed,
                    [&](Range range) { return range.first > failure->repetition; });
    }
    if (account.unplayed.empty()) continue;
    Range& range = account.unplayed.front();
    const std::uint64_t fair_share = (range.count + workers_ - 1) / workers_;
    const Task task{id, {range.first, std::min(account.task_size, fair_share)}};
    range = {task.repetitions.end(), range.count - task.repetitions.count};
    if (range.count == 0) account.unplayed.pop_front();
    return task;
  }
  return std::nullopt;
}

std::vector<CellUpdate> TaskQueue::take_updates() {
  const std::scoped_lock lock(mutex_);
  std::vector<CellUpdate> all;
  for (const CellId id : std::exchange(updated_, {})) {
    const Cell& cell = cell_at(id);
    all.push_back({id, std::exchange(account_at(id).unreported, {}), cell.tally, cell.failure,
                   cell.seconds.value_or(0)});
    account_at(id).is_updated = false;
  }
  return all;
}

Timing TaskQueue::recorded() {
  const std::scoped_lock lock(mutex_);
  return played_;
}

void TaskQueue::close() {
  for (const auto& [id, original] : repeats_) {
    Cell& cell = cell_at(id);
    cell.failure = cell_at(original).failure;
    cell.regrets = cell_at(original).regrets;
    cell.played = cell_at(original).played;
    cell.tally = cell_at(original).tally;
    cell.seconds = cell_at(original).seconds;
  }
  results_.timing.games += played_.games;
  results_.timing.rounds += rounds_played_;
}

}  // namespace manyarms
