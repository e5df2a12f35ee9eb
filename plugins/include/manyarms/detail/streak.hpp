// Whether the adapter may let a policy play a whole streak of one arm in one go: see `Upcoming`.
#pragma once

#include <cstddef>
#include <manyarms/detail/leader_walk.hpp>
#include <manyarms/detail/rounds.hpp>
#include <type_traits>

namespace manyarms::detail {

template <class Class, class Function>
Class* owner_of(Function Class::*);

template <auto member, auto other>
constexpr bool is_no_later_than =
    std::is_convertible_v<decltype(owner_of(other)), decltype(owner_of(member))>;

/// Whether `member` of P is from a class below which nothing changes P's choices or rewards.
template <class P, auto member>
constexpr bool knows_the_play = is_no_later_than<&P::choice, member>&&
    is_no_later_than<&P::get_reward, member>&& is_no_later_than<&P::numbered_choice, member>&&
        is_no_later_than<&P::numbered_reward, member>;

template <class P>
concept plays_streaks = requires(P& policy) {
  policy.play_streak(std::size_t{}, Upcoming{});
  requires knows_the_play<P, &P::play_streak>;
};

/// The same for rounds on any arms: see `Sprint`.
template <class P>
concept plays_sprints = requires(P& policy, Rounds& rounds) {
  policy.play_sprint(rounds);
  requires knows_the_play<P, &P::play_sprint>;
};

}  // namespace manyarms::detail
