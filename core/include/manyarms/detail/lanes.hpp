// Loops over all arms at once, in vector instructions. A plugin is built from headers alone and for
// any processor, so it borrows these loops from its host: see `Setup::lanes`. No result depends on
// the vectors' width. The table is no part of the ABI, and a plugin must work without it.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <manyarms/random.hpp>
#include <vector>

namespace manyarms::detail {

/// The three numbers from which a loop works out an arm's value.
struct Terms {
  double a = 0;
  double b = 0;
  double c = 0;
};

/// Every arm's terms, and the values that a loop last worked out. Each array is aligned and padded
/// to a whole vector of any width.
struct Columns {
  static constexpr std::size_t most_rows = 1024;
  static constexpr std::size_t widest = 8;
  /// The term `a` of a row that can't win. All terms and values are finite.
  static constexpr double absent = -1e308;

  double* a;
  double* b;
  double* c;
  double* values;
  std::size_t rows;
};

/// One bit a row.
using RowBits = std::array<std::uint64_t, Columns::most_rows / 64>;

/// The two highest values. A row's number stands in the last bits of its value, so that one maximum
/// finds both. That changes a value by less than 3e-13 of itself.
struct TopTwo {
  double first;
  double second;

  static std::size_t row_of(double value) {
    return std::bit_cast<std::uint64_t>(value) % Columns::most_rows;
  }
  [[nodiscard]] std::size_t first_row() const { return row_of(first); }
};

/// Sixteen xoshiro128+ streams (Blackman and Vigna, 2021), whatever the vectors' width.
struct LaneStreams {
  static constexpr std::size_t count = 16;

  void seed(Random& random) {
    for (auto& of_each : words) {
      for (std::size_t lane = 0; lane < count; lane += 2) {
        const std::uint64_t bits = random();
        of_each[lane] = static_cast<std::uint32_t>(bits);
        of_each[lane + 1] = static_cast<std::uint32_t>(bits >> 32U);
      }
    }
  }

  std::array<std::array<std::uint32_t, count>, 4> words;
};

struct Rounds;
struct Sprint;

struct Lanes {
  static constexpr const char* id = "manyarms.private.lanes/3";

  /// Sets each row's value from its terms and from x and y.
  using Scan = TopTwo (*)(const Columns& columns, double x, double y);
  Scan line;    ///< a + b·x
  Scan plane;   ///< a + b·x + c·y
  Scan hinge;   ///< a + √max(0, b·(x − c))
  Scan square;  ///< a − b·(x − c)²

  /// Marks the rows whose value is at least `floor`.
  void (*at_least)(const Columns& columns, double floor, RowBits& marks);

  /// These three fill `count` draws, which is a multiple of 32. A uniform draw is in (0, 1), on a
  /// grid of 2²³ points. The others are good to single precision, but for tails of chance 2⁻³².
  void (*uniforms)(LaneStreams& streams, float* draws, std::size_t count);
  void (*normals)(LaneStreams& streams, float* draws, std::size_t count);
  void (*exponentials)(LaneStreams& streams, float* draws, std::size_t count);

  /// Sets each row's value to a + b·z, for its own normal draw z.
  TopTwo (*scale_normals)(const Columns& columns, const float* z);

  /// Sets each row's value to a ratio of two gamma draws, a·((1 + b·z)/(1 + c·w))³, by Marsaglia
  /// and Tsang's method (2000). `draws` holds each row's normal z, and then each row's w. Where a
  /// row's uniform draw u can't accept the pair without logarithms, the row is marked and can't
  /// win.
  TopTwo (*gamma_ratios)(const Columns& columns, const float* draws, const float* u,
                         RowBits& marks);

  /// See `Sprint`.
  bool (*sprint)(Sprint& sprint, Rounds& rounds);
};

/// The storage of `Columns`.
class TermTable {
 public:
  /// It starts with no rows.
  explicit TermTable(std::size_t capacity) : vectors_(4 * vectors_for(capacity)) {
    auto* const first = reinterpret_cast<double*>(vectors_.data());
    const std::size_t stride = vectors_for(capacity) * Columns::widest;
    columns_ = {first, first + stride, first + 2 * stride, first + 3 * stride, 0};
    for (std::size_t row = 0; row < stride; ++row) clear(row);
  }
  TermTable(const TermTable&) = delete;
  TermTable& operator=(const TermTable&) = delete;

  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] std::size_t rows() const { return columns_.rows; }

  /// Any new rows are absent.
  void resize(std::size_t rows) {
    for (std::size_t row = rows; row < columns_.rows; ++row) clear(row);
    columns_.rows = rows;
  }

  [[nodiscard]] Terms at(std::size_t row) const {
    return {columns_.a[row], columns_.b[row], columns_.c[row]};
  }
  // NOLINTBEGIN(readability-make-member-function-const): they change the rows.
  void set(std::size_t row, const Terms& terms) {
    columns_.a[row] = terms.a;
    columns_.b[row] = terms.b;
    columns_.c[row] = terms.c;
  }
  void make_absent(std::size_t row) { columns_.a[row] = Columns::absent; }
  // NOLINTEND(readability-make-member-function-const)

  template <class Visit>
  void for_each_marked(const RowBits& marks, Visit&& visit) const {
    for (std::size_t first = 0; first < rows(); first += 64) {
      for (std::uint64_t bits = marks[first / 64]; bits != 0; bits &= bits - 1) {
        visit(first + static_cast<std::size_t>(std::countr_zero(bits)));
      }
    }
  }

 private:
  struct alignas(64) Vector {
    std::array<double, Columns::widest> lanes;
  };

  void clear(std::size_t row) {
    set(row, {Columns::absent});
    columns_.values[row] = Columns::absent;
  }

  static std::size_t vectors_for(std::size_t rows) {
    return (rows + Columns::widest - 1) / Columns::widest;
  }

  std::vector<Vector> vectors_;
  Columns columns_{};
};

}  // namespace manyarms::detail
