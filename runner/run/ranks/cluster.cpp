#include "runner/run/ranks/cluster.hpp"

#include <fmt/format.h>

#include <chrono>
#include <manyarms/error.hpp>
#include <map>
#include <mutex>
#include <thread>

#include "plugins/library.hpp"
#include "runner/run/ranks/agreement.hpp"
#include "runner/run/ranks/wire.hpp"
#include "runner/run/scheduler.hpp"

namespace manyarms {
namespace {

// A rank greets with its count of threads and its hashes, and hears `go` or nothing. Each of
// its threads then has a tag of its own, on which it sends a result and receives a task. When
// none is left, the rank again hears `go` or nothing, since the run may have raised its
// repetitions.
constexpr int greeting_tag = 0;
constexpr std::string_view go = "go";

/// Sleeps between polls: MPI's own waiting spins, on a core that a game could use.
template <class Poll>
Network::Message await(Poll poll) {
  while (true) {
    if (std::optional<Network::Message> message = poll()) return std::move(*message);
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
}

class RemoteTaskQueue final : public TaskSource {
 public:
  explicit RemoteTaskQueue(Network& network) : network_(network) {}

  std::optional<Task> exchange(std::optional<TaskResult> result) override {
    const int tag = send(pack(result));
    return unpack_task(await([&] {
                         const std::scoped_lock lock(mutex_);
                         return network_.poll(tag);
                       }).bytes);
  }

 private:
  int send(std::string bytes) {
    const std::scoped_lock lock(mutex_);
    const int unused = greeting_tag + 1 + static_cast<int>(tags_.size());
    const int tag = tags_.emplace(std::this_thread::get_id(), unused).first->second;
    network_.send({0, tag, std::move(bytes)});
    return tag;
  }

  std::mutex mutex_;
  Network& network_;
  std::map<std::thread::id, int> tags_;
};

}  // namespace

std::unique_ptr<Network> join_network() {
  const std::filesystem::path module =
      this_library_path().parent_path().parent_path() / "lib/manyarms/mpi.so";
  if (!std::filesystem::exists(module)) {
    throw BadInput(fmt::format(
        "--mpi needs {}, which this build lacks. Install Open MPI and build again (./dev build)",
        module.string()));
  }
  const auto join = reinterpret_cast<decltype(&manyarms_join_network)>(
      load_function(module, "manyarms_join_network"));
  return std::unique_ptr<Network>(join());
}

Hub::Hub(Network& network, const std::string& hashes) : network_(network) {
  for (int heard = 1; heard < network.size(); ++heard) {
    const Network::Message greeting = await([&] { return network.poll(greeting_tag); });
    std::size_t digits = 0;
    workers_ += static_cast<unsigned>(std::stoul(greeting.bytes, &digits));
    const std::string difference = first_difference(hashes, greeting.bytes.substr(digits));
    if (!difference.empty()) disagreement_ = fmt::format("rank {} {}", greeting.rank, difference);
  }
}

Hub::~Hub() {
  if (!started_) leave();
}

void Hub::leave() {
  tell_all("");
  network_.leave();
}

void Hub::require_agreement() const {
  if (disagreement_.empty()) return;
  throw BadInput(fmt::format(
      "beside rank 0, {}. Give every rank the same files, on machines of one kind; `manyarms "
      "check` finds a plugin that is not reproducible",
      disagreement_));
}

void Hub::tell_all(const std::string& verdict) {
  for (int rank = 1; rank < network_.size(); ++rank) network_.send({rank, greeting_tag, verdict});
}

void Hub::start() {
  started_ = true;
  dismissed_ = 0;
  tell_all(std::string(go));
}

void Hub::serve(TaskSource& source) {
  // Bounded, so that a stream of requests can't keep the caller from saving.
  for (unsigned served = 0; served < workers_; ++served) {
    const std::optional<Network::Message> request = network_.poll(Network::any_tag);
    if (!request) return;
    const std::optional<Task> task = source.exchange(unpack_result(request->bytes));
    if (!task) ++dismissed_;
    network_.send({request->rank, request->tag, pack(task)});
  }
}

void play_for_hub(Network& network, const std::string& hashes, const Results& names,
                  const MakeSimulator& make_simulator, unsigned threads) {
  network.send({0, greeting_tag, fmt::format("{} {}", threads, hashes)});
  while (await([&] { return network.poll(greeting_tag); }).bytes == go) {
    RemoteTaskQueue queue(network);
    play_tasks(queue, names, make_simulator, threads, {});
  }
  network.leave();
}

}  // namespace manyarms
