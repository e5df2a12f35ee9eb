#include "core/lanes.hpp"

#include <algorithm>
#include <numbers>

#include "core/sprint.hpp"

// Highway includes this file again for each instruction set. SSSE3 would add only build time.
#define HWY_DISABLED_TARGETS HWY_SSSE3
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace manyarms::HWY_NAMESPACE {

// Nothing here fuses a multiplication with an addition, since only some processors can.
namespace hn = hwy::HWY_NAMESPACE;
using detail::Columns;
using detail::LaneStreams;
using detail::RowBits;
using detail::TopTwo;

using Doubles = hn::CappedTag<double, Columns::widest>;
using Floats = hn::CappedTag<float, LaneStreams::count>;
using Words = hn::RebindToUnsigned<Floats>;
using Vector = hn::Vec<Doubles>;

HWY_INLINE Vector all(double value) { return hn::Set(Doubles(), value); }
HWY_INLINE Vector load(const double* values) { return hn::Load(Doubles(), values); }
HWY_INLINE Vector load(const float* values) {
  return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), values));
}

bool all_within(const double* values, std::size_t count, double low, double high) {
  const Doubles lanes;
  const std::size_t width = hn::Lanes(lanes);
  auto within = hn::FirstN(lanes, width);
  std::size_t i = 0;
  for (; i + width <= count; i += width) {
    const Vector x = hn::LoadU(lanes, values + i);
    within = hn::And(within, hn::And(hn::Ge(x, all(low)), hn::Le(x, all(high))));
  }
  for (; i < count; ++i) {
    if (!(values[i] >= low && values[i] <= high)) return false;
  }
  return hn::AllTrue(lanes, within);
}

bool sum_digits(const double* terms, std::size_t count, double scale, double radix, double* sums) {
  const Doubles lanes;
  auto fit = hn::FirstN(lanes, hn::Lanes(lanes));
  Vector first = all(0);
  Vector second = first;
  Vector third = first;
  for (std::size_t i = 0; i < count; i += hn::Lanes(lanes)) {
    Vector rest = hn::Mul(hn::LoadU(lanes, terms + i), all(scale));
    fit = hn::And(fit, hn::Lt(hn::Abs(rest), all(radix)));
    const auto next_digit = [&]() HWY_ATTR {
      const Vector digit = hn::Trunc(rest);
      rest = hn::Mul(hn::Sub(rest, digit), all(radix));
      return digit;
    };
    first = hn::Add(first, next_digit());
    second = hn::Add(second, next_digit());
    third = hn::Add(third, next_digit());
  }
  sums[0] = hn::GetLane(hn::SumOfLanes(lanes, first));
  sums[1] = hn::GetLane(hn::SumOfLanes(lanes, second));
  sums[2] = hn::GetLane(hn::SumOfLanes(lanes, third));
  return hn::AllTrue(lanes, fit);
}

/// `value_at(columns, row)` gives the values of the vector that starts at that row.
template <class ValueAt>
HWY_INLINE TopTwo top_two(const Columns columns, const ValueAt& value_at) {
  const Doubles lanes;
  const hn::RebindToUnsigned<Doubles> whole;
  const Vector row_bits = hn::BitCast(lanes, hn::Set(whole, Columns::most_rows - 1));
  auto rows = hn::Iota(whole, 0);
  Vector first = all(Columns::absent);
  Vector second = first;
  for (std::size_t row = 0; row < columns.rows; row += hn::Lanes(lanes)) {
    const Vector values = value_at(columns, row);
    hn::Store(values, lanes, columns.values + row);
    const Vector numbered = hn::Or(hn::AndNot(row_bits, values), hn::BitCast(lanes, rows));
    second = hn::Max(second, hn::Min(first, numbered));
    first = hn::Max(first, numbered);
    rows = hn::Add(rows, hn::Set(whole, hn::Lanes(lanes)));
  }
  const Vector top = hn::MaxOfLanes(lanes, first);
  const Vector rest = hn::IfThenElse(hn::Eq(first, top), second, first);
  return {hn::GetLane(top), hn::GetLane(hn::MaxOfLanes(lanes, rest))};
}

/// Call it for each vector in turn. `word` carries the marks since the last multiple of 64.
HWY_INLINE void mark(hn::Mask<Doubles> mask, std::size_t row, std::uint64_t& word, RowBits& marks) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(Doubles(), mask, bytes.data());
  word = (row % 64 == 0 ? 0 : word) | std::uint64_t{bytes[0]} << row % 64;
  marks[row / 64] = word;
}

TopTwo line(const Columns& columns, double x, double /*y*/) {
  return top_two(columns, [x](const Columns& at, std::size_t row) HWY_ATTR {
    return hn::Add(load(at.a + row), hn::Mul(load(at.b + row), all(x)));
  });
}

TopTwo plane(const Columns& columns, double x, double y) {
  return top_two(columns, [x, y](const Columns& at, std::size_t row) HWY_ATTR {
    return hn::Add(hn::Add(load(at.a + row), hn::Mul(load(at.b + row), all(x))),
                   hn::Mul(load(at.c + row), all(y)));
  });
}

TopTwo hinge(const Columns& columns, double x, double /*y*/) {
  return top_two(columns, [x](const Columns& at, std::size_t row) HWY_ATTR {
    const Vector rise = hn::Mul(load(at.b + row), hn::Sub(all(x), load(at.c + row)));
    return hn::Add(load(at.a + row), hn::Sqrt(hn::Max(rise, all(0))));
  });
}

TopTwo square(const Columns& columns, double x, double /*y*/) {
  return top_two(columns, [x](const Columns& at, std::size_t row) HWY_ATTR {
    const Vector gap = hn::Sub(all(x), load(at.c + row));
    return hn::Sub(load(at.a + row), hn::Mul(load(at.b + row), hn::Mul(gap, gap)));
  });
}

void at_least(const Columns& columns, double floor, RowBits& marks) {
  const Columns at = columns;
  std::uint64_t word = 0;
  for (std::size_t row = 0; row < at.rows; row += hn::Lanes(Doubles())) {
    mark(hn::Ge(load(at.values + row), all(floor)), row, word, marks);
  }
}

TopTwo scale_normals(const Columns& columns, const float* z) {
  return top_two(columns, [z](const Columns& at, std::size_t row) HWY_ATTR {
    return hn::Add(load(at.a + row), hn::Mul(load(at.b + row), load(z + row)));
  });
}

/// With y = b·z, the method rejects a draw with a chance below y²z² / 12·min(1, 1 + y).
TopTwo gamma_ratios(const Columns& columns, const float* draws, const float* u, RowBits& marks) {
  std::uint64_t word = 0;
  return top_two(columns, [&](const Columns& at, std::size_t row) HWY_ATTR {
    const Vector z = load(draws + row);
    const Vector w = load(draws + at.rows + row);
    const Vector y_above = hn::Mul(load(at.b + row), z);
    const Vector y_below = hn::Mul(load(at.c + row), w);
    const Vector above = hn::Add(all(1), y_above);
    const Vector below = hn::Add(all(1), y_below);
    const Vector risk_above = hn::Mul(y_above, z);
    const Vector risk_below = hn::Mul(y_below, w);
    const Vector risk = hn::Add(hn::Mul(risk_above, risk_above), hn::Mul(risk_below, risk_below));
    const Vector least = hn::Min(hn::Min(above, below), all(1));
    const auto is_unsure = hn::Le(hn::Mul(hn::Mul(load(u + row), all(12)), least), risk);
    mark(is_unsure, row, word, marks);
    const Vector root = hn::Div(above, below);
    const Vector ratio = hn::Mul(hn::Mul(load(at.a + row), root), hn::Mul(root, root));
    return hn::IfThenElse(is_unsure, all(Columns::absent), ratio);
  });
}

using Singles = hn::Vec<Floats>;
using Bits = hn::Vec<Words>;

HWY_INLINE Singles each(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Singles to_singles(Bits bits) {
  return hn::ConvertTo(Floats(), hn::BitCast(hn::RebindToSigned<Floats>(), bits));
}

/// Fills two draws of every stream at a time, by `fill(bits, more_bits, draws, more_draws)`.
template <class Fill>
HWY_INLINE void draw_pairs(LaneStreams& streams, float* draws, std::size_t count, Fill fill) {
  const Words lanes;
  for (std::size_t lane = 0; lane < LaneStreams::count; lane += hn::Lanes(lanes)) {
    Bits a = hn::LoadU(lanes, &streams.words[0][lane]);
    Bits b = hn::LoadU(lanes, &streams.words[1][lane]);
    Bits c = hn::LoadU(lanes, &streams.words[2][lane]);
    Bits d = hn::LoadU(lanes, &streams.words[3][lane]);
    const auto next = [&]() HWY_ATTR {
      const Bits result = hn::Add(a, d);
      const Bits shifted = hn::ShiftLeft<9>(b);
      c = hn::Xor(c, a);
      d = hn::Xor(d, b);
      b = hn::Xor(b, c);
      a = hn::Xor(a, d);
      c = hn::Xor(c, shifted);
      d = hn::RotateRight<21>(d);
      return result;
    };
    for (std::size_t i = lane; i < count; i += 2 * LaneStreams::count) {
      const Bits bits = next();
      fill(bits, next(), draws + i, draws + i + LaneStreams::count);
    }
    hn::StoreU(a, lanes, &streams.words[0][lane]);
    hn::StoreU(b, lanes, &streams.words[1][lane]);
    hn::StoreU(c, lanes, &streams.words[2][lane]);
    hn::StoreU(d, lanes, &streams.words[3][lane]);
  }
}

/// The odd multiples of 2⁻²⁴ in (0, 1).
HWY_INLINE Singles uniform(Bits bits) {
  return hn::Mul(to_singles(hn::Or(hn::ShiftRight<8>(bits), hn::Set(Words(), 1))), each(0x1p-24F));
}

void uniforms(LaneStreams& streams, float* draws, std::size_t count) {
  draw_pairs(streams, draws, count, [](Bits bits, Bits more, float* one, float* other) HWY_ATTR {
    hn::StoreU(uniform(bits), Floats(), one);
    hn::StoreU(uniform(more), Floats(), other);
  });
}

/// 1 + x·(k₁ + x·(k₂ + x·(k₃ + x·k₄))).
HWY_INLINE Singles series(Singles x, const std::array<float, 4>& k) {
  const Singles low = hn::Add(each(k[0]), hn::Mul(x, each(k[1])));
  const Singles high = hn::Add(each(k[2]), hn::Mul(x, each(k[3])));
  return hn::Add(each(1), hn::Mul(x, hn::Add(low, hn::Mul(hn::Mul(x, x), high))));
}

/// −log u, for u uniform on 2³¹ points. With u = 2^e·m and m near 1, log m is 2·atanh((m−1)/(m+1)).
HWY_INLINE Singles exponential(Bits bits) {
  const Words words;
  const Bits root_half = hn::Set(words, 0x3f3504f3);
  const Singles scaled = hn::Add(to_singles(hn::ShiftRight<1>(bits)), each(0.5F));
  const Bits shifted = hn::Sub(hn::BitCast(words, hn::Add(scaled, scaled)), root_half);
  const Singles m =
      hn::BitCast(Floats(), hn::Add(hn::And(shifted, hn::Set(words, 0x7fffff)), root_half));
  const Singles halvings = hn::Sub(each(32), to_singles(hn::ShiftRight<23>(shifted)));
  const Singles s = hn::Div(hn::Sub(each(1), m), hn::Add(each(1), m));
  const Singles ratio = series(hn::Mul(s, s), {1.F / 3, 1.F / 5, 1.F / 7, 1.F / 9});
  return hn::Add(hn::Mul(halvings, each(std::numbers::ln2_v<float>)),
                 hn::Mul(hn::Add(s, s), ratio));
}

void exponentials(LaneStreams& streams, float* draws, std::size_t count) {
  draw_pairs(streams, draws, count, [](Bits bits, Bits more, float* one, float* other) HWY_ATTR {
    hn::StoreU(exponential(bits), Floats(), one);
    hn::StoreU(exponential(more), Floats(), other);
  });
}

/// Box and Muller's method (1958). The angle is π/4 + φ, with |φ| < π/4 and a random sign for each
/// coordinate, so that short series serve.
void normals(LaneStreams& streams, float* draws, std::size_t count) {
  draw_pairs(streams, draws, count, [](Bits bits, Bits more, float* one, float* other) HWY_ATTR {
    const Singles radius = hn::Sqrt(exponential(bits));
    const Singles phi =
        hn::Mul(to_singles(hn::ShiftLeft<2>(more)), each(std::numbers::pi_v<float> * 0x1p-33F));
    const Singles x = hn::Mul(phi, phi);
    const Singles sine = hn::Mul(phi, series(x, {-1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880}));
    const Singles cosine = series(x, {-1.F / 2, 1.F / 24, -1.F / 720, 1.F / 40320});
    const auto store = [&](Singles size, Bits sign, float* place) HWY_ATTR {
      hn::StoreU(hn::CopySignToAbs(hn::Mul(radius, size), hn::BitCast(Floats(), sign)), Floats(),
                 place);
    };
    store(hn::Add(cosine, sine), more, one);
    store(hn::Sub(cosine, sine), hn::ShiftLeft<1>(more), other);
  });
}

const detail::Lanes* table() {
  static constexpr detail::Lanes lanes{line,          plane,        hinge,           square,
                                       at_least,      uniforms,     normals,         exponentials,
                                       scale_normals, gamma_ratios, manyarms::sprint};
  return &lanes;
}

}  // namespace manyarms::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace manyarms {

HWY_EXPORT(all_within);
HWY_EXPORT(sum_digits);
HWY_EXPORT(table);

bool all_within(std::span<const double> values, double low, double high) {
  return HWY_DYNAMIC_DISPATCH(all_within)(values.data(), values.size(), low, high);
}

std::optional<std::array<double, 3>> sum_digits(std::span<const double> terms, double scale,
                                                double radix) {
  std::array<double, 3> sums{};
  const bool fit =
      HWY_DYNAMIC_DISPATCH(sum_digits)(terms.data(), terms.size(), scale, radix, sums.data());
  return fit ? std::optional(sums) : std::nullopt;
}

const detail::Lanes& widest_lanes() { return *HWY_DYNAMIC_DISPATCH(table)(); }

}  // namespace manyarms
#endif
