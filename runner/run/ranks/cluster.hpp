// A run over MPI ranks. Rank 0 keeps the queue and alone writes. The threads of every rank, its
// own too, take tasks from that queue as they finish their last.
#pragma once

#include <memory>
#include <string>

#include "runner/run/ranks/network.hpp"
#include "runner/run/task_queue.hpp"

namespace manyarms {

/// Loads the MPI module and joins the other ranks. Throws BadInput if there is no module.
std::unique_ptr<Network> join_network();

/// Rank 0's side.
class Hub {
 public:
  /// Waits to hear from every rank.
  Hub(Network& network, const std::string& hashes);
  Hub(const Hub&) = delete;
  Hub& operator=(const Hub&) = delete;
  /// Sends the ranks home if they never started.
  ~Hub();

  /// Throws BadInput unless all ranks have rank 0's hashes.
  void require_agreement() const;
  /// The other ranks' threads.
  [[nodiscard]] unsigned workers() const { return workers_; }

  /// Sets the ranks to work. Once it `is_done`, it may start them again.
  void start();
  /// Answers the requests that have arrived.
  void serve(TaskSource& source);
  /// Whether every worker has been told that no task is left.
  [[nodiscard]] bool is_done() const { return dismissed_ == workers_; }
  /// Sends the ranks home.
  void leave();

 private:
  void tell_all(const std::string& verdict);

  Network& network_;
  std::string disagreement_;
  unsigned workers_ = 0;
  unsigned dismissed_ = 0;
  bool started_ = false;
};

/// The side of every other rank: plays rank 0's tasks until it is sent home, and leaves the
/// network.
void play_for_hub(Network& network, const std::string& hashes, const Results& names,
                  const MakeSimulator& make_simulator, unsigned threads);

}  // namespace manyarms
