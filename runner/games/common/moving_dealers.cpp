#include "runner/games/common/moving_dealers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <manyarms/error.hpp>
#include <stdexcept>

#include "core/streams.hpp"

namespace manyarms {
namespace {

/// A difference within this share of its terms is rounding.
constexpr double rounding_share = 8 * std::numeric_limits<double>::epsilon();

}  // namespace

MovingDealer::MovingDealer(const PlannedProblem& planned, const MovingMeans& means,
                           std::uint64_t seed)
    : means_(means),
      reader_(means),
      hands_(planned.problem.arms),
      told_(planned.problem),
      seed_(seed),
      final_pick_values_(planned.problem.arms) {}

void MovingDealer::take_seats(std::uint64_t repetition, std::span<const std::size_t> seats) {
  repetition_ = repetition;
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    Hand& hand = hands_[seat];
    hand.arm = seats[seat];
    hand.curve = means_.curve_of[hand.arm];
    hand.pulls = 0;
    hand.dealt = no_block;
    final_pick_values_[seat] = means_.final_pick_values[hand.curve];
  }
}

void MovingDealer::read(std::size_t curve, std::uint64_t number, Means& means) {
  means.nominal.resize(rounds_in(number));
  means.truth.resize(means.nominal.size());
  try {
    reader_.read(curve, number * block, means.nominal, means.truth);
  } catch (const BadInput& error) {
    throw std::runtime_error(error.what());  // Too far on to have been checked before the run.
  }
}

void MovingDealer::deal(Hand& hand, std::uint64_t number, std::span<const double> nominal) {
  hand.rewards.resize(nominal.size());
  reader_.arm().start(stream_key(seed_, repetition_, Stream::arm, hand.arm, number));
  reader_.arm().draw_at(nominal, hand.rewards, told_.low, told_.high);
  hand.dealt = number;
}

RestlessDealer::RestlessDealer(const PlannedProblem& planned, std::uint64_t seed)
    : MovingDealer(planned, *std::get<RestlessArms>(planned.source).means, seed),
      truths_(planned.problem.arms) {
  // Every game has the same means, so all are kept if they take under 10 MB, or 2 MB where so few
  // move that little is saved. Failing that, a thread may keep 2 MB of best means, and a game then
  // computes only the arms that it pulls.
  const std::uint64_t blocks = (means_.horizon + block - 1) / block;
  const auto moving = static_cast<std::uint64_t>(std::ranges::count_if(
      means_.curves, [](const MeanCurve& curve) { return !curve.formula.is_constant(); }));
  const bool keeps_all = blocks <= (moving >= 4 ? 10'000 : 2'000) / (moving + 1);
  const bool keeps_best = keeps_all || (moving >= 4 && blocks <= 2'000);

  RestlessArms::Shared& shared = *std::get<RestlessArms>(planned.source).shared;
  const std::scoped_lock lock(shared.mutex);
  kept_ = shared.blocks.lock();
  if (kept_) return;
  kept_ = std::make_shared<MeanBlocks>();
  kept_->best.resize(keeps_best ? blocks : 1);
  for (const MeanCurve& curve : means_.curves) {
    kept_->of_curves.emplace_back(keeps_all && !curve.formula.is_constant() ? blocks : 1);
  }
  if (!keeps_all) return;
  for (std::uint64_t number = 0; number < blocks; ++number) best_means(number);
  shared.blocks = kept_;
}

void RestlessDealer::start_game(std::uint64_t repetition, const Lineup& /*lineup*/,
                                std::span<const std::size_t> seats) {
  take_seats(repetition, seats);
  score_ = {};
  reward_ = 0;
}

void RestlessDealer::refill(std::size_t seat, std::uint64_t number) {
  Hand& hand = hands_[seat];
  best_ = best_means(number);
  const std::span<const double> means = means_of(hand.curve, number);
  const std::size_t rounds = rounds_in(number);
  truths_[seat] = means.last(rounds).data();
  deal(hand, number, means.first(rounds));
}

std::span<const double> RestlessDealer::means_of(std::size_t curve, std::uint64_t number) {
  if (means_.curves[curve].formula.is_constant()) number = 0;
  std::vector<MeanBlocks::Block>& blocks = kept_->of_curves[curve];
  MeanBlocks::Block& kept = blocks[number % blocks.size()];
  if (kept.number != number) {
    read(curve, number, scratch_);
    kept.number = number;
    kept.values = scratch_.nominal;
    if (scratch_.truth != scratch_.nominal) {
      kept.values.insert(kept.values.end(), scratch_.truth.begin(), scratch_.truth.end());
    }
  }
  return kept.values;
}

const double* RestlessDealer::best_means(std::uint64_t number) {
  MeanBlocks::Block& best = kept_->best[number % kept_->best.size()];
  if (best.number != number) {
    best.number = no_block;
    best.values.assign(rounds_in(number), -HUGE_VAL);
    for (std::size_t curve = 0; curve < means_.curves.size(); ++curve) {
      const std::span<const double> truth = means_of(curve, number).last(best.values.size());
      std::ranges::transform(best.values, truth, best.values.begin(),
                             [](double a, double b) { return std::max(a, b); });
    }
    best.number = number;
  }
  return best.values.data();
}

void RestlessDealer::pull(std::size_t seat, std::uint64_t round, std::size_t count) {
  const double* truth = truths_[seat];
  Score score = score_;
  double reward = reward_;
  int best_pulls = 0;
  for (std::size_t i = round % block; i < round % block + count; ++i) {
    const double gap = best_[i] - truth[i];
    const bool is_best = gap <= rounding_share * std::abs(best_[i]);
    score.regret += is_best ? 0 : gap;
    best_pulls += static_cast<int>(is_best);
    reward += truth[i];
  }
  score.best_pulls += best_pulls;
  score_ = score;
  reward_ = reward;
  hands_[seat].pulls += count;
}

RestedDealer::RestedDealer(const PlannedProblem& planned, std::uint64_t seed)
    : MovingDealer(planned, *std::get<RestedArms>(planned.source).means, seed),
      checkpoints_(planned.description.checkpoints),
      best_totals_(std::get<RestedArms>(planned.source).best_totals),
      accounts_(planned.problem.arms) {}

void RestedDealer::start_game(std::uint64_t repetition, const Lineup& /*lineup*/,
                              std::span<const std::size_t> seats) {
  take_seats(repetition, seats);
  for (Account& account : accounts_) {
    account.earned = 0;
    account.size = 0;
  }
}

void RestedDealer::refill(Hand& hand) {
  Means& means = accounts_[hand.arm].means;
  read(hand.curve, hand.pulls / block, means);
  deal(hand, hand.pulls / block, means.nominal);
}

void RestedDealer::pull(std::size_t seat, std::uint64_t /*round*/, std::size_t count) {
  Hand& hand = hands_[seat];
  Account& account = accounts_[hand.arm];
  long double total = account.earned;
  double size = account.size;
  for (const double mean : std::span(account.means.truth).subspan(hand.pulls % block, count)) {
    total += mean;
    size += std::abs(mean);
  }
  account.earned = total;
  account.size = size;
  hand.pulls += count;
}

long double RestedDealer::earned() const {
  long double total = 0;
  for (const Account& account : accounts_) total += account.earned;
  return total;
}

Score RestedDealer::score() const {
  Score score;
  std::uint64_t rounds = 0;
  for (std::size_t seat = 0; seat < hands_.size(); ++seat) {
    rounds += hands_[seat].pulls;
    score.best_pulls += std::min(pulls(seat), final_pick_values()[seat]);
  }
  double size = 0;
  for (const Account& account : accounts_) size += account.size;
  const auto point = std::ranges::lower_bound(checkpoints_, rounds) - checkpoints_.begin();
  const auto regret = static_cast<double>(best_totals_[static_cast<std::size_t>(point)] - earned());
  // Each addition to a long double rounds too, and in a long game those errors add up.
  const double share =
      rounding_share + static_cast<double>(rounds) * std::numeric_limits<double>::epsilon() / 2048;
  score.regret = regret > share * size ? regret : 0;
  return score;
}

}  // namespace manyarms
