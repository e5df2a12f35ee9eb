#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/streams.hpp"
#include "runner/games/bandit/awaited_rows.hpp"
#include "runner/games/common/delay_queue.hpp"
#include "runner/run/ranks/wire.hpp"
#include "tests/runner/experiment/study_text.hpp"

namespace manyarms::test {
namespace {

/// Each is the round after which a reward came, and the choice that it answers.
using Arrivals = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

struct ArrivalLog {
  void numbered_reward(std::size_t seat, double reward, ChoiceNumber number) {
    is_intact = is_intact && reward == static_cast<double>(number) &&
                seat == static_cast<std::size_t>(number % 3);
    arrivals.emplace_back(now, number);
  }
  void never_rewarded(std::uint64_t /*round*/) { ++lost; }

  std::uint64_t now = 0;
  Arrivals arrivals;
  std::size_t lost = 0;
  bool is_intact = true;
};

/// The definition: sort the rewards by when they are due, and cut that list into batches.
Arrivals plain_arrivals(const PlannedProblem& planned, std::uint64_t repetition) {
  const std::uint64_t horizon = planned.problem.horizon;
  std::vector<double> draws(horizon);
  LoadedArm law(planned.delay_law->binding);
  law.start(stream_key(1, repetition, Stream::delay));
  law.draw(draws);
  Arrivals all;
  for (std::uint64_t t = 0; t < horizon; ++t) {
    const double due = static_cast<double>(t) + std::max(std::round(draws[t]), 0.0);
    if (due < static_cast<double>(horizon)) all.emplace_back(static_cast<std::uint64_t>(due), t);
  }
  std::ranges::sort(all);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::size_t last = i - i % planned.batch + planned.batch - 1;
    all[i].first = last < all.size() ? all[last].first : horizon - 1;
  }
  return all;
}

TEST_CASE("each reward comes after its own drawn delay, in whole batches, or never") {
  for (const std::string keys :
       {"delay = 'Poisson(mean=20)'", "delay = 'Gaussian(mean=2, sigma=9)'\nbatch = 7",
        "delay = 'Discrete(values=[0, 3, 1e30])'", "delay = 'Pareto(mean=90, alpha=1.1)'"}) {
    INFO(keys);
    const Plan plan = plan_study("means = [0.5]\nhorizon = 600\n" + keys);
    DelayQueue queue(plan.problems[0]);
    // The first game is broken off, and must leave nothing behind.
    for (const auto& [repetition, rounds] : {std::pair{0U, 300U}, {1U, 600U}, {2U, 600U}}) {
      ArrivalLog log;
      queue.start_game(1, repetition);
      for (; log.now < rounds; ++log.now) {
        queue.carry(log, log.now, log.now % 3, static_cast<double>(log.now));
      }
      if (rounds < 600) continue;
      CHECK(log.is_intact);
      CHECK((log.arrivals == plain_arrivals(plan.problems[0], repetition)));
      CHECK(log.arrivals.size() + log.lost == 600);
      CHECK(!std::ranges::is_sorted(log.arrivals, {}, &Arrivals::value_type::second));
    }
  }
}

TEST_CASE("a constant law plays the games of the fixed delay, in each kind of problem") {
  const std::map<std::string, std::string> studies{
      {"means = [0.3, 0.6]\nhorizon = 300", "'Thompson', 'Exp3', 'SWUCB'"},
      {"features = { arms = 3, dimension = 4 }\ntheta = {}\nhorizon = 100", "'LinUCB'"},
      {"means = [0.1, 0.9]\ngoal = 'confidence'", "'RoundRobin'"}};
  for (const auto& [keys, policies] : studies) {
    const auto tallies = [&, &own = keys, &specs = policies](const std::string& delay) {
      Experiment study = study_of(fmt::format("{}\nbatch = 3\ndelay = {}", own, delay), specs);
      study.repetitions = 3;
      std::string bytes;
      const Results results = run_experiment(study);
      for (const Cell& cell : results.problems[0].cells) bytes += pack(cell.tally);
      return bytes;
    };
    INFO(keys);
    CHECK((tallies("'Constant(mean=11.6)'") == tallies("12")));
    CHECK((tallies("'Poisson(mean=12)'") != tallies("12")));
  }
}

TEST_CASE("only the contexts of awaited rewards take room") {
  const Plan plan =
      plan_study("features = { arms = 2, dimension = 3 }\ntheta = {}\ndelay = 'Poisson(mean=2)'");
  AwaitedRows<float> rows(plan.problems[0], 2);
  rows.add(0)[0] = 5;
  float* const second = rows.add(1);
  for (std::uint64_t round = 2; round < 50; ++round) {
    rows.release(round - 1);
    REQUIRE(rows.add(round) == second);
  }
  CHECK(rows[0][0] == 5);
}

TEST_CASE("a delay's law takes variables, sweeps and the flag") {
  Experiment study = study_of(
      "name = 'p'\nmeans = [0.5]\ndelay = 'Poisson(mean=\"2*d\")'\nsweep = { d = [5, 10] }");
  const Plan plan = make_plan(study, bundled());
  CHECK(plan.problems.at(1).problem.delay == 20);
  CHECK(plan.results.problems[0].identity != plan.results.problems[1].identity);
  override_problems(study, "delay", Value::of(3));
  CHECK(!make_plan(study, bundled()).problems[0].delay_law);

  const Plan swept =
      plan_study("name = 'p'\nmeans = [0.5]\nsweep = { delay = [4, 'Poisson(mean=4)'] }");
  CHECK(swept.results.problems.at(1).name == "p (delay=Poisson(mean=4))");
  CHECK(contains(swept.results.problems[1].summary, "delays drawn from Poisson(mean=4)"));
  CHECK(plan_study("means = [0.5]\nlet = { d = 3 }\ndelay = 'T-d'").problems[0].delay == 9997);

  const Words run{"run", "--means=0.4,0.6", "--policy=UCB", "--horizon=50", "--repetitions=2"};
  CHECK(contains(run_manyarms(run + Words{"--delay=Poisson(mean=4)"}).out, "delays drawn from"));
  check_refused(run + Words{"--delay=Poisson(4)"}, {"--delay", "Poisson(mean=20)"});
  check_refused(run + Words{"--delay=Poisson(mean=4)", "--players=2"}, {"leave out delay"});
}

TEST_CASE("a faulty law of delays is refused with its place and cause") {
  check_faults({{"means = [0.5]\ndelay = 'Poison(mean=2)'", "4:9", "Did you mean Poisson"},
                {"means = [0.5]\ndelay = 'Poisson(2)'", "4:9", "key=value"},
                {"means = [0.5]\ndelay = 'Poisson'", "4:9", "needs mean"},
                {"means = [0.5]\ndelay = 'sqr(T)'", "4:9", "Did you mean sqrt"},
                {"means = [0.5]\ndelay = 'Gaussian(mean=-5)'", "4:9", "can't be negative"}});
}

TEST_CASE("delays that would exhaust memory, or a policy's patience, are refused") {
  const auto refused = [](const std::string& law, const std::string& policy) {
    return refusal([&] { plan_study("means = [0.5]\nhorizon = 1e12\ndelay = " + law, policy); });
  };
  CHECK(contains(refused("'Exponential(mean=1e11)'", "'UCB'"), "held back by this delay"));
  CHECK(contains(refused("'Exponential(mean=1e5)'", "'GLR(policy=Exp3)'"), "Exp3 forgets"));
  CHECK(refused("'Exponential(mean=1e5)'", "'UCB'").empty());
  CHECK(refused("'Poisson(mean=1e5)'", "'Exp3'").empty());
}

}  // namespace
}  // namespace manyarms::test
