#include "runner/input/totals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runner/input/layout.hpp"

namespace manyarms {

bool are_totals(std::span<const Ends> series, double Ends::*end, double rounding) {
  const auto is_total = [&](const Ends& ends) {
    return std::abs(2 * ends.*end - ends.sum) <= rounding * std::abs(ends.*end);
  };
  return std::ranges::all_of(series, is_total) &&
         std::ranges::any_of(series, [](const Ends& ends) { return ends.nonzeros > 2; });
}

std::string Subtotals::Found::refusal(std::string_view file) const {
  return fmt::format(
      "{}: {} to sum up others. Delete every row of totals. {}", place_in(file, line),
      count > 1 ? fmt::format("{} rows, from this one on, seem", count) : "the row seems",
      if_all_is_data);
}

void Subtotals::Reading::add(std::span<const double> row, double size) {
  for (std::size_t i = 0; i < row.size(); ++i) sum[i] += row[i];
  largest = std::max(largest, size);
  ++terms;
}

Subtotals::Reading Subtotals::Reading::closed_by(const Found& total) const {
  Reading next{.sum = std::vector<double>(sum.size()),
               .closed_terms = closed_terms + terms,
               .found = found.count > 0 ? found : total,
               .is_certain = is_certain};
  ++next.found.count;
  return next;
}

Subtotals::Subtotals(std::size_t width, double rounding)
    : rounding_(rounding), below_{Reading{std::vector<double>(width)}}, above_(below_[0]) {}

/// Gains and losses often cancel by chance, so a total must exceed each of its terms.
bool Subtotals::is_total(const Reading& group, std::span<const double> row, double size) const {
  return size > group.largest && group.terms > 1 &&
         std::ranges::equal(row, group.sum, [&](double total, double sum) {
           return std::abs(total - sum) <= rounding_ * std::abs(total);
         });
}

void Subtotals::add(std::span<const double> row, std::uint64_t line, std::size_t tag) {
  double size = 0;
  for (const double value : row) size = std::max(size, std::abs(value));
  if (size == 0) return;

  for (auto reading = below_.begin(); reading != below_.end(); ++reading) {
    if (!is_total(*reading, row, size)) {
      reading->add(row, size);
      continue;
    }
    Reading next = reading->closed_by({line, tag});
    next.is_certain |= size > few * reading->largest && reading->terms > 2 * few;
    reading->add(row, size);
    below_.erase(reading + 1, below_.end());
    if (below_.size() == 3) below_.erase(below_.begin() + 1);
    below_.push_back(std::move(next));
    break;
  }

  if (head_.empty()) {
    head_.assign(row.begin(), row.end());
    head_size_ = size;
    head_place_ = {line, tag};
    return;
  }
  above_.add(row, size);
  if (!is_total(above_, head_, head_size_)) return;
  above_ = above_.closed_by(head_place_);
  head_.clear();
}

/// Several totals must cover most rows, and a lone one all of them, unless it is far above its many
/// terms. Two sums that match say much more than one does, so wider rows need fewer terms.
std::optional<Subtotals::Found> Subtotals::found() const {
  const auto is_clear = [](const Reading& reading, std::uint64_t open) {
    return reading.closed_terms > (reading.sum.size() > 1 ? 1 : few) &&
           (open == 0 || (reading.found.count > 1 && open < reading.closed_terms));
  };
  const Reading& below = below_.back();
  if (below.is_certain || is_clear(below, below.terms)) return below.found;
  if (is_clear(above_, above_.terms + (head_.empty() ? 0 : 1))) return above_.found;
  return std::nullopt;
}

}  // namespace manyarms
