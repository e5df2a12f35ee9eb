// The C tables of a C++ plugin class. Calls name the class, so that they are direct and inline.
#pragma once

#include <manyarms/abi.h>

#include <algorithm>
#include <manyarms/arm.hpp>
#include <manyarms/detail/between.hpp>
#include <manyarms/detail/host_setup.hpp>
#include <manyarms/detail/play_rounds.hpp>
#include <manyarms/detail/streak.hpp>
#include <manyarms/detail/stretch.hpp>
#include <manyarms/player.hpp>
#include <string_view>
#include <type_traits>
#include <utility>

namespace manyarms::detail {

/// What `self` points to.
template <class Plugin>
struct Instance {
  explicit Instance(const manyarms_host* host) : setup(host), plugin(setup) {}

  static Plugin& of(void* self) { return static_cast<Instance*>(self)->plugin; }

  template <class Action>
  static manyarms_status call(void* self, Action&& action) noexcept {
    auto& instance = *static_cast<Instance*>(self);
    try {
      action(instance.plugin);
      return MANYARMS_OK;
    } catch (...) {
      return report_exception(instance.setup.host());
    }
  }

  static manyarms_status start_game(void* self, const manyarms_key* key) {
    return call(self, [&](Plugin& plugin) { plugin.start_game(from_c(*key)); });
  }

  static manyarms_status diagnose(void* self, const manyarms_notes* notes) {
    ForeignNotes crossing(notes);
    return call(self, [&](Plugin& plugin) { plugin.diagnose(crossing); });
  }

  template <class Interface>
  static manyarms_status warn(void* self, const manyarms_truth* truth,
                              const manyarms_notes* notes) {
    ForeignNotes crossing(notes);
    return call(self, [&](const Interface& plugin) { plugin.warn(from_c(*truth), crossing); });
  }

  static const char* const* phase_names(void* self, std::size_t* count) noexcept {
    const auto names = of(self).phase_names();
    *count = names.size();
    return names.data();
  }
  static std::size_t current_phase(void* self) noexcept { return of(self).current_phase(); }
  static std::uint64_t rounds_in(void* self, std::size_t phase) noexcept {
    return of(self).rounds_in_phase(phase);
  }

  /// The extensions that policies and players share.
  template <class Interface>
  static const void* report_extension(void* self, const char* name) noexcept {
    static constexpr manyarms_diagnostics diagnostics{sizeof diagnostics, diagnose};
    static constexpr manyarms_warnings warnings{sizeof warnings, warn<Interface>};
    static constexpr manyarms_phases phases{sizeof phases, phase_names, current_phase, rounds_in};
    const std::string_view id = name;
    if (id == MANYARMS_EXT_PHASES && !of(self).phase_names().empty()) return &phases;
    if (id == MANYARMS_EXT_DIAGNOSTICS) return &diagnostics;
    if (id == MANYARMS_EXT_WARNINGS) return &warnings;
    return nullptr;
  }

  HostSetup setup;
  Plugin plugin;
};

template <class P>
struct ExportedPolicy : Instance<P> {
  using Base = Instance<P>;
  using Base::Base;
  static constexpr std::uint32_t kind = MANYARMS_KIND_POLICY;

  static manyarms_status choice(void* self, std::int64_t number, std::size_t* arm) {
    return Base::call(self, [&](P& policy) { *arm = choose_directly(policy, number); });
  }

  static manyarms_status get_reward(void* self, std::size_t arm, double reward,
                                    std::int64_t number) {
    return Base::call(self, [&](P& policy) { pay_directly(policy, arm, reward, number); });
  }

  static manyarms_status play_stretch(void* self, Rounds* rounds) {
    return Base::call(self, [&](P& policy) { play_rounds(policy, *rounds); });
  }

  static manyarms_status index_at(void* self, std::size_t arm, std::uint64_t t, double* index) {
    return Base::call(self, [&](P& policy) { *index = policy.P::index_at(arm, t); });
  }

  static manyarms_status test_between(void* self, std::size_t arm, std::uint64_t t, double low,
                                      double high, bool* is_between) {
    BetweenTester& tester = static_cast<ExportedPolicy*>(static_cast<Base*>(self))->between_tester;
    return Base::call(self,
                      [&](P& policy) { *is_between = tester.test(policy, arm, t, low, high); });
  }

  static manyarms_status allow(void* self, std::size_t arm, std::uint32_t allowed) {
    return Base::call(self, [&](Policy& policy) { policy.allow(arm, allowed != 0); });
  }

  static manyarms_status forget(void* self, std::size_t arm) {
    return Base::call(self, [&](Policy& policy) { policy.forget(arm); });
  }

  static manyarms_status support(void* self, std::uint8_t* is_member, std::size_t arms,
                                 std::uint32_t* known) {
    return Base::call(self, [&](Policy& policy) {
      *known = policy.support({is_member, arms}) ? 1 : 0;
    });
  }

  static manyarms_status next_chances(void* self, double* chances, std::size_t arms,
                                      std::uint32_t* known) {
    return Base::call(self, [&](Policy& policy) {
      *known = policy.next_chances({chances, arms}) ? 1 : 0;
    });
  }

  static Learning learning_of(void* self) { return Base::of(self).how_it_learns(); }

  static const void* get_extension(void* self, const char* name) noexcept {
    static constexpr manyarms_index plain{sizeof plain, 0, index_at};
    static constexpr manyarms_index monotone{sizeof monotone, 1, index_at};
    static constexpr manyarms_subset subset{sizeof subset, allow};
    static constexpr manyarms_forget forgetting{sizeof forgetting, forget};
    static constexpr manyarms_support supporting{sizeof supporting, support};
    static constexpr manyarms_chances chances{sizeof chances, next_chances};
    static constexpr Stretch stretch{play_stretch};
    using Ability = Policy::Ability;
    const Policy& policy = Base::of(self);
    const std::string_view id = name;
    if constexpr (requires { requires knows_the_play<P, &P::how_it_learns>; }) {
      static constexpr manyarms_learning learning{
          sizeof learning,
          [](void* it) -> std::uint32_t { return learning_of(it).needs_choices ? 1 : 0; },
          [](void* it) -> std::uint32_t { return learning_of(it).is_random ? 1 : 0; },
          [](void* it) { return learning_of(it).memory; }};
      if (id == MANYARMS_EXT_LEARNING) return &learning;
    }
    if (id == MANYARMS_EXT_INDEX && policy.can(Ability::index)) {
      return policy.can(Ability::monotone_index) ? &monotone : &plain;
    }
    if (id == MANYARMS_EXT_SUBSET && policy.can(Ability::subset)) return &subset;
    if (id == MANYARMS_EXT_FORGET && policy.can(Ability::forget)) return &forgetting;
    if (id == MANYARMS_EXT_SUPPORT) return &supporting;
    if (id == MANYARMS_EXT_CHANCES) return &chances;
    if (id == Stretch::id) return &stretch;
    if constexpr (compares_cheaply<P>) {
      static constexpr Between between{test_between};
      if (id == Between::id) return &between;
    }
    return Base::template report_extension<Policy>(self, name);
  }

  static constexpr manyarms_policy methods{sizeof(manyarms_policy), Base::start_game, choice,
                                           get_reward};

  BetweenTester between_tester;
};

template <class A>
struct ExportedArm : Instance<A> {
  using Base = Instance<A>;
  static constexpr std::uint32_t kind = MANYARMS_KIND_ARM;

  explicit ExportedArm(const manyarms_host* host) : Base(host) {
    const Law own = this->plugin.law();
    law = {sizeof law, own.mean,     own.low,   own.high,
           own.family, own.variance, own.shape, own.clipping_shift};
  }

  static ExportedArm& from(void* self) {
    return static_cast<ExportedArm&>(*static_cast<Base*>(self));
  }

  static const manyarms_law* get_law(void* self) { return &from(self).law; }

  static manyarms_status start(void* self, const manyarms_key* key) {
    from(self).random = Random(from_c(*key));
    return MANYARMS_OK;
  }

  static manyarms_status draw(void* self, double* rewards, std::size_t count) {
    return Base::call(self, [&](const A& arm) {
      Random stream = from(self).random;  // A local copy stays in registers.
      arm.A::draw(stream, {rewards, count});
      from(self).random = stream;
    });
  }

  static manyarms_status divergence(void* self, double other_mean, double* result) {
    return Base::call(self, [&](const A& arm) { *result = arm.divergence(other_mean); });
  }

  /// Calls `action(arm, first, length)` for each run of equal means, with the arm moved there.
  template <class Action>
  static manyarms_status for_each_mean(void* self, const double* nominal, std::size_t count,
                                       Action action) {
    return Base::call(self, [&](A& arm) {
      for (std::size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && nominal[end] == nominal[first]) ++end;
        arm.move_mean_to(nominal[first]);
        action(arm, first, end - first);
      }
    });
  }

  static manyarms_status draw_at(void* self, const double* nominal, double* rewards,
                                 std::size_t count) {
    Random stream = from(self).random;
    const manyarms_status status = for_each_mean(
        self, nominal, count, [&](const A& arm, std::size_t first, std::size_t length) {
          arm.A::draw(stream, {rewards + first, length});
        });
    from(self).random = stream;
    return status;
  }

  static manyarms_status true_means(void* self, const double* nominal, double* means,
                                    std::size_t count) {
    return for_each_mean(self, nominal, count,
                         [&](const A& arm, std::size_t first, std::size_t length) {
                           std::fill_n(means + first, length, arm.A::law().mean);
                         });
  }

  static const void* get_extension(void* /*self*/, [[maybe_unused]] const char* name) noexcept {
    if constexpr (requires(A & arm) { arm.move_mean_to(0.5); }) {
      static constexpr manyarms_moving moving{sizeof moving, draw_at, true_means};
      if (std::string_view(name) == MANYARMS_EXT_MOVING) return &moving;
    }
    return nullptr;
  }

  static constexpr manyarms_arm methods{sizeof(manyarms_arm), get_law, start, draw, divergence};

  manyarms_law law{};
  Random random;
};

struct ExportedGuarantee {
  const manyarms_host* host;
  std::unique_ptr<Guarantee> guarantee;

  static ExportedGuarantee& from(void* self) { return *static_cast<ExportedGuarantee*>(self); }

  static void destroy(void* self) { delete &from(self); }

  static manyarms_status observe(void* self, const double* gradient, const double* comparator,
                                 std::size_t count, double* bound) {
    return guarded(from(self).host, [&] {
      from(self).guarantee->observe({gradient, count}, {comparator, count});
      *bound = from(self).guarantee->bound();
    });
  }

  template <void (Guarantee::*Report)(Notes&) const>
  static manyarms_status report(void* self, const manyarms_notes* notes) {
    ForeignNotes crossing(notes);
    return guarded(from(self).host, [&] { (*from(self).guarantee.*Report)(crossing); });
  }
};

template <class L>
struct ExportedLearner : Instance<L> {
  using Base = Instance<L>;
  using Base::Base;
  static constexpr std::uint32_t kind = MANYARMS_KIND_LEARNER;

  static manyarms_status play(void* self, double* point, std::size_t count) {
    return Base::call(self, [&](L& learner) { learner.L::play({point, count}); });
  }

  static manyarms_status update(void* self, const double* feedback, std::size_t count) {
    return Base::call(self, [&](L& learner) { learner.L::update({feedback, count}); });
  }

  static manyarms_status create_guarantee(void* self, void** made) {
    return Base::call(self, [&](const L& learner) {
      std::unique_ptr<Guarantee> own = learner.guarantee();
      const manyarms_host* host = static_cast<Base*>(self)->setup.host();
      *made = own ? new ExportedGuarantee{host, std::move(own)} : nullptr;
    });
  }

  static const void* get_extension(void* /*self*/, const char* name) noexcept {
    using G = ExportedGuarantee;
    static constexpr manyarms_diagnostics diagnostics{sizeof diagnostics, Base::diagnose};
    static constexpr manyarms_guarantee guarantee{sizeof guarantee,
                                                  create_guarantee,
                                                  G::destroy,
                                                  G::observe,
                                                  G::report<&Guarantee::terms>,
                                                  G::report<&Guarantee::preconditions>};
    const std::string_view id = name;
    if (id == MANYARMS_EXT_DIAGNOSTICS) return &diagnostics;
    if (id == MANYARMS_EXT_GUARANTEE) return &guarantee;
    return nullptr;
  }

  static constexpr manyarms_learner methods{sizeof(manyarms_learner), Base::start_game, play,
                                            update};
};

template <class P>
struct ExportedPlayer : Instance<P> {
  using Base = Instance<P>;
  using Base::Base;
  static constexpr std::uint32_t kind = MANYARMS_KIND_PLAYER;

  static manyarms_status choice(void* self, std::size_t* arms, std::size_t count) {
    return Base::call(self, [&](P& player) {
      if constexpr (std::is_base_of_v<Centre, P>) {
        player.P::assign({arms, count});
      } else {
        if (count != 1) throw std::logic_error("to choose for all, derive from Centre");
        *arms = player.P::choice();
      }
    });
  }

  static manyarms_status observe(void* self, const manyarms_outcome* seen) {
    return Base::call(self, [&](P& player) {
      player.P::observe(
          {seen->arm, seen->reward, seen->draw, Player::Outcome::Collision{seen->collided}});
    });
  }

  static const void* get_extension(void* self, const char* name) noexcept {
    return Base::template report_extension<Player>(self, name);
  }

  static constexpr manyarms_player methods{sizeof(manyarms_player), Base::start_game, choice,
                                           observe};
};

// One overload for each kind. A class of none, or of two, doesn't compile.
template <class P>
ExportedPolicy<P>* exported_as(const Policy*);
template <class A>
ExportedArm<A>* exported_as(const Arm*);
template <class L>
ExportedLearner<L>* exported_as(const Learner*);
template <class P>
ExportedPlayer<P>* exported_as(const Player*);

template <class Plugin>
using Exported = std::remove_pointer_t<decltype(exported_as<Plugin>(std::declval<Plugin*>()))>;

}  // namespace manyarms::detail
