// `Lanes::sprint`. Its choices are exact, so unlike the other loops it may round as each processor
// likes.
#include "core/sprint.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <manyarms/detail/index_shape.hpp>

// Highway includes this file again for each instruction set. SSSE3 would add only build time.
#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sprint.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace manyarms::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using detail::Sprint;

/// The lowest of some arms, given as bits.
HWY_INLINE std::size_t first_of(unsigned arms) { return hwy::Num0BitsBelowLS1Bit_Nonzero32(arms); }

/// False if the sum is too large for single precision.
HWY_INLINE bool set_terms(Sprint::Terms& terms, std::size_t arm, double pulls, double sum) {
  if (!(std::abs(sum) < 1e30)) return false;
  const auto count = static_cast<float>(pulls);
  const float each = 1 / count;
  terms.means[arm] = static_cast<float>(sum) * each;
  terms.widths[arm] = std::sqrt(count) * each;
  return true;
}

HWY_INLINE bool look_ahead(Sprint& sprint, std::size_t arm, const Record& record,
                           const detail::DrawnRewards& rewards, const Scale& scale) {
  return rewards.next == rewards.end ||
         set_terms(sprint.next, arm, record.pulls + 1, record.sum + scale(*rewards.next));
}

/// Works out the terms that the last sprint didn't leave.
bool prepare(Sprint& sprint, const detail::Rounds& rounds) {
  const auto look = [&](std::size_t arm) HWY_ATTR {
    return look_ahead(sprint, arm, sprint.records[arm], rounds.rewards[arm], sprint.scale);
  };
  if (sprint.is_resumed) return look(rounds.arm);
  sprint.now.means.fill(-1e38F);
  sprint.now.widths.fill(0);
  sprint.widest = 0;
  for (std::size_t arm = 0; arm < rounds.arms; ++arm) {
    const Record& record = sprint.records[arm];
    sprint.now.means[arm] = 1e38F;
    if (record.pulls > 0 && !set_terms(sprint.now, arm, record.pulls, record.sum)) return false;
    if (!look(arm)) return false;
    sprint.widest = std::max(sprint.widest, record.pulls > 0 ? sprint.now.widths[arm] : 1);
  }
  return true;
}

/// The terms of up to `most` arms, in registers.
template <std::size_t most>
class TermVectors {
 public:
  HWY_INLINE explicit TermVectors(const Sprint::Terms& terms) {
    for_each_vector([&](std::size_t i) HWY_ATTR {
      means_[i] = hn::LoadU(Floats(), &terms.means[i * width]);
      widths_[i] = hn::LoadU(Floats(), &terms.widths[i * width]);
    });
  }

  HWY_INLINE void store(Sprint::Terms& terms) const {
    for_each_vector([&](std::size_t i) HWY_ATTR {
      hn::StoreU(means_[i], Floats(), &terms.means[i * width]);
      hn::StoreU(widths_[i], Floats(), &terms.widths[i * width]);
    });
  }

  HWY_INLINE void take(std::size_t arm, const Sprint::Terms& terms) {
    const hn::RebindToUnsigned<Floats> words;
    const auto own = hn::Set(words, static_cast<std::uint32_t>(arm));
    for_each_vector([&](std::size_t i) HWY_ATTR {
      const auto arms = hn::Iota(words, static_cast<std::uint32_t>(i * width));
      const auto is_own = hn::RebindMask(Floats(), hn::Eq(arms, own));
      means_[i] = hn::IfThenElse(is_own, each(terms.means[arm]), means_[i]);
      widths_[i] = hn::IfThenElse(is_own, each(terms.widths[arm]), widths_[i]);
    });
  }

  /// A bit for each arm whose index may be the highest. Rounding moves a value v by less than
  /// 2⁻²⁴·(5|v| + 12|x|·width), and the margin covers that of two values.
  [[nodiscard]] HWY_INLINE unsigned contenders(float x, float widest) const {
    Vectors values;
    Vector top;
    for_each_vector([&](std::size_t i) HWY_ATTR {
      values[i] = hn::MulAdd(widths_[i], each(x), means_[i]);
      top = i == 0 ? values[i] : hn::Max(top, values[i]);
    });
    top = hn::MaxOfLanes(Floats(), top);
    const Vector margin = hn::MulAdd(hn::Abs(each(x)), each(1.5e-6F * widest), each(1e-30F));
    unsigned bits = 0;
    for_each_vector([&](std::size_t i) HWY_ATTR {
      const Vector raised = hn::MulAdd(hn::Abs(values[i]), each(8e-7F), hn::Add(values[i], margin));
      std::array<std::uint8_t, 8> bytes{};
      hn::StoreMaskBits(Floats(), hn::Ge(raised, top), bytes.data());
      bits |= (bytes[0] | unsigned{bytes[1]} << 8U) << i * width;
    });
    return bits;
  }

 private:
  using Floats = hn::CappedTag<float, most>;
  using Vector = hn::Vec<Floats>;
  static constexpr std::size_t width = hn::MaxLanes(Floats());
  using Vectors = std::array<Vector, most / width>;

  static HWY_INLINE Vector each(float value) { return hn::Set(Floats(), value); }

  template <class Action>
  static HWY_INLINE void for_each_vector(const Action& action) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < most / width; ++i) action(i);
  }

  Vectors means_;
  Vectors widths_;
};

/// Draws one of the contenders if all have the same record, and else returns `most_arms`.
HWY_INLINE std::size_t draw_among_equals(unsigned contenders, Sprint& sprint) {
  const Record& first = sprint.records[first_of(contenders)];
  for (unsigned left = contenders; left != 0; left &= left - 1) {
    const Record& record = sprint.records[first_of(left)];
    if (record.pulls != first.pulls || record.sum != first.sum) return Sprint::most_arms;
  }
  return sprint.order.draw(contenders, *sprint.random);
}

/// Tries again with only x in single precision, where it may have underflowed. Contenders of
/// different records all have rewards.
HWY_NOINLINE std::size_t look_closer(unsigned contenders, Sprint& sprint, double x) {
  std::array<double, Sprint::most_arms> values{};
  double top = -HUGE_VAL;
  for (unsigned left = contenders; left != 0; left &= left - 1) {
    const Record& record = sprint.records[first_of(left)];
    top = std::max(top, values[first_of(left)] = record.mean() + x / std::sqrt(record.pulls));
  }
  const double floor = detail::below(top) - (7e-8 * std::abs(x) + 3e-45) * sprint.widest;
  for (unsigned left = contenders; left != 0; left &= left - 1) {
    if (values[first_of(left)] < floor) contenders -= left & (0 - left);
  }
  return std::has_single_bit(contenders) ? first_of(contenders)
                                         : draw_among_equals(contenders, sprint);
}

template <std::size_t most>
bool play(Sprint& sprint, detail::Rounds& rounds) {
  TermVectors<most> terms(sprint.now);
  const Scale scale = sprint.scale;
  const float widest = sprint.widest;
  Record* const records = sprint.records;
  detail::DrawnRewards* const all_rewards = rounds.rewards;
  std::uint64_t round = rounds.round;
  std::size_t arm = rounds.arm;
  bool is_chosen = rounds.is_chosen;
  bool is_stuck = false;
  std::int64_t changes = 0;
  for (const float x : sprint.xs) {
    if (!is_chosen) [[likely]] {
      const unsigned contenders = terms.contenders(x, widest);
      std::size_t choice = first_of(contenders);
      if ((contenders & (contenders - 1)) != 0) {
        choice = draw_among_equals(contenders, sprint);
        if (choice == Sprint::most_arms) choice = look_closer(contenders, sprint, x);
        is_stuck = choice == Sprint::most_arms;
        if (is_stuck) break;
      }
      changes += choice != arm ? 1 : 0;
      arm = choice;
    }
    detail::DrawnRewards& rewards = all_rewards[arm];
    is_chosen = rewards.next == rewards.end;
    if (is_chosen) break;
    terms.take(arm, sprint.next);
    sprint.order.put_last(arm);
    if (round < rounds.noted_rounds) rounds.noted[round] = static_cast<std::uint32_t>(arm);
    ++round;
    records[arm].add(scale(*rewards.next++));
    is_stuck = !look_ahead(sprint, arm, records[arm], rewards, scale);
    if (is_stuck) break;
  }
  terms.store(sprint.now);
  sprint.changes += changes;
  rounds.round = round;
  rounds.arm = arm;
  rounds.is_chosen = is_chosen;
  return !is_stuck;
}

bool sprint(Sprint& sprint, detail::Rounds& rounds) {
  if (!prepare(sprint, rounds)) return false;
  if (rounds.arms <= 4) return play<4>(sprint, rounds);
  return rounds.arms <= 8 ? play<8>(sprint, rounds) : play<Sprint::most_arms>(sprint, rounds);
}

}  // namespace
}  // namespace manyarms::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace manyarms {

HWY_EXPORT(sprint);

bool sprint(detail::Sprint& sprint, detail::Rounds& rounds) {
  return HWY_DYNAMIC_DISPATCH(sprint)(sprint, rounds);
}

}  // namespace manyarms
#endif
