// Greedy play, alone or with a share ε of uniform play: see Sutton and Barto, "Reinforcement
// Learning: An Introduction", 1998. Here an arm with no reward yet counts as the best.
#include <algorithm>
#include <cmath>
#include <manyarms/index_policy.hpp>
#include <manyarms/plugin.hpp>

#include "policies/baselines/gap.hpp"
#include "policies/common/arm_pool.hpp"
#include "policies/common/exploration.hpp"
#include "policies/common/learning.hpp"

namespace manyarms {

class EmpiricalMeans : public IndexPolicy<EmpiricalMeans> {
 public:
  using IndexPolicy::IndexPolicy;
  static constexpr bool monotone = true;

  static Info info() {
    return {.name = "EmpiricalMeans",
            .summary = "The best mean so far, after one pull of each arm",
            .details =
                "The index is the mean. It never explores, so an unlucky start can cost it the "
                "best arm for good.",
            .parameters = Scale::parameters(),
            .other_names = {OtherName::preset("Greedy", "")}};
  }

  static double index(const Record& arm, const Time& /*time*/) { return arm.mean(); }
  static bool exceeds(const Record& arm, const Time& /*time*/, double q) {
    return arm.sum > q * arm.pulls;
  }

  /// These two tell the selection that the index never moves.
  static detail::Shape shape() { return detail::Shape::root; }
  static double x_at(const Time& /*time*/) { return 0; }
};

/// Plays uniformly with chance `Rate::epsilon_after(rounds)`, and greedily otherwise.
template <class Rate>
class EpsilonPolicy : public EmpiricalMeans {
 public:
  using EmpiricalMeans::EmpiricalMeans;

  void start_game(const Key& key) override {
    EmpiricalMeans::start_game(key.child(0));
    random_ = Random(key);
    allowed_.fill(records().size());
    choices_ = rewards_ = 0;
  }

  std::size_t choice() override {
    const bool explores = random_.uniform() < next_epsilon();
    choices_ += 1;
    return explores ? allowed_.draw(random_) : EmpiricalMeans::choice();
  }

  void get_reward(std::size_t arm, double reward) override {
    rewards_ += 1;
    EmpiricalMeans::get_reward(arm, reward);
  }

  /// No index explains its choices.
  [[nodiscard]] bool can(Ability ability) const override {
    return ability == Ability::subset || ability == Ability::forget;
  }

  void allow(std::size_t arm, bool allowed) override {
    allowed_.set(arm, allowed);
    EmpiricalMeans::allow(arm, allowed);
  }

  bool next_chances(std::span<double> chances) const override {
    if (!chances_by_index(chances)) return false;
    const double epsilon = std::min(next_epsilon(), 1.0);
    for (std::size_t arm = 0; arm < chances.size(); ++arm) {
      chances[arm] = (1 - epsilon) * chances[arm] + epsilon * allowed_.chance(arm);
    }
    return true;
  }

  [[nodiscard]] Learning how_it_learns() const override { return on_a_schedule; }

 private:
  /// Rewards for others' choices are rounds too.
  [[nodiscard]] double next_epsilon() const {
    return static_cast<const Rate&>(*this).epsilon_after(std::max(choices_, rewards_));
  }

  ArmPool allowed_;
  double choices_ = 0;
  double rewards_ = 0;
  Random random_;
};

class EpsilonGreedy final : public EpsilonPolicy<EpsilonGreedy> {
 public:
  explicit EpsilonGreedy(const Setup& setup)
      : EpsilonPolicy(setup), epsilon_(setup.number("epsilon")) {}

  static Info info() {
    return {
        .name = "EpsilonGreedy",
        .summary = "Any arm with chance ε, and otherwise the best mean so far",
        .details =
            "An arm with no reward yet counts as the best. SMPyBandits never explores the last "
            "arm, and exploits the highest sum of rewards, not the highest mean.",
        .citation = "Sutton and Barto, Reinforcement Learning: An Introduction, 1998",
        .parameters = Parameters{Parameter::number("epsilon", "0.1", "ε, the chance of exploring")
                                     .at_least(0)
                                     .at_most(1)} +
                      Scale::parameters()};
  }

  [[nodiscard]] double epsilon_after(double /*rounds*/) const { return epsilon_; }

  [[nodiscard]] Learning how_it_learns() const override { return from_rewards_alone; }

 private:
  double epsilon_;
};

class EpsilonFirst : public EpsilonPolicy<EpsilonFirst> {
 public:
  explicit EpsilonFirst(const Setup& setup)
      : EpsilonFirst(setup, std::round(setup.number("epsilon") * setup.number("horizon"))) {}

  static Info info() {
    return {.name = "EpsilonFirst",
            .summary = "Any arm for the first ε·T rounds, then the best mean so far",
            .details =
                "ε·T is rounded to the nearest whole number. Means go on being updated afterwards. "
                "It differs from SMPyBandits as EpsilonGreedy does.",
            .parameters =
                Parameters{Parameter::horizon(),
                           Parameter::number("epsilon", "0.01", "ε, the share of rounds to explore")
                               .at_least(0)
                               .at_most(1)} +
                Scale::parameters()};
  }

  [[nodiscard]] double epsilon_after(double rounds) const { return rounds < exploring_ ? 1 : 0; }

 protected:
  EpsilonFirst(const Setup& setup, double rounds) : EpsilonPolicy(setup), exploring_(rounds) {}

 private:
  double exploring_;
};

class EtcKnownGap final : public EpsilonFirst {
 public:
  explicit EtcKnownGap(const Setup& setup) : EpsilonFirst(setup, rounds(setup)) {}

  static Info info() {
    return {.name = "ETC_KnownGap",
            .summary = "EpsilonFirst, for as long as it takes to tell a known gap",
            .details =
                "It plays any arm for K·n rounds, where n = max(0, ⌊4·log(T·gap²/4)/gap²⌋), and "
                "then the best mean so far. It differs from SMPyBandits as EpsilonGreedy does. "
                "ETC_FixedBudget plays the arms in turn, and commits for good.",
            .citation = "After Garivier, Kaufmann and Lattimore, 2016, arXiv:1605.08988",
            .parameters = Parameters{Parameter::horizon(), gap_parameter()} + Scale::parameters()};
  }

 private:
  static double rounds(const Setup& setup) {
    const double square = std::pow(gap_of(setup), 2);
    return static_cast<double>(setup.problem().arms) *
           std::floor(4 * log_plus(setup.number("horizon") * square / 4) / square);
  }
};

class EpsilonDecreasing : public EpsilonPolicy<EpsilonDecreasing> {
 public:
  explicit EpsilonDecreasing(const Setup& setup)
      : EpsilonDecreasing(setup, setup.number("epsilon")) {}

  static Info info() {
    return {
        .name = "EpsilonDecreasing",
        .summary = "Any arm with chance ε/t, and otherwise the best mean so far",
        .details =
            "After t rounds it explores with chance min(1, ε / max(1, t)): about ε·log T times "
            "in all, so the default is nearly greedy. It differs from SMPyBandits as "
            "EpsilonGreedy does.",
        .parameters =
            Parameters{Parameter::number("epsilon", "0.1", "ε, which may be above 1").at_least(0)} +
            Scale::parameters(),
        .other_names = {OtherName::refused("EpsilonExpDecreasing", "It is unpublished")}};
  }

  [[nodiscard]] double epsilon_after(double rounds) const {
    return epsilon_ / std::max(1.0, rounds);
  }

 protected:
  EpsilonDecreasing(const Setup& setup, double epsilon) : EpsilonPolicy(setup), epsilon_(epsilon) {}

 private:
  double epsilon_;
};

class EpsilonDecreasingMega final : public EpsilonDecreasing {
 public:
  explicit EpsilonDecreasingMega(const Setup& setup) : EpsilonDecreasing(setup, epsilon(setup)) {}

  static Info info() {
    return {
        .name = "EpsilonDecreasingMEGA",
        .summary = "EpsilonDecreasing at the rate of the MEGA algorithm",
        .details = "It is EpsilonDecreasing with ε = c·K² / (d²·(K − 1)), for K arms.",
        .citation = "Avner and Mannor, 2014, arXiv:1404.5421",
        .parameters = Parameters{Parameter::number("c", "0.1", "Exploration factor").at_least(0),
                                 Parameter::number("d", "0.5", "A lower bound on the gaps")
                                     .at_least(1e-100)
                                     .at_most(1)} +
                      Scale::parameters()};
  }

 private:
  static double epsilon(const Setup& setup) {
    const auto arms = static_cast<double>(setup.problem().arms);
    return setup.number("c") * std::pow(arms / setup.number("d"), 2) / std::max(1.0, arms - 1);
  }
};

}  // namespace manyarms

MANYARMS_EXPORT(manyarms::EmpiricalMeans, manyarms::EpsilonGreedy, manyarms::EpsilonFirst,
                manyarms::EtcKnownGap, manyarms::EpsilonDecreasing, manyarms::EpsilonDecreasingMega)
