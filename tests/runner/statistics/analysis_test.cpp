#include "runner/statistics/analysis.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "runner/games/common/arm_measures.hpp"
#include "runner/statistics/curves.hpp"
#include "tests/runner/statistics/made_up.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/program.hpp"

namespace manyarms::test {
namespace {

using doctest::Approx;
using Cells = std::vector<std::size_t>;

/// Twenty values that alternate about a mean.
std::vector<double> around(double mean, double swing = 1) {
  std::vector<double> sample(20, mean);
  for (double& value : sample) value += swing = -swing;
  return sample;
}

ProblemAnalysis analyse_one(const std::vector<std::vector<double>>& samples) {
  return analyse(made_up({samples})).problems[0];
}

TEST_CASE("pairing finds a difference that the spread would hide") {
  const ProblemAnalysis analysis = analyse_one({around(101, 50), around(100, 51)});
  CHECK(analysis.ranking == Cells{1, 0});
  CHECK(analysis.winner == 1);
  CHECK(analysis.verdict.starts_with("B wins"));
  CHECK(contains(analysis.verdict, "20 repetitions can miss a bad run that comes 14%"));
  const Comparison pair = analysis.comparisons.at(0);
  CHECK(pair.difference.mean == 1);
  CHECK(*pair.difference.std_error == Approx(1 / std::sqrt(19.0)));
  const Comparison reversed = *analysis.compare(1, 0);
  CHECK(reversed.a == 1);
  CHECK(reversed.difference.mean == -1);
  CHECK(reversed.difference.interval->low == -pair.difference.interval->high);
  CHECK(!analysis.compare(1, 1));
}

TEST_CASE("a pair that passes alone may not pass among many") {
  const std::vector<double> a = around(10, 0);
  const std::vector<double> b = around(10.5);
  CHECK(analyse_one({a, b}).winner == 0);
  const ProblemAnalysis crowded = analyse_one({a, b, around(11, 9)});
  CHECK(*crowded.comparisons[0].p_adjusted == Approx(3 * *crowded.comparisons[0].p_value));
  CHECK(!crowded.comparisons[0].winner);
  CHECK(crowded.verdict.starts_with("No winner: A is undecided against B and C."));
}

TEST_CASE("one repetition gives no interval and no winner") {
  const ProblemAnalysis analysis = analyse_one({{1}, {500}});
  CHECK(!analysis.summaries[0]->score.std_error);
  CHECK(!analysis.summaries[0]->score.interval);
  CHECK(!analysis.comparisons[0].p_adjusted);
  CHECK(!analysis.comparisons[0].winner);
  CHECK(contains(analysis.verdict, "it takes 6 repetitions"));
}

TEST_CASE("without variance, six repetitions decide a pair, but rounding never does") {
  const auto constant = [](std::size_t count, double a, double b) {
    return analyse_one({std::vector(count, a), std::vector(count, b)});
  };
  CHECK(!constant(5, 0, 9).winner);
  CHECK(constant(6, 0, 9).winner == 0);
  const ProblemAnalysis rounded = constant(50, 0.1 + 0.2, 0.3);
  CHECK(!rounded.winner);
  CHECK(rounded.summaries[0]->rank == 1.5);
}

TEST_CASE("standings count pairs, share tied ranks, and put a failure last") {
  const Analysis analysis =
      analyse(made_up({{around(9), around(1), around(1)}, {{}, around(5), around(2)}}));
  CHECK(analysis.problems[0].unbeaten == Cells{1, 2});
  CHECK(
      analysis.problems[0].verdict.starts_with("No winner: B is undecided against C. It beats A."));
  CHECK(analysis.problems[1].comparisons.size() == 1);
  CHECK(analysis.problems[1].verdict.ends_with("Left out as failed: A."));
  using Row = std::tuple<std::string, std::size_t, std::size_t, std::size_t, std::size_t, double>;
  std::vector<Row> rows;
  rows.reserve(analysis.standings.size());
  for (const Standing& s : analysis.standings) {
    rows.emplace_back(s.label, s.wins, s.undecided, s.losses, s.failures, s.mean_rank);
  }
  CHECK(rows ==
        std::vector<Row>{{"C", 2, 1, 0, 0, 1.25}, {"B", 1, 1, 1, 0, 1.75}, {"A", 0, 0, 2, 1, 3}});
}

TEST_CASE("a lone survivor has not won") {
  CHECK(!analyse_one({{}, around(1)}).winner);
  CHECK(analyse_one({{}, {}}).verdict == "No winner: A and B failed.");
}

TEST_CASE("an unfinished run is not analysed") {
  CHECK(contains(refusal([] { analyse(made_up({{{1, 2}, {1}}})); }), "unfinished"));
}

TEST_CASE("a mean that a few runs dominate is marked, with no warning") {
  const auto is_dominated = [](std::size_t count, double bad) {
    std::vector<double> sample(count, 40);
    for (std::size_t i = 0; i < count; i += 15) sample[i] = bad;
    const Analysis analysis = analyse(made_up({{sample}}));
    CHECK(analysis.warnings.empty());
    return analysis.problems.at(0).summaries.at(0)->is_dominated;
  };
  CHECK(is_dominated(30, 3000));
  CHECK(!is_dominated(5000, 3000));
  CHECK(!is_dominated(30, 200));

  const Ran ran = run_manyarms({"run", "--family=Gaussian(sigma=2)", "--means=0,0.5,1",
                                "--repetitions=100", "--policy=MOSS(lower=0,amplitude=1)"});
  CHECK(contains(ran.out, "half comes from 6 of 100. Use about 3000 repetitions."));
  CHECK(!contains(ran.err, "dominate"));
}

TEST_CASE("curves and shares follow a known game") {
  const Results results =
      run_experiment({.horizon = 1000,
                      .repetitions = 3,
                      .policies = {{"TakeFixedArm(armIndex=0)"}},
                      .problems = {{.segments = {{0, {0.9, 0.1}}, {500, {0.1, 0.9}}}}}});
  const ProblemResults& problem = results.problems[0];
  const Summary summary = *analyse(results).problems[0].summaries[0];
  CHECK(summary.score.mean == Approx(400));
  CHECK(best_arm_measure.of(results.problems[0], results.problems[0].cells[0]) == 0.5);
  const Curves curves = curves_of(problem, problem.cells[0], summary.score);
  for (std::size_t c = 0; c < problem.checkpoints.size(); ++c) {
    const auto t = static_cast<double>(problem.checkpoints[c]);
    CHECK(curves.regret.at(c) == Approx(0.8 * std::max(t - 500, 0.0)));
    CHECK(curves.std_error.at(c) == 0);
    CHECK(curves.best_arm_rate.at(c) == (t <= 500 ? 1 : 0));
  }
}

/// Whether two policies of one law have a winner where the doubling of their games stops.
bool has_false_winner(Random& random, bool shares_level) {
  Results looks;
  looks.repetitions = 1600;
  looks.start_doubling();
  Regrets regrets{{{}, {}}};
  while (true) {
    for (std::vector<double>& sample : regrets[0]) {
      while (sample.size() < looks.repetitions) sample.push_back(random.uniform());
    }
    Results results = made_up(regrets);
    results.max_repetitions = shares_level ? looks.max_repetitions : 0;
    const ProblemAnalysis analysis = analyse(results).problems[0];
    if (analysis.is_settled || !looks.take_next_look()) return analysis.winner.has_value();
  }
}

TEST_CASE("doubling the games keeps the level, which it would lose if the looks didn't share it" *
          doctest::test_suite("statistical")) {
  Random random(Key{{31}});
  int shared = 0;
  int unshared = 0;
  for (int trial = 0; trial < 800; ++trial) {
    shared += has_false_winner(random, true);
    unshared += has_false_winner(random, false);
  }
  CHECK(shared <= 0.05 * 800);
  CHECK(unshared > 0.1 * 800);
}

TEST_CASE("a problem is settled by the pairs of its leader, or of its baseline") {
  const auto sample = [](double mean, double swing) {
    std::vector<double> values(100, mean);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += i % 2 == 0 ? swing : -swing;
    return values;
  };
  const auto is_settled = [](const Regrets& regrets, const std::string& baseline = "") {
    Results results = made_up(regrets);
    results.max_repetitions = 10'000;
    return analyse(results, {}, baseline).problems[0].is_settled;
  };
  const Regrets open_behind{{sample(50, 0), sample(100, 0), sample(100, 9), {}}};
  CHECK(is_settled(open_behind));
  CHECK(!is_settled(open_behind, "B"));
  // Equal means are close only if the interval, of 2.8 standard errors, is within 1%.
  CHECK(is_settled({{sample(100, 0), sample(100, 3.4)}}));
  CHECK(!is_settled({{sample(100, 0), sample(100, 3.7)}}));

  Results capped = made_up({{sample(50, 0), sample(100, 0)}, {sample(100, 0), sample(100, 9)}});
  capped.max_repetitions = capped.repetitions;
  const Analysis analysis = analyse(capped);
  CHECK(contains(analysis.verdict, "reached their cap"));
  CHECK(!contains(analysis.problems[0].verdict, "cap"));
}

TEST_CASE("a curve at a checkpoint is the result of a game that ends there") {
  const auto run = [](std::uint64_t horizon) {
    return run_experiment({.horizon = horizon,
                           .repetitions = 40,
                           .policies = {{"SparseklUCB(sparsity=2)"}},
                           .problems = {{.means = {0.8, 0.6}, .zeros = 3}}});
  };
  const Results results = run(400);
  const ProblemResults& problem = results.problems[0];
  const Summary summary = *analyse(results).problems[0].summaries[0];
  const Curves curves = curves_of(problem, problem.cells[0], summary.score);
  const auto half = static_cast<std::size_t>(std::ranges::find(problem.checkpoints, 200) -
                                             problem.checkpoints.begin());
  const Estimate shorter = estimate_of(run(200).problems[0].cells[0].regrets);
  CHECK(curves.regret.at(half) == Approx(shorter.mean));
  CHECK(curves.std_error.at(half) == Approx(shorter.std_error));
  CHECK(curves.band.at(half).high > shorter.mean + 2 * shorter.std_error);
  CHECK(curves.band.back().high == summary.score.interval->high);
  REQUIRE(summary.phase_shares.size() == 3);
  CHECK(summary.phase_shares[0].value + summary.phase_shares[1].value +
            summary.phase_shares[2].value ==
        Approx(1));
  CHECK(curves.phase_rates[0].front() == 1);
}

}  // namespace
}  // namespace manyarms::test
