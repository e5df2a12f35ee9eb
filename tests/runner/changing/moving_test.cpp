// Means that are formulas in t or n.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "runner/games/bandit/game.hpp"
#include "tests/runner/experiment/study_text.hpp"

namespace manyarms::test {
namespace {

std::string stay_on(int arm) { return fmt::format("'TakeFixedArm(armIndex={})'", arm); }

Cell cell_of(const std::string& keys, const std::string& policy, std::uint64_t repetitions = 1) {
  Experiment study = study_of(keys, policy);
  study.repetitions = repetitions;
  return run_experiment(study).problems[0].cells[0];
}

/// The first game of a cell, played round by round, and its regret.
std::pair<std::vector<Round>, double> watched(const Plan& plan, std::size_t cell) {
  std::vector<Round> rounds;
  Tally tally;
  RoundCounter counter;
  const double regret = make_bandit_simulator(plan, {0, cell}, [&](const Round& round) {
                          rounds.push_back(round);
                        })->play(0, tally, counter);
  return {rounds, regret};
}

TEST_CASE("a restless problem scores as its segments do") {
  const std::string steps = "horizon = 1000\nfamily = 'Constant'\nshuffle = true\ndelay = 3\n";
  const Cell formulas =
      cell_of(steps + "means = ['0.25 + 0.5*(t<300)', 0.5]\nzeros = 1", "'UCB'", 5);
  const Cell segments = cell_of(steps +
                                    "zeros = 1\nsegments = [{ start = 0, means = [0.75, 0.5] }, { "
                                    "start = 300, means = [0.25, 0.5] }]",
                                "'UCB'", 5);
  CHECK(formulas.regrets == segments.regrets);
  for (const auto name :
       {series::regret, series::best_pulls, series::pulls, series::reward, series::final_pick}) {
    CHECK(formulas.tally.means(name) == segments.tally.means(name));
  }
}

TEST_CASE("a game scores alike whether all its means are kept, only the best, or none") {
  for (const int horizon : {90'001, 220'001, 260'001}) {
    const std::string keys = fmt::format(
        "horizon = {}\nmeans = ['0.25 + 0.5*(t<70000)', 0.5, '0.125*(t<9)', '0.125*(t<10)', "
        "'0.125*(t<11)', '0.125*(t<12)']",
        horizon);
    CHECK(cell_of(keys, stay_on(0), 4).regrets == std::vector(4, 0.25 * (horizon - 70'000)));
  }
}

TEST_CASE("points of a sweep share a best split only if their true means are the same") {
  const auto regrets_of = [](const std::string& sweep) {
    std::vector<double> regrets;
    const std::string keys =
        "horizon = 300\nfamily = 'Gaussian(sigma=s, min=0, max=3)'\n"
        "means = ['0.9 - n/T', '0.1 + a*n/T']\nsweep = ";
    const Results results = run_experiment(study_of(keys + sweep, stay_on(0)));
    regrets.reserve(results.problems.size());
    for (const auto& problem : results.problems) {
      regrets.push_back(problem.cells[0].regrets[0]);
    }
    return regrets;
  };
  std::vector<double> alone;
  for (const char* point :
       {"s = [0.1], a = [1]", "s = [0.1], a = [2]", "s = [1], a = [1]", "s = [1], a = [2]"}) {
    alone.push_back(regrets_of(fmt::format("{{ {} }}", point))[0]);
  }
  CHECK(std::ranges::is_permutation(regrets_of("{ s = [0.1, 1], a = [1, 2] }"), alone));
}

TEST_CASE("an arm pays the same to every policy at a step, and streaks change nothing") {
  for (const std::string step : {"t", "n"}) {
    const std::string keys = fmt::format(
        "horizon = 700\nfamily = 'Beta'\nshuffle = true\nmeans = ['0.9 - {0}/1000', "
        "'0.6*exp(-{0}/900)', 0.4]",
        step);
    const Plan plan = plan_study(keys, "'UCB', 'Uniform'");
    std::map<std::pair<std::size_t, std::uint64_t>, double> paid;
    int met_again = 0;
    for (std::size_t cell = 0; cell < 2; ++cell) {
      std::map<std::size_t, std::uint64_t> pulls;
      for (const Round& round : watched(plan, cell).first) {
        const auto [earlier, is_new] = paid.emplace(
            std::pair(round.arm, step == "t" ? round.t : pulls[round.arm]++), round.reward);
        met_again += is_new ? 0 : 1;
        REQUIRE(earlier->second == round.reward);
      }
    }
    CHECK(met_again > 150);
    CHECK(watched(plan, 0).second == cell_of(keys, "'UCB'").regrets[0]);
  }
}

TEST_CASE("a moved arm is the arm of that mean, in every family") {
  const std::vector<double> means{0.9, 0.9, 0, 0.35};
  for (const char* family :
       {"Bernoulli", "Beta(concentration=5)", "Binomial(draws=4)", "Constant", "Exponential(max=1)",
        "Gamma", "Gamma(shape=3)", "Gamma(scale=2, max=1)", "Gaussian(min=0)", "UnboundedGaussian",
        "Poisson(max=2)", "Uniform(min=-1)", "Pareto(max=1)", "LogNormal(max=1)",
        "StudentT(min=0)"}) {
    INFO(family);
    const auto binding = bind_spec(bundled(), Kind::arm, parse_spec(family), {.is_family = true});
    LoadedArm moving(binding, 0.5);
    REQUIRE(moving.can_move());
    std::vector<double> truth(means.size());
    moving.true_means(means, truth);
    for (std::size_t i = 0; i < means.size(); ++i) {
      LoadedArm fixed(binding, means[i]);
      std::vector<double> expected(30);
      std::vector<double> found(30);
      fixed.start(Key{});
      fixed.draw(expected);
      moving.start(Key{});
      moving.draw_at(std::vector(30, means[i]), found, -HUGE_VAL, HUGE_VAL);
      CHECK(found == expected);
      CHECK(truth[i] == fixed.law().mean);
    }
  }
}

TEST_CASE("rested regret is against the best split, which greed may miss") {
  const std::string constant = "family = 'Constant'\nhorizon = 100\n";
  CHECK(cell_of(constant + "means = [0.5, 'n>=10']", stay_on(0)).regrets[0] == 40);
  CHECK(cell_of(constant + "means = [0.5, 'n>=10']", stay_on(1)).regrets[0] == 0);
  const Cell rotted = cell_of(constant + "means = ['1 - 2*(n>=25)', 0]", stay_on(0));
  CHECK(rotted.regrets[0] == 75);
  CHECK(rotted.tally.means(series::best_pulls).back() == 25);
  CHECK(rotted.tally.means(series::reward)[0] == -50);
  CHECK(rotted.tally.means(series::final_pick)[0] == 0);
  // One arm leaves no choice, so rounding must leave no regret.
  CHECK(cell_of("horizon = 1e5\nmeans = ['0.1 + 0.3*sin(n)^2']", stay_on(0)).regrets[0] == 0);
}

TEST_CASE("the best split is the best of all splits") {
  const std::vector<std::string> falling{"1 - n/7", "exp(-n/3)", "2*(n<4)", "0.3", "-0.2"};
  const std::vector<std::string> rising{"n/9", "2*(n>=6)", "0.5", "0.3", "1 - 1/(n+1)"};
  const std::vector<std::string> mixed{"sin(n)", "cos(2*n)", "n%3", "1 - n/7", "n/9", "0.3", "0.6"};
  Random random(Key{{3}});
  for (std::size_t trial = 0; trial < 90; ++trial) {
    const auto& pool = trial % 3 == 0 ? falling : trial % 3 == 1 ? rising : mixed;
    std::vector<std::string> formulas{pool[0]};
    for (std::size_t more = random.below(4); more > 0; --more)
      formulas.push_back(pool[random.below(pool.size())]);
    GivenProblem problem{.family = "Constant"};
    for (const std::string& formula : formulas) problem.formulas.push_back({formula});
    const Plan plan =
        make_plan({.horizon = 12, .policies = {{"Uniform"}}, .problems = {problem}}, bundled());
    const std::function<double(std::size_t, int)> best = [&](std::size_t arm, int pulls) {
      if (arm == formulas.size()) return pulls == 0 ? 0 : -HUGE_VAL;
      Evaluator mean(Formula(formulas[arm]), {}, {"n"});
      double total = 0;
      double most = -HUGE_VAL;
      for (int n = 0; n <= pulls; total += mean({static_cast<double>(n++)})) {
        most = std::max(most, total + best(arm + 1, pulls - n));
      }
      return most;
    };
    const std::vector<double>& totals = std::get<RestedArms>(plan.problems[0].source).best_totals;
    for (int pulls = 1; pulls <= 12; ++pulls) {
      CHECK(totals.at(static_cast<std::size_t>(pulls - 1)) ==
            doctest::Approx(best(0, pulls)).epsilon(1e-12));
    }
  }
}

TEST_CASE("regret on a clipped family counts the means that it pays") {
  const double paid = make_arm("Gaussian(mean=0, min=0)")->law().mean;
  const double other = make_arm("Gaussian(mean=1, min=0)")->law().mean;
  CHECK(cell_of("horizon = 10\nfamily = 'Gaussian(min=0)'\nmeans = ['t>=6', 1]", stay_on(0))
            .regrets[0] == doctest::Approx(6 * (other - paid)));
}

TEST_CASE("nothing that assumes fixed means is offered") {
  for (const char* keys : {"family = 'Gaussian'\nmeans = ['0.5 + t/T', 0.1, 0]",
                           "family = 'Gaussian'\nmeans = ['1 - n/T', 0]",
                           "markov = [{ transitions = [[1]], values = [1] }, { transitions = "
                           "[[1]], values = [0] }]"}) {
    const ProblemResults problem = plan_study(keys).results.problems[0];
    CHECK(!problem.lai_robbins);
    CHECK(!problem.sparse_bound);
    CHECK(contains(refusal([&] { plan_study(keys, "'SparseklUCB(sparsity=auto)'"); }),
                   "the means move"));
    CHECK(contains(refusal([&] { plan_study(keys, "'OracleRestart'"); }), "as segments"));
    CHECK(!cell_of(keys, "'SparseklUCB(sparsity=1)'").tally.sums.contains(series::true_support));
  }
}

TEST_CASE("a moving problem's identity has its formulas and the values that they use") {
  const auto identity = [](const std::string& keys) {
    return plan_study(keys).results.problems[0].identity;
  };
  const std::string plain = identity("let = { a = 1 }\nmeans = ['a*t/T', 0]");
  CHECK(plain == identity("let = { a = 1, b = 2 }\nmeans = ['a * t / T']\nzeros = 1"));
  CHECK(plain != identity("let = { a = 0.5 }\nmeans = ['a*t/T', 0]"));
  CHECK(plain != identity("let = { a = 1 }\nmeans = ['a*n/T', 0]"));
  CHECK(plain != identity("let = { a = 1 }\nmeans = ['a*t/T', 0, 0]"));
}

TEST_CASE("means that can't be played are refused with their place") {
  check_faults({{"means = ['n<5', 't<5']", "3:17", "both n and t"},
                {"means = [0.5, '0.5 + t/1000']", "3:15", "at t = 501"},
                {"means = ['1 - n/100']", "3:10", "at n = 101"},
                {"family = 'Gaussian'\nmeans = ['1/(t - 7)']", "4:10", "inf at t = 7"},
                {"family = 'Gaussian'\nmeans = ['sqrt(9 - t)']", "4:10", "nan at t = 10"},
                {"family = 'Uniform(max=2)'\nmeans = ['t']", "4:10", "at t = 3"},
                {"means = ['t<5', 2]", "3:17", "at t = 0"},
                {"means = ['1<t<5']", "3:10", "column"},
                {"horizon = 1e10\nmeans = ['n<5']", "4:9", "can't be computed at this size"},
                {"horizon = 2e5\nmeans = ['n<5', 'n>5', 0]", "4:9", "limit is then 100000"}});
}

TEST_CASE("an arm that can't move is refused, with the reason") {
  check_refused({"run", "--plugin", fixture("plain_c"), "--family=CConstant", "--means=0.5*t/T",
                 "--policy=Uniform"},
                {"CConstant", "move_mean_to"});
}

TEST_CASE("check finds an arm that moves only in part") {
  const Ran ran = run_manyarms({"check", "StuckArm", "--plugin", fixture("flawed")});
  CHECK(ran.status == 1);
  CHECK(contains(ran.out, "move_mean_to must set"));
}

TEST_CASE("the output names each benchmark, and the report draws the means") {
  const TempDir dir;
  const std::string file = dir.write("a.toml", R"(horizon = 300
    repetitions = 3
    policies = ["UCB"]
    problem = [{ means = [0.1, 0.2] }, { means = ["t/T", 0.5] }, { means = ["1 - n/T", 0.5] },
               { markov = [{ transitions = [[1]], values = [1] }] }])");
  const Ran ran = run_manyarms({"tournament", file, "--out", dir / "out"});
  REQUIRE(ran.status == 0);
  for (const char* words : {"best arm of each round", "best split", "best stationary mean"}) {
    CHECK(contains(ran.out, words));
  }
  const auto problems =
      nlohmann::json::parse(run_manyarms({"report", dir / "out", "--format=json"}).out)
          .at("problems");
  std::string benchmarks;
  for (const auto& problem : problems)
    benchmarks += problem.at("benchmark").get<std::string>() + " ";
  CHECK(benchmarks == "best_arm best_arm_each_round best_split best_stationary_arm ");
  CHECK(problems[1].at("means").is_null());
  CHECK(problems[1].at("formulas") == nlohmann::json{"t/T", "0.5"});
  CHECK(contains(read_file(dir / "out/report.html"), "earlier pulls"));
}

TEST_CASE("a mean that leaves its range too late to be checked fails the run" *
          doctest::test_suite("statistical")) {
  const Ran ran = run_manyarms({"run", "--means=0.5 + (t>=10000300)*(t<=10000300)",
                                "--policy=TakeFixedArm", "--horizon=2e7", "--repetitions=1"});
  CHECK(ran.status == 1);
  CHECK(contains(ran.err, "at t = 10000300"));
}

}  // namespace
}  // namespace manyarms::test
