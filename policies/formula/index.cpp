// An index policy whose index is the user's formula. Where the formula provably never falls as time
// passes, it gets the lazy selection of the policies in C++.
#include <algorithm>
#include <cmath>
#include <limits>
#include <manyarms/index_policy.hpp>
#include <manyarms/plugin.hpp>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include "policies/bayesian/side_draws.hpp"
#include "policies/common/index_terms.hpp"
#include "policies/common/least_sums.hpp"
#include "policies/formula/index_formula.hpp"

namespace manyarms {
namespace {

Constants constants_of(const Setup& setup, const Formula& formula) {
  const Problem& problem = setup.problem();
  Constants constants{{"K", static_cast<double>(problem.arms)},
                      {"T", static_cast<double>(problem.horizon)}};
  const std::vector<std::string> variables = IndexFormula::reserved_names();
  for (const auto& [key, number] : setup.further_numbers("constants")) {
    const std::string name(key);
    if (name == "K" || std::ranges::count(variables, name) > 0) {
      throw BadInput(name +
                     " has a meaning of its own in the formula. Give your constant another name");
    }
    constants[name] = number;
  }
  if (formula.uses("T") && !(constants["T"] > 0)) {
    throw BadInput("the formula needs the horizon: give --horizon, or T=N in the spec");
  }
  return constants;
}

bool calls(const Formula& formula, Operation operation) {
  return std::ranges::count(formula.nodes(), operation, &Formula::Node::operation) > 0;
}

bool needs_divergence(const Formula& formula) {
  return calls(formula, Operation::klucb) || calls(formula, Operation::kl);
}

/// A key that changes nothing is a slip, and would pass for a setting.
void require_every_key_used(const Setup& setup, const Formula& formula) {
  for (const auto& constant : setup.further_numbers("constants")) {
    if (formula.uses(constant.first)) continue;
    throw BadInput("the formula doesn't use the constant " + std::string(constant.first) +
                   ". Names in a formula are case-sensitive, and the other keys are formula, "
                   "klucb, variance, lower and amplitude");
  }
  if (!needs_divergence(formula) && (setup.given("klucb") || setup.given("variance"))) {
    throw BadInput(
        "the keys klucb and variance choose the divergence of klucb(mean, level) and kl(p, q), "
        "which the "
        "formula doesn't call. In a formula, variance is always the arm's own");
  }
}

IndexFormula read_formula(const Setup& setup) {
  const Formula formula(setup.text("formula"), Formula::Use::index);
  std::optional<Divergence> kl;
  if (needs_divergence(formula)) kl.emplace(setup);
  const Constants constants = constants_of(setup, formula);
  std::optional<IndexFormula> index;
  try {
    index.emplace(formula, constants, kl);
  } catch (const BadInput& unknown_name) {
    throw BadInput(unknown_name.what() +
                   std::string(", and constants that the spec gives, as in c=2"));
  }
  require_every_key_used(setup, formula);
  return *index;
}

}  // namespace

class Index : public IndexPolicy<Index> {
 public:
  explicit Index(const Setup& setup)
      : IndexPolicy(setup),
        formula_(read_formula(setup)),
        least_mean_(scale()(setup.problem().low)),
        trends_(formula_.trends(least_mean_, scale()(setup.problem().high))) {
    // The lazy selection reads indexes at times that a game may never bring, and skips others. So a
    // formula that may be NaN, or may overflow, takes the plain one.
    monotone = trends_ && !trends_->in_t.may_fall;
  }

  static Info info() {
    return {
        .name = "Index",
        .summary = "The highest value of a formula that you write",
        .details =
            "For example, `Index(formula=\"mean + sqrt(c*log(t)/n)\", c=2)`. The formula may use "
            "the "
            "arm's `mean`, `n` (its count of rewards), `sum` and `variance`; `t`, the count of all "
            "rewards; `K` arms; the horizon `T`; `klucb(mean, level)`, the highest q with "
            "kl(mean, q) ≤ level; `kl(p, q)`; `best`, the highest mean; the draws `normal()`, "
            "`uniform()` and `beta(a, b)`, which are new for each arm in each round; and your own "
            "constants. Arms with no reward go first. "
            "`manyarms check` says whether it gets the lazy selection, which is faster.",
        .parameters =
            Parameters{Parameter::text("formula", "\"mean + sqrt(2*log(t)/n)\"", "An arm's index"),
                       Parameter::further_numbers("constants", "The formula's own, such as c=2")} +
            Divergence::parameters() + Scale::parameters()};
  }

  void start_game(const Key& key) override {
    IndexPolicy::start_game(key);
    draws_ = Random(key.child(0));
    side_draws_.start_game(key);
    formula_.draw_from(draws_);
    best_at_ = 0;
  }

  void forget(std::size_t arm) override {
    IndexPolicy::forget(arm);
    best_at_ = 0;
  }

  /// Reading an index must leave the game alone, and `t` need not be the game's.
  [[nodiscard]] double index_at(std::size_t arm, std::uint64_t t) const override {
    if (!formula_.draws() && !formula_.reads_best()) return IndexPolicy::index_at(arm, t);
    const Random game = draws_;
    if (formula_.draws()) draws_ = side_draws_.at(arm, t);
    best_at_ = 0;
    const double index = IndexPolicy::index_at(arm, t);
    best_at_ = 0;
    draws_ = game;
    return index;
  }

  [[nodiscard]] double index(const Record& arm, const Time& time) const {
    const IndexFormula::Bonus* bonus = formula_.known_bonus(time);
    return bonus != nullptr ? bonus->index(arm) : index_afresh(arm, time);
  }

  [[nodiscard]] bool exceeds(const Record& arm, const Time& time, double q) const {
    const IndexFormula::Bonus* bonus = formula_.known_bonus(time);
    return bonus != nullptr ? bonus->exceeds(arm, q)
                            : exceeds_afresh(arm.pulls, arm.sum, arm.squares, time, q);
  }

  [[nodiscard]] detail::LeastSums least_sums(const detail::Lead& lead) const {
    const IndexFormula::Bonus* bonus = formula_.known_bonus(lead.time);
    if (bonus != nullptr && bonus->f > 0) return least_sums_of_bonus(lead, bonus->signed_square);
    if (!trends_ || trends_->in_mean.may_fall || trends_->in_n.may_rise)
      return {infinity, infinity};
    return least_sums_by_search(lead, least_mean_, [&](const Record& arm) {
      return exceeds(arm, lead.time, lead.threshold);
    });
  }

  [[nodiscard]] detail::Shape shape() const {
    if (formula_.is_root_bonus()) return detail::Shape::root;
    const Divergence* kl = formula_.kl_of_shared_level();
    return kl != nullptr && formula_.factor_at(Time()) >= 0 ? KlTerms::shape(*kl)
                                                            : detail::Shape::unknown;
  }

  [[nodiscard]] double x_at(const Time& time) const {
    const Divergence* kl = formula_.kl_of_shared_level();
    return kl != nullptr ? KlTerms::x_at(*kl, formula_.factor_at(time)) : formula_.factor_at(time);
  }

  [[nodiscard]] detail::Terms terms(const Record& arm, const Time& time, detail::Fit fit) const {
    return kl_terms_.terms(arm, formula_.factor_at(time), fit);
  }

  bool next_chances(std::span<double> chances) const override {
    return !formula_.draws() && chances_by_index(chances);
  }

  void diagnose(Notes& notes) const override { notes.text("selection", selection()); }

  bool monotone = false;

 private:
  /// Values that overflow would all tie, so they are a fault. The infinite value at a pole is
  /// meant, and stays below the index of an arm with no reward.
  [[nodiscard, gnu::noinline]] double index_afresh(const Record& arm, const Time& time) const {
    if (formula_.reads_best() && best_at_ != time.t) find_best(time);
    const double value = formula_(arm, time);
    if (std::isfinite(value)) [[likely]] {
      return value;
    }
    if (std::isnan(value)) fail("is NaN", arm, time);
    if (formula_.has_overflowed()) fail("overflows", arm, time);
    return std::copysign(std::numeric_limits<double>::max(), value);
  }

  void find_best(const Time& time) const {
    double best = -infinity;
    for (const Record& arm : records()) best = arm.pulls > 0 ? std::max(best, arm.mean()) : best;
    formula_.set_best(best);
    best_at_ = time.t;
  }

  /// It takes the record in pieces, so that the caller's can stay in registers.
  [[nodiscard, gnu::noinline]] bool exceeds_afresh(double pulls, double sum, double squares,
                                                   const Time& time, double q) const {
    const Record arm{pulls, sum, squares};
    const std::optional<bool> known = formula_.exceeds(arm, time, q);
    return known ? *known : index_afresh(arm, time) > q;
  }

  [[noreturn, gnu::cold]] static void fail(const std::string& fault, const Record& arm,
                                           const Time& time) {
    throw std::domain_error("the formula " + fault + " at t = " + to_text(time.t) +
                            ", for an arm with n = " + to_text(arm.pulls) +
                            ", sum = " + to_text(arm.sum) + ", mean = " + to_text(arm.mean()) +
                            " and variance = " + to_text(arm.variance()));
  }

  [[nodiscard]] const char* selection() const {
    if (monotone) return "lazy, since the formula never falls as t rises";
    if (formula_.draws()) return "plain, since the formula draws";
    if (formula_.reads_best()) return "plain, since the formula reads other arms, through best";
    return trends_ ? "plain, since the formula may fall as t rises"
                   : "plain, since the formula may be NaN, or overflow, for some n and t";
  }

  IndexFormula formula_;
  double least_mean_;
  std::optional<IndexFormula::Trends> trends_;
  KlTerms kl_terms_;
  mutable Random draws_;
  SideDraws side_draws_;
  mutable double best_at_ = 0;  // The t for which the formula has `best`; 0 for none.
};

}  // namespace manyarms

MANYARMS_EXPORT(manyarms::Index)
