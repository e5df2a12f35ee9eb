// What a selection may know of how an index grows with the time. A formula may have
//
//     Shape shape() const;
//     double x_at(const Time& time) const;  // It never falls.
//     Terms terms(const Record& arm, const Time& time, Fit fit) const;
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <manyarms/detail/lanes.hpp>
#include <manyarms/record.hpp>
#include <vector>

namespace manyarms::detail {

/// How an arm's index follows x, a function of the time that is the same for all arms.
enum class Shape {
  unknown,     ///< It only never falls.
  root,        ///< It is mean + x/√pulls, and the formula needs no `terms`.
  hinge,       ///< It is a + √max(0, b·(x − c)).
  under_line,  ///< It is at most a + b·x, and near that at the time for which the terms were made.
};

/// Terms under `Shape::under_line` may be loose at first. If that matters, tight ones are asked
/// for.
enum class Fit { quick, tight };

template <class Formula>
concept may_have_shape = requires(const Formula& formula) {
  { formula.shape() } -> std::same_as<Shape>;
};

/// Whether the terms give the index itself.
inline bool is_exact(Shape shape) { return shape == Shape::root || shape == Shape::hinge; }

inline Terms root_terms(const Record& arm) {
  const double each = 1 / arm.pulls;
  return {arm.sum * each, std::sqrt(arm.pulls) * each};
}

inline double value_of(Shape shape, const Terms& terms, double x) {
  if (shape != Shape::hinge) return terms.a + terms.b * x;
  return terms.a + std::sqrt(std::max(0.0, terms.b * (x - terms.c)));
}

/// A little above or below a value, so that rounding never hides a tie.
inline double above(double value) { return value + 1e-10 * std::abs(value) + 1e-100; }
inline double below(double value) { return -above(-value); }

/// A formula's shape, its x in each round, and how far ahead a lease should look.
template <class Formula>
class Timeline {
 public:
  struct Moment {
    std::uint64_t t = ~std::uint64_t{0};
    double x = 0;
    Time time;
  };

  void start_game([[maybe_unused]] const Formula& formula) {
    if constexpr (may_have_shape<Formula>) {
      if (moments_.empty() && has_moderate_x(formula)) shape_ = formula.shape();
    }
    // Once it has played a game, it keeps the first rounds, which every game has.
    if (!moments_.empty() && std::max(moments_[1].time.t, moments_[2].time.t) > 1)
      kept_rounds_ = most_kept_rounds;
    moments_.resize(3 + kept_rounds_);
    term_ = 8;
  }

  [[nodiscard]] Shape shape() const { return may_have_shape<Formula> ? shape_ : Shape::unknown; }

  /// It lasts until another time of the same parity is asked for.
  [[gnu::always_inline]] const Moment& at(const Formula& formula, std::uint64_t t) {
    return fetch(formula, t, t % 2);
  }
  /// It leaves those alone.
  double later_x(const Formula& formula, std::uint64_t t) { return fetch(formula, t, 2).x; }

  /// The last round of a lease that opens at `t`. Its term grows while leases last to their end,
  /// and shrinks when the leader is found to lead although a lease couldn't tell.
  std::uint64_t last_of_lease(std::uint64_t t, std::uint64_t old_end) {
    if (old_end > t) term_ = term_ / 2 + 1;
    if (old_end == t) term_ = std::min(2 * term_, 8 + t / 4);
    return t + term_;
  }

 private:
  static constexpr std::uint64_t most_kept_rounds = 1024;

  /// Whether no value can overflow.
  static bool has_moderate_x(const Formula& formula) {
    return formula.shape() != Shape::unknown && formula.x_at(Time()) > -1e20 &&
           formula.x_at(Time(~std::uint64_t{0})) < 1e20;
  }

  [[gnu::always_inline]] const Moment& fetch(const Formula& formula, std::uint64_t t,
                                             std::size_t spare) {
    Moment& moment = moments_[t < kept_rounds_ ? 3 + t : spare];
    if (moment.t != t) fill(moment, formula, t);
    return moment;
  }

  void fill(Moment& moment, [[maybe_unused]] const Formula& formula, std::uint64_t t) const {
    const Time time(t);
    double x = 0;
    if constexpr (may_have_shape<Formula>) x = shape_ == Shape::unknown ? 0 : formula.x_at(time);
    moment = {t, x, time};
  }

  Shape shape_ = Shape::unknown;
  std::uint64_t term_ = 0;
  std::uint64_t kept_rounds_ = 0;
  std::vector<Moment> moments_;
};

}  // namespace manyarms::detail
