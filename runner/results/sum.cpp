#include "runner/results/sum.hpp"

#include <algorithm>

#include "core/lanes.hpp"

namespace manyarms {

void Sum::raise_top(int top) {
  for (int step = 0; step < std::min(top - top_, 3); ++step) bins_ = {0, bins_[0], bins_[1]};
  top_ = std::max(top_, top);
}

void Sum::add_beyond(double term) {
  if (!std::isfinite(term)) {
    not_finite_ += static_cast<float>(term);
    return;
  }
  raise_top(static_cast<int>(std::floor(std::logb(term) / width)));
  add(term);
}

void Sum::add_all(std::span<const double> terms) {
  const std::size_t whole = terms.size() - terms.size() % detail::Columns::widest;
  if (const auto sums = sum_digits(terms.first(whole), power_of_two(-width * top_), bin)) {
    for (std::size_t i = 0; i < bins_.size(); ++i)
      bins_[i] += static_cast<std::int64_t>((*sums)[i]);
    terms = terms.subspan(whole);
  }
  for (const double term : terms) add(term);
}

void Sum::merge(Sum other) {
  raise_top(other.top_);
  other.raise_top(top_);
  for (std::size_t i = 0; i < bins_.size(); ++i) bins_[i] += other.bins_[i];
  not_finite_ += other.not_finite_;
}

double Sum::value() const {
  if (not_finite_ != 0) return not_finite_;
  long double total = 0;
  for (const std::int64_t part : bins_) total = total * bin + static_cast<long double>(part);
  return static_cast<double>(std::ldexp(total, width * (top_ - 2)));
}

}  // namespace manyarms
