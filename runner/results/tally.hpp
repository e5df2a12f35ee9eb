#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runner/results/histogram.hpp"
#include "runner/results/sum.hpp"

namespace manyarms {

/// The series that kinds of game share; each keeps those that it needs. A curve has one entry for
/// each checkpoint, which counts all rounds before it.
namespace series {
inline constexpr std::string_view regret = "regret";                  ///< A curve.
inline constexpr std::string_view regret_squared = "regret_squared";  ///< A curve.
inline constexpr std::string_view best_pulls = "best_pulls";  ///< A curve: pulls of a best arm.
inline constexpr std::string_view pulls = "pulls";            ///< One entry an arm.
inline constexpr std::string_view reward = "reward";  ///< One entry: the expected total reward.
/// One entry: 1 if the most pulled arm was a best one. Arms that tie share it.
inline constexpr std::string_view final_pick = "final_pick";
/// One entry, for a sparse policy: 1 if its final set was that of the positive arms.
inline constexpr std::string_view true_support = "true_support";
/// One entry, in a game that may end before the horizon: the rounds that it lasted.
inline constexpr std::string_view rounds = "rounds";
inline constexpr std::string_view phase_prefix = "phase/";  ///< A curve: rounds in that phase.
/// One entry: a numeric diagnostic at the end of the game.
inline constexpr std::string_view diagnostic_prefix = "diagnostic/";
}  // namespace series

/// What is kept of many games, beside their final regrets. Merging in any order gives the same.
struct Tally {
  std::uint64_t games = 0;
  std::map<std::string, std::vector<Sum>, std::less<>> sums;
  std::map<std::string, double, std::less<>> minima;
  /// Each checkpoint has a histogram of its regrets, except in a cell stored in format 1.
  std::vector<Histogram> histograms;

  /// The series to add a game's values to, made if it is new.
  std::span<Sum> series(std::string_view name, std::size_t length);
  void lower_minimum(std::string_view name, double value);
  void merge(const Tally& other);

  /// Each entry's mean over the games; empty if there is no such series.
  [[nodiscard]] std::vector<double> means(std::string_view name) const;
  /// The last of those means, divided by `per`.
  [[nodiscard]] std::optional<double> final_mean(std::string_view name, double per = 1) const;
};

/// Adds games' regrets to a tally, for their mean, error and quantiles over time.
class RegretCurve {
 public:
  RegretCurve(Tally& tally, std::size_t checkpoints);

  void add(std::size_t checkpoint, double regret) {
    sums_[checkpoint].add(regret);
    squares_[checkpoint].add(regret * regret);
    histograms_[checkpoint].add(regret);
  }
  /// It leaves the regrets squared.
  void add_all(std::size_t checkpoint, std::span<double> regrets);

 private:
  std::span<Sum> sums_;
  std::span<Sum> squares_;
  std::span<Histogram> histograms_;
};

}  // namespace manyarms
