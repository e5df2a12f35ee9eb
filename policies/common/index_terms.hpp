// The terms by which `detail::Selection` reads the two common forms of index.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <manyarms/detail/index_shape.hpp>
#include <manyarms/divergence.hpp>
#include <optional>
#include <vector>

namespace manyarms {

/// How a formula's level grows with the time. Any growth is played right, but a known one faster.
enum class Growth {
  unknown,
  shared,        ///< It reads the time alone.
  log_of_share,  ///< It is `factor()`·log⁺(t / `share(arm)`).
};

/// For mean + √(factor·log⁺(t / share) / N), where x is log t.
inline detail::Terms hinge_terms(const Record& arm, double factor, double share) {
  const double each = 1 / arm.pulls;
  return {arm.sum * each, factor * each, std::log(share)};
}

/// Lines that bound the Bernoulli index U(mean, level / N), which is concave in the level.
///
/// The index is dearest to solve for an arm with few pulls. Where rewards are 0 or 1 such records
/// recur in every game, so their chords are kept, each over a twentieth or so of the level.
class BernoulliLines {
 public:
  /// Returns a and b, where a + b·x is above the index at any level x, and near it at this one.
  detail::Terms upper(const Record& arm, double level, detail::Fit fit) {
    if (chords_.empty()) chords_.resize(64);
    const Chord* chord = fit == detail::Fit::quick ? chord_at(arm, level) : nullptr;
    if (chord != nullptr) return {chord->base + chord->sag, chord->slope};
    level = std::max(level, least_level);
    if (fit == detail::Fit::quick) {
      if (const std::optional<detail::Terms> line = by_series(arm, level)) return *line;
    }
    const Point point = solve(arm, level);
    return {point.index - point.slope * level, point.slope};
  }

  /// Whether the index is above q, where a chord can tell. Until `upper` is asked, none can.
  [[gnu::always_inline]] std::optional<bool> exceeds(const Record& arm, double level, double q) {
    const Chord* chord = chord_at(arm, level);
    if (chord == nullptr) return std::nullopt;
    const double clearance = chord->base + chord->slope * level - q;
    if (std::abs(clearance) <= chord->sag) return std::nullopt;
    return clearance > 0;
  }

 private:
  static constexpr double most_pulls = 16;
  static constexpr double least_level = 1e-6;
  static constexpr unsigned dropped_bits = 48;  // Those of the level.
  static constexpr std::size_t most_chords = 4096;

  struct Point {
    double index;
    double slope;
  };

  /// Between its ends the index is above it, by `sag` at most. Beyond them the index is below it.
  struct Chord {
    std::uint64_t key = 0;
    double base = 0;
    double slope = 0;
    double sag = 0;
  };

  [[gnu::always_inline]] const Chord* chord_at(const Record& arm, double level) {
    if (arm.pulls > most_pulls || !(level > least_level && level < 1e6)) return nullptr;
    const auto ones = static_cast<std::int64_t>(arm.sum);
    if (static_cast<double>(ones) != arm.sum || chords_.empty()) return nullptr;
    const std::uint64_t key =
        std::bit_cast<std::uint64_t>(level) >> dropped_bits << 16U |
        static_cast<std::uint64_t>(static_cast<std::int64_t>(arm.pulls) * 256 + ones);
    const Chord& chord = place_of(key);
    return chord.key == key ? &chord : make_chord(arm, key);
  }

  Chord& place_of(std::uint64_t key) {
    return chords_[(key * 0x9e3779b97f4a7c15U >> 52U) & (chords_.size() - 1)];
  }

  [[gnu::noinline]] const Chord* make_chord(const Record& arm, std::uint64_t key) {
    // The table grows with use, since a wrapper may make a policy for a few rounds only.
    if (chords_.size() < most_chords && ++made_ > chords_.size())
      chords_.resize(4 * chords_.size());
    const auto low = std::bit_cast<double>(key >> 16U << dropped_bits);
    const auto high = std::bit_cast<double>(((key >> 16U) + 1) << dropped_bits);
    const Point first = solve(arm, low);
    const Point last = solve(arm, high);
    const double slope = (last.index - first.index) / (high - low);
    const double sag = (first.slope - last.slope) * (high - low) / 4 + 1e-11;
    return &(place_of(key) = {key, first.index - slope * low, slope, sag});
  }

  /// The tangent at any q above the mean bounds the index, and so does one from too low a kl.
  static std::optional<detail::Terms> by_series(const Record& arm, double level) {
    const double m = arm.mean();
    const double z = std::sqrt(2 * level * arm.pulls / (arm.sum * (arm.pulls - arm.sum)));
    const double q = detail::bernoulli_upper_series(m, z);
    if (!(z < 2 && q > m && q - m < 4 * (1 - q))) return std::nullopt;
    const double slope = q * (1 - q) / (q * arm.pulls - arm.sum);
    const detail::Fraction kl = detail::kl_bernoulli_at_least(m, q);
    return detail::Terms{q - slope * (arm.pulls * kl.above / kl.below), slope};
  }

  [[gnu::noinline]] static Point solve(const Record& arm, double level) {
    const double q = kl_upper_bernoulli(arm.mean(), level / arm.pulls);
    const double gap = q * arm.pulls - arm.sum;
    return q < 1 && gap > 0 ? Point{q, q * (1 - q) / gap} : Point{1, 0};
  }

  std::vector<Chord> chords_;
  std::size_t made_ = 0;
};

/// For U(mean, level / N) with a shared level.
class KlTerms {
 public:
  static detail::Shape shape(const Divergence& kl) {
    if (kl.is_gaussian()) return detail::Shape::root;
    return kl.is_bernoulli() ? detail::Shape::under_line : detail::Shape::unknown;
  }

  static double x_at(const Divergence& kl, double level) {
    return kl.is_gaussian() ? std::sqrt(2 * kl.variance() * level) : level;
  }

  /// For the Bernoulli divergence.
  detail::Terms terms(const Record& arm, double level, detail::Fit fit) const {
    return lines_.upper(arm, level, fit);
  }

  [[nodiscard, gnu::always_inline]] bool exceeds(const Divergence& kl, const Record& arm,
                                                 double level, double q) const {
    const std::optional<bool> known =
        kl.is_bernoulli() ? lines_.exceeds(arm, level, q) : std::nullopt;
    return known ? *known : kl.upper_exceeds(arm, level, q);
  }

 private:
  mutable BernoulliLines lines_;
};

}  // namespace manyarms
