#include "runner/run/forked_workers.hpp"

#include <sys/mman.h>

#include <atomic>
#include <chrono>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "plugins/python/hosting.hpp"
#include "plugins/python/interpreter.hpp"
#include "runner/run/ranks/wire.hpp"
#include "runner/run/scheduler.hpp"

namespace manyarms {
namespace {

using python::Answer;
using python::Channel;
using python::Residue;

/// How far a worker has got. The program reads it while the worker plays, and after its death.
struct alignas(64) Gauge {
  RoundCounter counter;
  std::atomic<std::uint64_t> repetition = 0;
};

/// The workers of one job. A request's `arm` is the position of its gauge, and its `count` says
/// whether to trace. Two answers follow: the trace's rows, and then the result, whose number is the
/// residue.
class WorkerPool {
 public:
  explicit WorkerPool(MakeTracer make)
      : make_(std::move(make)), server_([this](Channel& channel) { serve(channel); }) {
    server_.next_description();
  }

  [[nodiscard]] const MakeTracer& make() const { return make_; }

  /// Plays the task's first games at least, unless the residue is `shared`.
  std::pair<TaskResult, Residue> play(const Task& task, RoundCounter& counter,
                                      const TraceRow& trace) {
    Channel worker = server_.take_worker();
    const auto position = static_cast<std::size_t>(worker.descriptor()) % most_gauges;
    Gauge& gauge = *new (gauges_.get() + position) Gauge{{}, task.repetitions.first};
    worker.send({python::Ask::task, static_cast<std::int64_t>(position), trace ? 1 : 0},
                pack(task));
    std::uint64_t counted = 0;
    for (bool is_done = false; !is_done;) {
      is_done = worker.wait(std::chrono::milliseconds(50));
      const std::uint64_t rounds = gauge.counter.rounds();
      counter.count(rounds - std::exchange(counted, rounds));
    }
    std::string rows;
    TaskResult result{task, {}, {}, {}};
    Residue residue = Residue::none;
    try {
      rows = worker.receive().body;
      const Answer answer = worker.receive();
      result = unpack_result(answer.body).value_or(result);
      residue = static_cast<Residue>(answer.reply.number);
    } catch (const std::runtime_error& error) {
      result.failure = {gauge.repetition, 0, error.what()};
    }
    if (residue == Residue::none && !result.failure) server_.give_back(std::move(worker));
    for (std::string_view rest = rows; residue != Residue::shared && !rest.empty();) {
      trace(std::string(rest.substr(0, rest.find('\0'))));
      rest.remove_prefix(rest.find('\0') + 1);
    }
    return {std::move(result), residue};
  }

 private:
  /// A worker's gauge is found by its descriptor, which no other has while it lives.
  static constexpr std::size_t most_gauges = 1U << 16U;

  static std::shared_ptr<Gauge> shared_gauges() {
    constexpr std::size_t size = most_gauges * sizeof(Gauge);
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    return {static_cast<Gauge*>(memory), [](Gauge* gauges) { munmap(gauges, size); }};
  }

  /// This runs in the worker.
  void serve(Channel& channel) const {
    std::string rows;
    const TraceRow keep_row = [&](const std::string& row) { rows.append(row).push_back('\0'); };
    bool traces = false;
    const MakeSimulator make = [&](CellId cell) {
      return make_(cell, traces ? keep_row : TraceRow());
    };
    TaskPlayer player(make);
    while (const auto message = channel.next_request()) {
      Gauge& gauge = gauges_.get()[message->first.arm];
      traces = message->first.count != 0;
      Residue residue = Residue::none;
      const auto may_go_on = [&] {
        ++gauge.repetition;
        residue = python::residue_of_game();
        return residue == Residue::none;
      };
      const TaskResult result =
          player.play(unpack_task(message->second).value(), gauge.counter, may_go_on);
      if (result.failure) residue = python::residue_of_game();
      channel.send(Answer{{}, std::exchange(rows, {})});
      channel.send(Answer{{.number = static_cast<double>(residue)}, pack(result)});
    }
  }

  MakeTracer make_;
  std::shared_ptr<Gauge> gauges_ = shared_gauges();
  python::Interpreter server_;  // It forks as it is made, so it comes last.
};

class ForkedSimulator final : public Simulator {
 public:
  ForkedSimulator(std::shared_ptr<WorkerPool> pool, CellId cell, TraceRow trace)
      : pool_(std::move(pool)), cell_(cell), trace_(std::move(trace)) {}

  std::optional<TaskResult> play_elsewhere(const Task& task, RoundCounter& counter) override {
    auto [result, residue] = pool_->play(task, counter, trace_);
    // Such games are played here, where each object has a process, and so a state, to itself.
    if (residue == Residue::shared) return std::nullopt;
    return std::move(result);
  }

  [[nodiscard]] std::vector<double> pulls_so_far() const override {
    return here_ ? here_->pulls_so_far() : std::vector<double>();
  }

  double play(std::uint64_t repetition, Tally& tally, RoundCounter& counter) override {
    // A game that is stopped already is a sample of its first rounds, which a task can't give.
    const std::optional<TaskResult> result =
        counter.is_stopped() ? std::nullopt : play_elsewhere({cell_, {repetition, 1}}, counter);
    if (!result) {
      if (!here_) here_ = pool_->make()(cell_, trace_);
      const double score = here_->play(repetition, tally, counter);
      here_->finish(tally);
      return score;
    }
    here_.reset();
    if (result->failure) {
      failed_round_ = result->failure->round;
      throw std::runtime_error(result->failure->message);
    }
    const std::uint64_t games = tally.games;  // The caller counts the game.
    tally.merge(result->tally);
    tally.games = games;
    return result->regrets.front();
  }

  [[nodiscard]] std::uint64_t round() const override {
    return here_ ? here_->round() : failed_round_;
  }

 private:
  std::shared_ptr<WorkerPool> pool_;
  CellId cell_;
  TraceRow trace_;
  std::unique_ptr<Simulator> here_;
  std::uint64_t failed_round_ = 0;
};

}  // namespace

MakeTracer in_forked_workers(MakeTracer make) {
  if (!python::is_hosted()) return make;
  return
      [pool = std::make_shared<WorkerPool>(std::move(make))](CellId cell, const TraceRow& trace) {
        return std::make_unique<ForkedSimulator>(pool, cell, trace);
      };
}

MakeSimulator in_forked_workers(MakeSimulator make) {
  const MakeTracer untraced = [make = std::move(make)](CellId cell, const TraceRow& /*trace*/) {
    return make(cell);
  };
  return [forked = in_forked_workers(untraced)](CellId cell) { return forked(cell, {}); };
}

}  // namespace manyarms
