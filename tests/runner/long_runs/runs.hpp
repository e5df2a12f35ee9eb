// Runs to break off, and what they leave in their folders.
#pragma once

#include <chrono>
#include <manyarms/error.hpp>
#include <string>
#include <thread>
#include <vector>

#include "runner/results/store.hpp"
#include "tests/support/program.hpp"

namespace manyarms::test {

/// With no PATH there is no gnuplot, whose figures would take most of these tests' time.
inline Words without_figures(const Words& arguments) {
  return Words{"env", "PATH=/nonexistent"} + manyarms_command(arguments);
}

inline Ran run_into(const std::string& folder, const Words& arguments) {
  return Running(without_figures(arguments + Words{"--out", folder})).wait();
}

inline Words two_policies(std::uint64_t repetitions) {
  return {"run",
          "--family=Gaussian",
          "--means=0.9,0.7",
          "--zeros=8",
          "--policy=klUCB",
          "--policy=SparseklUCB(sparsity=2)",
          "--horizon=1000",
          "--repetitions=" + std::to_string(repetitions)};
}

/// Games of a policy that sleeps 2 ms in each: they take that long however fast the build is.
inline Words slow_run(std::uint64_t repetitions) {
  return {"run",
          "--means=0.2,0.5,0.7",
          "--horizon=50",
          "--plugin",
          fixture("faulty"),
          "--policy=klUCB",
          "--policy=Faulty(fault=sleep)",
          "--repetitions=" + std::to_string(repetitions)};
}

/// Two policies of equal regret, one of them slow, whose games double up to the cap.
inline Words slow_equals(std::uint64_t cap) {
  return {"run",
          "--means=0.4,0.6",
          "--horizon=10",
          "--shuffle",
          "--plugin",
          fixture("faulty"),
          "--policy=Faulty(fault=sleep)",
          "--policy=Uniform",
          "--repetitions=auto",
          "--max-repetitions=" + std::to_string(cap)};
}

/// All the numbers that a folder holds, timing aside.
inline std::string numbers_in(const std::string& folder) {
  const std::string json = read_file(folder + "/results.json");
  return json.substr(0, json.rfind("\"timing\"")) + read_file(folder + "/summary.csv") +
         read_file(folder + "/curves.csv") + read_file(folder + "/pulls.csv");
}

inline std::uint64_t games_in(const std::string& folder) {
  std::uint64_t games = 0;
  try {
    const Results results = load_results(folder);
    for (const Cell& cell : results.problems[0].cells) games += cell.tally.games;
  } catch (const BadInput&) {
    return 0;  // Its first transaction is still to come.
  }
  return games;
}

inline void pause_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

/// Gives up after a minute.
inline void wait_for_more_games(const std::string& folder, std::uint64_t than) {
  for (int i = 0; i < 3000 && games_in(folder) <= than; ++i) pause_for(0.02);
}

}  // namespace manyarms::test
