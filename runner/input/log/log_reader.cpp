#include "runner/input/log/log_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>

#include "core/text.hpp"

namespace manyarms {
namespace {

constexpr std::size_t arm_column = 0;
constexpr std::size_t reward_column = 1;
constexpr std::size_t count_column = 2;  // A weight is the last of its own columns.

TableReader open_log(TableSource source, const LogColumns& columns, const ArmNames& arms,
                     const LogUse& use) {
  std::vector<std::string>& names = source.options.columns;
  names = {columns.arm, columns.reward};
  if (source.options.header == false && columns.has_default_names()) names = {"1", "2"};
  std::vector<Holds> holds{arms.are_stated() ? Holds::known_labels : Holds::labels,
                           columns.success.empty() ? Holds::numbers : Holds::known_labels};
  if (!columns.count.empty()) names.push_back(columns.count);
  if (!columns.weight.empty()) names.push_back(columns.weight);
  holds.resize(names.size(), Holds::counts);
  for (const auto& [name, holds_labels] : use.further) {
    names.push_back(name);
    holds.push_back(holds_labels ? Holds::known_labels : Holds::numbers);
  }
  try {
    return {Lines(source), source.options, holds};
  } catch (const MissingColumn& error) {
    throw BadInput(error.what() + std::string(LogColumns::how_to_name) + use.how_to_name_further);
  }
}

/// Whether the cell is how pandas, R or a database writes a value that has not come.
bool is_blank(std::string_view cell) {
  constexpr std::array<std::string_view, 6> blanks{"NA", "<NA>", "NaN", "nan", "NULL", "null"};
  return cell.empty() || (cell[0] > '9' && std::ranges::find(blanks, cell) != blanks.end());
}

/// What the opening rows have in one cell.
struct Opening {
  Opening(const TableReader& reader, std::size_t cell) : name(reader.layout().kind(cell)) {
    for (const CsvRow& row : reader.layout().opening) {
      has_percent = has_percent || row[cell].ends_with('%');
      if (const auto number = reader.try_number(row[cell])) {
        are_counts = are_counts && number->value >= 0 && number->value == std::floor(number->value);
        low = std::min(low, number->value);
        high = std::max(high, number->value);
        ++numbers;
      } else if (row.kind(cell) == CellKind::label && !std::ranges::count(words, row[cell])) {
        words.emplace_back(row[cell]);
      }
    }
  }
  [[nodiscard]] bool are_rates() const {
    return has_percent || (name == NameKind::rate && !are_counts && high <= 1);
  }

  NameKind name;
  std::vector<std::string> words;
  std::size_t numbers = 0;
  double low = std::numeric_limits<double>::infinity(), high = 0;
  bool are_counts = true, has_percent = false;
};

void refuse_words(const TableReader& reader, const Opening& rewards) {
  if (rewards.numbers > 0 || rewards.words.empty() || is_nearly_a_number(rewards.words[0])) return;
  const std::string& likely = *std::ranges::min_element(rewards.words, {}, [](const auto& word) {
    return fold_name(word).starts_with('n') || fold_name(word).starts_with("fail");
  });
  throw BadInput(fmt::format("{}: the rewards are words: {}. If {} is the one that pays 1, give {}",
                             reader.file(), list_names(rewards.words), quote(likely),
                             Remedy::of("success", "success", likely).text()));
}

/// Refuses an unread column of whole numbers that is named like a count, or that is never below
/// rewards which look like totals or rates, unless it is named like a measure.
void refuse_unread_count(const TableReader& reader, const Opening& rewards) {
  const Layout& layout = reader.layout();
  const std::size_t reward_cell = layout.read[reward_column];
  std::set<std::string_view> arms, outcomes;
  for (const CsvRow& row : layout.opening) {
    arms.insert(row[layout.read[arm_column]]);
    outcomes.insert(row[reward_cell]);
  }
  // A table of frequencies has a row for each arm and outcome.
  const bool is_tally = arms.size() > 1 && outcomes.size() > 1 &&
                        arms.size() * outcomes.size() == layout.opening.size();
  const bool may_be_totals = rewards.are_rates() || (rewards.are_counts && rewards.numbers > 0);
  std::vector<std::tuple<bool, bool, double, std::size_t>> candidates;
  for (const std::size_t cell : layout.unread) {
    const Opening counts(reader, cell);
    const bool is_named = counts.name == NameKind::count || counts.name == NameKind::total;
    const bool bounds = std::ranges::none_of(layout.opening, [&](const CsvRow& row) {
      const auto count = reader.try_number(row[cell]), reward = reader.try_number(row[reward_cell]);
      return count && reward && reward->value > count->value;
    });
    // A `weight` may say how often a row happened, but frequencies vary more than bodies do.
    const bool is_measure =
        ends_in_one_of(layout.key(cell), "age height length width depth mass price temperature") ||
        (ends_in_one_of(layout.key(cell), "weight") && counts.high < few * counts.low);
    const bool fits =
        may_be_totals && bounds && (rewards.high > 1 || rewards.are_rates()) && !is_measure;
    if (counts.are_counts && counts.high > 1 && counts.numbers > counts.words.size() &&
        (is_named || fits || is_tally) && !layout.only_names_rows(cell)) {
      candidates.emplace_back(bounds, is_named, counts.high, cell);
    }
  }
  if (candidates.empty()) return;
  const std::string name = layout.key(std::get<3>(std::ranges::max(candidates)));
  const bool is_count = may_be_totals && !is_tally && !ends_in_one_of(name, "weight");
  throw BadInput(fmt::format(
      "{}: {} may count each row's pulls. If {}, give {}. If each row is one pull, give `count = "
      "false` or `--no-count`",
      reader.file(), quote(name),
      is_count ? "the reward is their total or their rate" : "each of them paid the row's reward",
      (is_count ? Remedy::of("count", "count-column", name)
                : Remedy::of("weight", "weight-column", name))
          .text()));
}

struct CountedRow {
  const CsvRow* row;
  double count;
  double total;
};

/// Whether each run of rows with that mark sums up the rows since the run before it, in both its
/// counts and its totals. Those must be most of the rows, or all of them if just one has the mark.
/// Zeros and ones often match by chance, so some total must be more.
bool sums_up_the_rest(std::span<const CountedRow> rows, std::size_t cell, std::string_view mark) {
  const auto is_marked = [&](std::size_t i) {
    return i < rows.size() && (*rows[i].row)[cell] == mark;
  };
  double count = 0, total = 0, paid = 0, most = 0;
  std::size_t marked = 0, covered = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double sign = is_marked(i) ? -1 : 1;
    count += sign * rows[i].count;
    total += sign * rows[i].total;
    if (sign > 0) continue;
    ++marked;
    paid += rows[i].total;
    most = std::max({most, rows[i].count, rows[i].total});
    if (is_marked(i + 1)) continue;
    if (count != 0 || std::abs(total) > 1e-9 * most) return false;
    covered = i + 1;
  }
  return paid > few && most > 1 && covered >= 3 * marked &&
         (marked > 1 ? 2 * covered > rows.size() : covered == rows.size());
}

/// Refuses subtotals whose mark is a word of any language, or an empty cell. They may come before
/// or after the rows that they sum up.
void refuse_marked_totals(const TableReader& reader, bool has_counts, bool has_rates,
                          bool are_arms_stated) {
  const Layout& layout = reader.layout();
  const auto missing = reader.options().missing.value_or(std::vector<std::string>());
  std::vector<CountedRow> rows;
  for (const CsvRow& row : layout.opening) {
    const auto count =
        has_counts ? reader.try_number(row[layout.read[count_column]]) : CellNumber();
    const auto reward = reader.try_number(row[layout.read[reward_column]]);
    const auto leaves_out = [&](std::size_t cell) {
      return std::ranges::count(missing, row[cell]) > 0;
    };
    if (!count || !reward || std::ranges::any_of(layout.read, leaves_out) ||
        std::ranges::any_of(layout.unread, [&](std::size_t cell) {
          return marks_a_total(row[cell], true) && leaves_out(cell);
        })) {
      continue;
    }
    rows.push_back(
        {&row, count->value, has_rates ? std::round(reward->value * count->value) : reward->value});
  }
  const std::vector<CountedRow> reversed(rows.rbegin(), rows.rend());
  const std::size_t arm = layout.read[arm_column];
  Cells cells = layout.unread;
  if (!are_arms_stated) cells.insert(cells.begin(), arm);
  for (const std::size_t cell : cells) {
    std::set<std::string_view> tried;
    for (const CountedRow& counted_row : rows) {
      const CsvRow& row = *counted_row.row;
      const std::string mark(row[cell]);
      if (row.kind(cell) == CellKind::number || !tried.insert(row[cell]).second ||
          !(sums_up_the_rest(rows, cell, mark) || sums_up_the_rest(reversed, cell, mark))) {
        continue;
      }
      throw BadInput(fmt::format(
          "{}: rows with {} in this column seem to sum up the others. To leave them out, {}. {}",
          place_in(reader.file(), row.number, cell), mark.empty() ? "nothing" : quote(mark),
          cell == arm ? "give " + how_to_leave_out(reader.options(), {mark}) : "delete them",
          if_all_is_data));
    }
  }
}

}  // namespace

LogReader::LogReader(const TableSource& source, const LogColumns& columns, ArmNames its_arms,
                     const LogUse& use)
    : arms(std::move(its_arms)),
      columns_(columns),
      use_(use),
      reader_(open_log(source, columns, arms, use)),
      success_(fold_text(columns.success)),
      subtotals_(has_counts() ? 2 : 1, 1e-9) {
  const Layout& layout = reader_.layout();
  if (layout.names.empty() && columns.has_default_names() && !layout.unread.empty()) {
    throw BadInput(fmt::format("{} has no header and {} columns, which go by numbers from 1{}",
                               source.name, layout.width, LogColumns::how_to_name));
  }
  if (has_counts() && !columns.success.empty()) {
    throw BadInput(source.name + ": with success, a row has one outcome. For its count, give " +
                   Remedy::of("weight", "weight-column", columns.count).text());
  }
  const Opening rewards(reader_, layout.read[reward_column]);
  has_rates_ = has_counts() && rewards.are_rates();
  if (columns.success.empty()) refuse_words(reader_, rewards);
  if (own_columns() == 2 && !columns.has_no_count) refuse_unread_count(reader_, rewards);
}

std::uint64_t LogReader::read_count(std::size_t column) {
  const double count = reader_.number(column);
  if (count < 0 || count != std::floor(count)) {
    reader_.refuse(column, quote(reader_.text(column)) + " is not a count: a whole number from 0");
  }
  return static_cast<std::uint64_t>(std::min(count, static_cast<double>(use_.pulls.most) + 1));
}

std::optional<double> LogReader::read_reward() {
  const std::string_view cell = reader_.text(reward_column);
  if (is_blank(cell)) {
    if (columns_.blank || pending_rows_++ > 0) return columns_.blank;
    pending_place_ = reader_.place(reward_column);
    pending_text_ = cell;
    return std::nullopt;
  }
  const double reward = columns_.success.empty() ? reader_.reward(reward_column)
                                                 : static_cast<double>(fold_text(cell) == success_);
  if (!first_reward_) first_reward_ = reward;
  rewards_differ_ = rewards_differ_ || reward != *first_reward_;
  return reward;
}

double LogReader::total_of(double reward, double count) {
  const double total = has_rates_ ? std::round(reward * count) : reward;
  const bool is_whole = reward >= 0 && total == std::floor(total) && (count > 0 || total == 0);
  if (is_whole && (total <= count || use_.takes_any_total)) return total;
  reader_.refuse(
      reward_column,
      fmt::format("with a count, the reward is the number of pulls that paid 1: a whole number "
                  "from 0 to {}, unlike {}. {}",
                  count, reward,
                  is_whole
                      ? "If a pull may pay more, give `family = \"Poisson\"` or `--family Poisson`"
                      : "A rate has % signs, or lies in [0, 1] under a name such as ctr"));
}

void LogReader::watch_for_totals(const LogRow& row) {
  if (row.arm >= rewards_of_.size()) {
    rewards_of_.resize(row.arm + 1);
    pulls_of_.resize(has_counts() ? row.arm + 1 : 0);
  }
  const std::array numbers{*row.reward, static_cast<double>(row.pulls)};
  rewards_of_[row.arm].add(numbers[0]);
  if (has_counts()) pulls_of_[row.arm].add(numbers[1]);
  subtotals_.add(std::span(numbers).first(has_counts() ? 2 : 1), reader_.row().number, row.arm);
}

void LogReader::refuse_totals() const {
  refuse_marked_totals(reader_, has_counts(), has_rates_, arms.are_stated());
  std::uint64_t paying_rows = 0;
  for (const Ends& rewards : rewards_of_) paying_rows += rewards.nonzeros;
  if (const auto found = subtotals_.found(); found && paying_rows > 2) {
    if (found->count > 1 || rewards_of_[found->tag].count > 1) {
      throw BadInput(found->refusal(reader_.file()));
    }
    if (arms.are_stated()) return;  // The user has called it an arm.
    throw BadInput(fmt::format(
        "{}: the row seems to sum up the others. To leave it out, give {}. {}",
        place_in(reader_.file(), found->line),
        how_to_leave_out(reader_.options(), {arms.names()[found->tag]}), if_all_is_data));
  }
  const auto are_all = [&](double Ends::*end) {
    return rewards_of_.size() > 1 && are_totals(rewards_of_, end, 1e-9) &&
           (has_counts() ? are_totals(pulls_of_, end, 0)
                         : extremes_.low() >= 0 && paying_rows > few + rewards_of_.size());
  };
  if (!are_all(&Ends::first) && !are_all(&Ends::last)) return;
  throw BadInput(
      fmt::format("{}: each arm's {} row seems to sum up its others. Delete those rows. {}",
                  reader_.file(), are_all(&Ends::last) ? "last" : "first", if_all_is_data));
}

std::optional<LogRow> LogReader::next() {
  // A day on which an arm wasn't shown has neither a count nor a reward.
  do {
    if (!reader_.next()) return refuse_doubts(), std::nullopt;
  } while (own_columns() > count_column && is_blank(reader_.text(count_column)) &&
           is_blank(reader_.text(reward_column)));
  LogRow row;
  try {
    row.arm = arms.find(reader_.text(arm_column), reader_.options());
  } catch (const BadInput& error) {
    reader_.refuse(arm_column, error.what());
  }
  if (!arms.misspelling().empty() && misspelt_place_.empty()) misspelt_place_ = reader_.place(0);
  if (has_counts()) row.pulls = read_count(count_column);
  if (!columns_.weight.empty()) row.weight = read_count(own_columns() - 1);
  const auto count = static_cast<double>(row.pulls);
  if (count * static_cast<double>(row.weight) > static_cast<double>(use_.pulls.most - pulls_)) {
    throw BadInput(fmt::format("{}: the log is beyond the limit of {} {}", reader_.place(),
                               use_.pulls.most, use_.pulls.name));
  }
  row.reward = has_rates_ && count == 0 ? 0 : read_reward();  // That rate may be #DIV/0!.
  if (row.reward && has_counts()) row.reward = total_of(*row.reward, count);
  if (row.reward && count > 0 && row.weight > 0) {
    extremes_.add(has_counts() ? std::floor(*row.reward / count) : *row.reward, reader_, 1);
    if (has_counts()) extremes_.add(std::ceil(*row.reward / count), reader_, reward_column);
    watch_for_totals(row);
  }
  ++rows_;
  pulls_ += row.pulls * row.weight;
  return row;
}

void LogReader::refuse_doubts() const {
  const TableOptions& options = reader_.options();
  if (!misspelt_place_.empty()) {
    throw BadInput(fmt::format("{}: {}. If they are one arm, give {}. If not, list both",
                               misspelt_place_, arms.misspelling(),
                               Remedy::of_list("arm_names", "arm-names", arms.names()).text()));
  }
  // A table of frequencies lists outcomes such as 1, 2, 3, which are no sums.
  if (!options.is_all_data() && (has_counts() || columns_.weight.empty())) refuse_totals();
  if (first_reward_ == 0 && !rewards_differ_ && !columns_.success.empty()) {
    const Opening rewards(reader_, reader_.layout().read[reward_column]);
    throw BadInput(fmt::format("{}: no reward is the success {}. {}", reader_.file(),
                               quote(columns_.success), suggest(columns_.success, rewards.words)));
  }
  if (first_reward_ && !rewards_differ_ && pending_rows_ > 0) {
    throw BadInput(fmt::format(
        "{}: the reward is blank, and every reward present is {}. If a blank means 0, give `blank "
        "= 0` or `--blank 0`. To leave out such rows, give {}",
        pending_place_, *first_reward_, how_to_leave_out(options, {pending_text_})));
  }
  if (!has_counts()) extremes_.refuse_codes(reader_, true);
}

std::string LogReader::describe() const {
  const Layout& layout = reader_.layout();
  const auto name = [&](std::size_t column) { return quote(layout.label(layout.read[column])); };
  std::string source = name(reward_column);
  if (!columns_.success.empty()) source += ", where " + quote(columns_.success) + " pays 1";
  if (has_counts()) source += (has_rates_ ? ", as a rate of " : ", out of ") + name(count_column);
  if (!columns_.weight.empty()) source += ", weighted by " + name(own_columns() - 1);
  const double low = extremes_.low(), high = extremes_.high();
  return sentences(
      {fmt::format("Arms are from {} and rewards from {}.", name(arm_column), source),
       reader_.describe_rest(),
       pending_rows_ > 0 ? fmt::format("Rows that await their reward: {}.", pending_rows_) : "",
       low <= high && !(has_counts() && use_.takes_any_total)
           ? fmt::format("Rewards run from {} to {}.", low, high)
           : ""});
}

}  // namespace manyarms
