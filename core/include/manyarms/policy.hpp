#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <manyarms/notes.hpp>
#include <manyarms/problem.hpp>
#include <manyarms/random.hpp>
#include <span>
#include <stdexcept>

namespace manyarms {

/// Ties a reward to the choice that it answers. The caller numbers choices, rising through a game,
/// so a wrapper can pass its own numbers on. A reward whose number the policy never saw, or saw
/// with another arm, is unrequested.
using ChoiceNumber = std::int64_t;
inline constexpr ChoiceNumber unrequested = -1;

/// How a policy learns. With it, a host that brings the policy up to date from a log can leave out
/// work that changes nothing. The defaults are true of any policy.
struct Learning {
  /// False if a choice changes nothing but the random stream, and rewards' numbers are ignored.
  /// With an endless memory and no context, it then also makes no difference how the arms' rewards
  /// interleave.
  bool needs_choices = true;
  /// False if the same calls always leave it in the same state, apart from the random stream.
  bool is_random = true;
  /// How many of the latest rewards it heeds now: a window's length, or 1/(1 − γ) for a discount.
  double memory = std::numeric_limits<double>::infinity();
};

/// Chooses arms and learns from rewards. It never owns the loop: rewards may come late, in batches
/// or for an arm that it didn't choose, and `choice` may be called many times in a row.
class Policy {
 public:
  enum class Ability { index, monotone_index, subset, forget };

  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  /// Resets everything, the random stream included. It comes before the first choice.
  virtual void start_game(const Key& key) = 0;
  virtual std::size_t choice() = 0;
  virtual void get_reward(std::size_t arm, double reward) = 0;

  /// These are the same two calls, with the choices' numbers. To see the numbers, derive from
  /// `NumberedPolicy`.
  virtual std::size_t numbered_choice(ChoiceNumber /*number*/) { return choice(); }
  virtual void numbered_reward(std::size_t arm, double reward, ChoiceNumber /*number*/) {
    get_reward(arm, reward);
  }

  // The rest is optional. No const function may change the course of a game.

  /// Name each ability that it has: a later release may ask about others.
  [[nodiscard]] virtual bool can(Ability /*ability*/) const { return false; }
  /// `Ability::index`: the arm's index if `t` rewards had come in all. With `monotone_index`, it
  /// never falls as `t` rises, and other arms' rewards don't move it.
  [[nodiscard]] virtual double index_at(std::size_t /*arm*/, std::uint64_t /*t*/) const {
    throw std::logic_error("this policy has no index");
  }
  /// `Ability::subset`: choices keep to allowed arms. A game starts with all arms allowed.
  virtual void allow(std::size_t /*arm*/, bool /*allowed*/) {
    throw std::logic_error("this policy can't choose within a subset");
  }
  /// `Ability::forget`: drops all that one arm's rewards have taught.
  virtual void forget(std::size_t /*arm*/) {
    throw std::logic_error("this policy can't forget an arm");
  }

  /// Named facts about the game so far. Results show each number's mean at the end of a game.
  virtual void diagnose(Notes& /*notes*/) const {}
  /// Texts that warn the user of a poor fit to the problem. It is asked of an instance that never
  /// plays.
  virtual void warn(const Truth& /*truth*/, Notes& /*warnings*/) const {}

  /// The names of its phases, if it has any. They never change.
  [[nodiscard]] virtual std::span<const char* const> phase_names() const { return {}; }
  /// The phase of the last choice, as a position in `phase_names`.
  [[nodiscard]] virtual std::size_t current_phase() const { return 0; }
  /// How many of this game's choices were made in a phase.
  [[nodiscard]] virtual std::uint64_t rounds_in_phase(std::size_t /*phase*/) const { return 0; }
  /// A sparse policy marks the arms that it takes to have a positive mean, and returns true.
  virtual bool support(std::span<std::uint8_t> /*is_member*/) const { return false; }
  /// A policy that knows each arm's chance of being its next choice sets them, and returns true.
  virtual bool next_chances(std::span<double> /*chances*/) const { return false; }
  /// A class that overrides a choice or a reward function doesn't inherit its base's answer.
  [[nodiscard]] virtual Learning how_it_learns() const { return {}; }

  // A loaded policy answers these two for whoever drives it. A plugin doesn't override them.

  /// Whether it declared `Needs::own_probabilities`.
  [[nodiscard]] virtual bool needs_own_choices() const { return false; }
  /// Turns one of its indexes, which are in mapped units, into the units of the rewards it is
  /// given.
  [[nodiscard]] virtual double unmapped(double index) const { return index; }
};

/// The base of a policy that must know which choice a reward answers, such as Exp3 or a wrapper.
/// Driven without numbers, it takes a reward to answer the last choice.
class NumberedPolicy : public Policy {
 public:
  std::size_t choice() final { return numbered_choice(++last_); }
  void get_reward(std::size_t arm, double reward) final { numbered_reward(arm, reward, last_); }

  std::size_t numbered_choice(ChoiceNumber number) override = 0;
  void numbered_reward(std::size_t arm, double reward, ChoiceNumber number) override = 0;

 private:
  ChoiceNumber last_ = unrequested;
};

}  // namespace manyarms
