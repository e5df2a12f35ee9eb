// Bayes-UCB: play the arm whose posterior has the highest quantile of order 1 − 1/(t + 1).
// Kaufmann, Cappé and Garivier, "On Bayesian Upper Confidence Bounds for Bandit Problems",
// AISTATS 2012.
#include <algorithm>
#include <manyarms/detail/selection.hpp>
#include <manyarms/plugin.hpp>

#include "policies/common/posterior.hpp"

namespace manyarms {

/// Not an `IndexPolicy`, since an arm with no reward has its prior's quantile, and not +∞.
class BayesUcb : public Policy {
 public:
  static Info info() {
    return {.name = "BayesUCB",
            .summary = "The highest upper quantile of an arm's posterior",
            .details =
                "After t rewards the index is the posterior's quantile of order 1 − 1/(t + 1): "
                "the paper's with c = 0. The posteriors are Thompson's. In SMPyBandits only Beta "
                "works.",
            .citation = "Kaufmann, Cappé and Garivier, AISTATS 2012",
            .parameters = Posterior::parameters()};
  }

  explicit BayesUcb(const Setup& setup)
      : posterior_(setup),
        blank_{.pulls = posterior_.has_proper_prior() ? 1.0 : 0.0},
        records_(setup.problem().arms),
        selection_(setup.lanes(), records_, detail::AnyFormula::of<BayesUcb>(*this)) {}

  [[nodiscard]] double index(const Record& arm, const Time& time) const {
    return posterior_.theta_of(posterior_.quantile(rewards_of(arm), chance_at(time)));
  }

  [[nodiscard]] bool exceeds(const Record& arm, const Time& time, double q) const {
    return posterior_.quantile_exceeds(rewards_of(arm), chance_at(time), q);
  }

  void start_game(const Key& key) override {
    random_ = Random(key);
    rewards_ = 0;
    std::ranges::fill(records_, blank_);
    selection_.reset(*this);
  }

  std::size_t choice() override { return selection_.choice(*this, rewards_, random_); }

  void get_reward(std::size_t arm, double reward) override {
    selection_.touch(arm);
    records_[arm].add(posterior_.observe(reward, random_));
    ++rewards_;
  }

  [[nodiscard]] bool can(Ability ability) const override {
    return ability == Ability::monotone_index || ability == Ability::index ||
           ability == Ability::subset || ability == Ability::forget;
  }

  [[nodiscard]] double index_at(std::size_t arm, std::uint64_t t) const override {
    return index(records_[arm], Time(t));
  }

  void allow(std::size_t arm, bool allowed) override { selection_.allow(arm, allowed); }

  void forget(std::size_t arm) override {
    const bool allowed = selection_.is_allowed(arm);
    selection_.allow(arm, false);
    records_[arm] = blank_;
    selection_.allow(arm, allowed);
  }

  [[nodiscard]] Learning how_it_learns() const override { return posterior_.learning(); }

 private:
  [[nodiscard]] Record rewards_of(const Record& arm) const {
    return {arm.pulls - blank_.pulls, arm.sum};
  }

  /// The selection asks about one time for many rounds on end.
  const TailChance& chance_at(const Time& time) const {
    if (time.t != asked_at_) {
      asked_at_ = time.t;
      chance_ = TailChance(1 / (time.t + 1));
    }
    return chance_;
  }

  Posterior posterior_;
  Record blank_;  // A proper prior counts as a pull, or the selection would rank the arm first.
  std::uint64_t rewards_ = 0;
  std::vector<Record> records_;
  detail::Selection<BayesUcb> selection_;
  Random random_;
  mutable double asked_at_ = 1;
  mutable TailChance chance_{0.5};
};

}  // namespace manyarms

MANYARMS_EXPORT(manyarms::BayesUcb)
