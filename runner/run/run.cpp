#include "runner/run/run.hpp"

#include <algorithm>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <thread>
#include <utility>

#include "runner/document/output.hpp"
#include "runner/experiment/game_kind.hpp"
#include "runner/results/store.hpp"
#include "runner/run/ranks/agreement.hpp"
#include "runner/run/ranks/cluster.hpp"
#include "runner/run/recheck.hpp"
#include "runner/run/scheduler.hpp"
#include "runner/statistics/analysis.hpp"

namespace manyarms {
namespace {

constexpr double seconds_between_saves = 0.5;
/// A reader that stays this long is not about to leave.
constexpr double seconds_of_patience = 1;
constexpr double seconds_between_progress = 0.2;
/// Another rank's thread waits half of this, on average, for each task of 20 ms.
constexpr std::chrono::microseconds serving_interval{500};

/// The calling thread's part while others play: saving, progress, stopping and other ranks.
class Supervisor {
 public:
  /// Thrown once the observer has been told.
  struct Stopped {};

  /// `store` and `hub` may be null.
  Supervisor(Results& results, unsigned threads, Observer& observer, Store* store, Hub* hub)
      : results_(results),
        observer_(observer),
        store_(store),
        hub_(hub),
        threads_(threads),
        workers_(threads + (hub != nullptr ? hub->workers() : 0)) {}

  void play(const MakeSimulator& make_simulator) {
    observer_.started(results_);
    play_missing_games(make_simulator);
    while (!is_settled() && results_.take_next_look()) {
      const Timing recorded = queue_->recorded();
      earlier_.games += recorded.games;
      earlier_.rounds += recorded.rounds;
      if (store_ != nullptr) store_->reopen();
      play_missing_games(make_simulator);
    }
    if (hub_ != nullptr) hub_->leave();
    show_progress(0);
    observer_.ended();
  }

 private:
  /// Brings every cell to the results' repetitions, and saves the run as finished.
  void play_missing_games(const MakeSimulator& make_simulator) {
    queue_.emplace(results_, workers_);
    save();
    show_progress(0);
    Supervision supervision{.tick = [&](const RoundCounter& counter) { tick(counter.rounds()); }};
    if (hub_ != nullptr) {
      supervision.interval = serving_interval;
      hub_->start();
    }
    const auto busy_threads =
        static_cast<unsigned>(std::min<std::uint64_t>(threads_, queue_->games()));
    play_tasks(*queue_, results_, make_simulator, busy_threads, supervision);
    while (hub_ != nullptr && !hub_->is_done()) {
      tick(0);
      std::this_thread::sleep_for(serving_interval);
    }
    stop_if_wanted();
    queue_->close();
    results_.timing.seconds = seconds();
    results_.timing.threads = workers_;
    while (!save_for_good(results_.timing)) stop_if_wanted();
  }

  /// Whether no problem needs more games. It depends on the games alone, and not on who played
  /// them.
  [[nodiscard]] bool is_settled() const {
    return results_.repetitions >= results_.max_repetitions ||
           std::ranges::all_of(analyse(results_, game_kind(results_.game).scoring).problems,
                               &ProblemAnalysis::is_settled);
  }

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void tick(std::uint64_t own_rounds) {
    stop_if_wanted();
    if (hub_ != nullptr) hub_->serve(*queue_);
    if (seconds() >= saved_at_ + seconds_between_saves) save();
    if (is_stuck()) tell_of_block();
    if (seconds() >= shown_at_ + seconds_between_progress) show_progress(own_rounds);
  }

  void show_progress(std::uint64_t own_rounds) {
    shown_at_ = seconds();
    const Timing recorded = queue_->recorded();
    const double rounds = std::max(static_cast<double>(own_rounds), recorded.rounds);
    observer_.progress({earlier_.games + recorded.games, earlier_.games + queue_->games(),
                        earlier_.rounds + std::min(rounds, queue_->rounds()),
                        earlier_.rounds + queue_->rounds(), shown_at_});
  }

  /// Waits a moment for any reader, and says whether it could save.
  bool save(const std::optional<Timing>& timing = {}) {
    const bool is_saved =
        store_ == nullptr || store_->try_save([&] { return queue_->take_updates(); }, timing);
    saved_at_ = seconds();
    blocked_since_ = is_saved ? std::nullopt : std::optional(blocked_since_.value_or(saved_at_));
    return is_saved;
  }

  /// Saves even if a reader stays. It fails only while another program writes to run.db.
  bool save_for_good(const std::optional<Timing>& timing = {}) {
    while (!save(timing)) {
      if (!is_stuck()) continue;
      if (!store_->leave_readers_behind()) {
        tell_of_block();
        return false;
      }
      observer_.notice(
          "Another program is reading run.db, so the games are saved in a new copy of that file. "
          "Open it again there to see them.");
      blocked_since_.reset();
    }
    return true;
  }

  [[nodiscard]] bool is_stuck() const {
    return blocked_since_ && saved_at_ >= *blocked_since_ + seconds_of_patience;
  }

  void tell_of_block() {
    if (std::exchange(has_told_of_block_, true)) return;
    observer_.notice(
        "Another program is using run.db, perhaps through a cursor left open. The games will be "
        "saved once it closes, or, if it only reads, when the run ends or is stopped.");
  }

  void stop_if_wanted() {
    if (!observer_.wants_stop()) return;
    try {
      if (!save_for_good()) {
        throw std::runtime_error(
            "stopped while another program was writing to run.db: the games played since it began "
            "are not saved");
      }
    } catch (const std::exception& error) {
      observer_.stopping(error.what());
      throw;
    }
    observer_.stopping("");
    throw Stopped{};
  }

  Results& results_;
  Observer& observer_;
  Store* store_;
  Hub* hub_;
  unsigned threads_;
  unsigned workers_;                // With the other ranks' threads.
  std::optional<TaskQueue> queue_;  // Each look has its own.
  Timing earlier_;                  // It holds the progress of the looks before this one.
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double saved_at_ = 0;
  std::optional<double> blocked_since_;  // While a reader keeps games from being saved.
  bool has_told_of_block_ = false;
  double shown_at_ = 0;
};

/// What the calling thread does while stored games are played again.
Supervision recheck_supervision(Observer& observer) {
  return {.tick = [&observer, ticks = 0](const RoundCounter&) mutable {
    if (++ticks == 40) observer.notice("Playing some stored games again, to check them.");
    if (!observer.wants_stop()) return;
    observer.stopping("");
    throw Supervisor::Stopped{};
  }};
}

}  // namespace

std::optional<Results> run(Job job, const RunOptions& options, Observer& observer) {
  Results results = std::move(job.results);
  const std::unique_ptr<Network> network = options.mpi ? join_network() : nullptr;
  std::optional<Hub> hub;
  if (network) {
    const std::string hashes = rank_hashes(results, job.make_simulator);
    if (network->rank() != 0) {
      play_for_hub(*network, hashes, results, job.make_simulator, options.threads);
      return std::nullopt;
    }
    hub.emplace(*network, hashes).require_agreement();
  }
  const auto recheck = [&](const std::vector<CellId>& cells) {
    return changed_cells(results, cells, job.make_simulator, options.threads,
                         recheck_supervision(observer));
  };
  std::optional<Store> store;
  try {
    if (options.out) {
      require_room_for_report(*options.out, results.inputs);
      store.emplace(*options.out, results,
                    StoreOptions{options.overwrite, options.use_stored, recheck});
      for (const std::string& notice : store->notices()) observer.notice(notice);
    }
    Supervisor(results, options.threads, observer, store ? &*store : nullptr, hub ? &*hub : nullptr)
        .play(job.make_simulator);
  } catch (const Supervisor::Stopped&) {
    return std::nullopt;
  }
  if (options.out) {
    for (const std::string& notice : write_derived_files(Document(results), *options.out).notices)
      observer.notice(notice);
  }
  return results;
}

}  // namespace manyarms
