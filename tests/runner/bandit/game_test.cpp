#include "runner/games/bandit/game.hpp"

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <manyarms/distributions.hpp>
#include <manyarms/kl.hpp>

#include "runner/run/ranks/wire.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/widths.hpp"

using namespace manyarms;
using namespace manyarms::test;

namespace {

const GivenProblem sparse{.family = "Gaussian", .means = {0.9, 0.7, -0.2}, .zeros = 5};

struct Played {
  double regret = 0;
  Tally tally;
  std::vector<Round> rounds;
};

Played play_game(const Plan& plan, std::size_t cell, std::uint64_t repetition, bool watched) {
  Played played;
  RoundCounter counter;
  const Watcher watcher = [&](const Round& round) { played.rounds.push_back(round); };
  const auto simulator = make_bandit_simulator(plan, {0, cell}, watched ? watcher : Watcher());
  played.regret = simulator->play(repetition, played.tally, counter);
  simulator->finish(played.tally);
  return played;
}

}  // namespace

TEST_CASE(
    "A game in stretches is the game played round by round, and its curves count its rounds") {
  std::vector<GivenProblem> problems(4, sparse);
  problems[1].delay = 3;
  problems[2].batch = 7;
  problems[3].shuffle = true;
  for (const GivenProblem& problem : problems) {
    const Plan plan =
        make_plan({.horizon = 6000,
                   .policies = {{"klUCB"}, {"SparseklUCB(sparsity=2)"}, {"Uniform"}, {"UCB"}},
                   .problems = {problem}},
                  bundled());
    const std::vector<std::uint64_t>& checkpoints = plan.problems[0].description.checkpoints;
    for (std::size_t cell = 0; cell < 4; ++cell) {
      const Played watched = play_game(plan, cell, 3, true);
      CHECK(pack(watched.tally) == pack(play_game(plan, cell, 3, false).tally));
      REQUIRE(watched.rounds.size() == 6000);
      double regret = 0;
      double best_pulls = 0;
      std::size_t c = 0;
      for (std::size_t t = 0; t < 6000; ++t) {
        regret += 0.9 - plan.problems[0].lineup.means[watched.rounds[t].arm];
        best_pulls += watched.rounds[t].arm == 0 ? 1 : 0;
        if (t + 1 < checkpoints[c]) continue;
        REQUIRE(watched.tally.sums.at("regret")[c].value() ==
                doctest::Approx(regret).epsilon(1e-10));
        REQUIRE(watched.tally.sums.at("best_pulls")[c++].value() == best_pulls);
      }
      CHECK(watched.regret == doctest::Approx(regret));
    }
  }
}

TEST_CASE("Games that are added to a tally together give the bits that they give one by one") {
  const Plan plan = make_plan(
      {.horizon = 60, .policies = {{"SparseklUCB(sparsity=2)"}}, .problems = {sparse}}, bundled());
  Tally singly;
  for (std::uint64_t game = 0; game < 100; ++game)
    singly.merge(play_game(plan, 0, game, false).tally);
  for_each_width([&] {
    Tally together;
    RoundCounter counter;
    const auto simulator = make_bandit_simulator(plan, {0, 0}, {});
    for (std::uint64_t game = 0; game < 100; ++game) simulator->play(game, together, counter);
    simulator->finish(together);
    CHECK(pack(together) == pack(singly));
    CHECK(pack_histograms(together.histograms) == pack_histograms(singly.histograms));
  });
}

TEST_CASE("The n-th pull of an arm pays the same to every policy, and differs by repetition") {
  GivenProblem problem = sparse;
  problem.shuffle = true;
  const Plan plan = make_plan(
      {.horizon = 2000, .policies = {{"Uniform"}, {"klUCB"}}, .problems = {problem}}, bundled());
  const auto rewards = [&](std::size_t cell, std::uint64_t repetition, std::size_t arm) {
    std::vector<double> paid;
    for (const Round& round : play_game(plan, cell, repetition, true).rounds) {
      if (round.arm == arm) paid.push_back(round.reward);
    }
    paid.resize(arm == 0 ? 150 : 2);
    return paid;
  };
  for (const std::size_t arm : {0, 2, 7}) CHECK(rewards(0, 0, arm) == rewards(1, 0, arm));
  CHECK(rewards(0, 0, 0) != rewards(0, 1, 0));
  CHECK(rewards(0, 0, 6) != rewards(0, 0, 7));
}

TEST_CASE("A cell's results depend on no other cell, and on no label") {
  const Cell alone = play("klUCB", sparse, 500, 20);
  const Results crowd = run_experiment({.horizon = 500,
                                        .repetitions = 20,
                                        .policies = {{"UCB"}, {"KL_UCB( c = 1 )", "other"}},
                                        .problems = {{.means = {0.5, 0.6}}, sparse}});
  CHECK(crowd.problems[1].cells[1].regrets == alone.regrets);
  CHECK(pack(crowd.problems[1].cells[1].tally) == pack(alone.tally));
}

TEST_CASE("A sum is the same in any order and grouping, and close to the exact one") {
  CHECK_PROPERTY([] {
    Random random(Key{{*rc::gen::arbitrary<std::uint64_t>()}});
    const int spread = *rc::gen::element(1, 40, 600);
    std::vector<double> terms(*rc::gen::inRange(1, 200));
    long double exact = 0;
    long double size = 0;
    Sum forwards;
    for (double& term : terms) {
      term = std::ldexp(draw_normal(random), static_cast<int>(random.below(spread)) - spread / 2);
      forwards.add(term);
      exact += term;
      size += std::abs(term);
    }
    std::shuffle(terms.begin(), terms.end(), random);
    std::array<Sum, 3> groups;
    for (const double term : terms) groups.at(random.below(3)).add(term);
    groups[2].merge(groups[0]);
    groups[1].merge(groups[2]);
    RC_ASSERT(groups[1].value() == forwards.value());
    Sum in_vectors;
    in_vectors.add_all(std::span(terms).first(terms.size() / 2));
    in_vectors.add_all(std::span(terms).subspan(terms.size() / 2));
    using Bytes = std::array<char, sizeof(Sum)>;
    RC_ASSERT(std::bit_cast<Bytes>(in_vectors) == std::bit_cast<Bytes>(forwards));
    RC_ASSERT(std::abs(forwards.value() - exact) <= 1e-15 * size);
  });
}

TEST_CASE(
    "Lazy choices are greatest in long games of many arms, as arms come, go and are forgotten") {
  constexpr std::size_t arms = 60;
  for (const auto& [spec, gaussian] :
       {std::pair{"klUCB", true}, {"klUCB", false}, {"UCB", true}, {"UCB", false}}) {
    const std::string name = std::string(spec) + (gaussian ? ", Gaussian" : "");
    INFO(name);
    const auto policy =
        make_policy(spec, gaussian ? gaussian_problem(arms) : Problem{.arms = arms});
    Random random(Key{{7}});
    std::vector<bool> allowed(arms, true);
    std::size_t last = 0;
    int lesser = 0;
    // Long enough for the highest rung. A sample of the rounds is checked, most of them changes of
    // arm.
    for (std::uint64_t t = 0; t < 700'000; ++t) {
      const std::size_t arm = policy->choice();
      if ((arm != last && (t < 5000 || t % 4 == 0)) || t % 97 == 0) {
        const double index = allowed[arm] ? policy->index_at(arm, t) : -infinity;
        for (std::size_t a = 0; a < arms; ++a)
          lesser += allowed[a] && policy->index_at(a, t) > index;
      }
      const double mean = arm < 5 ? 0.7 - 0.03 * static_cast<double>(arm) : 0.1;
      policy->get_reward(arm, gaussian ? mean + draw_normal(random) / 2 : random.uniform() < mean);
      last = arm;
      if (t % 5003 == 0) {
        const std::size_t other = 1 + random.below(arms - 1);
        if (t % 3 == 0) policy->forget(other);
        allowed[other].flip();
        policy->allow(other, allowed[other]);
      }
    }
    CHECK(lesser == 0);
  }
}

TEST_CASE("A game that opens with rewards doesn't depend on the game before") {
  const auto choices = [](Policy& policy, std::uint64_t key, int rounds) {
    policy.start_game(Key{{key}});
    Random random(Key{{key, 1}});
    std::vector<std::size_t> arms;
    for (int t = 0; t < rounds; ++t) {
      const std::size_t arm = t < 24 ? t % 8 : policy.choice();
      policy.get_reward(arm, random.uniform() < 0.5 ? 1 : 0);
      arms.push_back(arm);
    }
    return arms;
  };
  const auto used = make_policy("klUCB", {.arms = 8});
  for (std::uint64_t key = 0; key < 100; ++key) {
    choices(*used, 1000, 3000);
    CHECK(choices(*used, key, 100) == choices(*make_policy("klUCB", {.arms = 8}), key, 100));
  }
}
