// The vector loops of the linear models. Each works on blocks of eight doubles and adds in a fixed
// order, so that its result has the same bits on every processor.
#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace manyarms::linear {

inline constexpr std::size_t block = 8;

/// Every vector that a kernel takes is aligned to a block, and padded with zeros to this length.
constexpr std::size_t padded(std::size_t entries) { return (entries + block - 1) / block * block; }

using Doubles = std::vector<double, boost::alignment::aligned_allocator<double, 64>>;

template <class Entry>
struct Rows {
  Entry* first;
  std::size_t count;
  std::size_t length;  ///< A whole number of blocks.
  std::size_t step;    ///< From the start of one row to that of the next.
};

/// A lower triangular M and a diagonal D. Their rows are padded with zeros to whole bands.
template <class Entry>
struct Factors {
  static constexpr std::size_t band = 4;

  Entry* triangle;
  Entry* diagonal;
  std::size_t rows;
  std::size_t step;
};

/// The kernels that read a context, whose entries may be floats.
template <class Entry>
struct RowKernels {
  /// sums[i] = row i · v.
  void (*dots)(const Rows<const Entry>& rows, const double* v, double* sums);
  /// sums[i] = Σ weights_j·(entry j of row i)².
  void (*weigh_squares)(const Rows<const Entry>& rows, const double* weights, double* sums);
  /// sum = the sum of the rows. So it also copies one row as doubles.
  void (*add_up)(const Rows<const Entry>& rows, double* sum);
};

struct Kernels {
  RowKernels<float> floats;
  RowKernels<double> doubles;

  /// f = M·x. It returns Σ D_j·f_j².
  double (*project)(const Factors<const double>& factors, const double* x, double* f);
  /// sum += Mᵀ·w.
  void (*add_transposed)(const Factors<const double>& factors, const double* w, double* sum);
  /// Bierman's update. If MᵀDM was V⁻¹ and f = M·x, it becomes (V + weight·x·xᵀ)⁻¹, and `gain`
  /// becomes V⁻¹x.
  void (*add_to_inverse)(const Factors<double>& factors, const double* f, double weight,
                         double* gain);
  /// products = √squares·x, entry by entry.
  void (*times_roots)(const double* squares, const double* x, std::size_t length, double* products);
  /// sum = start + Σ weights_i·rows[i], added in order. `sum` may be `start`.
  void (*add_rows)(const double* start, const double* const* rows, const double* weights,
                   std::size_t count, std::size_t length, double* sum);
  /// sum += weight·x.
  void (*add_scaled)(const double* x, double weight, std::size_t length, double* sum);
  /// squares += x², entry by entry.
  void (*add_squares)(const double* x, std::size_t length, double* squares);
  /// Adds 1 to counts_j wherever |x_j| > least.
  void (*count_above)(const double* x, double least, std::size_t length, double* counts);
  /// Lists each j with x_j² > factor·weights_j, and returns how many there are.
  std::size_t (*find_beyond)(const double* x, const double* weights, double factor,
                             std::size_t length, std::size_t* found);
  /// (a, b) becomes (cosine·a + sine·b, cosine·b − sine·a).
  void (*rotate)(double cosine, double sine, std::size_t length, double* a, double* b);

  template <class Entry>
  [[nodiscard]] const RowKernels<Entry>& of(const Rows<const Entry>& /*rows*/) const {
    if constexpr (std::is_same_v<Entry, float>) {
      return floats;
    } else {
      return doubles;
    }
  }

  [[nodiscard]] double dot(const double* a, const double* b, std::size_t length) const {
    double sum = 0;
    doubles.dots({a, 1, length, length}, b, &sum);
    return sum;
  }
};

/// Those of the widest instructions that this processor has.
const Kernels& widest_kernels();

}  // namespace manyarms::linear
