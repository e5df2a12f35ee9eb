#include "policies/linear/kernels.hpp"

#include <algorithm>

// Highway includes this file again for each instruction set. SSSE3 and SSE4 would add only build
// time, and a block can't hold vectors whose size is unknown until they run.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "policies/linear/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace manyarms::linear::HWY_NAMESPACE {

// Nothing here fuses a multiplication with an addition, since only some processors can.
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, block>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t width = hn::MaxLanes(Tag());
constexpr std::size_t parts = block / width;

/// Eight doubles, in as many vectors as this instruction set needs.
struct Block {
  Vector part[parts];
};

HWY_INLINE Block all(double value) {
  Block result;
  for (Vector& part : result.part) part = hn::Set(Tag(), value);
  return result;
}

HWY_INLINE Block load(const double* values) {
  Block result;
  for (std::size_t i = 0; i < parts; ++i) result.part[i] = hn::Load(Tag(), values + i * width);
  return result;
}

HWY_INLINE Block load(const float* values) {
  Block result;
  for (std::size_t i = 0; i < parts; ++i) {
    result.part[i] = hn::PromoteTo(Tag(), hn::Load(hn::Rebind<float, Tag>(), values + i * width));
  }
  return result;
}

HWY_INLINE void store(const Block& values, double* place) {
  for (std::size_t i = 0; i < parts; ++i) hn::Store(values.part[i], Tag(), place + i * width);
}

HWY_INLINE Block operator+(const Block& a, const Block& b) {
  Block result;
  for (std::size_t i = 0; i < parts; ++i) result.part[i] = hn::Add(a.part[i], b.part[i]);
  return result;
}

HWY_INLINE Block operator*(const Block& a, const Block& b) {
  Block result;
  for (std::size_t i = 0; i < parts; ++i) result.part[i] = hn::Mul(a.part[i], b.part[i]);
  return result;
}

template <class Lanes>
HWY_INLINE double total_of_lanes(Lanes lanes, hn::Vec<Lanes> values) {
  if constexpr (hn::MaxLanes(Lanes()) == 1) {
    return hn::GetLane(values);
  } else {
    const hn::Half<decltype(lanes)> half;
    return total_of_lanes(half, hn::Add(LowerHalf(half, values), UpperHalf(half, values)));
  }
}

/// It adds the upper half to the lower until one entry is left, whatever the vectors' width.
HWY_INLINE double total(Block values) {
  for (std::size_t half = parts / 2; half > 0; half /= 2) {
    for (std::size_t i = 0; i < half; ++i) {
      values.part[i] = hn::Add(values.part[i], values.part[i + half]);
    }
  }
  return total_of_lanes(Tag(), values.part[0]);
}

// Loops take a band of rows at a time, since four totals cost little more than one.
constexpr std::size_t band = Factors<double>::band;
static_assert(band == 4);

/// Stores each block's `total`, to the same bits.
HWY_INLINE void store_totals(const Block (&sums)[band], double* totals) {
#if HWY_MAX_BYTES >= 32
  const hn::Full256<double> quad;
  const auto fold = [&](const Block& sum) HWY_ATTR {
#if HWY_MAX_BYTES == 32
    return hn::Add(sum.part[0], sum.part[1]);
#else
    return hn::Add(LowerHalf(quad, sum.part[0]), UpperHalf(quad, sum.part[0]));
#endif
  };
  const auto pair = [&](auto low, auto high) HWY_ATTR {
    return hn::Add(hn::ConcatLowerLower(quad, high, low), hn::ConcatUpperUpper(quad, high, low));
  };
  const auto even = pair(fold(sums[0]), fold(sums[2]));
  const auto odd = pair(fold(sums[1]), fold(sums[3]));
  hn::StoreU(hn::Add(hn::InterleaveLower(quad, even, odd), hn::InterleaveUpper(quad, even, odd)),
             quad, totals);
#else
  for (std::size_t k = 0; k < band; ++k) totals[k] = total(sums[k]);
#endif
}

/// Calls `loop(length)`. Short lengths are constants there, so that their loops unroll.
template <class Loop>
HWY_INLINE void with_length(std::size_t length, const Loop& loop) {
  if (length == block) {
    loop(std::integral_constant<std::size_t, block>());
  } else if (length == 2 * block) {
    loop(std::integral_constant<std::size_t, 2 * block>());
  } else {
    loop(length);
  }
}

/// Sets totals[i] to the sum over row i's blocks of `term(entries, j)`, where j is their place.
template <class Entry, class Term>
HWY_INLINE void total_rows(const Rows<const Entry> rows, double* HWY_RESTRICT totals, Term term) {
  with_length(rows.length, [=](auto length) HWY_ATTR {
    const auto sum_of = [&](std::size_t i) HWY_ATTR {
      const Entry* row = rows.first + i * rows.step;
      Block sum = term(load(row), 0);
      for (std::size_t j = block; j < length; j += block) sum = sum + term(load(row + j), j);
      return sum;
    };
    std::size_t i = 0;
    for (; i + band <= rows.count; i += band) {
      const Entry* first = rows.first + i * rows.step;
      Block sums[band];
      for (std::size_t k = 0; k < band; ++k) sums[k] = term(load(first + k * rows.step), 0);
      for (std::size_t j = block; j < length; j += block) {
        for (std::size_t k = 0; k < band; ++k) {
          sums[k] = sums[k] + term(load(first + k * rows.step + j), j);
        }
      }
      store_totals(sums, totals + i);
    }
    for (; i < rows.count; ++i) totals[i] = total(sum_of(i));
  });
}

template <class Entry>
[[gnu::flatten]] void dots(const Rows<const Entry>& rows, const double* v, double* sums) {
  total_rows(rows, sums, [v](const Block& x, std::size_t j) HWY_ATTR { return x * load(v + j); });
}

template <class Entry>
[[gnu::flatten]] void weigh_squares(const Rows<const Entry>& rows, const double* weights,
                                    double* sums) {
  total_rows(rows, sums, [weights](const Block& x, std::size_t j) HWY_ATTR {
    return x * x * load(weights + j);
  });
}

template <class Entry>
void add_up(const Rows<const Entry>& given, double* sum) {
  const Rows<const Entry> rows = given;
  for (std::size_t j = 0; j < rows.length; j += block) {
    Block part = load(rows.first + j);
    for (std::size_t i = 1; i < rows.count; ++i) part = part + load(rows.first + i * rows.step + j);
    store(part, sum + j);
  }
}

/// `add_rows` for `Blocks` blocks from entry j, whose sums stay in registers.
template <std::size_t Blocks>
HWY_INLINE void add_blocks(const double* start, const double* const* rows, const double* weights,
                           std::size_t count, std::size_t j, double* sum) {
  Block sums[Blocks];
  for (std::size_t k = 0; k < Blocks; ++k) sums[k] = load(start + j + k * block);
  for (std::size_t i = 0; i < count; ++i) {
    const Block weight = all(weights[i]);
    for (std::size_t k = 0; k < Blocks; ++k) {
      sums[k] = sums[k] + weight * load(rows[i] + j + k * block);
    }
  }
  for (std::size_t k = 0; k < Blocks; ++k) store(sums[k], sum + j + k * block);
}

void add_rows(const double* start, const double* const* rows, const double* weights,
              std::size_t count, std::size_t length, double* sum) {
  std::size_t j = 0;
  for (; j + 4 * block <= length; j += 4 * block)
    add_blocks<4>(start, rows, weights, count, j, sum);
  for (; j < length; j += block) add_blocks<1>(start, rows, weights, count, j, sum);
}

// The loops over a triangle go as far as a band's last entry that isn't 0.
double project(const Factors<const double>& given, const double* x, double* f) {
  const Factors<const double> m = given;
  const hn::CappedTag<double, band> lanes;
  constexpr std::size_t step = hn::MaxLanes(lanes);
  hn::Vec<decltype(lanes)> squares[band / step];
  for (auto& part : squares) part = hn::Zero(lanes);
  for (std::size_t i = 0; i < m.rows; i += band) {
    const double* rows = m.triangle + i * m.step;
    Block sums[band];
    for (std::size_t k = 0; k < band; ++k) sums[k] = load(rows + k * m.step) * load(x);
    for (std::size_t j = block; j <= i; j += block) {
      const Block entries = load(x + j);
      for (std::size_t k = 0; k < band; ++k) {
        sums[k] = sums[k] + load(rows + k * m.step + j) * entries;
      }
    }
    store_totals(sums, f + i);
    for (std::size_t k = 0; k < band; k += step) {
      const auto own = hn::Load(lanes, f + i + k);
      const auto square = hn::Mul(hn::Mul(hn::Load(lanes, m.diagonal + i + k), own), own);
      squares[k / step] = hn::Add(squares[k / step], square);
    }
  }
  double each[band];
  for (std::size_t k = 0; k < band; k += step) hn::StoreU(squares[k / step], lanes, each + k);
  return (each[0] + each[2]) + (each[1] + each[3]);
}

void add_transposed(const Factors<const double>& given, const double* w, double* sum) {
  const Factors<const double> m = given;
  for (std::size_t i = 0; i < m.rows; i += band) {
    if (w[i] == 0 && w[i + 1] == 0 && w[i + 2] == 0 && w[i + 3] == 0) continue;
    const double* rows = m.triangle + i * m.step;
    Block weights[band];
    for (std::size_t k = 0; k < band; ++k) weights[k] = all(w[i + k]);
    for (std::size_t j = 0; j <= i; j += block) {
      const auto term = [&](std::size_t k)
                            HWY_ATTR { return weights[k] * load(rows + k * m.step + j); };
      store(load(sum + j) + ((term(0) + term(1)) + (term(2) + term(3))), sum + j);
    }
  }
}

void add_to_inverse(const Factors<double>& given, const double* f, double weight, double* gain) {
  const Factors<double> m = given;
  for (std::size_t j = 0; j < m.step; j += block) store(all(0), gain + j);
  double growth = 1;  // 1 + weight·Σ D_j·f_j², over the rows so far.
  double reciprocal = 1;
  for (std::size_t i = 0; i < m.rows; i += band) {
    Block gives[band];
    Block takes[band];
    for (std::size_t k = 0; k < band; ++k) {
      const double weighted = weight * f[i + k];
      const double share = m.diagonal[i + k] * f[i + k];
      const double before = growth;
      gives[k] = all(share);
      takes[k] = all(-weighted * reciprocal);
      growth += weighted * share;
      reciprocal = 1 / growth;
      m.diagonal[i + k] *= before * reciprocal;
    }
    double* rows = m.triangle + i * m.step;
    for (std::size_t j = 0; j <= i; j += block) {
      Block sum = load(gain + j);
      for (std::size_t k = 0; k < band; ++k) {
        const Block entries = load(rows + k * m.step + j);
        store(entries + takes[k] * sum, rows + k * m.step + j);
        sum = sum + gives[k] * entries;
      }
      store(sum, gain + j);
    }
  }
}

void times_roots(const double* squares, const double* x, std::size_t length, double* products) {
  const Tag tag;
  for (std::size_t j = 0; j < length; j += width) {
    hn::Store(hn::Mul(hn::Sqrt(hn::Load(tag, squares + j)), hn::Load(tag, x + j)), tag,
              products + j);
  }
}

void add_scaled(const double* x, double weight, std::size_t length, double* sum) {
  const Block factor = all(weight);
  for (std::size_t j = 0; j < length; j += block) {
    store(load(sum + j) + factor * load(x + j), sum + j);
  }
}

void add_squares(const double* x, std::size_t length, double* squares) {
  for (std::size_t j = 0; j < length; j += block) {
    store(load(squares + j) + load(x + j) * load(x + j), squares + j);
  }
}

void count_above(const double* x, double least, std::size_t length, double* counts) {
  const Tag tag;
  for (std::size_t j = 0; j < length; j += width) {
    const auto is_above = hn::Gt(hn::Abs(hn::Load(tag, x + j)), hn::Set(tag, least));
    const Vector ones = hn::IfThenElseZero(is_above, hn::Set(tag, 1));
    hn::Store(hn::Add(hn::Load(tag, counts + j), ones), tag, counts + j);
  }
}

std::size_t find_beyond(const double* x, const double* weights, double factor, std::size_t length,
                        std::size_t* found) {
  const Tag tag;
  std::size_t count = 0;
  for (std::size_t j = 0; j < length; j += width) {
    const Vector values = hn::Load(tag, x + j);
    const Vector limits = hn::Mul(hn::Set(tag, factor), hn::Load(tag, weights + j));
    if (hn::AllFalse(tag, hn::Gt(hn::Mul(values, values), limits))) continue;
    for (std::size_t k = j; k < j + width; ++k) {
      found[count] = k;
      count += x[k] * x[k] > factor * weights[k] ? 1 : 0;
    }
  }
  return count;
}

void rotate(double cosine, double sine, std::size_t length, double* a, double* b) {
  for (std::size_t j = 0; j < length; j += block) {
    const Block first = load(a + j);
    const Block second = load(b + j);
    store(all(cosine) * first + all(sine) * second, a + j);
    store(all(cosine) * second + all(-sine) * first, b + j);
  }
}

const Kernels* table() {
  static constexpr Kernels kernels{{dots<float>, weigh_squares<float>, add_up<float>},
                                   {dots<double>, weigh_squares<double>, add_up<double>},
                                   project,
                                   add_transposed,
                                   add_to_inverse,
                                   times_roots,
                                   add_rows,
                                   add_scaled,
                                   add_squares,
                                   count_above,
                                   find_beyond,
                                   rotate};
  return &kernels;
}

}  // namespace manyarms::linear::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace manyarms::linear {

HWY_EXPORT(table);

const Kernels& widest_kernels() { return *HWY_DYNAMIC_DISPATCH(table)(); }

}  // namespace manyarms::linear
#endif
