// Discounted UCB: a reward that came s rewards ago counts γ^s, whichever arms were played since.
// Garivier and Moulines, "On Upper-Confidence Bound Policies for Switching Bandit Problems",
// ALT 2011. The kl variant is SMPyBandits's.
#include <manyarms/plugin.hpp>

#include "policies/changing/discounted_policy.hpp"

namespace manyarms {

constexpr const char* citation = "Garivier and Moulines, ALT 2011, arXiv:0805.3415";

class DiscountedUcb : public DiscountedPolicy<RootBound> {
 public:
  using DiscountedPolicy::DiscountedPolicy;

  static Info info() {
    return {.name = "DiscountedUCB",
            .summary = "UCB with old rewards discounted, for means that change",
            .details =
                "The index is m + √(α·log n / 2N), where m and N are the arm's discounted mean and "
                "count, and n = 1 + γ + … + γ^(t−1). The paper's ξ is α/8. SMPyBandits takes an "
                "arm whose count is below 1 for unplayed; here only a count of 0 is.",
            .citation = citation,
            .parameters = parameters()};
  }
};

class DiscountedKlUcb : public DiscountedPolicy<KlBound> {
 public:
  using DiscountedPolicy::DiscountedPolicy;

  static Info info() {
    return {.name = "DiscountedklUCB",
            .summary = "klUCB with old rewards discounted, for means that change",
            .details =
                "The index is sup { q : N·kl(m, q) ≤ c·log n }, with m, N and n as in "
                "DiscountedUCB. The divergence is SMPyBandits's addition to the paper. It takes an "
                "arm whose count is below 1 for unplayed; here only a count of 0 is.",
            .citation = citation,
            .parameters = parameters()};
  }
};

/// The discount that the paper tunes to the horizon and the count of changes.
template <class Bound>
class TunedDiscount : public DiscountedPolicy<Bound> {
 public:
  explicit TunedDiscount(const Setup& setup) : DiscountedPolicy<Bound>(setup, gamma(setup)) {}

 protected:
  static Info described(const char* name, const char* summary) {
    Parameter changes =
        Parameter::integer("max_nb_random_events", "1", "Υ, the number of changes to expect")
            .at_least(0);
    changes.choices = "unknown";
    return {.name = name,
            .summary = summary,
            .details =
                "For Υ changes in T rounds, γ = 1 − √(Υ/T)/4, or more where arms are many, or "
                "rewards late or rare. If Υ is None, or `unknown`, γ is 0.99, as in SMPyBandits.",
            .citation = citation,
            .parameters =
                Parameters{Parameter::horizon(), changes,
                           Parameter::number("gamma", "None", "The discount, if not the tuned one")
                               .above(0)
                               .at_most(1)} +
                Bound::parameters() + Scale::fitted_parameters()};
  }

 private:
  static double gamma(const Setup& setup) {
    if (!setup.given("max_nb_random_events")) return setup.number_or("gamma", 0.99);
    return setup.number_or("gamma", tuned_discount(setup, setup.number("horizon"),
                                                   setup.number("max_nb_random_events")));
  }
};

class DiscountedUcbPlus : public TunedDiscount<RootBound> {
 public:
  using TunedDiscount::TunedDiscount;

  static Info info() {
    return described("DiscountedUCBPlus", "DiscountedUCB, tuned to a known count of changes");
  }
};

class DiscountedKlUcbPlus : public TunedDiscount<KlBound> {
 public:
  using TunedDiscount::TunedDiscount;

  static Info info() {
    return described("DiscountedklUCBPlus", "DiscountedklUCB, tuned to a known count of changes");
  }
};

}  // namespace manyarms

MANYARMS_EXPORT(manyarms::DiscountedUcb, manyarms::DiscountedUcbPlus, manyarms::DiscountedKlUcb,
                manyarms::DiscountedKlUcbPlus)
