#include "runner/games/common/dealer.hpp"

#include <algorithm>

#include "core/streams.hpp"

namespace manyarms {

ArmDealer::ArmDealer(const PlannedProblem& planned, std::uint64_t seed)
    : seed_(seed),
      horizon_(planned.problem.horizon),
      largest_block_(std::clamp<std::size_t>((1U << 20U) / planned.problem.arms, 8, 256)),
      spare_draws_(std::min<std::size_t>(horizon_ / planned.problem.arms + 2, 12)),
      drawn_rewards_(planned.problem.arms),
      samplers_(planned.problem.arms),
      accounts_(planned.problem.arms) {
  if (const auto* source = std::get_if<LogArms>(&planned.source)) log_ = source->log.get();
}

void ArmDealer::start_game(std::uint64_t repetition, const Lineup& lineup,
                           std::span<const std::size_t> seats) {
  for (std::size_t arm = 0; lineup_ != nullptr && arm < accounts_.size(); ++arm) {
    std::size_t& usual = samplers_[arm].usual_pulls;
    const std::size_t step = 1 + usual / 8;
    usual += pulls_in_segment(accounts_[arm]) >= static_cast<double>(usual) ? step : 0 - step;
  }
  repetition_ = repetition;
  lineup_ = &lineup;
  seats_ = seats;
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    drawn_rewards_[seat] = {};
    accounts_[seats[seat]] = {&drawn_rewards_[seat]};
  }
  earlier_pulls_.assign(drawn_rewards_.size(), 0);
  earlier_ = {};
  earlier_reward_ = 0;
}

void ArmDealer::start_segment(std::size_t segment) {
  if (segment > 0) {
    earlier_ = score();
    earlier_reward_ = reward();
  }
  segment_ = segment;
  const std::span<const double> means = lineup_->truth().segment(segment);
  const double best = std::ranges::max(means);
  best_arms_.clear();
  for (std::size_t seat = 0; seat < drawn_rewards_.size(); ++seat) {
    const std::size_t arm = seats_[seat];
    earlier_pulls_[seat] += pulls_in_segment(accounts_[arm]);
    drawn_rewards_[seat] = {};
    accounts_[arm] = {&drawn_rewards_[seat], 0, best - means[arm]};
    if (means[arm] == best) best_arms_.push_back(arm);
  }
}

Score ArmDealer::score() const {
  Score score = earlier_;
  // In the arms' order, so that equal pulls round to equal regrets whatever the seats.
  for (const Account& account : accounts_) score.regret += account.gap * pulls_in_segment(account);
  for (const std::size_t arm : best_arms_) score.best_pulls += pulls_in_segment(accounts_[arm]);
  return score;
}

double ArmDealer::reward() const {
  const std::span<const double> means = lineup_->truth().segment(segment_);
  double reward = earlier_reward_;
  for (std::size_t arm = 0; arm < means.size(); ++arm)
    reward += means[arm] * pulls_in_segment(accounts_[arm]);
  return reward;
}

void ArmDealer::refill(std::size_t seat) {
  const std::size_t arm = seats_[seat];
  std::int64_t& drawn = accounts_[arm].drawn;
  ArmSampler& sampler = samplers_[arm];
  if (drawn == 0 && log_ != nullptr) {
    sampler.random = Random(stream_key(seed_, repetition_, Stream::arm, arm));
  } else if (drawn == 0) {
    const ArmRecipe& recipe = lineup_->recipes[segment_ * drawn_rewards_.size() + arm];
    if (sampler.recipe != recipe) {
      sampler.arm = std::make_unique<LoadedArm>(recipe.binding, recipe.mean);
      sampler.recipe = recipe;
    }
    sampler.arm->start(stream_key(seed_, repetition_, Stream::arm, arm, segment_));
  }
  // A block costs about as much as 30 draws, and its size never changes them.
  const auto so_far = static_cast<std::size_t>(drawn);
  const std::size_t wanted =
      so_far == 0 ? sampler.usual_pulls + spare_draws_ : std::max(so_far, 2 * spare_draws_);
  const std::size_t size =
      std::min({wanted, largest_block_, std::max(horizon_, so_far + 1) - so_far});
  if (sampler.block.size() < size) sampler.block.resize(size);
  if (log_ != nullptr) {
    log_->arms[arm].draw(sampler.random, {sampler.block.data(), size});
  } else {
    sampler.arm->draw({sampler.block.data(), size});
  }
  drawn_rewards_[seat] = {sampler.block.data(), sampler.block.data() + size};
  drawn += static_cast<std::int64_t>(size);
}

TableDealer::TableDealer(const PlannedProblem& planned, std::uint64_t /*seed*/)
    : source_(std::get<TableArms>(planned.source)),
      table_(*source_.table),
      means_(planned.lineup.means),
      best_(static_cast<std::size_t>(std::ranges::max_element(means_) - means_.begin())) {}

void TableDealer::start_game(std::uint64_t /*repetition*/, const Lineup& /*lineup*/,
                             std::span<const std::size_t> seats) {
  seats_ = seats;
  pulls_.assign(seats.size(), 0);
  score_ = {};
  reward_ = 0;
}

}  // namespace manyarms
