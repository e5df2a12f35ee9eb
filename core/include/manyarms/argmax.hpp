#pragma once

#include <cmath>
#include <cstddef>
#include <manyarms/random.hpp>
#include <stdexcept>

namespace manyarms {

/// Finds the arm with the highest value among those offered, breaking ties uniformly.
class Argmax {
 public:
  explicit Argmax(Random& random) : random_(random) {}

  void offer(std::size_t arm, double value) {
    if (ties_ > 0 && value < best_) return;
    if (std::isnan(value)) throw std::domain_error("an index is NaN");
    ties_ = ties_ > 0 && value == best_ ? ties_ + 1 : 1;
    best_ = value;
    if (ties_ == 1 || random_.below(ties_) == 0) arm_ = arm;
  }

  [[nodiscard]] std::size_t arm() const {
    if (ties_ == 0) throw std::logic_error("no arm is allowed");
    return arm_;
  }

 private:
  Random& random_;
  double best_ = 0;
  std::size_t arm_ = 0;
  std::size_t ties_ = 0;
};

/// The arm in 0 … arms − 1 with the highest `value(arm)`, ties broken uniformly.
template <class Value>
[[gnu::always_inline]] inline std::size_t argmax(std::size_t arms, Random& random, Value&& value) {
  Argmax best(random);
  for (std::size_t arm = 0; arm < arms; ++arm) best.offer(arm, value(arm));
  return best.arm();
}

}  // namespace manyarms
