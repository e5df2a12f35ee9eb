// The one way to play a policy outside a game. `advise` and the online policies of C++ and Python
// all stand on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <manyarms/problem.hpp>
#include <manyarms/random.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plugins/loaded.hpp"
#include "plugins/padded_rows.hpp"
#include "plugins/registry.hpp"
#include "runner/advice/pulls.hpp"
#include "runner/base/limits.hpp"

namespace manyarms {

/// The limit on the pulls of one log, since each is played on its own.
inline constexpr Limit most_pulls{"pulls", 1'000'000'000};

/// Binds a policy's spec, and refuses an oracle. A horizon of 0 is unknown. The registry must
/// outlive the result, and any driver that is made from it.
std::shared_ptr<const Binding> bind_driven(const Registry& registry, const std::string& spec,
                                           std::uint64_t horizon);

/// Refuses a policy that can't learn from choices that others made, as Exp3 can't, or that needs
/// contexts which the rows lack.
void require_fit_for_logs(const Binding& binding, bool has_contexts = false);

/// The layout for contexts of so many columns, beside any intercept. There is none if that is 0, or
/// if the policy takes no context. σ is known only if `stated` is Gaussian and gives it.
std::optional<ContextLayout> driven_layout(const Binding& binding, const Problem& stated,
                                           std::size_t columns, bool has_intercept = true,
                                           bool has_arm_rows = false);

/// Drives one policy. It numbers the choices from 0, and checks all that it is told: BadInput
/// changes nothing. After a plugin's failure, every call throws.
class Driver {
 public:
  struct Choice {
    std::size_t arm;
    double chance;
  };

  /// How a recorded choice is made again. The last two draw on the random stream as the functions
  /// of those names did, so that the game goes on exactly. The first draws no more than it must.
  enum class Repeat { roughly, as_choice, as_choice_with_chance };

  /// Call `start_game` next. A `retired` arm is in no offer, and a policy that can't keep off an
  /// arm is told nothing of it. Each arm on offer has at least `least_chance` of every choice.
  /// With a layout, call `show` before each choice, reward and reading.
  Driver(std::shared_ptr<const Binding> binding, const Problem& problem,
         const std::vector<std::size_t>& retired = {}, double least_chance = 0,
         const std::optional<ContextLayout>& layout = {});

  /// Each `game` of a seed has a random stream of its own. Until `offer` is called, the policy may
  /// choose any arm that it is told of.
  void start_game(std::uint64_t seed, std::uint64_t game = 0);
  /// Keeps the choices to these arms from now on; if there are none, to all that aren't retired.
  void offer(std::span<const std::size_t> arms = {});

  /// Puts a context in hand: its one row, or every arm's end to end, without the intercept.
  void show(const double* context);
  /// The entries that `show` reads. There are none without a layout.
  [[nodiscard]] std::size_t context_size() const;

  std::size_t choice();
  /// A policy that can't state its chances makes 1,001 draws, and one of them is played. An arm's
  /// share of those draws is then its true chance. One that may count its choices draws only
  /// once. Its chance is the one given that draw, or NaN if there is no least chance.
  Choice choice_with_chance();
  /// Answers the last choice, or is unrequested if that was of another arm or has its answer.
  void get_reward(std::size_t arm, double reward);
  void get_reward(std::size_t arm, double reward, ChoiceNumber choice);

  /// Makes a recorded choice again, though another release may draw another arm. Most policies
  /// learn from the recorded arm all the same. One that weights a reward by its own chance of the
  /// arm doesn't, so it draws until it has that arm, and with it that chance.
  void repeat_choice(std::size_t recorded_arm, Repeat how);

  /// Plays it a pull that another chose. The reward is NaN if it is still awaited. The policy first
  /// makes a choice, which takes no number, unless it says that its choices change nothing.
  void add_pull(std::size_t arm, double reward);
  /// The same for all the pulls of one day's rows, as `interleave` orders them.
  void add_pulls(std::span<const Pulls> rows);

  /// Throws BadInput unless the policy can be told of these pulls.
  void require_valid(const Pulls& row) const;
  /// Throws BadInput unless `show` would take it.
  void require_context(const double* context) const;

  /// The policy's own next choice. It takes no number, and the least chance has no part in it.
  std::size_t draw();
  /// Each arm's chance of being the next draw, if the policy knows it.
  std::optional<std::vector<double>> known_chances();
  /// The arm to play in place of a draw: mostly that arm, but now and then any that is on offer.
  std::size_t mixed_choice(std::size_t drawn);
  /// Each arm's chance of being played, from its chance of being drawn.
  [[nodiscard]] std::vector<double> mixed_chances(std::vector<double> drawn) const;
  /// The chance that a draw is played as it is.
  [[nodiscard]] double own_share() const;

  /// One for each arm, and none for an arm that the policy isn't told of. Empty if it has no index.
  std::vector<std::optional<double>> indexes();
  /// How many rewards the policy has had from the arm's latest on; 0 if the arm has had none.
  [[nodiscard]] std::uint64_t age_of(std::size_t arm) const;

  /// What the policy says of itself. It may take for granted that Bernoulli rewards are 0 or 1, so
  /// once a fraction has come, it counts as random.
  [[nodiscard]] Learning learning() const;
  /// Whether the policy, or a child of it, weights a reward by its own chance of the arm.
  [[nodiscard]] bool needs_own_draws() const { return needs_own_draws_; }
  /// Such a policy has forgotten the chances of the choices before this one.
  [[nodiscard]] ChoiceNumber first_remembered() const;
  [[nodiscard]] ChoiceNumber choices() const { return choices_; }
  [[nodiscard]] bool is_told_of_all_arms() const { return arms_.size() == problem_.arms; }
  [[nodiscard]] const Binding& binding() const { return *binding_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  /// For all that reads the policy without changing it. It knows arms by their seats.
  [[nodiscard]] const LoadedPolicy& policy() const { return *policy_; }

 private:
  /// The seat of an arm that the policy isn't told of.
  static constexpr std::size_t no_seat = SIZE_MAX;

  /// From this choice on, the policy's own numbers are so much higher than the caller's.
  struct Shift {
    ChoiceNumber from;
    ChoiceNumber by;
  };

  template <class Action>
  void call(Action action);
  void require_arm(std::size_t arm) const;
  void require_reward(double reward) const;
  /// An arm to play, with its chance if that was found, and the policy's own number for it.
  struct Proposal {
    Choice choice;
    ChoiceNumber own;
  };
  Proposal propose(bool with_chance);
  /// Makes it the caller's next choice.
  Choice commit(const Proposal& proposal);
  [[nodiscard]] ChoiceNumber own_number(ChoiceNumber choice) const;
  void pull(std::size_t arm, double reward);
  void pay(std::size_t seat, double reward, ChoiceNumber own);

  std::shared_ptr<const Binding> binding_;
  Problem problem_;
  double least_chance_;
  std::vector<std::size_t> in_service_;  // The arms that aren't retired.
  std::optional<ContextLayout> layout_;
  std::optional<PaddedRows<double>> context_;  // By seat.
  std::unique_ptr<LoadedPolicy> policy_;
  std::vector<std::size_t> seats_;  // By arm: the number by which the policy knows it.
  std::vector<std::size_t> arms_;   // By seat.
  bool needs_own_draws_ = false;
  bool has_failed_ = false;

  Learning learning_;  // As it was when the game started.
  Random random_;
  std::vector<std::size_t> offered_;  // Rising.
  bool has_had_fraction_ = false;
  ChoiceNumber choices_ = 0;
  ChoiceNumber draws_ = 0;
  ChoiceNumber newest_answered_ = 0;  // As the policy numbers it.
  std::vector<Shift> shifts_;
  std::optional<std::size_t> awaited_;  // The last choice's arm, until it has its reward.
  std::uint64_t rewards_ = 0;
  std::vector<std::uint64_t> rewarded_at_;  // By seat: `rewards_` just after its latest reward.
};

}  // namespace manyarms
