// --repetitions auto.
#include <doctest/doctest.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/runner/long_runs/runs.hpp"

namespace manyarms::test {
namespace {

nlohmann::json json_of_run(const Words& run) {
  const Ran ran = run_manyarms(run + Words{"--format=json"});
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  return nlohmann::json::parse(ran.out);
}

/// It takes these two a few looks to be told apart.
Words near_rivals() {
  return {"run", "--means=0.4,0.6", "--horizon=30", "--policy=Uniform",
          "--policy=UCBalpha(alpha=900)"};
}

TEST_CASE("The games double until the leader is told apart, at a level shared among the looks") {
  const nlohmann::json chosen = json_of_run(near_rivals() + Words{"--repetitions=auto"});
  const nlohmann::json& problem = chosen["problems"][0];
  const int games = problem["repetitions"];
  REQUIRE(games > 100);
  REQUIRE(games < 10'000);
  CHECK(chosen["looks"] == 8);
  CHECK(chosen["timing"]["games"] == 2 * games);
  CHECK(problem["winner"] == "UCBalpha(alpha=900)");
  const auto fixed = [](int count) {
    return json_of_run(near_rivals() +
                       Words{"--repetitions=" + std::to_string(count)})["problems"][0];
  };
  const nlohmann::json same = fixed(games);
  CHECK(same["results"] == problem["results"]);
  CHECK(problem["comparisons"][0]["p_adjusted"] ==
        8 * same["comparisons"][0]["p_adjusted"].get<double>());
  CHECK(fixed(games / 2)["comparisons"][0]["p_adjusted"] >= 0.05 / 8);
}

TEST_CASE("Doubling stops at rivals within 1%, and else at the cap") {
  const Words run{"run", "--means=0.4,0.6", "--horizon=30", "--repetitions=auto", "--policy=UCB"};
  const nlohmann::json twins = json_of_run(run + Words{"--policy=UCB"})["problems"][0];
  CHECK(twins["repetitions"] == 100);
  CHECK(contains(twins["verdict"].get<std::string>(), "within 1% of"));
  // The leader is one of these two, whose games differ by chance alone.
  const Words equals{"run",
                     "--means=0.4,0.6",
                     "--horizon=2",
                     "--repetitions=auto",
                     "--policy=Uniform",
                     "--policy=Thompson(a=1e6, b=1e6)",
                     "--max-repetitions=300"};
  const nlohmann::json capped = json_of_run(equals)["problems"][0];
  CHECK(capped["repetitions"] == 300);
  CHECK(capped["settled"] == false);
  CHECK(contains(capped["verdict"].get<std::string>(), "cap"));
}

TEST_CASE("A run that doubles resumes, on any threads, and its report keeps its level") {
  const TempDir folder;
  const Words run = slow_equals(1000);
  const Ran whole = run_into(folder / "whole", run + Words{"--threads=16"});
  REQUIRE(load_results(folder / "whole").repetitions == 1000);
  {
    Running running(without_figures(run + Words{"--threads=1", "--out", folder / "broken"}));
    wait_for_more_games(folder / "broken", 200);
    running.send(SIGKILL);
  }
  check_refused({"report", folder / "broken"}, {"unfinished"});
  CHECK(run_into(folder / "broken", run + Words{"--threads=7"}).out == whole.out);
  CHECK((numbers_in(folder / "broken") == numbers_in(folder / "whole")));
  CHECK(Running(without_figures({"report", folder / "whole"})).wait().out == whole.out);
  CHECK(run_into(folder / "whole", run).out == whole.out);
  CHECK(load_results(folder / "whole").timing.games == 0);
}

TEST_CASE("Doubling leaves a sound folder after it recomputes, and after a cell fails") {
  const TempDir folder;
  const std::string library = folder.write("faulty.so", read_file(fixture("faulty")));
  const Words run =
      near_rivals() + Words{"--plugin", library, "--policy=Faulty(fault=throw, share=0.01)"};
  run_into(folder / "out", run + Words{"--repetitions=3"});
  folder.write("faulty.so", read_file(library) + "rebuilt");
  const Ran fresh = run_into(folder / "fresh", run + Words{"--repetitions=auto"});
  CHECK(fresh.status == 1);
  for (int time = 0; time < 2; ++time) {
    CHECK(run_into(folder / "out", run + Words{"--repetitions=auto"}).out == fresh.out);
    CHECK(Running(without_figures({"report", folder / "out"})).wait().out == fresh.out);
  }
}

TEST_CASE("A cap needs auto, and a count overrides a file's auto with its cap") {
  const TempDir folder;
  const std::string rest = "\nhorizon = 5\npolicies = ['UCB']\n[[problem]]\nmeans = [0, 1]";
  const Words file{"tournament",
                   folder.write("a.toml", "repetitions = 'auto'\nmax_repetitions = 30" + rest)};
  CHECK(json_of_run(file)["problems"][0]["repetitions"] == 30);
  CHECK(!json_of_run(file + Words{"--repetitions=4"}).contains("max_repetitions"));
  check_refused(near_rivals() + Words{"--max-repetitions=500"}, {"--repetitions auto"});
  check_refused(near_rivals() + Words{"--repetitions=many"}, {"or auto"});
  check_refused(file + Words{"--max-repetitions=0"}, {"at least 1"});
  check_refused({"tournament", folder.write("b.toml", "repetitions = 'many'" + rest)},
                {"b.toml:1:15", "auto"});
}

}  // namespace
}  // namespace manyarms::test
