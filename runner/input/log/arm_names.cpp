#include "runner/input/log/arm_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <manyarms/error.hpp>

#include "core/text.hpp"
#include "runner/base/limits.hpp"
#include "runner/input/cells.hpp"
#include "runner/input/messages.hpp"

namespace manyarms {

ArmNames::ArmNames(std::optional<std::size_t> count, const std::vector<std::string>& stated)
    : count_(count || stated.empty() ? count : stated.size()),
      are_stated_(!stated.empty()),
      takes_numbers_(count_.has_value()),
      names_(stated) {
  if (count_) limits::arms.check(*count_);
  if (are_stated_ && stated.size() != count_) {
    throw BadInput(fmt::format("--arm-count is {}, but --arm-names has {}. Leave out --arm-count",
                               *count_, stated.size()));
  }
  for (const std::string& name : stated) {
    by_spelling_.emplace(spelling_of(name), numbers_.size());
    if (name.empty() || !numbers_.emplace(compose_text(name), numbers_.size()).second) {
      throw BadInput("the arms' names must be distinct and not empty, unlike " + quote(name));
    }
    if (plain_number(name)) takes_numbers_ = false;
  }
}

std::size_t ArmNames::find_unseen(std::string_view cell, const TableOptions& options) {
  if (cell.empty()) {
    throw BadInput("the arm is missing. To leave out such rows, give " +
                   how_to_leave_out(options, {""}));
  }
  const std::string name = compose_text(cell);
  const std::optional<double> number = plain_number(cell);
  const auto [alike, end] = by_spelling_.equal_range(spelling_of(cell));
  std::size_t arm = 0;
  if (const auto known = numbers_.find(name); known != numbers_.end()) {
    arm = known->second;
  } else if (alike != end && std::next(alike) == end) {
    arm = alike->second;
    if (!are_stated_ && misspelling_.empty()) {
      misspelling_ = quote(cell) + " is like " + quote(names_[arm]) + " in an earlier row";
    }
  } else if (number && takes_numbers_) {
    if (!(*number >= 0 && *number < static_cast<double>(count()) &&
          *number == std::floor(*number))) {
      throw BadInput(fmt::format(
          "unknown arm {}: the arms are numbered from 0 to {}. For other numbers, list their names",
          quote(cell), count() - 1));
    }
    met_number_ = true;
    arm = static_cast<std::size_t>(*number);
  } else {
    arm = by_new_name(name, options);
  }
  if (numbers_.size() < 2 * limits::arms.most) numbers_.emplace(cell, arm);
  return arm;
}

std::size_t ArmNames::by_new_name(const std::string& name, const TableOptions& options) {
  const auto refuse = [&](std::string_view why) {
    throw BadInput(fmt::format("unknown arm {}: {}", quote(name), why));
  };
  if (are_stated_) refuse(sentences({"it is not among the names given.", suggest(name, names_)}));
  if (met_number_) refuse("earlier rows give arms by number");
  if (count_ && plain_number(name)) refuse("earlier rows give arms by name");
  if (names_.size() == count_) refuse(fmt::format("earlier rows have named all {} arms", *count_));
  // Without a count, "none" is more often a treatment than a gap.
  if (kind_of(name) == CellKind::missing && (count_ || fold_name(name) != "none") &&
      !options.is_all_data()) {
    refuse(fmt::format("it looks like a missing value. To leave out its rows, give {}. {}",
                       how_to_leave_out(options, {name}), if_all_is_data));
  }
  limits::arms.check(names_.size() + 1);
  takes_numbers_ = false;
  numbers_.emplace(name, names_.size());
  by_spelling_.emplace(spelling_of(name), names_.size());
  names_.push_back(name);
  return names_.size() - 1;
}

std::vector<std::size_t> ArmNames::find_offered(const std::vector<std::string>& offered) {
  const std::vector<std::string> logged = names_;
  std::vector<std::size_t> arms(offered.size());
  std::ranges::transform(offered, arms.begin(), [&](const auto& name) { return find(name); });
  for (const std::string& name : std::span(names_).subspan(logged.size())) {
    const std::string near = suggest(name, logged);
    if (near.empty()) continue;
    throw BadInput(fmt::format("the log has no arm {}. {} If it is new, give `{}`", quote(name),
                               near, Remedy::of_list("", "arm-names", names_).flags));
  }
  return arms;
}

}  // namespace manyarms
