// The sizes of the rewards and of the columns, from which the defaults take their units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "policies/linear/kernels.hpp"

namespace manyarms::linear {

/// They are worked out anew when the count of rewards reaches 1, 2, 4, 8, …, and stand until the
/// next time. Before the first reward, an unknown scale is 1.
class RewardScales {
 public:
  /// `sigma` is 0 if it is unknown. Rewards are binary if they are Bernoulli draws or labels.
  RewardScales(double sigma, bool are_binary) : known_sigma_(sigma), are_binary_(are_binary) {
    clear();
  }

  void clear();
  /// It returns whether the scales were worked out anew.
  bool add(double reward);

  /// n, which is always up to date.
  [[nodiscard]] double count() const { return static_cast<double>(count_); }
  /// σ. If it is unknown, σ² = (Σ(r − r̄)² + M²)/(n + 1), where M is the greatest |r|.
  [[nodiscard]] double sigma() const { return sigma_; }
  /// R, the greater of σ and the rewards' root mean square.
  [[nodiscard]] double size() const { return size_; }
  [[nodiscard]] bool are_binary() const { return are_binary_; }
  /// r̄.
  [[nodiscard]] double mean() const { return mean_; }

 private:
  struct Running {
    double mean = 0;
    double scatter = 0;  ///< Σ(r − mean)².
    double greatest = 0;
  };

  double known_sigma_;
  bool are_binary_;
  std::uint64_t count_ = 0;
  Running running_;
  double sigma_ = 1;
  double size_ = 1;
  double mean_ = 0;
};

class ColumnScales {
 public:
  explicit ColumnScales(std::size_t dimension) : dimension_(dimension) {}

  void clear();
  void add(const double* x);

  /// √m·s_j for each column: s_j² is the mean square of its nonzero entries, and m is the mean
  /// count of nonzero entries in a row. A column with none takes the s of all columns, or else 1.
  [[nodiscard]] std::vector<double> sizes() const;

 private:
  const Kernels* kernels_ = &widest_kernels();
  std::size_t dimension_;
  double rows_ = 0;
  Doubles squares_;
  Doubles nonzeros_;
};

}  // namespace manyarms::linear
