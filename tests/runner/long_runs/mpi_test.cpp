// Ranks on this machine, over shared memory.
#include <doctest/doctest.h>

#include <csignal>

#include "tests/runner/long_runs/runs.hpp"

using namespace manyarms;
using namespace manyarms::test;

namespace {

Words mpirun() {
  // Open MPI leaks as it starts.
  return {"env",
          "ASAN_OPTIONS=detect_leaks=0",
          "mpirun",
          "--allow-run-as-root",
          "--oversubscribe",
          "--host",
          "localhost:3",
          "--mca",
          "pml",
          "ob1",
          "--mca",
          "btl",
          "self,vader"};
}

Words ranks(int count, const Words& arguments) {
  return Words{"-n", std::to_string(count)} + without_figures(arguments + Words{"--mpi"});
}

}  // namespace

TEST_CASE("Ranks share the games, and print the results of one process once") {
  const Words run =
      slow_run(300) + Words{"--format=csv", "--policy=Faulty(fault=throw, share=0.02)"};
  const Ran alone = run_manyarms(run + Words{"--threads=8"});
  const Ran together = Running(mpirun() + ranks(2, run + Words{"--threads=2"})).wait();
  CHECK_MESSAGE(together.status == 1, together.err);
  CHECK(contains(alone.out, "klUCB"));
  CHECK(together.out == alone.out);
  CHECK(contains(together.err, alone.err));
}

TEST_CASE("Ranks share multi-player games") {
  const Words run{"run",           "--means=0.2,0.5,0.7", "--players=2", "--activation=0.9",
                  "--horizon=100", "--policy=MCTopM",     "--format=csv"};
  const Ran together = Running(mpirun() + ranks(2, run)).wait();
  CHECK_MESSAGE(together.status == 0, together.err);
  CHECK(together.out == run_manyarms(run).out);
}

TEST_CASE("Ranks go on playing as the repetitions double") {
  const Words run = slow_equals(300) + Words{"--threads=4"};
  const Ran together = Running(mpirun() + ranks(2, run)).wait();
  CHECK_MESSAGE(together.status == 0, together.err);
  CHECK(contains(together.out, "300 repetitions"));
  CHECK(together.out == run_manyarms(run).out);
}

TEST_CASE("A job that is stopped resumes on another number of ranks") {
  const TempDir folder;
  const Words run = slow_run(2500) + Words{"--out", folder / "out"};
  {
    Running running(mpirun() + ranks(2, run));
    wait_for_more_games(folder / "out", 0);
    running.send(SIGTERM);
    running.wait();
  }
  const std::uint64_t kept = games_in(folder / "out");
  CHECK(kept > 0);
  CHECK(kept < 5000);
  const Ran resumed = Running(mpirun() + ranks(3, run + Words{"--threads=4"})).wait();
  REQUIRE_MESSAGE(resumed.status == 0, resumed.err);
  CHECK(load_results(folder / "out").timing.threads == 12);
  REQUIRE(run_into(folder / "alone", slow_run(2500) + Words{"--threads=16"}).status == 0);
  CHECK((numbers_in(folder / "out") == numbers_in(folder / "alone")));
}

TEST_CASE("Ranks that differ are refused before anything is written") {
  const TempDir folder;
  const auto run = [&](const std::string& library, const std::string& spec) {
    return Words{"run", "--means=0.2,0.5", "--plugin",    library, "--policy",
                 spec,  "--out",           folder / "out"};
  };
  const auto check_differ = [&](const Words& first, const Words& second, const char* difference) {
    const Ran ran = Running(mpirun() + ranks(1, first) + Words{":"} + ranks(1, second)).wait();
    CHECK(ran.status == 2);
    CHECK_MESSAGE(contains(ran.err, difference), ran.err);
    CHECK(!std::filesystem::exists(folder / "out"));
  };
  const std::string ours = fixture("faulty");
  const std::string rebuilt = folder.write("faulty.so", read_file(ours) + "rebuilt");
  check_differ(run(ours, "Faulty"), run(rebuilt, "Faulty"), "rank 1 has another library");
  check_differ(run(ours, "Faulty"), run(ours, "klUCB"), "rank 1 has another experiment");
  const Words by_rank = run(ours, "Faulty(fault=rank)");
  check_differ(by_rank, by_rank, "rank 1 computes other numbers for");
  const Words too_long_to_finish = by_rank + Words{"--horizon=1e6"};
  check_differ(too_long_to_finish, too_long_to_finish, "rank 1 computes other numbers for");
}
