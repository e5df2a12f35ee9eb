#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "tests/support/program.hpp"

using namespace manyarms;
using namespace manyarms::test;
using nlohmann::json;

namespace {

json problem_of(std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"run", "--format=json"});
  const Ran ran = run_manyarms(flags);
  REQUIRE_MESSAGE(ran.status == 0, ran.err);
  return json::parse(ran.out)["problems"][0];
}

}  // namespace

TEST_CASE("Numbers and specs may be typed as people type them") {
  const json clean = problem_of({"--family", "Gaussian(sigma=0.5)", "--means=-0.5,0.2", "--policy",
                                 "klUCB", "--horizon", "1000", "--repetitions", "10"});
  const json typed =
      problem_of({"--family", "gaussian( sigma = .5 )", "--means", "-0.5, 2e-1", "--policy",
                  "KL-UCB()", "--horizon=1_000", "--repetitions", "1e1"});
  CHECK(clean["means"] == json{-0.5, 0.2});
  CHECK(typed["results"][0]["label"] == "KL-UCB()");
  for (const char* key : {"policy", "mean_regret", "mean_pulls"}) {
    CHECK(typed["results"][0][key] == clean["results"][0][key]);
  }
}

TEST_CASE("The seed decides the results") {
  const auto with_seed = [](const char* seed) {
    return problem_of(
        {"--means", "0.5,0.6", "--policy", "Thompson", "--horizon=500", "--seed", seed});
  };
  const json first = with_seed("1");
  CHECK(first["results"] != with_seed("2")["results"]);
  CHECK(first == with_seed("1"));
}

TEST_CASE("Regret among clipped arms uses their true means") {
  const json problem = problem_of({"--family", "Gaussian(sigma=1, min=0)", "--means", "0,-50",
                                   "--horizon=100", "--policy", "TakeFixedArm(armIndex=1)"});
  // The positive part of a standard normal has mean 1/√(2π).
  CHECK(problem["results"][0]["mean_regret"].get<double>() == doctest::Approx(39.894228));
}

TEST_CASE("A trace is the first repetition, with phases") {
  const TempDir folder;
  const json problem =
      problem_of({"--means", "0.9,0.7", "--zeros=2", "--horizon=300", "--repetitions=1", "--policy",
                  "SparseklUCB(sparsity=2)", "--trace", folder / "trace.csv"});
  const std::vector<std::string> lines = split(trim(read_file(folder / "trace.csv")), '\n');
  REQUIRE(lines.size() == 301);
  CHECK(lines[0] == "policy,t,arm,reward,phase");
  CHECK(lines[1].starts_with("SparseklUCB(sparsity=2),0,"));
  CHECK(lines[1].ends_with(",RoundRobin"));
  std::vector<double> pulls(4);
  for (std::size_t i = 1; i < lines.size(); ++i) ++pulls.at(std::stoul(split(lines[i], ',')[2]));
  CHECK(problem["results"][0]["mean_pulls"] == json(pulls));
}

TEST_CASE("Help gives every command examples") {
  CHECK(run_manyarms({"--version"}).out.starts_with("manyarms 2."));
  const std::string overview = run_manyarms({"--help"}).out;
  for (const std::string command : {"run", "tournament", "report", "list", "describe", "new",
                                    "check", "olo", "advise", "evaluate"}) {
    CHECK(contains(overview, "  manyarms " + command));
    CHECK(contains(run_manyarms({command, "--help"}).out, "Examples"));
  }
}
