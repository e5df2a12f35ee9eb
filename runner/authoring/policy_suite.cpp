#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <manyarms/error.hpp>

#include "plugins/loaded.hpp"
#include "plugins/note_book.hpp"
#include "runner/authoring/policy_remarks.hpp"
#include "runner/authoring/suite.hpp"
#include "runner/authoring/trial_bandit.hpp"

namespace manyarms::conformance {
namespace {

using Ability = Policy::Ability;

constexpr std::size_t lateness = 7;

class PolicyHarness final : public Harness {
 public:
  PolicyHarness(const Candidate& candidate, const Bandit& bandit)
      : Harness(candidate.call_site),
        bandit_(bandit),
        means_(bandit.means),
        policy_(candidate.bind(context_of(bandit)), problem_of(bandit), bandit.layout) {
    require(Protocol::subset, Ability::subset, "it can't choose within a subset");
    require(Protocol::forget, Ability::forget, "it can't forget an arm");
    require(Protocol::monotone, Ability::monotone_index, "it declares no monotone index");
  }

  void rush(std::uint64_t rounds) override {
    for (const std::uint64_t end = round_ + rounds; round_ < end; ++round_) {
      contexts_.show(round_, policy_);
      const std::size_t arm = policy_.numbered_choice(static_cast<ChoiceNumber>(round_));
      policy_.numbered_reward(arm, draw(arm), static_cast<ChoiceNumber>(round_));
    }
  }

  void inspect() override {
    contexts_.show(round_, policy_);
    for (std::size_t arm = 0; policy_.can(Ability::index) && arm < arms(); ++arm)
      index(arm, given_);
    calling("diagnose");
    require_no_nan("diagnostic", [&](Notes& notes) { policy_.diagnose(notes); });
    calling("support");
    std::vector<std::uint8_t> is_member(arms());
    policy_.support(is_member);
    inspect_phases();
  }

  void question() override {
    calling("warn");
    NoteBook warnings;
    policy_.warn(truth(), warnings);
  }

 private:
  struct Pull {
    std::size_t arm;
    double reward;
    ChoiceNumber number;
    std::uint64_t round;
  };

  void require(Protocol protocol, Ability ability, const char* otherwise) const {
    if (bandit_.protocol == protocol && !policy_.can(ability)) throw BadInput(otherwise);
  }

  [[nodiscard]] std::size_t arms() const { return means_.size(); }
  [[nodiscard]] Truth truth() const { return {arms(), {&first_round_, 1}, means_, means_}; }

  /// The arms change places between games, so that anything left from the last one misleads.
  void start_game(std::uint64_t game, const Key& key) override {
    for (std::size_t arm = 0; arm < arms(); ++arm) {
      means_[arm] = bandit_.means[(arm + game - 1) % arms()];
    }
    given_ = 0;
    waiting_.clear();
    allowed_.assign(arms(), true);
    contexts_.start_game(bandit_.layout, means_, nature_);
    contexts_.show(0, policy_);
    policy_.show_truth(truth());
    policy_.start_game(key);
  }

  double play_round() override {
    const auto number =
        static_cast<ChoiceNumber>(round_) * (bandit_.protocol == Protocol::plain ? 1 : 2);
    meddle(number);
    contexts_.show(round_, policy_);
    calling("choice");
    const std::size_t arm = policy_.numbered_choice(number);
    if (!allowed_[arm]) {
      throw std::runtime_error(fmt::format("It chose arm {}, which was not allowed", arm));
    }
    waiting_.push_back({arm, draw(arm), number, round_});
    deliver_what_is_due();
    return static_cast<double>(arm);
  }

  double draw(std::size_t arm) {
    return draw_reward(bandit_.rewards, contexts_.means(round_)[arm], nature_);
  }

  /// Games of any other protocol than the plain one number their choices 0, 2, 4, ..., so an odd
  /// number is one never seen.
  void meddle(ChoiceNumber next) {
    if (bandit_.protocol == Protocol::plain) return;
    if (bandit_.protocol == Protocol::history && round_ == 0) {
      for (std::size_t i = 0; i < 3 * arms(); ++i) {
        const std::size_t past = nature_.below(arms());
        give({past, draw(past), unrequested, round_});
      }
    }
    const std::size_t arm = nature_.below(arms());
    if (bandit_.protocol == Protocol::unrequested && round_ % 3 == 0) {
      give({arm, draw(arm), round_ % 2 == 0 ? unrequested : next - 1, round_});
    } else if (bandit_.protocol == Protocol::forget && round_ % 16 == 15) {
      calling("forget");
      policy_.forget(arm);
    } else if (bandit_.protocol == Protocol::subset && round_ % 4 == 3) {
      if (allowed_[arm] && std::count(allowed_.begin(), allowed_.end(), true) == 1) return;
      allowed_[arm] = !allowed_[arm];
      calling("allow");
      policy_.allow(arm, allowed_[arm]);
    }
  }

  void deliver_what_is_due() {
    if (bandit_.protocol == Protocol::silence && round_ < bandit_.rounds / 2) return;
    const bool is_delayed =
        bandit_.protocol == Protocol::delay || bandit_.protocol == Protocol::history;
    if ((is_delayed || bandit_.protocol == Protocol::batches) && waiting_.size() <= lateness)
      return;
    if (is_delayed) {
      give(waiting_.front());
      waiting_.erase(waiting_.begin());
      return;
    }
    if (bandit_.protocol == Protocol::unrequested && round_ % 5 == 4) {
      Pull& overruled = waiting_.back();
      overruled.arm = (overruled.arm + 1) % arms();
      overruled.reward = draw(overruled.arm);
    }
    if (bandit_.protocol == Protocol::batches) std::ranges::reverse(waiting_);
    for (const Pull& pull : waiting_) {
      bandit_.protocol == Protocol::monotone ? give_watching_indexes(pull) : give(pull);
    }
    waiting_.clear();
  }

  void give(const Pull& pull) {
    contexts_.show(pull.round, policy_);
    calling("get_reward");
    policy_.numbered_reward(pull.arm, pull.reward, pull.number);
    ++given_;
  }

  double index(std::size_t arm, std::uint64_t t) {
    calling("index_at");
    const double value = policy_.index_at(arm, t);
    if (std::isnan(value)) {
      throw std::runtime_error(fmt::format("The index of arm {} is NaN at t = {}", arm, t));
    }
    return value;
  }

  /// Indexes that come from a solver are good to about 1e-12.
  static bool is_below(double a, double b) {
    return a < b && (std::isinf(a) || std::isinf(b) || b - a > 1e-9 * (1 + std::abs(b)));
  }

  void give_watching_indexes(const Pull& pull) {
    const std::size_t other = round_ % arms();
    const std::uint64_t next = given_ + 1;
    const double before = index(other, next);
    give(pull);
    const double after = index(other, next);
    if (other != pull.arm && (is_below(before, after) || is_below(after, before))) {
      throw std::runtime_error(
          fmt::format("It declares a monotone index, but a reward for arm {} moved that of arm {} "
                      "from {} to {}",
                      pull.arm, other, before, after));
    }
    double last = after;
    for (const std::uint64_t t : {next + 1, 2 * next + 2, 100 * next, 1'000'000 * next}) {
      const double later = index(other, t);
      if (is_below(later, last)) {
        throw std::runtime_error(fmt::format(
            "It declares a monotone index, but that of arm {} falls from {} to {} as t rises to {}",
            other, last, later, t));
      }
      last = later;
    }
  }

  void inspect_phases() {
    calling("current_phase");
    const std::size_t phases = policy_.phase_names().size();
    if (phases == 0) return;
    if (policy_.current_phase() >= phases) {
      throw std::runtime_error(fmt::format("It is in phase {}, but names only {} phases",
                                           policy_.current_phase(), phases));
    }
    calling("rounds_in_phase");
    std::uint64_t rounds = 0;
    for (std::size_t phase = 0; phase < phases; ++phase) rounds += policy_.rounds_in_phase(phase);
    if (rounds > round_) {
      throw std::runtime_error(
          fmt::format("Its phases add up to {} rounds, after {} choices", rounds, round_));
    }
  }

  Bandit bandit_;
  std::uint64_t first_round_ = 0;
  std::vector<double> means_;
  TrialContexts contexts_;
  LoadedPolicy policy_;
  std::uint64_t given_ = 0;
  std::vector<Pull> waiting_;
  std::vector<bool> allowed_;
};

using Bandits = std::vector<Bandit>;

/// These problems vary, so that a policy for one kind of problem finds one that it takes.
Bandits ordinary() {
  std::vector<double> sparse{0.9, 0.7, 0.5};
  sparse.resize(24);
  return {{"5 Bernoulli arms", Rewards::bernoulli, {0.1, 0.5, 0.9, 0.8, 0.3}},
          {"2 Bernoulli arms", Rewards::bernoulli, {0.4, 0.6}},
          {"24 Bernoulli arms, 21 of mean 0", Rewards::bernoulli, sparse},
          {"3 arms with fractional rewards", Rewards::fractional, {0.2, 0.5, 0.8}},
          {"6 Gaussian arms, 4 of mean 0", Rewards::gaussian, {0, 0.9, 0, 0, 0.7, 0}},
          {"4 exponential arms", Rewards::exponential, {0.5, 1, 2, 3}}};
}

Bandits equal_arms() {
  return {{"4 Bernoulli arms of mean 0.5", Rewards::bernoulli, {0.5, 0.5, 0.5, 0.5}},
          {"2 Gaussian arms of mean -1", Rewards::gaussian, {-1, -1}}};
}

Bandits constant_rewards() {
  return {{"3 arms that always pay 0", Rewards::bernoulli, {0, 0, 0}},
          {"3 arms that always pay 1", Rewards::bernoulli, {1, 1, 1}},
          {"2 arms that always pay 0 and 1", Rewards::bernoulli, {0, 1}},
          {"3 arms that always pay 0.3, 0.4 and 0.4", Rewards::constant, {0.3, 0.4, 0.4}}};
}

Bandits one_arm() {
  return {{"one Bernoulli arm", Rewards::bernoulli, {0.5}},
          {"one Gaussian arm", Rewards::gaussian, {0.5}}};
}

Bandits operator+(Bandits first, const Bandits& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Bandits with_protocol(Protocol protocol, std::string_view how) {
  Bandits bandits = ordinary();
  for (Bandit& bandit : bandits) {
    bandit.description += how;
    bandit.protocol = protocol;
    bandit.rounds = 100;
  }
  return bandits;
}

Bandits lasting(std::uint64_t rounds, std::uint64_t horizon) {
  Bandits bandits = ordinary();
  for (Bandit& bandit : bandits) {
    bandit.description += horizon == 0 ? ", horizon unknown" : fmt::format(", horizon {}", horizon);
    bandit.rounds = rounds;
    bandit.horizon = horizon;
  }
  return bandits;
}

/// The layouts take turns, so that a check has each of them and still takes no longer.
Bandits on_layouts(const Bandits& bandits, std::span<const TrialLayout> layouts, std::size_t turn) {
  if (layouts.empty()) return bandits;
  Bandits laid_out(std::max(bandits.size(), layouts.size()));
  for (std::size_t i = 0; i < laid_out.size(); ++i) {
    laid_out[i] = with_layout(bandits[i % bandits.size()], layouts[(i + turn) % layouts.size()]);
  }
  return laid_out;
}

}  // namespace

Suite policy_suite(const Candidate& candidate) {
  const auto trials = [&](const Bandits& bandits, std::size_t turn = 0) {
    Trials made;
    for (const Bandit& bandit : on_layouts(bandits, candidate.layouts, turn)) {
      made.push_back({bandit.description, bandit.rounds, [&candidate, bandit] {
                        return std::make_unique<PolicyHarness>(candidate, bandit);
                      }});
    }
    return made;
  };
  const Bandits delayed =
      with_protocol(Protocol::delay, fmt::format(", rewards {} rounds late", lateness));
  const Bandits narrowed = with_protocol(Protocol::subset, ", some arms not allowed");
  const Bandits briefed =
      with_protocol(Protocol::history, ", a history before the first choice, late rewards");
  // A game may end with rewards still due or arms not allowed, and the next begin with a history.
  std::vector<Check> checks =
      repeatability_checks(trials(ordinary() + briefed + Bandits{narrowed.front()}));
  checks.insert(
      checks.end(),
      {{"one-arm", "it plays a single arm", play, trials(one_arm())},
       {"equal-arms", "it plays arms of equal mean", play, trials(equal_arms())},
       {"constant-rewards", "it plays arms that never vary", play, trials(constant_rewards())},
       {"late-rewards", "it takes rewards late, in batches and out of order", play_inspected,
        trials(delayed + with_protocol(Protocol::batches, ", rewards in batches, newest first") +
               with_protocol(Protocol::silence, ", no reward for 50 rounds"))},
       {"unrequested-rewards", "it takes rewards for arms that it didn't choose", play_inspected,
        trials(briefed + with_protocol(Protocol::unrequested, ", unrequested rewards"))},
       {"horizon", "it plays past its horizon, and without one", play_inspected,
        trials(lasting(10, 1) + lasting(100, 20) + lasting(50, 0))},
       {"no-nan", "no index or diagnostic is NaN", play_inspected,
        trials(ordinary() + one_arm() + equal_arms() + constant_rewards())},
       {"reading", "reading indexes and diagnostics changes no game", compare_inspected,
        trials(ordinary())},
       {"monotone", "an index declared monotone is so", play,
        trials(with_protocol(Protocol::monotone, ""))},
       {"subset", "choices keep to the allowed arms", play, trials(narrowed)},
       {"forget", "it plays on after forgetting an arm", play_inspected,
        trials(with_protocol(Protocol::forget, ", an arm forgotten at times"))}});
  // The first check has every problem on every layout, since a policy may take only one such pair.
  Check basic{"choices", "its choices are in range", play, trials(ordinary())};
  for (std::size_t turn = 1; turn < candidate.layouts.size(); ++turn) {
    std::ranges::copy(trials(ordinary(), turn), std::back_inserter(basic.trials));
  }
  return {basic, checks, trials(lasting(10'000, 10'000)), policy_remarks(candidate)};
}

}  // namespace manyarms::conformance
