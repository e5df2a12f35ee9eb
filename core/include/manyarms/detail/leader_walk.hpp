#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <manyarms/record.hpp>
#include <span>

namespace manyarms::detail {

/// What one arm would pay if it were pulled again and again. A base class that can tell cheaply how
/// long the arm stays its choice declares
///
///     std::size_t play_streak(std::size_t arm, Upcoming upcoming);
///
/// The arm was its last choice. It acts as a reward and a choice would, for as many rewards as
/// surely leave that arm the choice, and returns how many. It is never called for a derived class
/// that overrides how to choose or to take a reward.
struct Upcoming {
  std::span<const double> rewards;
  double floor = -std::numeric_limits<double>::infinity();  ///< Stop before the mean is below it.
};

/// Before round `end`, no rival's index reaches `threshold`. So the leader is the choice while its
/// own index at `past`, a time gone by, is above that.
struct Lease {
  std::uint64_t end = 0;
  double threshold = 0;
  std::size_t leader = 0;
  Time past;

  template <class Formula>
  [[nodiscard]] bool holds(const Formula& formula, std::span<const Record> records,
                           std::uint64_t t) const {
    return t < end && formula.exceeds(records[leader], past, threshold);
  }
};

/// The rounds in which a leader's count may rise to `last_pulls`, and its index at `time` must stay
/// above `threshold`.
struct Lead {
  Record leader;
  double last_pulls;
  const Time& time;
  double threshold;
};

/// A straight line from the leader's count to its last. With a sum above it, the lead holds.
struct LeastSums {
  double first;
  double last;
};

/// Adds rewards to the leader's record while its index stays above a threshold.
///
/// If `Formula` has `LeastSums least_sums(const Lead&)`, the leader walks until its sum falls to
/// that line, with no index computed.
class LeaderWalk {
 public:
  LeaderWalk(const Scale& scale, const Problem& problem)
      : scale_(scale),
        is_mapped_(scale.lower != 0 || scale.amplitude != 1),
        is_binary_(!is_mapped_ && problem.family == "bernoulli") {}

  /// Walks for as long as a lease surely holds, and adds the rewards that it used to `t`.
  template <class Formula>
  std::size_t through(const Lease& lease, const Formula& formula, Record& leader, std::uint64_t& t,
                      Upcoming upcoming) const {
    if (t + shortest_walk >= lease.end || upcoming.rewards.size() < shortest_walk) return 0;
    upcoming.rewards = upcoming.rewards.first(std::min(upcoming.rewards.size(), lease.end - t - 1));
    const std::size_t used = walk(formula, leader, lease.past, lease.threshold, upcoming);
    t += used;
    return used;
  }

 private:
  /// Fewer rounds than this cost less one by one than a line does.
  static constexpr std::size_t shortest_walk = 16;
  static constexpr std::size_t until_next_line = 6;

  template <class Formula>
  std::size_t walk(const Formula& formula, Record& leader, const Time& time, double threshold,
                   Upcoming upcoming) const {
    if constexpr (requires(Lead lead) { formula.least_sums(lead); }) {
      // The true boundary bends, so a longer line would give up slack.
      const std::int64_t rounds = std::min<std::int64_t>(
          std::ssize(upcoming.rewards), 8 + static_cast<std::int64_t>(leader.pulls) / 4);
      const auto length = static_cast<double>(rounds);
      const double last_pulls = leader.pulls + length;
      const LeastSums line =
          formula.least_sums(Lead{leader, last_pulls, time, std::max(threshold, -1e100)});
      const double first = std::max(line.first, upcoming.floor * leader.pulls);
      const double last = std::max(line.last, upcoming.floor * last_pulls);
      const double slack = leader.sum - first - 1e-11 * (std::abs(first) + std::abs(last));
      if (slack > 0 && last < std::numeric_limits<double>::infinity()) {
        return above_line(slack, (last - first) * (1 / length), leader,
                          upcoming.rewards.first(static_cast<std::size_t>(rounds)));
      }
      upcoming.rewards = upcoming.rewards.first(std::min(upcoming.rewards.size(), until_next_line));
    }
    return while_it([&](const Record& arm) { return formula.exceeds(arm, time, threshold); },
                    leader, upcoming);
  }

  template <class Leads>
  std::size_t while_it(const Leads& leads, Record& leader, const Upcoming& upcoming) const {
    Record record = leader;
    std::size_t used = 0;
    for (const double reward : upcoming.rewards) {
      Record next = record;
      next.add(mapped(reward));
      if (!leads(next) || next.sum < upcoming.floor * next.pulls) break;
      record = next;
      ++used;
    }
    leader = record;
    return used;
  }

  [[nodiscard]] double mapped(double reward) const { return is_mapped_ ? scale_(reward) : reward; }

  std::size_t above_line(double slack, double slope, Record& leader,
                         std::span<const double> rewards) const {
    double sum = leader.sum;
    double squares = leader.squares;
    const double* r = rewards.data();
    const double* const end = r + rewards.size();
    if (is_binary_) {
      // Sums of 0 and 1 are exact in any order. Others must keep theirs.
      double ones = 0;
      while (end - r >= 4) {
        for (; end - r >= 16 && slack > 16 * slope; r += 16) {
          const double more = sum_of<16>(r);
          ones += more;
          slack += more - 16 * slope;
        }
        if (end - r < 4) break;
        const double two = r[0] + r[1];
        const double four = two + (r[2] + r[3]);
        const double dip = lower(lower(r[0] - slope, two - 2 * slope),
                                 lower(two + r[2] - 3 * slope, four - 4 * slope));
        if (slack + dip < 0) break;
        ones += four;
        slack += four - 4 * slope;
        r += 4;
      }
      sum += ones;
      squares += ones;
    }
    for (; r != end; ++r) {
      const double reward = mapped(*r);
      slack += reward - slope;
      if (slack < 0) break;
      sum += reward;
      squares += reward * reward;
    }
    const std::ptrdiff_t used = r - rewards.data();
    leader = {leader.pulls + static_cast<double>(used), sum, squares};
    return static_cast<std::size_t>(used);
  }

  /// By value: g++ makes branches of nested `std::min`.
  static double lower(double a, double b) { return a < b ? a : b; }

  template <std::size_t count>
  static double sum_of(const double* values) {
    std::array<double, 4> sums{};
#pragma GCC unroll 16
    for (std::size_t i = 0; i < count; ++i)
      sums[i % 4] = i < 4 ? values[i] : sums[i % 4] + values[i];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
  }

  Scale scale_;
  bool is_mapped_;
  bool is_binary_;
};

}  // namespace manyarms::detail
