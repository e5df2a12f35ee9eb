#include "runner/advice/driver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <manyarms/error.hpp>
#include <manyarms/pending.hpp>
#include <numeric>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "core/streams.hpp"

namespace manyarms {
namespace {

/// A plugin trusts its problem, which the runner derives but a program writes out.
Problem checked_problem(Problem problem) {
  limits::arms.check(problem.arms);
  if (!(problem.low <= problem.high) || !(problem.variance >= 0) || !(problem.shape > 0)) {
    throw BadInput("a problem needs low ≤ high, a variance of 0 or more, and a shape above 0");
  }
  if (problem.family == "bernoulli" && (problem.low < 0 || problem.high > 1)) {
    throw BadInput(
        "Bernoulli rewards lie in [0, 1]. Set the problem's family to the rewards' own, such as "
        "\"gaussian\", or to \"\"");
  }
  return problem;
}

}  // namespace

std::shared_ptr<const Binding> bind_driven(const Registry& registry, const std::string& spec,
                                           std::uint64_t horizon) {
  limits::horizon.check(horizon, 0);
  auto binding = bind_spec(registry, Kind::policy, parse_spec(spec), {.horizon = horizon});
  binding->for_each_plugin([](const Plugin& plugin) {
    if (!plugin.info.needs.true_means) return;
    throw BadInput(fmt::format(
        "{} is an oracle: it needs the true means, so it can only play in an experiment",
        plugin.info.name));
  });
  return binding;
}

void require_fit_for_logs(const Binding& binding, bool has_contexts) {
  binding.for_each_plugin([&](const Plugin& plugin) {
    if (!plugin.info.needs.context || has_contexts) return;
    throw BadInput(
        fmt::format("{} is a contextual policy, and these rows have no contexts. Use a policy such "
                    "as Thompson, or give ma.Policy a dimension, and its get_rewards the contexts",
                    plugin.info.name));
  });
  binding.for_each_plugin([](const Plugin& plugin) {
    if (!plugin.info.needs.own_probabilities) return;
    throw BadInput(fmt::format(
        "{} weights each reward by its own probability of choosing the arm, so it can't learn from "
        "choices that it didn't make. Use a policy such as klUCB or Thompson",
        plugin.info.name));
  });
}

std::optional<ContextLayout> driven_layout(const Binding& binding, const Problem& stated,
                                           std::size_t columns, bool has_intercept,
                                           bool has_arm_rows) {
  if (columns == 0 || !binding.needs_context()) return std::nullopt;
  limits::columns.check(columns);
  return ContextLayout{.dimension = columns + (has_intercept ? 1 : 0),
                       .has_arm_rows = has_arm_rows,
                       .is_fixed = false,
                       .has_intercept = has_intercept,
                       .sigma = stated.family == "gaussian" ? std::sqrt(stated.variance) : 0,
                       .memory = available_memory()};
}

Driver::Driver(std::shared_ptr<const Binding> binding, const Problem& problem,
               const std::vector<std::size_t>& retired, double least_chance,
               const std::optional<ContextLayout>& layout)
    : binding_(std::move(binding)),
      problem_(checked_problem(problem)),
      least_chance_(least_chance),
      layout_(layout),
      policy_(std::make_unique<LoadedPolicy>(binding_, problem_, layout_)),
      seats_(problem_.arms) {
  binding_->for_each_plugin(
      [&](const Plugin& plugin) { needs_own_draws_ |= plugin.info.needs.own_probabilities; });
  for (const std::size_t arm : retired) seats_.at(arm) = no_seat;
  const bool can_keep_off = policy_->can(Policy::Ability::subset);
  for (std::size_t arm = 0; arm < seats_.size(); ++arm) {
    if (seats_[arm] != no_seat) in_service_.push_back(arm);
    if (seats_[arm] == no_seat && !can_keep_off) continue;
    seats_[arm] = arms_.size();
    arms_.push_back(arm);
  }
  if (!(least_chance >= 0 && least_chance * static_cast<double>(in_service_.size()) <= 1 + 1e-12)) {
    throw BadInput(fmt::format("with {0} arms, the least chance must be from 0 to 1/{0}, not {1}",
                               in_service_.size(), least_chance));
  }
  if (layout_) {
    const std::size_t rows = layout_->has_arm_rows ? arms_.size() : 1;
    require_memory(8 * static_cast<double>(rows * layout_->stride()), "a context of this size");
    context_.emplace(*layout_, rows);
  }
  if (is_told_of_all_arms()) return;
  Problem smaller = problem_;
  smaller.arms = arms_.size();
  policy_ = std::make_unique<LoadedPolicy>(binding_, smaller, layout_);
}

/// The boundary allows no call on an instance that has failed.
template <class Action>
void Driver::call(Action action) {
  if (has_failed_) throw std::logic_error("the policy has failed. Make a new one");
  has_failed_ = true;
  action();
  has_failed_ = false;
}

void Driver::start_game(std::uint64_t seed, std::uint64_t game) {
  call([&] { policy_->start_game(stream_key(seed, game, Stream::policy)); });
  learning_ = policy_->how_it_learns();
  random_ = Random(stream_key(seed, game, Stream::policy, 1));
  offered_ = arms_;
  has_had_fraction_ = false;
  choices_ = draws_ = newest_answered_ = 0;
  shifts_ = {{unrequested, 0}};
  awaited_.reset();
  rewards_ = 0;
  rewarded_at_.assign(arms_.size(), 0);
}

void Driver::offer(std::span<const std::size_t> arms) {
  if (arms.empty()) arms = in_service_;
  if (std::ranges::equal(arms, offered_)) return;
  if (!std::ranges::is_sorted(arms) || !std::ranges::includes(in_service_, arms)) {
    throw BadInput("the arms on offer must be in order, and none may be unknown or retired");
  }
  if (!policy_->can(Policy::Ability::subset)) {
    throw BadInput(fmt::format(
        "{} can't keep off an arm for one choice. Retire the arm, or use a policy such as Thompson",
        binding_->plugin->info.name));
  }
  const auto allow = [&](const auto& these, const auto& but_not, bool allowed) {
    std::vector<std::size_t> changed;
    std::ranges::set_difference(these, but_not, std::back_inserter(changed));
    for (const std::size_t arm : changed) policy_->allow(arm, allowed);
  };
  call([&] {
    allow(arms, offered_, true);
    allow(offered_, arms, false);
  });
  offered_.assign(arms.begin(), arms.end());
}

std::size_t Driver::context_size() const {
  if (!layout_) return 0;
  const std::size_t columns = layout_->dimension - (layout_->has_intercept ? 1 : 0);
  return layout_->has_arm_rows ? problem_.arms * columns : columns;
}

void Driver::require_context(const double* context) const {
  for (const double entry : std::span(context, context_size())) {
    if (std::abs(entry) <= largest_feature) continue;
    throw BadInput(fmt::format("the context has {}, and needs finite numbers within ±{}", entry,
                               largest_feature));
  }
}

void Driver::show(const double* context) {
  if (!layout_) return;
  require_context(context);
  const std::size_t columns = layout_->dimension - (layout_->has_intercept ? 1 : 0);
  for (std::size_t seat = 0; seat < (layout_->has_arm_rows ? arms_.size() : 1); ++seat) {
    const std::size_t row = layout_->has_arm_rows ? arms_[seat] : 0;
    std::copy_n(context + row * columns, columns, (*context_)[seat]);
  }
  policy_->show_context((*context_)[0]);
}

void Driver::require_arm(std::size_t arm) const {
  if (arm < problem_.arms) return;
  throw BadInput(fmt::format("there is no arm {}: the arms are 0 to {}", arm, problem_.arms - 1));
}

void Driver::require_reward(double reward) const {
  if (std::isfinite(reward) && reward >= problem_.low && reward <= problem_.high) return;
  throw BadInput(
      fmt::format("the reward {} is not a finite number in the problem's range, [{}, {}]. Give "
                  "the problem its true family, or low and high",
                  reward, problem_.low, problem_.high));
}

std::size_t Driver::draw() {
  std::size_t seat = 0;
  call([&] { seat = policy_->numbered_choice(draws_++); });
  return arms_[seat];
}

double Driver::own_share() const {
  return std::max(0.0, 1 - least_chance_ * static_cast<double>(offered_.size()));
}

std::size_t Driver::mixed_choice(std::size_t drawn) {
  if (least_chance_ == 0 || random_.uniform() < own_share()) return drawn;
  return offered_[random_.below(offered_.size())];
}

std::vector<double> Driver::mixed_chances(std::vector<double> drawn) const {
  for (const std::size_t arm : offered_) drawn[arm] = own_share() * drawn[arm] + least_chance_;
  return drawn;
}

Driver::Proposal Driver::propose(bool with_chance) {
  const std::optional<std::vector<double>> known = with_chance ? known_chances() : std::nullopt;
  const ChoiceNumber first = draws_;
  if (known || !with_chance) {
    const std::size_t arm = mixed_choice(draw());
    return {{arm, known ? own_share() * (*known)[arm] + least_chance_ : 0}, first};
  }
  // Many draws would use up the schedule of a policy that counts its choices. So it makes one, and
  // the chance is that given the draw. Without a least chance that would be 1, which tells nothing.
  if (learning_.needs_choices) {
    const std::size_t own = draw();
    if (least_chance_ == 0) return {{own, std::numeric_limits<double>::quiet_NaN()}, first};
    const std::size_t arm = mixed_choice(own);
    return {{arm, (arm == own ? own_share() : 0) + least_chance_}, first};
  }
  std::array<std::size_t, 1001> drawn{};
  for (std::size_t& arm : drawn) arm = draw();
  const std::size_t played = random_.below(drawn.size());
  const std::size_t arm = mixed_choice(drawn.at(played));
  const double share = static_cast<double>(std::ranges::count(drawn, arm)) / drawn.size();
  return {{arm, own_share() * share + least_chance_}, first + static_cast<ChoiceNumber>(played)};
}

Driver::Choice Driver::commit(const Proposal& proposal) {
  const ChoiceNumber shift = proposal.own - choices_;
  if (learning_.needs_choices && shift != shifts_.back().by) shifts_.push_back({choices_, shift});
  ++choices_;
  awaited_ = proposal.choice.arm;
  return proposal.choice;
}

ChoiceNumber Driver::own_number(ChoiceNumber choice) const {
  return choice + std::prev(std::ranges::upper_bound(shifts_, choice, {}, &Shift::from))->by;
}

ChoiceNumber Driver::first_remembered() const {
  const ChoiceNumber oldest = newest_answered_ - Pending<double>::patience;
  return *std::ranges::partition_point(
      std::views::iota(ChoiceNumber{0}, choices_ + 1),
      [&](ChoiceNumber choice) { return choice < choices_ && own_number(choice) < oldest; });
}

std::size_t Driver::choice() { return commit(propose(false)).arm; }

Driver::Choice Driver::choice_with_chance() { return commit(propose(true)); }

void Driver::repeat_choice(std::size_t recorded_arm, Repeat how) {
  require_arm(recorded_arm);
  Proposal proposal{{recorded_arm, 0}, draws_};
  if (how != Repeat::roughly) {
    proposal = propose(how == Repeat::as_choice_with_chance);
  } else if (learning_.needs_choices) {
    proposal.choice.arm = draw();
  }
  // It takes as many draws as there are arms, on average. Past these bounds, for this choice and
  // for all so far, the choice's reward is left unrequested.
  const auto arms = static_cast<ChoiceNumber>(problem_.arms);
  const ChoiceNumber end = std::min(
      draws_ + 1000 * arms, 1'000'000 + (choices_ + 1) * 100 * std::min<ChoiceNumber>(arms, 1000));
  while (needs_own_draws_ && proposal.choice.arm != recorded_arm && draws_ < end) {
    proposal = propose(false);
  }
  commit({{recorded_arm, 0}, proposal.own});
}

void Driver::pay(std::size_t seat, double reward, ChoiceNumber own) {
  policy_->numbered_reward(seat, reward, own);
  has_had_fraction_ |= reward * (1 - reward) != 0;
  rewarded_at_[seat] = ++rewards_;
}

void Driver::get_reward(std::size_t arm, double reward) {
  get_reward(arm, reward, awaited_ == arm ? choices_ - 1 : unrequested);
}

void Driver::get_reward(std::size_t arm, double reward, ChoiceNumber choice) {
  require_arm(arm);
  require_reward(reward);
  if (choice < unrequested || choice >= choices_) {
    throw BadInput(fmt::format("there is no choice {}: this game has made {}, numbered from 0",
                               choice, choices_));
  }
  if (seats_[arm] != no_seat) call([&] { pay(seats_[arm], reward, own_number(choice)); });
  newest_answered_ = std::max(newest_answered_, own_number(choice));
  if (choice == choices_ - 1) awaited_.reset();
}

inline void Driver::pull(std::size_t arm, double reward) {
  const std::size_t seat = seats_[arm];
  if (seat == no_seat) return;
  const bool was_chosen = learning_.needs_choices && policy_->numbered_choice(draws_++) == seat;
  if (!std::isnan(reward)) pay(seat, reward, was_chosen ? draws_ - 1 : unrequested);
}

void Driver::add_pull(std::size_t arm, double reward) {
  require_valid({arm, 1, reward});
  call([&] { pull(arm, reward); });
}

void Driver::require_valid(const Pulls& row) const {
  require_arm(row.arm);
  if (row.is_awaited() || row.count == 0) return;
  require_reward(row.least);
  require_reward(row.greatest());
}

void Driver::add_pulls(std::span<const Pulls> rows) {
  for (const Pulls& row : rows) require_valid(row);
  const auto play = [this](std::size_t arm, double reward) { pull(arm, reward); };
  call([&] {
    const bool forgets = learning_.memory > 0 && std::isfinite(learning_.memory);
    if (learning_.needs_choices || forgets) return interleave(rows, play);
    // The order makes no difference, and a turn to another arm may cost far more than a reward.
    for (const Pulls& row : rows) interleave({&row, 1}, play);
  });
}

std::optional<std::vector<double>> Driver::known_chances() {
  std::vector<double> by_seat(arms_.size());
  bool are_known = false;
  call([&] { are_known = policy_->next_chances(by_seat); });
  if (!are_known) return std::nullopt;
  const double total = std::accumulate(by_seat.begin(), by_seat.end(), 0.0);
  if (!(std::abs(total - 1) < 1e-6) || std::ranges::min(by_seat) < 0) {
    throw std::runtime_error("the policy's next_chances are negative, or don't sum to 1");
  }
  std::vector<double> chances(problem_.arms);
  for (std::size_t seat = 0; seat < arms_.size(); ++seat) chances[arms_[seat]] = by_seat[seat];
  return chances;
}

std::vector<std::optional<double>> Driver::indexes() {
  if (!policy_->can(Policy::Ability::index)) return {};
  std::vector<std::optional<double>> values(problem_.arms);
  call([&] {
    for (std::size_t seat = 0; seat < arms_.size(); ++seat) {
      values[arms_[seat]] = policy_->index_at(seat, rewards_);
    }
  });
  return values;
}

Learning Driver::learning() const {
  Learning learning = policy_->how_it_learns();
  learning.is_random |= has_had_fraction_ && problem_.family == "bernoulli";
  return learning;
}

std::uint64_t Driver::age_of(std::size_t arm) const {
  const std::uint64_t at = seats_[arm] == no_seat ? 0 : rewarded_at_[seats_[arm]];
  return at == 0 ? 0 : rewards_ - at + 1;
}

}  // namespace manyarms
