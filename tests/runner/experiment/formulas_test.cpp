// Formulas in a policy's parameters and in items of means, and a segment's own family.
#include <doctest/doctest.h>

#include "tests/runner/experiment/study_text.hpp"

namespace manyarms::test {
namespace {

std::string resolved_on(const std::string& keys, const std::string& spec) {
  return plan_study(keys, "'" + spec + "'").results.problems.at(0).cells.at(0).spec;
}

TEST_CASE("a parameter's formula follows a sweep, under one label") {
  const Plan plan = plan_study("means = [0.2, 0.8]\nsweep = { horizon = [1000, 10000] }",
                               R"x('SWUCB(tau="2*sqrt(T*log(T))")')x");
  const Cell& first = plan.results.problems.at(0).cells.at(0);
  const Cell& second = plan.results.problems.at(1).cells.at(0);
  CHECK(first.label == second.label);
  CHECK(contains(first.spec, "tau=166,"));   // 166.2
  CHECK(contains(second.spec, "tau=607,"));  // 606.97
}

TEST_CASE("a formula gives the spec that its number gives, in every kind of game") {
  const std::string arms = "means = [0.2, 0.5, 0.8]\nzeros = 1\nlet = { w = 3 }\n";
  const std::vector<std::array<std::string, 3>> cases{
      {arms, R"x(UCBalpha(alpha="w/K"))x", "UCBalpha(alpha=0.75)"},
      {arms, "SWUCB(tau=T)", "SWUCB(tau=10000)"},
      {arms, R"x(SWUCB(tau="T-w"))x", "SWUCB(tau=9997)"},
      {arms, R"x(GLR(policy=klUCB(c="1/K")))x", "GLR(policy=klUCB(c=0.25))"},
      {arms, R"x(GLR(lower="-1/2", amplitude=w))x", "GLR(lower=-0.5, amplitude=3)"},
      {arms, R"x(Aggregator(children=[UCB, UCBalpha(alpha=w)], prior=["1/K", "w/K"]))x",
       "Aggregator(children=[UCB, UCBalpha(alpha=3)], prior=[0.25, 0.75])"},
      {arms, R"x(Index(formula="mean + c/n", c="2*w"))x", R"x(Index(formula="mean + c/n", c=6))x"},
      {arms + "players = 2", R"x(MCTopM(policy=klUCB(c="w/2")))x", "MCTopM(policy=klUCB(c=1.5))"},
      {arms + "goal = 'budget'\nbudget = 80", R"x(UCBalpha(alpha="T/K"))x", "UCBalpha(alpha=20)"},
      {"scenario = 'drift'", R"x(Alg5(eta="1/sqrt(T)"))x", "Alg5(eta=0.01)"}};
  for (const auto& [keys, formula, number] : cases) {
    CHECK(resolved_on(keys, formula) == resolved_on(keys, number));
  }
}

TEST_CASE("a swept name that only a policy uses is a variable, unless it is an index's own") {
  const Plan plan = plan_study("means = [0.5]\nsweep = { w = [20, 30] }", "'SWUCB(tau=w)'");
  const Cell& cell = plan.results.problems.at(1).cells.at(0);
  CHECK(contains(cell.spec, "tau=30,"));
  // Stored games must not stand in for those of another value.
  CHECK(cell.given_spec != plan.results.problems[0].cells[0].given_spec);
  CHECK(plan_study("family = 'Gaussian'\nmeans = [0]\nsweep = { sigma = [2] }",
                   R"x('Index(formula="mean + sigma/n", sigma=1)')x")
            .problems.at(0)
            .problem.variance == 4);
}

TEST_CASE("T is a table's length, for policies and for the problem's own numbers") {
  const TempDir folder;
  const std::string table = folder.write("t.csv", "a,b\n1,0\n0,1\n1,0\n1,1\n");
  const Plan plan = plan_study("delay = 'T/2'\ntable = '" + table + "'", "'SWUCB(tau=T)'");
  CHECK(plan.problems[0].delay == 2);
  CHECK(contains(plan.results.problems[0].cells[0].spec, "tau=4,"));
}

TEST_CASE("a faulty formula in a policy is refused with its cause") {
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"x(SWUCB(tau="2*gpa"))x", "Did you mean gap"},
      {R"x(SWUCB(tau="2*sqrt(T"))x", "column 9"},
      {R"x(SWUCB(tau="1/T"))x", "at least 1, and '1/T' comes to 1e-04"},
      {R"x(SWUCB(tau="2.5"))x", "whole number"},
      {R"x(UCBalpha(alpha="sqrt(-gap)"))x", "comes to nan"},
      {"SWUCB(tau=K)", "number of arms, 2, but the problem's variable K is 5"},
      {R"x(Index(formula="c/n", c="sqr(T)"))x", "Did you mean sqrt"}};
  for (const auto& [spec, cause] : faults) {
    const std::string message = refusal(
        [&, &own = spec] { resolved_on("means = [0, 1]\nlet = { gap = 0.1, K = 5 }", own); });
    CHECK_MESSAGE(contains(message, cause), message);
  }
}

TEST_CASE("i numbers the arms of an item from 0, and K counts the arms") {
  const auto means_of = [](const std::string& keys) {
    return plan_study(keys).problems.back().lineup.means;
  };
  CHECK(means_of("means = [1, { mean = 'i/(K-1)', count = 'K' }]\nsweep = { K = [2, 3] }") ==
        std::vector<double>{1, 0, 0.5, 1});
  CHECK(means_of("means = [{ mean = 'i/K', count = 3 }]\nzeros = 1") ==
        std::vector<double>{0, 0.25, 0.5, 0});
  CHECK(means_of("let = { i = 0.5 }\nmeans = [{ mean = 'i', count = 2 }]") ==
        std::vector<double>{0.5, 0.5});
  CHECK(means_of("segments = [{ start = 0, means = [{ mean = 'i', count = 2 }] },"
                 "{ start = 9, means = [{ mean = '1 - i', count = 2 }] }]") ==
        std::vector<double>{0, 1, 1, 0});
  CHECK(means_of("horizon = 3\nmeans = [{ mean = '(t + i)/4', count = 2 }]") ==
        std::vector<double>{0, 0.25, 0.25, 0.5, 0.5, 0.75});
  check_faults({{"means = ['i/2']", "3:10", "has a count"},
                {"means = [{ mean = '1/i', count = 2 }]", "3:19", "at i = 0"},
                {"means = [{ mean = 'i', count = 3 }]", "3:19", "not '2'"}});
}

TEST_CASE("a segment's own family draws its rewards, those of its zeros too") {
  const auto keys = [](const std::string& family) {
    return "zeros = 1\nsegments = [{ start = 0, means = [0.5] }, { start = 5, means = [0.5]" +
           family + " }, { start = 9, means = [0.5] }]\n";
  };
  const Plan plan = plan_study(keys(", family = 'Gaussian(sigma=s)'") + "sweep = { s = [2] }");
  std::vector<std::string> families;
  plan.problems[0].lineup.for_each_arm(
      [&](std::size_t, const LoadedArm& arm) { families.emplace_back(arm.law().family); });
  CHECK(families ==
        Words{"bernoulli", "bernoulli", "gaussian", "gaussian", "bernoulli", "bernoulli"});
  CHECK(plan.problems[0].problem.variance == 4);
  const ProblemResults& problem = plan.results.problems[0];
  CHECK(contains(problem.summary, "Bernoulli, then Gaussian(sigma=2), then Bernoulli"));
  const std::string plain = plan_study(keys("")).results.problems[0].identity;
  CHECK(problem.identity != plain);
  CHECK(plan_study(keys(", family = 'Bernoulli'")).results.problems[0].identity == plain);
  check_faults({{"segments = [{ start = 0, means = [0], family = 'Gausian' }]", "3:48", "Gaussian"},
                {"family = 'Gaussian'\nsegments = [{ start = 0, means = [0], family = 'Poisson' }]",
                 "3:10", "would change nothing"}});
}

TEST_CASE("a swept word is named as it is spelt, and a goal's summary has only its own columns") {
  CHECK(study_of("name = 'p'\nmeans = [1]\nplayers = 1\nsweep = { collisions = ['none'] }")
            .problems.at(0)
            .name == "p (collisions=none)");
  const Ran ran = run_manyarms({"run", "--means=0,1", "--policy=UCB", "--goal=budget", "--budget=9",
                                "--repetitions=2", "--format=csv"});
  CHECK(contains(ran.out, "error_rate"));
  CHECK(!contains(ran.out, "in_hindsight"));
}

}  // namespace
}  // namespace manyarms::test
