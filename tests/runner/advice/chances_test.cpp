#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <set>

#include "runner/advice/driver.hpp"
#include "tests/runner/advice/questions.hpp"

namespace manyarms::test {
namespace {

TEST_CASE("an index policy knows its chances, and shares them among ties") {
  const Advice advice = advice_on("arm,reward\na,1\nb,0\nc,1\n", of_the_log("klUCB"));
  CHECK(method_of(advice) == "exact");
  CHECK(of_arms(advice, &AdvisedArm::chance) == std::vector{0.5, 0.0, 0.5});
  CHECK(of_arms(advice, &AdvisedArm::chance_error) == std::vector{0.0, 0.0, 0.0});
  CHECK(contains(render_advice(advice, Format::table), "index"));
}

TEST_CASE("Thompson's chances are simulated, and its random indexes are not printed") {
  // A Beta(n + 1, 1) draw beats a uniform one with chance (n + 1) / (n + 2).
  const Advice few = advice_on("variant,views,clicks\na,2,2\nb,0,0\n", with_counts("Thompson"));
  CHECK(method_of(few) == "replays");
  CHECK(std::abs(few.arms[0].chance - 0.75) < 3 * few.arms[0].chance_error);
  CHECK(few.arms[0].chance_error == doctest::Approx(std::sqrt(0.75 * 0.25 / 1e4)).epsilon(1e-4));

  // Against a uniform draw, any draw wins with the chance of its mean.
  const Advice many =
      advice_on("variant,views,clicks\na,998,299\nb,0,0\n", with_counts("Thompson"));
  CHECK(method_of(many) == "batch");
  CHECK(std::abs(many.arms[0].chance - 0.3) < 3 * many.arms[0].chance_error);

  const Advice sure =
      advice_on("variant,views,clicks\na,900,800\nb,900,1\n", with_counts("Thompson"));
  CHECK(sure.arms[0].chance == 1);
  CHECK(sure.arms[1].chance_error > 0);
  for (const Advice& advice : {few, many, sure}) {
    CHECK(!contains(render_advice(advice, Format::table), "index"));
    CHECK(advice.arms[0].index.has_value());
  }
}

TEST_CASE("after a short log, a forced choice is sure, whatever would follow it") {
  Question question = asking("GLR(horizon=1000)", 3);
  question.draws = 50;
  CHECK(of_arms(advice_on("arm,reward\n2,1\n", question), &AdvisedArm::chance) ==
        std::vector{0.0, 1.0, 0.0});
}

TEST_CASE("a baseline knows its chances") {
  const std::vector<std::pair<std::string, double>> cases{
      {"EpsilonGreedy(epsilon=0.4)", 0.2},
      {"Uniform", 0.5},
      {"Softmax(temperature=1)", 1 / (1 + std::exp(1))}};
  for (const auto& [policy, chance] : cases) {
    Question question = of_the_log(policy);
    question.available = {"a", "b"};
    const Advice advice = advice_on("arm,reward\na,1\nb,0\nc,1\n", question);
    CHECK(method_of(advice) == "exact");
    CHECK(advice.arms[1].chance == doctest::Approx(chance));
  }
}

/// Calls `visit(name, driver)` for each bundled policy that plays three arms without parameters.
template <class Visit>
void for_each_driven(const Problem& problem, Visit visit) {
  for (const Plugin* plugin : bundled().all(Kind::policy)) {
    std::optional<Driver> driver;
    refusal([&] { driver.emplace(bind_driven(bundled(), plugin->info.name, 400), problem); });
    if (driver) visit(std::string(plugin->info.name), *driver);
  }
}

TEST_CASE("the chances that a policy states are those of its choices") {
  int knowing = 0;
  for_each_driven({.arms = 3, .horizon = 400}, [&](const std::string& name, Driver& driver) {
    const auto play = [&](std::uint64_t game) {
      driver.start_game(1, game);
      driver.add_pulls(std::vector<Pulls>{{0, 3, 0, 2}, {1, 3, 0, 1}, {2, 3, 0, 2}});
    };
    play(0);
    if (!driver.known_chances() || driver.learning().is_random) return;
    ++knowing;
    const std::vector<double> known = *driver.known_chances();
    std::vector<double> seen(3);
    for (std::uint64_t game = 0; game < 1000; ++game) {
      play(game);
      seen[driver.choice()] += 1e-3;
    }
    for (std::size_t arm = 0; arm < 3; ++arm) {
      const double error = std::sqrt(known[arm] * (1 - known[arm]) / 1000);
      CHECK_MESSAGE(std::abs(known[arm] - seen[arm]) <= 4 * error + 1e-9, name);
    }
  });
  CHECK(knowing >= 5);
}

/// Three arms in turn, whose rewards are fractions, or are rounded to 0 and 1.
std::vector<std::pair<std::size_t, double>> close_rewards(int count, bool are_binary) {
  Random random(Key{{3}});
  std::vector<std::pair<std::size_t, double>> rewards;
  for (int pull = 0; pull < count; ++pull) {
    const double reward = std::round(100 * random.uniform()) / 100;
    rewards.emplace_back(pull % 3, are_binary ? std::round(reward) : reward);
  }
  return rewards;
}

TEST_CASE("what a policy says of how it learns is true") {
  std::set<std::string> needing_choices;
  for (const bool is_binary : {true, false}) {
    const Problem problem{.arms = 3, .horizon = 400, .family = is_binary ? "bernoulli" : ""};
    for_each_driven(problem, [&](const std::string& name, Driver& driver) {
      const auto policy = make_policy(name, problem);
      auto rewards = close_rewards(90, is_binary);
      for (const auto& [arm, reward] : rewards) {
        policy->choice();
        policy->get_reward(arm, reward);
      }
      const Learning learning = policy->how_it_learns();
      if (learning.needs_choices) needing_choices.insert(name);
      if (learning.is_random) return;
      // The driver has another stream, and leaves out all that is said to change nothing.
      if (!learning.needs_choices && std::isinf(learning.memory) &&
          !driver.binding().needs_context()) {
        std::ranges::stable_sort(rewards, {}, [](const auto& pull) { return pull.first; });
      }
      driver.start_game(2);
      for (const auto& [arm, reward] : rewards) driver.add_pull(arm, reward);
      std::vector<double> gaps(3);
      for (int draw = 0; draw < 2000; ++draw) {
        ++gaps[policy->choice()];
        --gaps[driver.choice()];
      }
      for (const double gap : gaps) CHECK_MESSAGE(std::abs(gap) < 4 * std::sqrt(1000), name);
    });
  }
  for (const char* name : {"BayesUCB", "Thompson", "klUCB", "IMED", "OCUCB", "SWklUCB", "BESA"}) {
    CHECK_MESSAGE(!needing_choices.contains(name), name);
  }
  CHECK(needing_choices.contains("GLR"));
}

TEST_CASE("a stated error holds across seeds" * doctest::test_suite("statistical")) {
  std::string log = "arm,reward\n";
  for (const auto& [arm, reward] : close_rewards(600, false)) {
    log += fmt::format("{},{}\n", arm, reward);
  }
  for (const char* policy : {"Thompson", "Thompson(posterior=Beta)", "BayesUCB(posterior=Beta)",
                             "GLR(horizon=2000, policy=Thompson(posterior=Beta))", "RB-SDA"}) {
    constexpr int seeds = 20;
    Question question = asking(policy, 3);
    question.draws = 200;
    std::vector<double> chances;
    double stated = 0;
    for (question.seed = 1; question.seed <= seeds; ++question.seed) {
      const AdvisedArm arm = advice_on(log, question).arms[0];
      chances.push_back(arm.chance);
      stated += arm.chance_error / seeds;
    }
    const double seen = estimate_of(chances).std_error * std::sqrt(seeds);
    CHECK_MESSAGE(seen < 1.5 * stated, std::string(policy));
    CHECK_MESSAGE(stated < 0.1, std::string(policy));
  }
}

}  // namespace
}  // namespace manyarms::test
