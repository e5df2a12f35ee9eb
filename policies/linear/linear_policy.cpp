#include "policies/linear/linear_policy.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace manyarms::linear {

LinearPolicy::LinearPolicy(const Setup& setup)
    : context_(setup.context()),
      arms_(setup.problem().arms),
      scales_(if_given(setup, "sigma").value_or(context_.sigma),
              setup.problem().family == "bernoulli") {}

std::optional<double> LinearPolicy::if_given(const Setup& setup, const char* name) {
  return setup.given(name) ? std::optional(setup.number(name)) : std::nullopt;
}

void LinearPolicy::start_game(const Key& key) {
  random_ = Random(key);
  scales_.clear();
  barred_.clear();
  scores_.resize(arms_);
  row_.resize(padded(context_.dimension));
}

void LinearPolicy::allow(std::size_t arm, bool allowed) {
  const auto place = std::ranges::lower_bound(barred_, arm);
  const bool is_barred = place != barred_.end() && *place == arm;
  if (allowed && is_barred) barred_.erase(place);
  if (!allowed && !is_barred) barred_.insert(place, arm);
}

std::size_t LinearPolicy::numbered_choice(ChoiceNumber /*number*/) {
  if (barred_.size() == arms_) throw std::logic_error("no arm is allowed");
  const double chance = exploration();
  if (chance > 0 && random_.uniform() < chance) {
    std::size_t arm = random_.below(arms_ - barred_.size());
    for (const std::size_t barred : barred_) arm += barred <= arm ? 1 : 0;
    return arm;
  }
  score(scores_);
  bar(scores_);
  return highest(scores_, random_);
}

bool LinearPolicy::next_chances(std::span<double> chances) const {
  score(chances);
  bar(chances);
  const double top = std::ranges::max(chances);
  const auto ties = static_cast<double>(std::ranges::count(chances, top));
  const double chance = exploration();
  for (double& value : chances) {
    value = chance / allowed_count() + (value == top ? (1 - chance) / ties : 0);
  }
  for (const std::size_t arm : barred_) chances[arm] = 0;
  return true;
}

void LinearPolicy::warn(const Truth& /*truth*/, Notes& warnings) const {
  if (!scales_.are_binary() || context_.has_intercept) return;
  warnings.text("intercept",
                "it fits a line through 0 to rewards of 0 and 1, whose means lie on no such line. "
                "Give intercept = true, or use LogisticTS");
}

/// A problem without contexts shows the intercept alone, and there the user has asked for neither.
void LinearPolicy::warn_of_greed(Notes& warnings, const char* remedy) const {
  const bool may_stick =
      context_.has_arm_rows ? context_.is_fixed : context_.has_intercept && !context_.is_fixed;
  if (!may_stick) return;
  const std::string risk = "it never explores, so on this problem it may never play the best arm. ";
  warnings.text("greed", (risk + remedy).c_str());
}

/// Scores come in no order, so these loops have no branch to mispredict.
std::size_t LinearPolicy::highest(std::span<const double> scores, Random& random) {
  double top = scores[0];
  for (const double value : scores) top = std::max(top, value);
  std::size_t ties = 0;
  std::size_t places = 0;
  for (std::size_t arm = 0; arm < scores.size(); ++arm) {
    const auto is_top = static_cast<std::size_t>(scores[arm] >= top);
    ties += is_top;
    places += is_top * arm;
  }
  if (ties == 1) [[likely]] {
    return places;
  }
  if (ties == 0) throw std::domain_error("an index is NaN");
  std::size_t passed = random.below(ties);
  for (std::size_t arm = 0;; ++arm) {
    if (scores[arm] == top && passed-- == 0) return arm;
  }
}

const double* LinearPolicy::row(std::size_t arm, std::size_t count) const {
  context_.visit([&](const auto& all) {
    const auto rows = rows_of(all, arm, count);
    kernels_.of(rows).add_up(rows, row_.data());
  });
  return row_.data();
}

}  // namespace manyarms::linear
