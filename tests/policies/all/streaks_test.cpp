#include <doctest/doctest.h>

#include <array>

#include "policies/common/least_sums.hpp"
#include "tests/policies/all/every_policy.hpp"
#include "tests/support/widths.hpp"

namespace manyarms::test {
namespace {

/// Each arm's pulls after every 97th round of a game in which an arm's n-th pull pays
/// `rewards[arm][n]`. Without stretches, the policy is called for each choice and each reward.
std::vector<std::size_t> pulls_in_game(LoadedPolicy& policy,
                                       const std::vector<std::vector<double>>& rewards,
                                       bool in_stretches) {
  policy.start_game(Key{{5}});
  std::vector<detail::DrawnRewards> drawn;
  drawn.reserve(rewards.size());
  for (const std::vector<double>& own : rewards) drawn.push_back({own.data(), own.data()});
  detail::Rounds state{drawn.data(), drawn.size()};
  std::vector<std::size_t> pulls;
  for (state.end = 97; state.end + 37 < rewards.front().size(); state.end += 97) {
    while (in_stretches && state.round < state.end) {
      policy.play_stretch(state);
      if (state.is_chosen) drawn[state.arm].end += 37;
    }
    for (; state.round < state.end; ++state.round) {
      const auto number = static_cast<ChoiceNumber>(state.round);
      const std::size_t arm = policy.numbered_choice(number);
      policy.numbered_reward(arm, *drawn[arm].next++, number);
    }
    for (std::size_t arm = 0; arm < drawn.size(); ++arm) {
      pulls.push_back(drawn[arm].next - rewards[arm].data());
    }
  }
  return pulls;
}

/// `family` is an arm's spec up to its mean.
std::vector<std::vector<double>> rewards_of(const std::string& family,
                                            std::span<const double> means, std::size_t horizon) {
  std::vector<std::vector<double>> rewards(means.size(), std::vector<double>(horizon));
  for (std::size_t arm = 0; arm < means.size(); ++arm) {
    make_arm(family + "mean=" + to_text(means[arm]) + ")", arm)->draw(rewards[arm]);
  }
  return rewards;
}

TEST_CASE("a leader's walk ends where its index would, in long and close races") {
  constexpr std::size_t horizon = 20000;
  std::vector<double> means{0.62, 0.6, 0.55, 0.5, 0.2};
  means.resize(30, 0.01);
  const auto check = [&](const std::string& family, Problem problem, const std::string& keys) {
    problem.horizon = horizon;
    const auto rewards = rewards_of(family, means, horizon);
    for (const std::string start :
         {"klUCB(", "klUCBPlus(", "klUCBPlusPlus(", "klUCBloglog(", "UCB(", "MOSS(", "IMED(",
          "Thompson(", "SparseklUCB(sparsity=4,", "SparseUCB(sparsity=1,", "Index(",
          "Index(formula=\"mean + log(t)/(n + 1)^0.6\","}) {
      INFO(family, start, keys);
      LoadedPolicy policy(
          bind_spec(bundled(), Kind::policy, parse_spec(start + keys + ")"), {.horizon = horizon}),
          problem);
      CHECK(pulls_in_game(policy, rewards, true) == pulls_in_game(policy, rewards, false));
    }
  };
  check("Bernoulli(", {.arms = means.size()}, "lower=0");
  check("Bernoulli(", {.arms = means.size()}, "lower=-0.5, amplitude=2");
  check("Gaussian(", gaussian_problem(means.size()), "lower=0");
  check("Poisson(", {.arms = means.size(), .high = infinity, .family = "poisson", .deviation = 0.8},
        "lower=0");
}

TEST_CASE("a sprint makes the scan's choices, through ties and near ties, in every vector width") {
  constexpr std::size_t horizon = 2500;
  for (const std::size_t arms : {2, 5, 16}) {
    std::vector<double> means(arms);
    for (std::size_t arm = 0; arm < arms; ++arm)
      means[arm] = 0.1 + 0.01 * static_cast<double>(arm % 3);
    // Single precision can't tell the arms apart at the first offset, nor hold the second.
    for (const auto& [family, offset] : {std::pair{"Bernoulli(", 0.0},
                                         {"Gaussian(", 0.0},
                                         {"Gaussian(", 1e6},
                                         {"Constant(", 0.0},
                                         {"Constant(", 1e40}}) {
      auto rewards = rewards_of(family, means, horizon);
      for (std::vector<double>& own : rewards) {
        for (double& reward : own) reward += offset;
      }
      Problem problem = gaussian_problem(arms);
      problem.horizon = horizon;
      for (const std::string spec :
           {"UCB(lower=0, amplitude=1)", "klUCB(lower=-1, amplitude=3)", "UCBH", "EmpiricalMeans",
            "UCBalpha(alpha=1e-100, lower=0, amplitude=1e50)",
            "Index(formula=\"mean - 3/sqrt(t)/sqrt(n)\")"}) {
        CAPTURE(spec);
        CAPTURE(arms);
        const auto play = [&](bool in_stretches) {
          LoadedPolicy policy(
              bind_spec(bundled(), Kind::policy, parse_spec(spec), {.horizon = horizon}), problem);
          return pulls_in_game(policy, rewards, in_stretches);
        };
        const std::vector<std::size_t> scanned = play(false);
        for_each_width([&] { CHECK(play(true) == scanned); });
      }
    }
  }
}

TEST_CASE("the least Bernoulli sum is within the level, and for a large count nearly on it") {
  Random random(Key{{3}});
  for (int i = 0; i < 20000; ++i) {
    const double n = std::ceil(std::exp(14 * random.uniform()));
    const double q = random.open_uniform();
    const double level = 20 * random.uniform();
    const double spent = n * kl_bernoulli(least_bernoulli_sum(n, q, level) / n, q);
    INFO(n, " ", q, " ", level);
    REQUIRE(spent <= level + 1e-9);
    if (n * q * (1 - q) > 200 * level) REQUIRE(spent > 0.99 * level);
  }
}

TEST_CASE("every policy chooses in stretches as it does round by round") {
  constexpr std::size_t horizon = 3000;
  constexpr std::array means{0.0, 0.3, 0.9, 0.0, 0.75};
  constexpr std::array<std::uint64_t, 1> starts{0};
  const auto rewards = rewards_of("Bernoulli(", means, horizon);
  for (const Plugin* plugin : every_policy()) {
    std::string spec = plugin->info.name;
    if (spec.starts_with("Sparse") && spec != "SparseThompson") spec += "(sparsity=2)";
    if (spec == "GreedyOracle") continue;  // It reads the runner's means, and no reward.
    INFO(spec);
    LoadedPolicy policy(bind_spec(bundled(), Kind::policy, parse_spec(spec), {.horizon = horizon}),
                        {.arms = means.size(), .horizon = horizon});
    policy.show_truth({means.size(), starts, means, means});
    REQUIRE(policy.plays_stretches());
    CHECK(pulls_in_game(policy, rewards, true) == pulls_in_game(policy, rewards, false));
  }
}

}  // namespace
}  // namespace manyarms::test
