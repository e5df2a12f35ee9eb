// Segments, late rewards and reward tables, through the one simulation loop.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "runner/games/common/delay_queue.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/program.hpp"

namespace manyarms::test {
namespace {

const std::vector<GivenSegment> swap{{0, {0.1, 0.9}}, {500, {0.9, 0.1}}};

std::string refusal_of(const GivenProblem& problem, std::uint64_t horizon = 1000) {
  return refusal([&] { play("UCB", problem, horizon, 1); });
}

TEST_CASE("regret is against the best arm of each round, and never falls") {
  const Cell fixed = play("TakeFixedArm(armIndex=0)", {.segments = swap}, 1000, 2);
  CHECK(fixed.regrets[0] == doctest::Approx(400));
  CHECK(fixed.tally.means(series::best_pulls).back() == 500);
  CHECK(std::ranges::is_sorted(fixed.tally.means(series::regret)));
  CHECK(
      std::ranges::is_sorted(play("UCB", {.segments = swap}, 1000, 1).tally.means(series::regret)));

  // Changes between checkpoints, in the last round, and past the horizon.
  const GivenProblem uneven{
      .segments = {{0, {0, 1}}, {1, {1, 1}}, {337, {0.5, 1}}, {999, {0, 0.25}}, {1000, {0, 1}}}};
  CHECK(play("TakeFixedArm", uneven, 1000, 1).regrets[0] == 1 + 662 * 0.5 + 0.25);
}

TEST_CASE("rewards change in the round that the segment names, shuffled or not") {
  for (const bool shuffle : {false, true}) {
    const GivenProblem problem{.segments = {{0, {0, 1, 0}}, {50, {1, 0, 0}}}, .shuffle = shuffle};
    // A greedy child tries each unknown arm at most once: three at first, and two after the change.
    const Cell cell = play("OracleRestart(policy=klUCB(c=1e-9))", problem, 100, 20);
    CHECK(std::ranges::all_of(cell.regrets, [](double regret) { return regret == 3; }));
  }
}

TEST_CASE("faulty segments are refused") {
  CHECK(contains(refusal_of({.segments = {{1, {0.5}}}}), "start = 0"));
  CHECK(contains(refusal_of({.segments = {{0, {0.5}}, {0, {0.6}}}}), "in order"));
  CHECK(contains(refusal_of({.segments = {{0, {0.5}}, {9, {0.6, 0.1}}}}), "has 2 means"));
  CHECK(contains(refusal_of({.segments = {{0, {0.5}}, {9, {1.5}}}}), "1.5"));
}

/// Checks that rewards come in order, each with its own choice's number.
struct Listener : NumberedPolicy {
  void start_game(const Key& /*key*/) override {}
  std::size_t numbered_choice(ChoiceNumber /*number*/) override { return 0; }
  void numbered_reward(std::size_t arm, double reward, ChoiceNumber number) override {
    CHECK(number == heard++);
    CHECK(reward == static_cast<double>(number));
    CHECK(arm == static_cast<std::size_t>(number % 3));
  }

  ChoiceNumber heard = 0;
};

using Deliveries = std::map<std::uint64_t, ChoiceNumber>;

/// How many rewards come after each choice of a game of 25.
Deliveries deliveries(std::uint64_t delay, std::uint64_t batch) {
  PlannedProblem setting;
  setting.problem.horizon = 25;
  setting.delay = delay;
  setting.batch = batch;
  DelayQueue queue(setting);
  Listener listener;
  Deliveries found;
  queue.start_game(1, 0);
  for (std::uint64_t t = 0; t < 25; ++t) {
    const ChoiceNumber before = listener.heard;
    queue.carry(listener, t, t % 3, static_cast<double>(t));
    if (listener.heard > before) found[t] = listener.heard - before;
  }
  return found;
}

TEST_CASE("the reward for choice t comes after choice t + delay, and batches come whole") {
  CHECK(deliveries(0, 10) == Deliveries{{9, 10}, {19, 10}, {24, 5}});
  CHECK(deliveries(22, 1) == Deliveries{{22, 1}, {23, 1}, {24, 1}});
  CHECK(deliveries(3, 10) == Deliveries{{12, 10}, {22, 10}, {24, 2}});
  CHECK(deliveries(25, 1).empty());
}

TEST_CASE("a delay keeps a policy blind for just that long") {
  // Until a reward comes both indexes are infinite, so each choice is a fair coin.
  const Cell blind = play("klUCB", {.means = {0, 1}, .delay = 1000}, 100, 200);
  check_regret(blind, {50, 0});
  check_regret(play("klUCB", {.means = {0, 1}, .batch = 100}, 1000, 200), {50, 0});
  // The first reward comes after 100 choices, and the other arm's a choice or two later.
  const double late =
      estimate_of(play("klUCB", {.means = {0, 1}, .delay = 99}, 1000, 200).regrets).mean;
  CHECK(std::abs(late - 51) < 2);
}

TEST_CASE("delay and batch are flags too, and 0 and 1 give the plain run") {
  const auto output = [](const Words& flags) {
    const Words plain{"run",           "--means=0.4,0.6", "--policy=Thompson",
                      "--horizon=300", "--repetitions=5", "--format=csv"};
    const Ran ran = run_manyarms(plain + flags);
    CHECK(ran.status == 0);
    return ran.out;
  };
  const std::string plain = output({});
  CHECK(output({"--delay=0", "--batch=1"}) == plain);
  CHECK(output({"--delay=30"}) != plain);
  CHECK(output({"--batch=30"}) != plain);
  check_refused({"run", "--means=0.5", "--policy=UCB", "--batch=0"}, {"batch"});
}

// Under AddressSanitizer, freed blocks would count.
TEST_CASE("a window takes the same memory at 10^4 and 10^7 rounds" *
          doctest::test_suite("statistical")) {
  const auto peak = [](const std::string& horizon) {
    const Ran ran = run_manyarms({"run", "--means=0.4,0.6", "--policy=SWUCB(tau=80)",
                                  "--repetitions=1", "--threads=1", "--horizon", horizon});
    CHECK(ran.status == 0);
    return ran.peak_kilobytes;
  };
  CHECK(peak("1e7") < peak("1e4") + 5000);
}

struct TableProblem {
  explicit TableProblem(const std::string& text)
      : problem{.table = TableSource{"t.csv", folder.write("t.csv", text)}} {}

  TempDir folder;
  GivenProblem problem;
};

TEST_CASE("a table's regret is against its best column in hindsight") {
  const TableProblem table("1,0\n0,1\n1,0\n");
  // Arm 0 earns 2, and arm 1 earns 1.
  CHECK(play("TakeFixedArm(armIndex=0)", table.problem, 3, 1).regrets[0] == 0);
  CHECK(play("TakeFixedArm(armIndex=1)", table.problem, 3, 1).regrets[0] == 1);
  CHECK(play("TakeFixedArm(armIndex=1)", table.problem, 2, 1).regrets[0] == 0);
  CHECK(contains(refusal_of(table.problem, 4), "past the end of t.csv, which has 3 rows"));
  CHECK(contains(refusal_of(TableProblem("1,0.5\n0,x\n").problem, 1), "t.csv, row 2, column 2"));
  CHECK(
      contains(refusal_of(TableProblem("1,0.5\n0,1e200\n").problem, 1), "t.csv, row 2, column 2"));
}

TEST_CASE("a policy that follows a change beats every column of a table") {
  std::string text = "early,late\n";
  for (int round = 0; round < 400; ++round) text += round < 200 ? "1,0\n" : "0,1\n";
  TableProblem table(text);
  table.problem.delay = 2;
  const Results results =
      run_experiment({.repetitions = 3, .policies = {{"GLR"}}, .problems = {table.problem}});
  const ProblemResults& problem = results.problems[0];
  CHECK(problem.horizon == 400);
  CHECK(problem.arm_names == std::vector<std::string>{"early", "late"});
  CHECK(std::ranges::max(problem.cells[0].regrets) < -150);
}

TEST_CASE("an experiment file names its table, settles its doubts, and has its regret labelled") {
  const TableProblem table("0;1\n0,5;0,25\n0,5;1\n");
  const std::string start = "policies = ['TakeFixedArm']\n[[problem]]\ntable = 't.csv'\n";
  const std::string doubtful = table.folder.write("doubtful.toml", start);
  check_refused({"tournament", doubtful}, {"t.csv, row 1", "--header"});
  const std::string settled = table.folder.write("settled.toml", start + "header = true\n");
  CHECK(contains(run_manyarms({"tournament", settled}).out, "hindsight"));
  CHECK(contains(run_manyarms({"tournament", settled, "--format=json"}).out,
                 R"("mean_regret":0.25)"));
  CHECK(contains(run_manyarms({"tournament", settled, "--format=json", "--header=no"}).out,
                 R"("mean_regret":1.25)"));
}

}  // namespace
}  // namespace manyarms::test
