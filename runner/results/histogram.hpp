#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace manyarms {

/// Counts of values in bins of equal relative width, 64 to each doubling, as in DDSketch (Masson,
/// Rim and Lee, 2019). A value is rounded to 7 significant bits, so by less than 0.8%. Merging in
/// any order gives the same, and the size follows the values' range, not their number.
class Histogram {
 public:
  void add(double value) { add_all({&value, 1}); }
  void add_all(std::span<const double> values);

  void merge(const Histogram& other);

  /// The quantiles of the rounded values, interpolated linearly. It must hold a value.
  [[nodiscard]] std::vector<double> quantiles(const std::vector<double>& shares) const;

  /// Equal counts give equal bytes: see docs/results.md.
  [[nodiscard]] std::string bytes() const;
  /// Reads one from the front of `bytes`, and removes it. Throws if they end too soon.
  static Histogram take_from(std::string_view& bytes);

  /// Keeps it as its bytes, which take a tenth of the memory.
  void shrink();

 private:
  static constexpr unsigned dropped_bits = 46;

  struct Bin {
    std::int32_t key = INT32_MIN;  ///< The rounded value's leading bits, with its sign.
    std::uint32_t count = 0;
  };

  /// Where the search for a key starts. Fibonacci hashing spreads a run of keys evenly.
  [[nodiscard]] std::size_t home_of(std::int32_t key) const {
    const std::uint32_t hash = static_cast<std::uint32_t>(key) * 0x9e3779b9U;
    return (hash * table_.size()) >> 32U;
  }
  void add_to_bin(std::int32_t key, std::uint32_t count);
  void grow();
  /// By rising key.
  [[nodiscard]] std::vector<Bin> bins() const;
  static std::vector<Bin> take_bins(std::string_view& bytes);

  // It holds the counts of both.
  std::vector<Bin> table_;  // A hash table, in which a count of 0 marks a free slot.
  std::string shrunk_;
  std::size_t room_ = 0;  // For new bins, before the table must grow.
};

/// A list of histograms as bytes, and back.
std::string pack_histograms(const std::vector<Histogram>& histograms);
std::vector<Histogram> unpack_histograms(std::string_view bytes);

}  // namespace manyarms
