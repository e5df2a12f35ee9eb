#include "runner/run/scheduler.hpp"

#include <fmt/format.h>

#include <future>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "core/text.hpp"
#include "plugins/activity.hpp"

namespace manyarms {
namespace {

using Clock = std::chrono::steady_clock;

/// Finished games wait no longer than this, and one more game, to be recorded.
constexpr double longest_task_seconds = 0.1;

void drain(TaskSource& source, const Results& names, const MakeSimulator& make_simulator,
           RoundCounter& counter) {
  TaskPlayer player(make_simulator);
  try {
    for (auto task = source.exchange({}); task;) {
      const ProblemResults& problem = names.problems[task->cell.problem];
      const Activity activity(describe_playing(problem, problem.cells[task->cell.cell]));
      task = source.exchange(player.play(*task, counter));
    }
  } catch (const RoundCounter::Stopped&) {
    return;
  }
}

}  // namespace

TaskResult TaskPlayer::play(const Task& task, RoundCounter& counter,
                            const std::function<bool()>& may_go_on) {
  TaskResult result{task, {}, {}, {}};
  std::uint64_t repetition = task.repetitions.first;
  try {
    if (!simulator_ || cell_ != task.cell) {
      simulator_.reset();
      simulator_ = make_simulator_(task.cell);
      cell_ = task.cell;
    }
    if (auto played = simulator_->play_elsewhere(task, counter)) return std::move(*played);
    const Clock::time_point start = Clock::now();
    for (; repetition < task.repetitions.end() && result.seconds < longest_task_seconds;
         ++repetition) {
      result.regrets.push_back(simulator_->play(repetition, result.tally, counter));
      ++result.tally.games;
      result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
      if (!may_go_on()) break;
    }
    simulator_->finish(result.tally);
  } catch (const std::exception& error) {
    const std::uint64_t round = simulator_ ? simulator_->round() : 0;
    simulator_.reset();
    const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    result.failure = {repetition, round, is_memory ? "out of memory" : error.what()};
  }
  return result;
}

std::string describe_playing(const ProblemResults& problem, const Cell& cell) {
  return fmt::format("playing {}, which is {}, on problem {}", quote(cell.label), cell.spec,
                     quote(problem.name));
}

void play_tasks(TaskSource& source, const Results& names, const MakeSimulator& make_simulator,
                unsigned threads, const Supervision& supervision) {
  RoundCounter counter;
  std::vector<std::future<void>> workers;  // Each waits for its thread as it is destroyed.
  workers.reserve(threads);
  try {
    while (workers.size() < threads) {
      try {
        workers.push_back(
            std::async(std::launch::async, [&] { drain(source, names, make_simulator, counter); }));
      } catch (const std::system_error& error) {
        throw std::runtime_error(
            fmt::format("only {} of {} threads could be started: {}. Ask for fewer threads, or "
                        "raise the limit on processes or memory",
                        workers.size(), threads, error.what()));
      }
    }
    for (std::future<void>& worker : workers) {
      while (worker.wait_for(supervision.interval) != std::future_status::ready)
        supervision.tick(counter);
      worker.get();
    }
  } catch (...) {
    counter.stop();
    throw;
  }
}

}  // namespace manyarms
