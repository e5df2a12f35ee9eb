#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <manyarms/record.hpp>
#include <vector>

namespace manyarms {

/// Each new reward weighs 1/γ times the last, which discounts all arms without touching them.
class Discount {
 public:
  explicit Discount(double gamma)
      : gamma_(gamma),
        steady_from_(gamma_ == 1 ? ~std::uint64_t{0}
                                 : static_cast<std::uint64_t>(1 - 40 / std::log(gamma_))) {}

  void reset(std::size_t arms) {
    arms_.assign(arms, {});
    unit_ = 1;
    rescalings_ = 0;
  }

  void add(std::size_t arm, double reward) {
    if (unit_ > 1e100 * gamma_) {
      for (Past& past : arms_) {
        if (past.weight > 0) past.weight = std::max(past.weight / unit_ * gamma_, least_weight);
      }
      unit_ = 1;
      ++rescalings_;
    } else {
      unit_ /= gamma_;
    }
    Past& past = arms_[arm];
    past.weight += unit_;
    const double share = unit_ / past.weight;
    past.mean = share == 1 ? reward : past.mean + share * (reward - past.mean);
  }

  void forget(std::size_t arm) { arms_[arm] = {}; }

  Record operator[](std::size_t arm) const {
    const double count = arms_[arm].weight / unit_;
    return {.pulls = count, .sum = count * arms_[arm].mean};
  }

  [[nodiscard]] double mean(std::size_t arm) const { return arms_[arm].mean; }
  /// How often all ranks have changed.
  [[nodiscard]] std::uint64_t rescalings() const { return rescalings_; }
  [[nodiscard]] double unit() const { return unit_; }
  /// The count times `unit()`.
  [[nodiscard]] double rank(std::size_t arm) const { return arms_[arm].weight; }

  /// 1 + γ + … + γ^(t − 1).
  [[nodiscard]] double weight(std::uint64_t t) const {
    const auto rewards = static_cast<double>(t);
    if (gamma_ == 1 || t == 1) return rewards;
    return std::expm1(rewards * std::log(gamma_)) / (gamma_ - 1);
  }
  /// From this t on, the weight stays.
  [[nodiscard]] std::uint64_t steady_from() const { return steady_from_; }
  [[nodiscard]] double gamma() const { return gamma_; }

 private:
  /// A played arm's count never underflows to that of an unplayed one.
  static constexpr double least_weight = 1e-150;

  struct Past {
    double weight = 0;
    double mean = 0;
  };

  double gamma_;
  std::uint64_t steady_from_;  // By then γ^t is below e^−40, and lost in rounding.
  std::vector<Past> arms_;
  double unit_ = 1;  // The weight of the latest reward.
  std::uint64_t rescalings_ = 0;
};

}  // namespace manyarms
