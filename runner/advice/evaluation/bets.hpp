// Tests by betting, which hold for any weights, on adaptive logs, and however often one looks. Each
// of 16 stakes λ multiplies its capital in every row by a factor whose mean is at most 1 if the
// claim is true. By Ville's inequality, the capital then ever passes c with chance at most 1/c.
// docs/service.md has the proof.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace manyarms {

/// The capitals of the stakes λ = 2⁻¹, 2⁻², …, 2⁻¹⁶.
class Capitals {
 public:
  static constexpr std::size_t count = 16;

  Capitals() { products_.fill(1); }

  /// Multiplies each by 1 + λ·gain − min(λ, cap)·hedge.
  void bet(double gain, double cap = 0, double hedge = 0);
  /// A capital's logarithm.
  [[nodiscard]] double log(std::size_t i) const;
  [[nodiscard]] double greatest_log() const;

 private:
  // A capital is a product times a power of 2, so that a row takes no logarithm.
  std::array<double, count> products_{};
  std::array<std::int64_t, count> exponents_{};
  int bets_until_rescaling_ = 0;
};

/// What one row shows of a target. Rewards and predictions are mapped to [0, 1].
struct WeightedRow {
  double weight;
  double greatest_weight;  ///< The most that any arm would have had. It may be infinite.
  double reward;
  double predicted;  ///< The prediction for the logged arm.
  double expected;   ///< The mean of the predictions under the target's chances.
};

/// Lower limits on a target's value, and on its difference from the logging policy's. Each is wrong
/// with chance 2.5% at most. For the upper limits, give it 1 less each reward and prediction.
class LowerLimits {
 public:
  void add(const WeightedRow& row);

  [[nodiscard]] double value() const;
  [[nodiscard]] double difference() const;
  /// The logarithm of the greatest capital won against a difference of 0 or less.
  [[nodiscard]] double evidence() const { return differences_.greatest_log(); }

 private:
  Capitals values_;
  Capitals differences_;
  double expected_ = 0;
  double rows_ = 0;
};

/// Tests that weights average 1, as those of true propensities do.
class WeightCheck {
 public:
  void add(double weight, double greatest_weight);
  /// True propensities fail in at most two logs of a million.
  [[nodiscard]] bool fails() const;

 private:
  Capitals above_;
  Capitals below_;
};

}  // namespace manyarms
