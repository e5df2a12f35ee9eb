// The shortcuts of the policies for changing means, against their plain definitions.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <manyarms/kl.hpp>
#include <string>
#include <vector>

#include "policies/changing/glr_statistic.hpp"
#include "tests/policies/random_games.hpp"

namespace manyarms::test {

TEST_CASE("among many arms, some barred or forgotten, a fading policy plays the highest index") {
  std::size_t arms = 410;
  SUBCASE("too many for a scan") {}
  SUBCASE("few enough") { arms = 20; }
  SUBCASE("so few that leases last") { arms = 3; }
  for (const std::string spec :
       {"SWUCB(tau=300)", "SWklUCB(tau=300)", "SWHash(lmbda=12)", "DiscountedUCB(gamma=0.99)",
        "DiscountedUCB(gamma=0.999, alpha=0.05)", "DiscountedUCB(gamma=0.7)",
        "DiscountedklUCB(gamma=0.95)", "DiscountedklUCB(gamma=0.999)"}) {
    CAPTURE(spec);
    const auto policy = make_policy(spec, {.arms = arms});
    Random random(Key{{5}});
    std::vector<bool> allowed(arms, true);
    for (std::uint64_t t = 0; t < 1500; ++t) {
      const std::size_t other = random.below(arms);
      if (t % 10 == 0 && other > 0) policy->allow(other, allowed[other] = !allowed[other]);
      if (t % 97 == 0) policy->forget(other);
      double highest = -infinity;
      for (std::size_t arm = 0; arm < arms; ++arm) {
        if (allowed[arm]) highest = std::max(highest, policy->index_at(arm, t));
      }
      const std::size_t arm = policy->choice();
      REQUIRE(allowed[arm]);
      REQUIRE(policy->index_at(arm, t) >= highest * (1 - 1e-14));
      policy->get_reward(arm, random.below(10) < arm % 9 ? 1 : 0);
    }
  }
}

TEST_CASE("a fading policy breaks ties uniformly") {
  check_uniform_choice("SWUCB(tau=1000)", 4,
                       [](Policy& policy) {
                         for (const std::size_t arm : {0, 1, 2, 3}) {
                           feed(policy, arm, arm == 1 ? 0 : 1, 2);
                           policy.choice();
                         }
                       },
                       {0, 2, 3});
  // Arms 0 to 7 have faded until their indexes round to 1. The first choice finds that out.
  for (const int earlier_choices : {0, 1}) {
    check_uniform_choice("DiscountedklUCB(gamma=0.9, c=0.001)", 32,
                         [&](Policy& policy) {
                           for (std::size_t arm = 0; arm < 32; ++arm) {
                             feed(policy, arm, 0, arm == 8 ? 120 : 1);
                           }
                           if (earlier_choices > 0) policy.choice();
                         },
                         {0, 1, 2, 3, 4, 5, 6, 7});
  }
}

TEST_CASE("GLR restarts at the very reward at which its statistic reaches the threshold") {
  for (const bool is_gaussian : {false, true}) {
    const auto kl = [&](double x, double y) {
      return is_gaussian ? kl_gaussian(x, y, 0.25) : kl_bernoulli(x, y);
    };
    const auto policy = make_policy(
        is_gaussian ? "GaussianGLR(delta=0.1, horizon=9000)" : "GLR(delta=0.1, horizon=9000)",
        {.arms = 2});
    Random random;
    GlrStatistic statistic;
    double mean = 0;
    double restarts = 0;
    for (int t = 0; t < 9000; ++t) {
      if (t % 150 == 0) mean = 1.2 * random.uniform() - 0.1;
      const double reward = (random.uniform() < mean ? 1 : 0) * (t < 6000 ? 1 : random.uniform());
      policy->get_reward(0, reward);
      statistic.add(reward);
      if (statistic.value(kl) >= std::log(30 * std::pow(statistic.count(), 1.5))) {
        statistic = {};
        restarts += 1;
      }
      REQUIRE(diagnostic(*policy, "restarts") == restarts);
    }
    CHECK(restarts > 10);
  }
}

TEST_CASE("a fading policy's second game is as its first would be") {
  const auto used = make_policy("DiscountedklUCB(gamma=0.999)", {.arms = 4});
  const auto fresh = make_policy("DiscountedklUCB(gamma=0.999)", {.arms = 4});
  feed(*used, 0, 0, 5000);
  for (const auto* policy : {&used, &fresh}) (*policy)->start_game({});
  Random random;
  for (int t = 0; t < 5000; ++t) {
    const std::size_t arm = fresh->choice();
    REQUIRE(used->choice() == arm);
    const double reward = random.below(4) < arm ? 1 : 0;
    for (const auto* policy : {&used, &fresh}) (*policy)->get_reward(arm, reward);
  }
}

TEST_CASE("the splits that GLR passes over never hold its statistic") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(Key{{seed}});
    GlrStatistic statistic;
    double mean = 0;
    for (int n = 0; n < 240; ++n) {
      if (n % 80 == 0) mean = random.uniform();
      statistic.add(random.uniform() < mean ? 1 : 0);
      const double value = statistic.value(kl_bernoulli);
      const double spread = statistic.mean() * (1 - statistic.mean());
      REQUIRE(statistic.value(kl_bernoulli, 0.99 * value * spread) == value);
      const auto square = [](double x, double y) { return (x - y) * (x - y); };
      const double squares = statistic.value(square);
      REQUIRE(statistic.value(square, 0.99 * squares) == squares);
      REQUIRE(statistic.value(square, 1.01 * squares) == 0);
    }
  }
}

}  // namespace manyarms::test
