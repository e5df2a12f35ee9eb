#include <doctest/doctest.h>

#include <manyarms/detail/streak.hpp>
#include <manyarms/index_policy.hpp>
#include <manyarms/kl_index_policy.hpp>

using namespace manyarms;

namespace {

struct PlainFormula : IndexPolicy<PlainFormula> {
  using IndexPolicy::IndexPolicy;
  static constexpr bool monotone = true;
  static double index(const Record& arm, const Time& /*time*/) { return arm.mean(); }
};

struct OwnChoice : PlainFormula {
  std::size_t choice() override { return 0; }
};
struct OwnReward : PlainFormula {
  void get_reward(std::size_t /*arm*/, double /*reward*/) override {}
};
struct OwnNumberedChoice : PlainFormula {
  std::size_t numbered_choice(ChoiceNumber /*number*/) override { return 0; }
};
struct OwnNumberedReward : PlainFormula {
  void numbered_reward(std::size_t /*arm*/, double /*reward*/, ChoiceNumber /*number*/) override {}
};
struct BelowOwnReward : OwnReward {};
struct OwnStreak : PlainFormula {
  void play_streak() {}
};

struct TwoChoices : IndexPolicy<TwoChoices> {
  using IndexPolicy::choice;
  static std::size_t choice(int arm) { return static_cast<std::size_t>(arm); }
  static double index(const Record& arm, const Time& /*time*/) { return arm.mean(); }
};

struct OwnKlIndex : KlIndexPolicy<OwnKlIndex> {
  static double level(const Record& /*arm*/, const Time& time) { return time.log_t; }
  static double index(const Record& arm, const Time& time) { return arm.mean() + time.log_t; }
};

template <class P>
concept has_kl_short_cut = requires {
  &P::later_bound;
}
|| requires { &P::least_sums; };

}  // namespace

// A formula may overload `choice`, and one on the kl base may have an index of its own.
template bool manyarms::IndexPolicy<TwoChoices>::next_chances(std::span<double>) const;
static_assert(!has_kl_short_cut<OwnKlIndex>);

TEST_CASE("a policy that overrides how it chooses or learns is never bypassed") {
  CHECK(detail::plays_streaks<PlainFormula>);
  CHECK_FALSE(detail::plays_streaks<OwnChoice>);
  CHECK_FALSE(detail::plays_streaks<OwnReward>);
  CHECK_FALSE(detail::plays_streaks<OwnNumberedChoice>);
  CHECK_FALSE(detail::plays_streaks<OwnNumberedReward>);
  CHECK_FALSE(detail::plays_streaks<BelowOwnReward>);
  CHECK_FALSE(detail::plays_streaks<OwnStreak>);
  CHECK(detail::plays_sprints<PlainFormula>);
  CHECK_FALSE(detail::plays_sprints<OwnChoice>);
  CHECK_FALSE(detail::plays_sprints<BelowOwnReward>);
}
