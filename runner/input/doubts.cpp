#include "runner/input/doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

#include "core/text.hpp"

namespace manyarms {
namespace {

/// Returns how many distinct labels the opening rows have in a cell. It is 0 for times, and for
/// notes, which most rows lack.
std::size_t labels_in(const Layout& layout, std::size_t cell) {
  std::set<std::string_view> labels;
  for (const CsvRow& row : layout.opening) labels.insert(row[cell]);
  const std::string_view first = *labels.begin();
  const bool is_date = is_digits(first.substr(0, 1)) && first.find_first_of("-/.:") < 5;
  return first.empty() || is_date || layout.kind(cell) == NameKind::time ? 0 : labels.size();
}

/// Whether it is such as 999, −9 or −99.99. But 9 is a common score, and 9.99 a common price.
bool is_nines(double value) {
  return (value < 0 || value > 10) &&
         fmt::format("{}", value).find_first_not_of("-9.") == std::string::npos;
}

/// Whether the column's values are 0 or end in 9, as prices such as 49 and 19.99 do, and the
/// greatest is not far above the next. Then 99 is one more price.
bool holds_prices(const TableReader& reader, std::size_t column, double greatest, double next) {
  const auto is_price = [](double x) { return x > 0 && fmt::format("{}", x).ends_with('9'); };
  return is_price(greatest) && is_price(next) && greatest <= far * (next + 1) &&
         std::ranges::all_of(reader.layout().opening, [&](const CsvRow& row) {
           const auto number = reader.try_number(row[reader.layout().read[column]]);
           return !number || number->value == 0 || is_price(number->value);
         });
}

/// Whether it is such as 77, 888 or 9998, with which surveys mark each kind of missing answer.
bool is_survey_code(double value) {
  const std::string digits = fmt::format("{}", value);
  const std::string_view stem(digits.data(), digits.size() - 1);
  return value >= 77 && digits[0] >= '7' && stem.find_first_not_of(digits[0]) == stem.npos &&
         (digits.back() == digits[0] || (digits[0] == '9' && digits.back() >= '6'));
}

/// Whether a value far from the rest, which run from `low` to `high`, looks chosen and not drawn.
/// A large sale among small ones doesn't, and nor does the 0 of no sale.
bool looks_chosen(double value, double low, double high) {
  const double size = std::abs(value);
  // An integer type ends at a power of two or just short of it, as at 255 and −32768.
  const auto is_power_of_two = [](double x) { return x == std::exp2(std::round(std::log2(x))); };
  return (value < 0 && low >= 0) || size > 1000 * std::max(-low, high) ||
         is_survey_code(std::floor(size)) ||
         (size >= 127 && (is_power_of_two(size) || is_power_of_two(size + 1)));
}

/// Codes such as 998 and 999 hide each other, since neither lies outside all the other values.
void refuse_several_codes(const TableReader& reader, double lowest, const std::string& place) {
  std::set<double> codes;
  double high = lowest;
  for (const CsvRow& row : reader.layout().opening) {
    for (const std::size_t cell : reader.layout().read) {
      const auto number = reader.try_number(row[cell]);
      if (number && is_survey_code(number->value)) {
        codes.insert(number->value);
      } else if (number) {
        high = std::max(high, number->value);
      }
    }
  }
  if (codes.size() < 2 || high == lowest || *codes.begin() - high <= high - lowest) return;
  std::vector<std::string> texts;
  texts.reserve(codes.size());
  for (const double code : codes) texts.push_back(fmt::format("{}", code));
  throw BadInput(fmt::format(
      "{}: {} lie far above the other values. If they stand for no value, give {}. {}", place,
      list_names(texts, " and "), how_to_leave_out(reader.options(), texts), if_all_is_data));
}

}  // namespace

void Extremes::refuse_codes(const TableReader& reader, bool any_value) const {
  const TableOptions& options = reader.options();
  if (options.is_all_data() || low() >= high()) return;
  // A user who has listed the codes has looked at the values, so a mere outlier is theirs.
  any_value = any_value && !options.missing && reader.rows_read() > few;
  const bool are_prices = holds_prices(reader, top_column_, top_.last, top_.next);
  if (any_value && !are_prices && is_survey_code(top_.last) && is_survey_code(top_.next)) {
    refuse_several_codes(reader, low(), top_.place);
  }
  for (const double sign : {-1, 1}) {
    const End& end = sign > 0 ? top_ : bottom_;
    const double value = sign * end.last;
    const double gap = end.last - end.next;
    const double rest_low = sign > 0 ? low() : -end.next;
    const double rest_high = sign > 0 ? end.next : high();
    const double range = rest_high - rest_low;
    // Where all the rest are one value, its size stands in for their range. But 0 has no size.
    const double reach = range > 0 ? range : far * std::abs(rest_low);
    // Monthly returns come near −99.99, but only a code makes just that their least.
    const bool is_code = is_nines(value) ? (reach > 0 && gap > reach) || value < -99
                                         : any_value && range > 0 && gap > far * range &&
                                               looks_chosen(value, rest_low, rest_high);
    if (!is_code || (sign > 0 && are_prices)) continue;
    throw BadInput(fmt::format(
        "{}: {} lies outside all the other values, the nearest of which is {}. If it stands for no "
        "value, give {}. {}",
        end.place, value, sign * end.next, how_to_leave_out(options, {fmt::format("{}", value)}),
        if_all_is_data));
  }
}

TableSurvey::TableSurvey(const TableReader& reader, Of of)
    : reader_(reader),
      layout_(reader.layout()),
      of_(of),
      columns_(reader.columns()),
      ends_(reader.columns()),
      subtotals_(reader.columns(), reader.columns() > 1 ? rounding_of_a_total : 1e-9) {
  for (const std::size_t cell : reader.options().columns.empty() ? layout_.unread : Cells()) {
    if (layout_.only_names_rows(cell) || layout_.kind(cell) == NameKind::note) continue;
    const auto has_number = [&](const CsvRow& row) { return is_nearly_a_number(row[cell]); };
    if (const auto row = std::ranges::find_if(layout_.opening, has_number);
        row != layout_.opening.end()) {
      mixed_.push_back(fmt::format("{} (not all plain numbers, but it has {})",
                                   list_names(layout_.labels({cell})), quote((*row)[cell])));
    } else {
      textless_.push_back(cell);
    }
  }
}

void TableSurvey::add(std::span<const double> row) {
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  for (std::size_t i = 0; i < row.size(); ++i) {
    Column& column = columns_[i];
    const double value = row[i];
    const double step = rows_ > 0 ? value - ends_[i].last : 0;
    column.steps += step != 0 ? 1 : 0;
    column.rises += step > 0 ? 1 : 0;
    column.repeated_steps += step != 0 && step == column.last_step ? 1 : 0;
    column.last_step = step != 0 ? step : column.last_step;
    ends_[i].add(value);
    column.low = std::min(column.low, value);
    column.high = std::max(column.high, value);
    column.sum_of_sizes += std::abs(value);
    column.is_whole = column.is_whole && value == std::floor(value);
    column.sums_others =
        column.sums_others && std::abs(2 * value - sum) <= rounding_of_a_total * std::abs(value);
    extremes_.add(value, reader_, i);
  }
  std::erase_if(textless_, [&](auto cell) { return reader_.row().kind(cell) == CellKind::label; });
  last_line_ = reader_.row().number;
  if (rows_++ == 0) first_line_ = last_line_;
  if (of_ == Of::rewards) subtotals_.add(row, last_line_);
}

bool TableSurvey::may_have_totals() const {
  return rows_ >= few && !reader_.options().is_all_data();
}

std::optional<std::string> TableSurvey::total_row() const {
  if (!may_have_totals() || ends_.size() < 2 ||
      !are_totals(ends_, &Ends::last, rounding_of_a_total)) {
    return std::nullopt;
  }
  return fmt::format(
      "{0}: the last row seems to sum up the others. To leave it out, give `horizon = {1}` or "
      "`--horizon {1}`. {2}",
      place_in(reader_.file(), last_line_), rows_ - 1, if_all_is_data);
}

void TableSurvey::refuse_totals() const {
  if (!may_have_totals() || of_ == Of::vectors || total_row()) return;
  if (ends_.size() > 1 && are_totals(ends_, &Ends::first, rounding_of_a_total)) {
    // Where nothing is negative, the greatest total is a value that no other row has.
    const bool is_unique =
        extremes_.low() >= 0 && std::ranges::none_of(ends_, [&](const Ends& ends) {
          return ends.first == extremes_.high() && ends.nonzeros < 3;
        });
    throw BadInput(fmt::format(
        "{}: the first row seems to sum up the others. To leave it out, {}. {}",
        place_in(reader_.file(), first_line_),
        is_unique ? "give " + how_to_leave_out(reader_.options(), {to_text(extremes_.high())})
                  : "delete it",
        if_all_is_data));
  }
  if (const auto found = subtotals_.found()) throw BadInput(found->refusal(reader_.file()));
}

Cells TableSurvey::alike_cells(std::vector<std::string>& reasons) const {
  Cells kept = layout_.read;
  std::vector<const Column*> at(layout_.width);
  for (std::size_t i = 0; i < kept.size(); ++i) at[kept[i]] = &columns_[i];
  const auto ends = [&](std::size_t c) -> const Ends& {
    return ends_[static_cast<std::size_t>(at[c] - columns_.data())];
  };
  const auto count = [&](auto test) { return std::ranges::count_if(kept, test); };
  // Each rule sees the cells that the rules before it have kept. What all share sets none apart.
  const auto set_apart = [&](std::string_view reason, auto test) {
    const auto is_alike = [&](std::size_t c) {
      return !test(c) || (of_ == Of::vectors && !(at[c]->is_whole && at[c]->low >= 0));
    };
    if (count(test) == std::ssize(kept) || count(is_alike) == std::ssize(kept)) return;
    const auto odd = std::ranges::stable_partition(kept, is_alike);
    const std::string names = list_names(layout_.labels({odd.begin(), odd.end()}));
    reasons.push_back(fmt::format("{} ({})", names, reason));
    kept.erase(odd.begin(), odd.end());
  };
  const auto set_fewer_apart = [&](std::string_view reason, auto one, auto other) {
    if (count(one) == 0 || count(other) == 0) return;
    count(one) <= count(other) ? set_apart(reason, one) : set_apart(reason, other);
  };
  const auto size = [&](std::size_t c) {
    return at[c]->sum_of_sizes / std::max(static_cast<double>(ends(c).nonzeros), 1.0);
  };

  set_apart("no name", [&](std::size_t c) { return layout_.key(c).empty(); });
  set_apart("a total", [&](std::size_t c) { return layout_.kind(c) == NameKind::total; });
  if (rows_ < few) return kept;
  if (count([&](std::size_t c) { return size(c) > 0; }) > 2) {
    set_apart("the sum of the others",
              [&](std::size_t c) { return at[c]->sums_others && ends(c).nonzeros > few; });
  }
  set_apart("sorted, or stepping evenly", [&](std::size_t c) {
    const std::uint64_t steps = at[c]->steps;
    return at[c]->repeated_steps + 2 == rows_ ||
           (steps > few && (at[c]->rises % steps == 0 || 2 * at[c]->repeated_steps > steps));
  });
  // Noise about 0 has no size of its own. So a column of fractions with a like range, whose values
  // are not too far away, counts as being of that size.
  const auto noise = std::ranges::find_if(
      kept, [&](std::size_t c) { return at[c]->low < 0 && at[c]->high > 0 && !at[c]->is_whole; });
  const double noise_range = noise == kept.end() ? 0 : at[*noise]->high - at[*noise]->low;
  const double noise_size = noise == kept.end() ? 0 : size(*noise);
  const auto scale = [&](std::size_t c) {
    const auto [narrow, wide] = std::minmax({noise_range, at[c]->high - at[c]->low});
    const bool is_shifted = !at[c]->is_whole && wide < few * narrow && size(c) < far * far * wide;
    return is_shifted ? noise_size : size(c);
  };
  std::set<double> sizes;
  for (const std::size_t c : kept) sizes.insert(scale(c));
  for (double below = 0; const double above : sizes) {
    const auto is_large = [&](std::size_t c) { return scale(c) >= above; };
    const auto is_small = [&](std::size_t c) { return scale(c) > 0 && scale(c) < above; };
    if (below > 0 && above > far * below) set_fewer_apart("another size", is_large, is_small);
    below = above;
  }
  if (rows_ == few || of_ == Of::vectors) return kept;
  const auto is_whole = [&](std::size_t c) { return at[c]->steps > 0 && at[c]->is_whole; };
  set_fewer_apart("whole numbers beside fractions", is_whole,
                  [&](std::size_t c) { return at[c]->steps > 0 && !at[c]->is_whole; });
  set_fewer_apart(
      "larger numbers beside zeros and ones",
      [&](std::size_t c) { return is_whole(c) && ends(c).sum > static_cast<double>(rows_); },
      [&](std::size_t c) { return is_whole(c) && at[c]->low == 0 && at[c]->high == 1; });
  return kept;
}

/// A file is a log if a column that isn't read repeats its labels, if its columns have a log's
/// names, or if it has one column of rewards beside one that repeats.
void TableSurvey::refuse_log(const Cells& alike) const {
  std::set<NameKind> named;
  for (const std::size_t cell : layout_.read) named.insert(layout_.kind(cell));
  const bool has_log_names =
      named.contains(NameKind::reward) || named.contains(NameKind::propensity);
  std::vector<std::tuple<bool, bool, std::size_t, std::size_t>> candidates;
  for (std::size_t cell = 0; cell < layout_.width; ++cell) {
    const NameKind kind = layout_.kind(cell);
    const bool is_read = std::ranges::binary_search(layout_.read, cell);
    const bool is_named = kind == NameKind::arm && !named.contains(NameKind::control);
    const bool is_odd = alike.size() == 1 && alike[0] != cell;
    if (is_read && !is_named && (kind != NameKind::other || !(has_log_names || is_odd))) continue;
    const std::size_t labels = layout_.key(cell).empty() ? 0 : labels_in(layout_, cell);
    // A log that is sorted by arm may show one label in all its opening rows.
    const bool repeats =
        2 * labels <= layout_.opening.size() && (labels > 1 || rows_ > layout_.opening.size());
    const bool is_expected = is_named || has_log_names || named.contains(NameKind::count);
    if (labels > 0 && (repeats || is_expected) && kind != NameKind::reward &&
        !(is_read && columns_.size() == 1)) {
      candidates.emplace_back(!is_named, is_read, labels, cell);
    }
  }
  if (candidates.empty()) return;
  const std::size_t arm = std::get<3>(std::ranges::min(candidates));
  Cells rewards = layout_.read;
  std::ranges::copy_if(layout_.unread, std::back_inserter(rewards),
                       [&](std::size_t cell) { return layout_.kind(cell) == NameKind::reward; });
  std::erase(rewards, arm);
  std::ranges::stable_sort(rewards, {}, [&](std::size_t cell) {
    return std::tuple(layout_.kind(cell) != NameKind::reward, layout_.kind(cell) != NameKind::other,
                      !std::ranges::binary_search(alike, cell));
  });
  const Remedy file = Remedy::of("file", "log", reader_.file());
  const Remedy arms = Remedy::of("arm", "arm-column", layout_.key(arm));
  const Remedy reward = Remedy::of("reward", "reward-column", layout_.key(rewards[0]));
  const Remedy line{fmt::format("log = {{ {}, {}, {} }}", file.keys, arms.keys, reward.keys),
                    fmt::format("{} {} {}", file.flags, arms.flags, reward.flags)};
  throw BadInput(fmt::format(
      "{} seems to be a log, with its arms in {} and its rewards in {}. In place of the table, "
      "give "
      "{}. If it does have a column for each arm, give {}",
      reader_.file(), quote(layout_.label(arm)), list_names(layout_.labels(rewards), " or "),
      layout_.with_header(line), layout_.how_to_pick(alike.size() > 1 ? alike : layout_.read)));
}

void TableSurvey::refuse_doubts() const {
  const bool is_stated = !reader_.options().columns.empty();
  std::vector<std::string> reasons = mixed_;
  if (!textless_.empty()) reasons.push_back(list_names(layout_.labels(textless_)) + " (empty)");
  const Cells alike = is_stated ? Cells() : alike_cells(reasons);
  if (!is_stated && of_ == Of::rewards) refuse_log(alike);
  // A row of totals lies far outside the rest too, and has a refusal of its own.
  refuse_totals();
  extremes_.refuse_codes(reader_, of_ == Of::rewards && !total_row());
  if (!reasons.empty()) {
    throw BadInput(fmt::format(
        "{}: a column is unlike the rest: {}. To leave it out, give {}. To read it, add it there",
        reader_.file(), join(reasons, "; "), layout_.how_to_pick(alike)));
  }
  if (of_ == Of::vectors || alike.size() != 1) return;
  throw BadInput(
      fmt::format("{} has one arm, which leaves nothing to choose. {} A file with a row for each "
                  "pull is a log. "
                  "To play one column alone, give {}",
                  reader_.file(), reader_.describe_rest(), layout_.how_to_pick(alike)));
}

}  // namespace manyarms
