#include "runner/input/cells.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <cstdlib>
#include <initializer_list>
#include <manyarms/error.hpp>
#include <memory>

#include <vector>

#include "core/text.hpp"

namespace manyarms {
namespace {

using Marks = std::initializer_list<std::string_view>;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

template <class Number>
inline std::optional<double> read_as(std::string_view text) {
  Number number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  const auto value = static_cast<double>(number);
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Removes one of the marks from the start of the text, and returns it.
std::string_view take(std::string_view& text, Marks marks) {
  for (const std::string_view mark : marks) {
    if (!text.starts_with(mark)) continue;
    text.remove_prefix(mark.size());
    return mark;
  }
  return {};
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

std::string_view take_unit(std::string_view& text) {
  const auto skip_space = [&] { take(text, {" ", "\u00A0", "\u202F"}); };
  skip_space();
  const std::string_view unit = take(text, {"%", "$", "€", "£", "¥", "₹", "US$", "R$"});
  skip_space();
  return unit;
}

std::optional<CellNumber> read_formatted(std::string_view cell, char decimal) {
  const bool is_bracketed = cell.starts_with('(') && cell.ends_with(')');
  if (is_bracketed) cell = cell.substr(1, cell.size() - 2);
  const auto take_sign = [&] { return take(cell, {"-", "+", "\u2212"}); };
  std::string_view sign = is_bracketed ? "-" : take_sign();
  std::string_view unit = take_unit(cell);
  if (sign.empty()) sign = take_sign();

  std::string plain(take_digits(cell));
  const bool may_have_groups = !plain.empty() && plain.size() <= 3 && plain[0] != '0';
  for (std::string_view rest = cell; may_have_groups; cell = rest) {
    if (take(rest, {decimal == '.' ? "," : ".", " ", "\u00A0", "\u202F", "'", "’"}).empty()) break;
    const std::string_view group = take_digits(rest);
    if (group.size() != 3) break;
    plain += group;
  }
  if (!take(cell, {{&decimal, 1}}).empty()) plain.append(".").append(take_digits(cell));
  const bool has_exponent = !take(cell, {"e", "E"}).empty();
  if (has_exponent) {
    plain.append("e").append(take(cell, {"-", "+"}));
    plain += take_digits(cell);
  }
  if (unit.empty()) unit = take_unit(cell);
  // Moving the point gives the nearest double to 0.035, which dividing 3.5 by 100 may not.
  if (unit == "%" && !has_exponent) plain += "e-2";
  std::optional<double> size = cell.empty() ? read_as<double>(plain) : std::nullopt;
  if (!size) return std::nullopt;
  if (unit == "%" && has_exponent) *size /= 100;
  return CellNumber{sign.empty() || sign == "+" ? *size : -*size, unit};
}

std::string mapped(std::string_view utf8, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(utf8.data()),
                                 std::ssize(utf8), &bytes, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  if (size < 0) throw BadInput(quote(utf8) + ": " + utf8proc_errmsg(size));
  return {bytes, bytes + size};
}

struct Vocabulary {
  NameKind kind;
  std::string_view names;       // These are whole names, with their words run together.
  std::string_view last_words;  // A name of any length may end in one of these.
};

constexpr std::array<Vocabulary, 10> vocabularies{{
    {NameKind::time,
     "t round step timestep iteration iter trial period epoch episode time ts hour minute day "
     "weekday dayofweek week month quarter season year yr row rownames index idx unnamed0",
     "date datetime timestamp"},
    {NameKind::id, "userid itemid", "id uuid"},
    {NameKind::note, "", "note notes comment comments remark remarks"},
    {NameKind::total, "totals subtotal sum mean average avg overall", "total"},
    {NameKind::arm, "arm action variant variation treatment group condition version choice item",
     ""},
    {NameKind::control, "control baseline original placebo", ""},
    {NameKind::reward,
     "reward rewards payoff click clicks clicked conversion conversions converted outcome "
     "success successes rating response",
     ""},
    {NameKind::propensity, "propensityscore pscore", "propensity"},
    {NameKind::count, "n impr samplesize",
     "count counts impressions views pageviews shown trials pulls plays attempts exposures sent "
     "visitors visits sessions users people freq frequency"},
    {NameKind::rate, "", "rate ctr cvr ratio proportion"},
}};

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
char in_lower_case(char c) { return is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c; }

/// Whether the cell is that word, or is a heading such as `Total: all` or `Total (net)`.
bool is_word_or_heading(std::string_view cell, std::string_view word) {
  if (!std::ranges::equal(cell.substr(0, word.size()), word, {}, in_lower_case)) return false;
  const std::string_view rest = cell.substr(word.size());
  return rest.empty() || rest[0] == ':' || rest.starts_with(" -") || rest.starts_with(" (");
}

bool is_among(std::string_view word, std::string_view words) {
  for (std::size_t at = 0; !word.empty() && (at = words.find(word, at)) != words.npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

/// Splits a name at punctuation, and before a capital that follows a small letter.
std::vector<std::string> words_in(std::string_view name) {
  std::vector<std::string> words(1);
  bool follows_small = false;
  for (const char c : name) {
    const bool is_small = c >= 'a' && c <= 'z';
    const bool is_kept = is_small || is_capital(c) || (c >= '0' && c <= '9') || (c & 0x80) != 0;
    if ((!is_kept || (follows_small && is_capital(c))) && !words.back().empty()) {
      words.emplace_back();
    }
    if (is_kept) words.back() += in_lower_case(c);
    follows_small = is_small;
  }
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  return words;
}

}  // namespace

std::optional<CellNumber> read_cell(std::string_view cell, char decimal) {
  if (const auto whole = read_as<unsigned>(cell)) return CellNumber{*whole};
  if (cell.empty()) return std::nullopt;
  // pandas and R write a column of successes as True and FALSE. Any other number that starts with a
  // letter starts with US$ or R$.
  if (is_letter(cell[0]) && cell.substr(0, 3).find('$') == std::string_view::npos) {
    if (cell == "True" || cell == "TRUE" || cell == "true") return CellNumber{1};
    if (cell == "False" || cell == "FALSE" || cell == "false") return CellNumber{0};
    return std::nullopt;
  }
  // Most numbers are plain ones, which need at most their two marks exchanged.
  std::array<char, 32> exchanged;
  std::string_view plain = decimal == '.' ? cell : "";
  if (decimal != '.' && cell.size() <= exchanged.size()) {
    const auto exchange = [](char c) { return c == ',' ? '.' : (c == '.' ? ',' : c); };
    plain = {exchanged.data(), std::ranges::transform(cell, exchanged.data(), exchange).out};
  }
  if (const auto number = read_as<double>(plain)) return CellNumber{*number};
  return read_formatted(cell, decimal);
}

std::optional<double> plain_number(std::string_view cell) {
  std::optional<CellNumber> number = read_cell(cell, '.');
  if (!number) number = read_cell(cell, ',');
  return number && number->unit.empty() ? std::optional(number->value) : std::nullopt;
}

CellKind kind_of(std::string_view cell) {
  if (cell.empty()) return CellKind::empty;
  if (read_cell(cell, '.') || read_cell(cell, ',')) return CellKind::number;
  constexpr std::array<std::string_view, 10> gaps{"na",  "n/a",     "<na>", "null", "none",
                                                  "nan", "missing", "inf",  "–",    "—"};
  const bool is_gap = (cell.size() < 10 && std::ranges::count(gaps, fold_name(cell)) > 0) ||
                      cell.find_first_not_of("-?.*") == std::string_view::npos;
  return is_gap || is_spreadsheet_error(cell) ? CellKind::missing : CellKind::label;
}

std::string spelling_of(std::string_view name) {
  // Long ids may differ beyond a double's digits.
  const std::optional<double> number = plain_number(name);
  if (number && std::abs(*number) < 1e15) return to_text(*number);
  std::string folded = fold_text(name);
  if (folded.ends_with('.')) folded.pop_back();
  return folded;
}

bool is_nearly_a_number(std::string_view cell) {
  const auto* first = std::ranges::find_if(cell, is_digit);
  if (first == cell.end() || cell[0] == '#' || std::any_of(cell.begin(), first, is_letter)) {
    return false;
  }
  const std::string_view core(first, cell.begin() + cell.find_last_of("0123456789") + 1);
  return plain_number(core) && (core.end() == cell.end() || *core.end() != '-');  // Unlike 1-Mar.
}

bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool is_spreadsheet_error(std::string_view cell) {
  if (cell == "#N/A" || cell == "#NV" || cell == "#N/D" || cell == "#N/B") return true;
  const auto is_prose = [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); };
  return cell.size() > 3 && cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
         std::ranges::none_of(cell, is_prose);
}

std::string fold_text(std::string_view utf8) {
  const int options =
      UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | UTF8PROC_STRIPCC;
  return std::string(trim(mapped(utf8, options)));
}

std::string compose_text(std::string_view utf8) { return mapped(utf8, UTF8PROC_COMPOSE); }

NameKind kind_of_name(std::string_view column) {
  if (column == "#") return NameKind::time;
  std::vector<std::string> words = words_in(column);
  if (words.size() > 1 && is_among(words.back(), "no nr num number")) words.pop_back();
  std::string whole;
  for (const std::string& word : words) whole += word;
  for (const auto& [kind, names, last_words] : vocabularies) {
    if (is_among(whole, names) || is_among(words.back(), last_words)) return kind;
  }
  return words.front() == "total" ? NameKind::total : NameKind::other;
}

bool ends_in_one_of(std::string_view column, std::string_view words) {
  return is_among(words_in(column).back(), words);
}

bool marks_a_total(std::string_view cell, bool names_the_row) {
  static constexpr std::array<std::string_view, 8> words{
      "total", "totals", "subtotal", "grand total", "sum", "mean", "average", "overall"};
  if (cell.size() < 3) return false;
  if (cell.ends_with(" Total")) return true;
  // Every row comes here. Few labels have those words' first and third letters.
  constexpr auto set_of = [](std::string_view letters) {
    unsigned bits = 0;
    for (const char letter : letters) bits |= 1U << (letter & 31);
    return bits;
  };
  constexpr unsigned first = set_of("tsgmao"), third = set_of("tbame");
  if ((first >> (cell[0] & 31) & third >> (cell[2] & 31) & 1) == 0) return false;
  const auto is = [&](std::string_view word) { return is_word_or_heading(cell, word); };
  return std::any_of(words.begin(), words.begin() + (names_the_row ? 8 : 4), is);
}

}  // namespace manyarms
