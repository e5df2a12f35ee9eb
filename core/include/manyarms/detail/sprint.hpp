#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <manyarms/detail/lanes.hpp>
#include <manyarms/detail/rounds.hpp>
#include <manyarms/detail/tie_order.hpp>
#include <manyarms/record.hpp>
#include <span>
#include <vector>

namespace manyarms::detail {

/// Rounds of the index mean + x/√pulls on a few arms, which `Lanes::sprint` plays with every arm in
/// a vector register. It returns false if it is stuck, at a choice that single precision can't tell
/// or at a sum beyond ±10³⁰.
struct Sprint {
  static constexpr std::size_t most_arms = TieOrder::most_arms;

  struct Terms {
    std::array<float, most_arms> means;
    std::array<float, most_arms> widths;  ///< 1/√pulls.
  };

  Record* records = nullptr;
  Scale scale{0, 1};
  Random* random = nullptr;
  TieOrder order;
  std::span<const float> xs;  ///< One for each round to play. None is beyond ±10²⁰.
  std::int64_t changes = 0;   ///< It adds one for each change of arm.

  /// Whether the rest is as the last sprint left it, and only the last arm may have new rewards.
  bool is_resumed = false;
  Terms now{};
  Terms next{};  ///< After each arm's next reward, so that no choice waits for a division.
  float widest = 0;
};

/// Decides when to sprint, which costs the same in every round. A scan costs more at a change of
/// arm, and less between. Both make the same choices, so this affects only speed.
class Sprinter {
 public:
  using XAt = std::function<double(std::uint64_t)>;

  /// The records and the stream must stay in place.
  void start_game(Record* records, const Scale& scale, Random& random) {
    sprint_.records = records;
    sprint_.scale = scale;
    sprint_.random = &random;
    sprint_.is_resumed = false;
    due_ = 0;
    is_sprinting_ = true;
    start_lap(0);
  }
  /// For the scan of a new game to keep.
  TieOrder* new_tie_order() {
    sprint_.order.reset();
    return &sprint_.order;
  }
  /// There is no more sprint in this game.
  void stop() { due_ = never; }

  /// Whether `run` has anything to do after t rewards.
  [[nodiscard]] bool is_due(std::uint64_t t) const { return t >= due_; }
  void count_scan() {
    ++scans_;
    sprint_.is_resumed = false;
  }

  /// Plays rounds while that pays, and adds them to `t`. `x_at(t)` is the index's x.
  [[gnu::noinline]] void run(const Lanes& lanes, Rounds& rounds, std::uint64_t& t,
                             const XAt& x_at) {
    sprint_.is_resumed = sprint_.is_resumed && rounds.is_chosen && t == left_at_;
    if (!rounds.has_all_rewards || rounds.delay != nullptr) stop();
    while (is_due(t) && rounds.round < rounds.end) {
      if (t >= lap_end_) {
        // A sprint is the cheaper if the arm changes once in 7 rounds, or a scan is needed once in
        // 4. Each scan of a stuck sprint takes back what 3 changes gained.
        const auto lap = static_cast<std::int64_t>(t - lap_start_);
        is_sprinting_ = is_sprinting_ ? 7 * (sprint_.changes - 3 * scans_) > lap : 4 * scans_ > lap;
        start_lap(t);
        if (!is_sprinting_) due_ = lap_end_;
        continue;
      }
      const std::span<const float> xs = xs_from(t, x_at);
      sprint_.xs = xs.first(std::min({xs.size(), lap_end_ - t, rounds.end - rounds.round}));
      const std::uint64_t first = rounds.round;
      sprint_.is_resumed = lanes.sprint(sprint_, rounds);
      left_at_ = t += rounds.round - first;
      if (!sprint_.is_resumed || rounds.is_chosen) return;
    }
  }

 private:
  static constexpr std::uint64_t never = ~std::uint64_t{0};
  static constexpr std::uint64_t block = 128;
  /// Every game has the same x, so that of the first rounds is kept.
  static constexpr std::uint64_t kept_blocks = 1024;

  void start_lap(std::uint64_t t) {
    lap_start_ = t;
    lap_end_ = t + 48 + t / 8;
    sprint_.changes = scans_ = 0;
  }

  /// The x of round t, and of some after it.
  std::span<const float> xs_from(std::uint64_t t, const XAt& x_at) {
    const std::uint64_t place = std::min(t / block, kept_blocks);
    if (place >= blocks_.size()) {
      blocks_.resize(place + 1, never);
      xs_.resize(blocks_.size() * block);
    }
    const std::span<float> xs(&xs_[place * block], block);
    if (blocks_[place] != t / block) {
      blocks_[place] = t / block;
      for (std::uint64_t i = 0; i < block; ++i) {
        xs[i] = static_cast<float>(x_at(t - t % block + i));
      }
    }
    return xs.subspan(t % block);
  }

  std::uint64_t due_ = never;
  bool is_sprinting_ = false;
  std::uint64_t lap_start_ = 0;  // It decides anew after each lap of rounds.
  std::uint64_t lap_end_ = 0;
  std::int64_t scans_ = 0;  // In this lap.
  std::uint64_t left_at_ = 0;
  Sprint sprint_;
  std::vector<std::uint64_t> blocks_;  // The block that each place of `xs_` holds.
  std::vector<float> xs_;
};

}  // namespace manyarms::detail
