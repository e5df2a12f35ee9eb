// How `DiscountedPolicy` finds the highest index, exactly, without computing most of them. It rests
// on this: an index never falls as the mean or the level rises, nor rises with the count.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <manyarms/argmax.hpp>
#include <manyarms/detail/arm_scan.hpp>
#include <manyarms/kl.hpp>
#include <manyarms/record.hpp>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "policies/changing/discount.hpp"

namespace manyarms {

/// Keeps rounding from hiding a tie.
inline double rounding_margin(double index) { return 1e-9 * (1 + std::abs(index)); }

/// What a search reads. Every allowed arm has a count above 0.
template <class Bound>
struct DiscountedRound {
  const Discount& memory;
  const Bound& bound;
  std::span<const std::uint8_t> allowed;
  double level;

  [[nodiscard]] double index(std::size_t arm) const { return bound.index(memory[arm], level); }

  /// False only if the index is below q.
  [[nodiscard]] bool may_reach(const Record& arm, double q) const {
    return !std::isfinite(q) || bound.exceeds(arm, level, q - rounding_margin(q));
  }
  [[nodiscard]] bool surely_exceeds(const Record& arm, double q) const {
    return std::isfinite(q) && bound.exceeds(arm, level, q + rounding_margin(q));
  }
};

/// An index is concave in level / count, so it stays under a line that touches it.
struct Tangent {
  double height = infinity;
  double slope = 0;
};

/// Each arm keeps a tangent near the winning index. One scan reads them, and mostly the arm
/// with the highest is above all the others'.
class KeptTangents {
 public:
  KeptTangents(const detail::Lanes* lanes, std::size_t arms)
      : lanes_(arms <= most_arms ? lanes : nullptr), lines_(lanes_ == nullptr ? 0 : arms) {
    if (lanes_ != nullptr) lines_.resize(arms);
  }

  [[nodiscard]] bool serves() const { return lanes_ != nullptr; }

  void reset() {
    for (std::size_t arm = 0; arm < lines_.rows(); ++arm) note_change(arm, true);
    near_ = 0;
    rescalings_ = 0;
  }
  void note_change(std::size_t arm, bool is_allowed) {
    if (serves())
      lines_.set(changed_ = arm, {is_allowed ? Scan::unbounded : detail::Columns::absent});
  }

  template <class Round>
  std::optional<std::size_t> clear_winner(const Round& round) {
    // Slopes are by rank, and ranks shrink when the unit starts again.
    if (std::exchange(rescalings_, round.memory.rescalings()) != round.memory.rescalings()) {
      for (std::size_t arm = 0; arm < lines_.rows(); ++arm)
        note_change(arm, round.allowed[arm] != 0);
    }
    if (round.allowed[changed_] != 0) touch(round, changed_);
    for (int tries = 0; tries < 4; ++tries) {
      const detail::TopTwo lines =
          lanes_->line(lines_.columns(), round.level * round.memory.unit(), 0);
      if (lines.first < -1e300) break;
      const std::size_t top = lines.first_row();
      const bool is_bounded = std::abs(lines.second) < 1e300;
      near_ = is_bounded && lines.second < round.bound.ceiling() ? lines.second : round.index(top);
      if (is_bounded && round.surely_exceeds(round.memory[top], lines.second)) return top;
      touch(round, top);
    }
    return {};
  }

 private:
  using Scan = detail::ArmScan;
  static constexpr std::size_t most_arms = 400;

  template <class Round>
  void touch(const Round& round, std::size_t arm) {
    const double mean = round.memory.mean(arm);
    if (!(mean + 1e-4 < near_ && near_ < round.bound.ceiling())) return;
    const Tangent tangent = round.bound.tangent(mean, near_);
    lines_.set(arm, Scan::sound({tangent.height, tangent.slope / round.memory.rank(arm)}));
  }

  const detail::Lanes* lanes_;
  detail::TermTable lines_;
  std::size_t changed_ = 0;
  std::uint64_t rescalings_ = 0;
  double near_ = 0;
};

/// A discount moves every index, but keeps the arms' order by count. In that order, an arm loses if
/// an earlier one with as high a mean has lost.
class CountOrder {
 public:
  CountOrder(const detail::Lanes* lanes, std::size_t arms) : order_(arms), tangents_(lanes, arms) {}

  void reset() {
    std::iota(order_.begin(), order_.end(), 0);
    top_mean_ = -infinity;
    was_at_ceiling_ = was_near_ceiling_ = false;
    tangents_.reset();
  }

  void note_allowed(std::size_t arm, bool is_allowed) { tangents_.note_change(arm, is_allowed); }

  void note_change(const Discount& memory, std::size_t arm, bool is_allowed) {
    top_mean_ = std::max(top_mean_, memory.mean(arm));
    tangents_.note_change(arm, is_allowed);
    const double rank = memory.rank(arm);
    order_.erase(std::find(order_.begin(), order_.end(), arm));  // `ranges::find` isn't unrolled.
    const auto before = std::find_if(order_.rbegin(), order_.rend(),
                                     [&](std::size_t other) { return memory.rank(other) <= rank; });
    order_.insert(before.base(), static_cast<std::uint32_t>(arm));
  }

  template <class Round>
  std::size_t highest(const Round& round, Random& random) {
    // Among many arms, most have faded until they tie at the ceiling. The first such arm that
    // uniform draws find is uniform among them.
    for (std::size_t tries = was_at_ceiling_ ? order_.size() / 16 : 0; tries > 0; --tries) {
      const std::size_t arm = random.below(order_.size());
      if (round.allowed[arm] != 0 && round.index(arm) == round.bound.ceiling()) return arm;
    }
    if (!was_near_ceiling_ && tangents_.serves()) {
      if (const auto winner = tangents_.clear_winner(round)) return *winner;
    }
    return scan(round, random);
  }

 private:
  template <class Round>
  std::size_t scan(const Round& round, Random& random) {
    Argmax best(random);
    double highest = -infinity;
    double leading_mean = -infinity;
    double leading_rank = 0;
    double beaten_mean = -infinity;
    for (std::size_t position = 0; position < order_.size(); ++position) {
      const std::size_t arm = order_[position];
      if (position % 32 == 31 && round.allowed[arm] != 0) {
        const double pulls = round.memory[arm].pulls;
        if (!round.may_reach({.pulls = pulls, .sum = pulls * top_mean_}, highest)) break;
      }
      const double mean = round.memory.mean(arm);
      if (mean <= beaten_mean || round.allowed[arm] == 0) continue;
      // Above its mean and under the ceiling, an index falls strictly as the count rises.
      const bool is_outranked = mean <= leading_mean && round.memory.rank(arm) > leading_rank &&
                                leading_mean < highest && highest < round.bound.ceiling();
      if (!is_outranked && round.may_reach(round.memory[arm], highest)) {
        if (arm == order_.back() && round.surely_exceeds(round.memory[arm], highest)) return arm;
        const double index = round.index(arm);
        best.offer(arm, index);
        if (index >= highest) {
          if (index > highest) beaten_mean = std::max(beaten_mean, leading_mean);
          highest = index;
          leading_mean = mean;
          leading_rank = round.memory.rank(arm);
          continue;
        }
      }
      beaten_mean = mean;
    }
    was_at_ceiling_ = highest == round.bound.ceiling();
    was_near_ceiling_ = highest > round.bound.ceiling() - 0.01;
    return best.arm();
  }

  std::vector<std::uint32_t> order_;  // By rising count.
  double top_mean_ = -infinity;       // No arm's is higher.
  bool was_at_ceiling_ = false;
  bool was_near_ceiling_ = false;  // There an index bends too much for tangents.
  KeptTangents tangents_;
};

}  // namespace manyarms
