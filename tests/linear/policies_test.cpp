#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <manyarms/distributions.hpp>

#include "plugins/note_book.hpp"
#include "tests/linear/shown_policy.hpp"
#include "tests/support/program.hpp"
#include "tests/support/widths.hpp"

namespace manyarms::test {
namespace {

const std::vector<std::string> linear_policies{"LinUCB",   "OFUL",       "LinTS",      "LinGreedy",
                                               "SquareCB", "LogisticTS", "SALasso",    "THLasso",
                                               "DRLasso",  "ESTC",       "LassoBandit"};

constexpr ContextLayout drawn_rows{
    .dimension = 11, .has_arm_rows = true, .is_fixed = false, .has_intercept = false};
constexpr ContextLayout one_context{.dimension = 5, .is_fixed = false};

struct LinearGame {
  std::string spec;
  ContextLayout layout = drawn_rows;
  std::size_t arms = 4;
  std::uint64_t rounds = 80;
  double reward_unit = 1;
  bool scales_columns = false;

  /// It calls `watch` after each choice, and returns the choices and then the last indexes.
  std::vector<double> play(const std::function<void(ShownPolicy&, std::size_t)>& watch = {}) const {
    const bool is_logistic = spec.starts_with("LogisticTS");
    Problem problem = is_logistic ? Problem{.arms = arms} : gaussian_problem(arms);
    problem.horizon = rounds;
    ContextLayout scaled = layout;
    scaled.sigma *= reward_unit;
    ShownPolicy shown(spec, problem, scaled);
    Random random(Key{{7}});
    std::vector<double> record;
    std::vector<double> signals(shown.rows);
    for (std::uint64_t t = 0; t < rounds; ++t) {
      for (std::size_t row = 0; row < shown.rows; ++row) {
        for (std::size_t j = 0; j < layout.dimension - (layout.has_intercept ? 1 : 0); ++j) {
          const double entry = draw_normal(random);
          shown.set(row, j, scales_columns ? std::ldexp(entry, 9 * (int(j) % 5) - 20) : entry);
          if (j == 0) signals[row] = entry;
        }
      }
      const std::size_t arm = shown.policy.numbered_choice(static_cast<ChoiceNumber>(t));
      if (watch) watch(shown, arm);
      record.push_back(static_cast<double>(arm));
      const double mean = layout.has_arm_rows
                              ? signals[arm]
                              : signals[0] * (static_cast<double>(arm % 3) - 1) + 0.3;
      const double reward = mean + draw_normal(random) / 2;
      shown.policy.numbered_reward(arm, is_logistic ? double(reward > 0) : reward * reward_unit,
                                   static_cast<ChoiceNumber>(t));
    }
    for (std::size_t arm = 0; arm < arms; ++arm) {
      record.push_back(shown.policy.index_at(arm, rounds) / reward_unit);
    }
    return record;
  }
};

/// Each policy at its defaults, on each layout that it takes.
std::vector<LinearGame> default_games() {
  std::vector<LinearGame> games;
  for (const std::string& name : linear_policies) {
    games.push_back({name, drawn_rows});
    if (name != "DRLasso") games.push_back({name, one_context});
  }
  return games;
}

TEST_CASE("under the defaults, the units of the columns and of the rewards change no choice") {
  for (LinearGame game : default_games()) {
    for (const double sigma : {0.0, 0.5}) {
      INFO(game.spec, ", arms' rows: ", game.layout.has_arm_rows, ", sigma: ", sigma);
      game.layout.sigma = sigma;
      const std::vector<double> plain = game.play();
      LinearGame scaled = game;
      scaled.scales_columns = true;
      CHECK(scaled.play() == plain);
      if (game.spec == "LogisticTS") continue;
      for (const double unit : {0x1p-30, 0x1p12}) {
        scaled.reward_unit = unit;
        CHECK(scaled.play() == plain);
      }
    }
  }
  for (const char* spec : {"LinUCB(ridge=1)", "SALasso(lambda0=0.2)"}) {
    CHECK(LinearGame{.spec = spec, .scales_columns = true}.play() != LinearGame{spec}.play());
  }
}

TEST_CASE("choices and indexes have the same bits at every vector width") {
  for (LinearGame game : default_games()) {
    INFO(game.spec);
    game.layout.is_single = game.layout.has_arm_rows;
    game.layout.dimension = game.layout.has_arm_rows ? 45 : 11;
    game.rounds = 60;
    const std::vector<double> widest = game.play();
    for_each_width([&] { CHECK(game.play() == widest); });
  }
}

TEST_CASE("lazy widths choose an arm of the highest index, as all the widths do") {
  for (const char* spec : {"LinUCB", "OFUL", "LinUCB(alpha=3, ridge=0.01)", "LinUCB(alpha=0)"}) {
    for (const ContextLayout& layout : {drawn_rows, one_context}) {
      const LinearGame game{spec, layout, 12, 500, 1, true};
      int misses = 0;
      game.play([&](ShownPolicy& shown, std::size_t chosen) {
        const double index = shown.policy.index_at(chosen, 0);
        for (std::size_t arm = 0; arm < game.arms; ++arm) {
          misses += shown.policy.index_at(arm, 0) > index ? 1 : 0;
        }
      });
      CHECK_MESSAGE(misses == 0, std::string(spec));
    }
  }
}

TEST_CASE("stated chances are those of the choices, and reading them changes none") {
  for (LinearGame game : default_games()) {
    // These two move on with each choice, and are tested below.
    if (game.spec == "DRLasso" || game.spec == "LassoBandit") continue;
    if (game.spec.ends_with("TS")) continue;  // They state none.
    INFO(game.spec, ", arms' rows: ", game.layout.has_arm_rows);
    game.rounds = 9;
    std::vector<double> chances(game.arms);
    const auto read = [&](ShownPolicy& shown, std::size_t) {
      REQUIRE(shown.policy.next_chances(chances));
    };
    CHECK(game.play(read) == game.play());
    int round = 0;
    game.play([&](ShownPolicy& shown, std::size_t arm) {
      if (round++ % 4 != 0) return;
      shown.policy.allow(arm, round != 5);
      read(shown, arm);
      if (round == 5) CHECK(chances[arm] == 0);
      std::vector<double> seen(game.arms);
      for (int i = 0; i < 4000; ++i) seen[shown.policy.numbered_choice(0)] += 1.0 / 4000;
      for (arm = 0; arm < game.arms; ++arm) {
        const double error = std::sqrt(chances[arm] * std::abs(1 - chances[arm]) / 4000);
        CHECK(std::abs(seen[arm] - chances[arm]) <= 4 * error + 1e-9);
      }
    });
  }
}

TEST_CASE("with one context, LinTS draws each arm's score from its own posterior") {
  // With the intercept alone, an arm with n rewards that sum to s draws from N(s, n + 1)/(n + 1).
  ShownPolicy shown("LinTS(v=1, ridge=1)", gaussian_problem(2), {});
  for (int i = 0; i < 3; ++i) shown.policy.get_reward(1, 1);
  double share = 0;
  for (int i = 0; i < 40'000; ++i) share += static_cast<double>(shown.policy.choice()) / 40'000.0;
  CHECK(std::abs(share - std::erfc(-0.75 / std::sqrt(2 * 1.25)) / 2) < 0.009);
}

TEST_CASE("DRLasso explores at its stated rate, and otherwise takes the first of equal arms") {
  ShownPolicy shown("DRLasso(start=3, lambda1=0.25)", gaussian_problem(4), drawn_rows);
  std::vector<double> chances(4);
  for (int t = 1; t < 6; ++t) {
    const double explores = t < 3 ? 1 : 0.25 * std::sqrt(std::log(11.0 * t) / t);
    REQUIRE(shown.policy.next_chances(chances));
    CHECK(chances[0] == doctest::Approx(1 - 0.75 * explores));
    CHECK(chances[3] == doctest::Approx(explores / 4));
    shown.policy.numbered_choice(t);
  }
}

TEST_CASE("LassoBandit forces blocks 1, 2, 4 and 8") {
  ShownPolicy shown("LassoBandit(q=2)", gaussian_problem(3), one_context);
  std::vector<double> chances(3);
  for (int t = 0; t < 60; ++t) {
    const int number = t / 6 + 1;
    const bool is_forced = number == 1 || number == 2 || number == 4 || number == 8;
    REQUIRE(shown.policy.next_chances(chances));
    CHECK(chances[t / 2 % 3] == (is_forced ? 1 : 1.0 / 3));
    CHECK(chances[shown.policy.numbered_choice(t)] > 0);
  }
}

TEST_CASE("with one context, centring takes the mean of whole rows, with every arm's block") {
  // The same rows are given as one context, and spread out as each arm's own row.
  ShownPolicy shared("SALasso(centre=true)", gaussian_problem(3),
                     {.dimension = 2, .is_fixed = false, .has_intercept = false});
  ContextLayout wide = drawn_rows;
  wide.dimension = 6;
  ShownPolicy spread("SALasso(centre=true)", gaussian_problem(3), wide);
  Random random;
  for (std::size_t t = 0; t < 50; ++t) {
    for (std::size_t j = 0; j < 2; ++j) {
      const double entry = 1 + draw_normal(random);
      shared.set(0, j, entry);
      for (std::size_t arm = 0; arm < 3; ++arm) spread.set(arm, 2 * arm + j, entry);
    }
    const double reward = 3 * static_cast<double>(t % 3) + draw_normal(random);
    for (ShownPolicy* shown : {&shared, &spread}) shown->policy.get_reward(t % 3, reward);
  }
  CHECK(shared.policy.index_at(2, 50) != 0);
  for (std::size_t arm = 0; arm < 3; ++arm) {
    CHECK(shared.policy.index_at(arm, 50) == spread.policy.index_at(arm, 50));
  }
}

TEST_CASE("a linear policy refuses a value or a problem that it can't take, and says why") {
  const auto reason = [](const std::string& spec, const ContextLayout& layout = drawn_rows) {
    Problem problem = gaussian_problem(3);
    problem.horizon = 100'000;
    return refusal([&] { ShownPolicy(spec, problem, layout); });
  };
  for (const std::string spec :
       {"LinUCB(ridge=0)", "LinUCB(sigma=0)", "LinUCB(alpha=-1)", "OFUL(delta=1)", "OFUL(norm=-1)",
        "LinTS(v=-1)", "LinGreedy(epsilon=1.5)", "SquareCB(gamma=-1)", "SquareCB(exponent=-1)",
        "SALasso(lambda0=0)", "DRLasso(clip=0)", "ESTC(explore=0)", "LassoBandit(q=0)",
        "LassoBandit(h=0)"}) {
    const std::size_t open = spec.find('(') + 1;
    CHECK_MESSAGE(contains(reason(spec), spec.substr(open, spec.find('=') - open)), spec);
  }
  CHECK(contains(reason("LogisticTS"), "bound"));
  CHECK(contains(reason("DRLasso", one_context), "features"));
  CHECK(contains(reason("DRLasso", {.dimension = 3, .has_arm_rows = true}), "features"));
  ContextLayout huge = drawn_rows;
  huge.dimension = 1'000'000;
  huge.memory = 1e9;
  for (const std::string& name : linear_policies) {
    if (name != "LogisticTS") CHECK_MESSAGE(contains(reason(name, huge), "GB of memory"), name);
  }
}

TEST_CASE("a linear policy warns where its rule or its model can't suit the problem") {
  const auto warns = [](const std::string& spec, const ContextLayout& layout,
                        Problem problem = gaussian_problem(3)) {
    NoteBook warnings;
    problem.horizon = 100;
    ShownPolicy(spec, problem, layout).policy.warn({}, warnings);
    return !warnings.notes.empty();
  };
  for (const char* spec : {"SALasso", "THLasso", "LinGreedy(epsilon=0)", "ESTC(centre=true)",
                           "LassoBandit(centre=true)"}) {
    CHECK(warns(spec, one_context));
    CHECK_FALSE(warns(spec, drawn_rows));
  }
  CHECK(warns("SALasso", {.dimension = 3, .has_arm_rows = true}));
  CHECK_FALSE(warns("LinGreedy", one_context));
  ContextLayout with_intercept = drawn_rows;
  with_intercept.has_intercept = true;
  for (const std::string& name : linear_policies) {
    const Problem clicks{.arms = 3};
    CHECK_MESSAGE(warns(name, drawn_rows, clicks) == (name != "LogisticTS"), name);
    CHECK_FALSE_MESSAGE(warns(name, with_intercept, clicks), name);
  }
}

}  // namespace
}  // namespace manyarms::test
