#include "runner/experiment/sources/best_split.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <utility>

#include "core/text.hpp"
#include "runner/base/fingerprint.hpp"
#include "runner/experiment/bad_key.hpp"
#include "runner/results/results.hpp"

namespace manyarms {
namespace {

/// Whether `a` is greater by more than rounding.
bool exceeds(double a, double b) {
  return a - b > 4 * std::numeric_limits<double>::epsilon() * std::max(std::abs(a), std::abs(b));
}

/// The best way to give `pulls` to the arms of `before` and `after`, each being totals by pulls.
/// Returns the total, and the pulls of `after`.
std::pair<double, std::size_t> best_cut(const std::vector<double>& before,
                                        const std::vector<double>& after, std::size_t pulls) {
  std::pair<double, std::size_t> best{before[pulls], 0};
  for (std::size_t j = 1; j <= pulls; ++j) {
    const double total = before[pulls - j] + after[j];
    if (total > best.first) best = {total, j};
  }
  return best;
}

class Splitter {
 public:
  Splitter(const MovingMeans& means, CurveReader& reader)
      : curves_(means.curves),
        reader_(reader),
        horizon_(means.horizon),
        checkpoints_(checkpoints_up_to(horizon_)),
        best_{std::vector<double>(checkpoints_.size(), -HUGE_VAL),
              std::vector<double>(curves_.size())} {}

  BestSplit find(KnownSplits& known) {
    const std::string hash = find_trends();
    if (const auto found = known.find(hash); found != known.end()) return found->second;
    if (std::ranges::none_of(trends_, &Trend::rises)) {
      take_greatest_means();
    } else if (std::ranges::none_of(trends_, &Trend::falls)) {
      take_one_arm();
    } else {
      try_every_split();
    }
    return known[hash] = std::move(best_);
  }

 private:
  struct Trend {
    bool rises = false;
    bool falls = false;
  };

  [[nodiscard]] bool moves(std::size_t curve) const {
    return !curves_[curve].formula.is_constant();
  }

  /// Returns a function that takes some of a curve's means, in order, and notes its trend.
  auto follower(std::size_t curve) {
    const double first = reader_.at(curve, 0);
    return [this, &trend = trends_[curve], least = first, greatest = first](double mean) mutable {
      if (!trend.rises && exceeds(mean, least)) note(trend.rises, any_.rises);
      if (!trend.falls && exceeds(greatest, mean)) note(trend.falls, any_.falls);
      least = std::min(least, mean);
      greatest = std::max(greatest, mean);
    };
  }

  /// Refuses the problem as soon as it is known that every split must be tried, and can't be.
  void note(bool& of_curve, bool& of_any) {
    of_curve = true;
    if (!std::exchange(of_any, true) && any_.rises && any_.falls)
      require_small(needed_arms().size());
  }

  /// Follows a curve over its first pulls, and over a few across the horizon. That finds most
  /// trends at once, where reading all the means would take seconds.
  void glance_at(std::size_t curve) {
    constexpr std::uint64_t count = 32;
    auto follow = follower(curve);
    for (std::uint64_t i = 1; i < count; ++i) follow(reader_.at(curve, i));
    for (std::uint64_t i = 1; i <= count; ++i)
      follow(reader_.at(curve, std::max(count, horizon_ * i / count)));
  }

  /// Returns a hash of all that the split depends on.
  std::string find_trends() {
    constexpr double most_means = 1e9;
    double means = 0;
    for (std::size_t c = 0; c < curves_.size(); ++c)
      means += moves(c) ? static_cast<double>(horizon_) : 0;
    require_input(means <= most_means,
                  fmt::format("the best total of rested arms can't be computed at this size: it "
                              "takes each formula at each pull, {:g} means, and the limit is {:g}. "
                              "Lower the horizon",
                              means, most_means));
    trends_.resize(curves_.size());
    for (std::size_t curve = 0; curve < curves_.size() && means > 1e7; ++curve) glance_at(curve);
    std::string hash = std::to_string(horizon_);
    std::vector<double> unhashed;
    const auto hash_them = [&] {
      hash = hash_text(hash.append(reinterpret_cast<const char*>(unhashed.data()),
                                   sizeof(double) * unhashed.size()));
      unhashed.clear();
    };
    for (std::size_t curve = 0; curve < curves_.size(); ++curve) {
      auto follow = follower(curve);
      unhashed = {reader_.at(curve, 0), static_cast<double>(curves_[curve].arms)};
      reader_.scan(curve, moves(curve) ? horizon_ : 0, [&](std::uint64_t /*pull*/, double mean) {
        follow(mean);
        unhashed.push_back(mean);
        if (unhashed.size() == 4096) hash_them();
      });
      hash_them();
    }
    return hash;
  }

  /// Where no mean rises, greed is best (Heidari, Kearns and Roth, 2016).
  void take_greatest_means() {
    std::vector<std::uint64_t> pulls(curves_.size());
    std::priority_queue<std::pair<double, std::size_t>> next;
    for (std::size_t c = 0; c < curves_.size(); ++c) next.emplace(reader_.at(c, 0), c);
    long double total = 0;
    double last = 0;
    std::uint64_t taken = 0;
    for (std::size_t point = 0; taken < horizon_;) {
      const auto [mean, curve] = next.top();
      next.pop();
      const std::uint64_t run = moves(curve) ? curves_[curve].arms : horizon_;
      const auto total_at = [&, each = mean](std::uint64_t count) {
        return total + each * static_cast<long double>(count - taken);
      };
      for (; point < checkpoints_.size() && checkpoints_[point] <= taken + run; ++point) {
        best_.totals[point] = static_cast<double>(total_at(checkpoints_[point]));
      }
      total = total_at(taken + run);
      taken += run;
      last = mean;
      next.emplace(reader_.at(curve, ++pulls[curve]), curve);
    }
    for (std::size_t c = 0; c < curves_.size(); ++c) best_.quotas[c] = pulls_worth(c, last);
  }

  /// How many pulls of a curve that never rises have at least this mean.
  double pulls_worth(std::size_t curve, double mean) {
    std::uint64_t low = 0;
    for (std::uint64_t high = horizon_; low < high;) {
      const std::uint64_t middle = low + (high - low) / 2;
      if (exceeds(mean, reader_.at(curve, middle))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return static_cast<double>(low);
  }

  /// Where no mean falls, one arm takes all the pulls, but which one depends on their number.
  void take_one_arm() {
    std::vector<double> finals;
    for (std::size_t curve = 0; curve < curves_.size(); ++curve) {
      long double total = 0;
      std::size_t point = 0;
      const auto reach_checkpoint = [&] {
        best_.totals[point] = std::max(best_.totals[point], static_cast<double>(total));
        ++point;
      };
      if (moves(curve)) {
        reader_.scan(curve, horizon_, [&](std::uint64_t pull, double mean) {
          total += mean;
          if (pull + 1 == checkpoints_[point]) reach_checkpoint();
        });
      }
      while (point < checkpoints_.size()) {
        total = reader_.at(curve, 0) * static_cast<long double>(checkpoints_[point]);
        reach_checkpoint();
      }
      finals.push_back(static_cast<double>(total));
    }
    for (std::size_t c = 0; c < curves_.size(); ++c) {
      best_.quotas[c] = exceeds(best_.totals.back(), finals[c]) ? 0 : static_cast<double>(horizon_);
    }
  }

  /// The curve of each arm that a best split may need. Of equal arms that never fall one is enough,
  /// and of fixed arms the best.
  std::vector<std::size_t> needed_arms() {
    std::vector<std::size_t> arms;
    std::vector<std::pair<double, std::size_t>> fixed;
    for (std::size_t c = 0; c < curves_.size(); ++c) {
      if (trends_[c].falls) {
        arms.insert(arms.end(), std::min(curves_[c].arms, horizon_), c);
      } else if (trends_[c].rises) {
        arms.push_back(c);
      } else {
        fixed.emplace_back(reader_.at(c, 0), c);
      }
    }
    if (!fixed.empty()) arms.push_back(std::ranges::max(fixed).second);
    return arms;
  }

  void require_small(std::size_t needed) const {
    const auto arms = static_cast<double>(needed);
    const double longest =
        std::floor(std::min(1e7 / arms, arms > 2 ? std::sqrt(1e10 / (arms - 2)) : HUGE_VAL));
    const auto text_of = [&](bool Trend::*trend) {
      return quote(curves_[static_cast<std::size_t>(std::ranges::find(trends_, true, trend) -
                                                    trends_.begin())]
                       .text);
    };
    if (static_cast<double>(horizon_) <= longest) return;
    const std::string rising = text_of(&Trend::rises);
    const std::string falling = text_of(&Trend::falls);
    throw BadInput(fmt::format(
        "the best total of rested arms can't be computed at this size. As {} rises and {} falls, "
        "every split of the pulls must be tried, and for these arms the horizon's limit is then "
        "{:.0f}. Lower it, or let the means move one way only",
        rising, falling == rising ? "also" : falling, longest));
  }

  /// An arm's total after each number of pulls, from none on.
  std::vector<double> totals_of(std::size_t curve) {
    std::vector<double> totals(horizon_ + 1);
    long double total = 0;
    reader_.scan(curve, horizon_, [&](std::uint64_t pull, double mean) {
      totals[pull + 1] = static_cast<double>(total += mean);
    });
    return totals;
  }

  /// V_k(s), the best total of s pulls of the arms up to k, is the greatest V_(k−1)(s − j) plus
  /// arm k's first j means. The last arm's is needed only at the checkpoints.
  void try_every_split() {
    const std::vector<std::size_t> arms = needed_arms();
    require_small(arms.size());
    std::vector<std::vector<double>> own;
    std::vector<std::vector<double>> joint;
    for (const std::size_t curve : arms) {
      own.push_back(totals_of(curve));
      std::vector<double> totals = own.back();
      const auto join_at = [&](std::size_t s) {
        totals[s] = best_cut(joint.back(), own.back(), s).first;
      };
      if (own.size() > 1 && own.size() == arms.size()) {
        std::ranges::for_each(checkpoints_, join_at);
      } else if (own.size() > 1) {
        for (std::size_t s = 0; s <= horizon_; ++s) join_at(s);
      }
      joint.push_back(std::move(totals));
    }
    for (std::size_t point = 0; point < checkpoints_.size(); ++point) {
      best_.totals[point] = joint.back()[checkpoints_[point]];
    }
    std::size_t left = horizon_;
    for (std::size_t k = arms.size(); k-- > 0;) {
      const std::size_t pulls = k == 0 ? left : best_cut(joint[k - 1], own[k], left).second;
      best_.quotas[arms[k]] = std::max(best_.quotas[arms[k]], static_cast<double>(pulls));
      left -= pulls;
    }
  }

  const std::vector<MeanCurve>& curves_;
  CurveReader& reader_;
  std::uint64_t horizon_;
  std::vector<std::uint64_t> checkpoints_;
  std::vector<Trend> trends_;
  Trend any_;  // It says whether any curve rises, and whether any falls.
  BestSplit best_;
};

}  // namespace

BestSplit best_split(const MovingMeans& means, CurveReader& reader, KnownSplits& known) {
  return Splitter(means, reader).find(known);
}

}  // namespace manyarms
