#include "runner/results/histogram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace manyarms {
namespace {

constexpr std::int32_t least_key = -(1 << 17);

/// LEB128: seven bits a byte, the lowest first.
void put_number(std::string& bytes, std::uint32_t number) {
  for (; number >= 128; number >>= 7U) bytes += static_cast<char>(number | 128U);
  bytes += static_cast<char>(number);
}

std::uint32_t take_number(std::string_view& bytes) {
  std::uint32_t number = 0;
  for (unsigned shift = 0; shift < 32 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number |= (byte & 127U) << shift;
    if (byte < 128) return number;
  }
  throw std::runtime_error("a histogram is cut short");
}

}  // namespace

void Histogram::add_all(std::span<const double> values) {
  if (table_.empty()) grow();
  for (const double value : values) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const auto size = static_cast<std::int32_t>(((bits << 1U >> dropped_bits) + 1) >> 1U);
    const std::int32_t key = value < 0 ? -size : size;
    Bin& home = table_[home_of(key)];
    if (home.key == key) [[likely]] {
      ++home.count;
    } else {
      add_to_bin(key, 1);
    }
  }
}

[[gnu::noinline]] void Histogram::add_to_bin(std::int32_t key, std::uint32_t count) {
  if (room_ == 0) grow();
  const std::size_t mask = table_.size() - 1;
  std::size_t slot = home_of(key);
  while (table_[slot].key != key && table_[slot].count != 0) slot = (slot + 1) & mask;
  room_ -= table_[slot].count == 0 ? 1 : 0;
  table_[slot] = {key, table_[slot].count + count};
}

void Histogram::grow() {
  const std::size_t slots = std::max<std::size_t>(2 * table_.size(), 16);
  room_ = slots / 2;
  for (const Bin bin : std::exchange(table_, std::vector<Bin>(slots))) {
    if (bin.count != 0) add_to_bin(bin.key, bin.count);
  }
}

std::vector<Histogram::Bin> Histogram::take_bins(std::string_view& bytes) {
  std::vector<Bin> bins;
  std::int32_t key = least_key;
  for (std::uint32_t left = take_number(bytes); left > 0; --left) {
    key += static_cast<std::int32_t>(take_number(bytes));
    bins.push_back({key, take_number(bytes)});
  }
  return bins;
}

void Histogram::merge(const Histogram& other) {
  for (const Bin bin : other.table_) {
    if (bin.count != 0) add_to_bin(bin.key, bin.count);
  }
  if (std::string_view bytes = other.shrunk_; !bytes.empty()) {
    for (const Bin bin : take_bins(bytes)) add_to_bin(bin.key, bin.count);
  }
}

std::vector<Histogram::Bin> Histogram::bins() const {
  if (std::string_view bytes = shrunk_; !bytes.empty()) {
    if (table_.empty()) return take_bins(bytes);
    Histogram whole;
    whole.merge(*this);
    return whole.bins();
  }
  std::vector<Bin> bins = table_;
  std::erase_if(bins, [](Bin bin) { return bin.count == 0; });
  std::ranges::sort(bins, {}, &Bin::key);
  return bins;
}

std::vector<double> Histogram::quantiles(const std::vector<double>& shares) const {
  std::vector<Bin> running = bins();
  for (std::size_t i = 1; i < running.size(); ++i) running[i].count += running[i - 1].count;
  const auto value_at = [&](double place) {
    const std::int32_t key =
        std::ranges::upper_bound(running, static_cast<std::uint32_t>(place), {}, &Bin::count)->key;
    const auto size =
        std::bit_cast<double>(static_cast<std::uint64_t>(std::abs(key)) << dropped_bits);
    return key < 0 ? -size : size;
  };
  std::vector<double> values;
  values.reserve(shares.size());
  for (const double share : shares) {
    const double place = share * (running.back().count - 1);
    values.push_back(
        std::lerp(value_at(place), value_at(std::ceil(place)), place - std::floor(place)));
  }
  return values;
}

std::string Histogram::bytes() const {
  if (table_.empty() && !shrunk_.empty()) return shrunk_;
  const std::vector<Bin> all = bins();
  std::string bytes;
  put_number(bytes, static_cast<std::uint32_t>(all.size()));
  std::int32_t key = least_key;
  for (const Bin bin : all) {
    put_number(bytes, static_cast<std::uint32_t>(bin.key - std::exchange(key, bin.key)));
    put_number(bytes, bin.count);
  }
  return bytes;
}

Histogram Histogram::take_from(std::string_view& bytes) {
  const std::string_view whole = bytes;
  take_bins(bytes);
  Histogram histogram;
  histogram.shrunk_ = whole.substr(0, whole.size() - bytes.size());
  return histogram;
}

void Histogram::shrink() {
  shrunk_ = bytes();
  shrunk_.shrink_to_fit();
  table_ = std::vector<Bin>();
  room_ = 0;
}

std::string pack_histograms(const std::vector<Histogram>& histograms) {
  std::string bytes;
  for (const Histogram& histogram : histograms) bytes += histogram.bytes();
  return bytes;
}

std::vector<Histogram> unpack_histograms(std::string_view bytes) {
  std::vector<Histogram> histograms;
  while (!bytes.empty()) histograms.push_back(Histogram::take_from(bytes));
  histograms.shrink_to_fit();
  return histograms;
}

}  // namespace manyarms
