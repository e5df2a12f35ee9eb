// kl-UCB at the level that its regret bound is proved for, log t + c·log log t.
// Garivier and Cappé, "The KL-UCB Algorithm for Bounded Stochastic Bandits and Beyond", COLT 2011.
// The proof takes c = 3; the default of 1 is SMPyBandits's.
#include <manyarms/kl_index_policy.hpp>
#include <manyarms/plugin.hpp>
#include <string_view>

#include "policies/common/exploration.hpp"
#include "policies/common/index_terms.hpp"
#include "policies/common/least_sums.hpp"

namespace manyarms {

/// Its `c` scales one term only, so it is no `KlIndexPolicy`.
class KlUcbLogLog : public IndexPolicy<KlUcbLogLog> {
 public:
  static constexpr bool monotone = true;
  explicit KlUcbLogLog(const Setup& setup)
      : IndexPolicy(setup), kl_(setup), c_(setup.number("c")) {}

  static Info info() {
    Parameters parameters = KlIndexPolicy<KlUcbLogLog>::parameters(Scale::fitted_parameters());
    for (Parameter& parameter : parameters) {
      if (std::string_view(parameter.name) != "c") continue;
      parameter = Parameter::number("c", "1", "The factor of log log t").at_least(0);
    }
    return {.name = "klUCBloglog",
            .summary = "klUCB with the extra exploration that its regret bound assumes",
            .details =
                "The index is sup { q : N·kl(m, q) ≤ log t + c·log⁺ log t }. The paper's bound "
                "takes c = 3; the default of 1 is what SMPyBandits plays.",
            .citation = "Garivier and Cappé, COLT 2011, arXiv:1102.2490",
            .parameters = parameters,
            .other_names = {OtherName::preset("klUCBloglog_forGLR", "c=2"),
                            OtherName::preset("UCB_sq", "klucb=gaussian, c=0")}};
  }

  [[nodiscard]] double index(const Record& arm, const Time& time) const {
    return kl_.upper(arm.mean(), level(time) / arm.pulls);
  }

  [[nodiscard]] bool exceeds(const Record& arm, const Time& time, double q) const {
    return terms_.exceeds(kl_, arm, level(time), q);
  }

  [[nodiscard]] detail::LeastSums least_sums(const detail::Lead& lead) const {
    return least_sums_of_kl(lead, kl_, level(lead.time));
  }

  [[nodiscard]] detail::Shape shape() const { return KlTerms::shape(kl_); }
  [[nodiscard]] double x_at(const Time& time) const { return KlTerms::x_at(kl_, level(time)); }
  [[nodiscard]] detail::Terms terms(const Record& arm, const Time& time, detail::Fit fit) const {
    return terms_.terms(arm, level(time), fit);
  }

 private:
  [[nodiscard]] double level(const Time& time) const {
    return time.log_t + c_ * log_plus(time.log_t);
  }

  Divergence kl_;
  double c_;
  KlTerms terms_;
};

}  // namespace manyarms

MANYARMS_EXPORT(manyarms::KlUcbLogLog)
