#pragma once

#include <compare>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace manyarms {

/// What a user may state about a file where it leaves doubt. docs/data.md explains each key.
struct TableOptions {
  std::optional<char> separator{};  ///< A space stands for runs of spaces.
  std::optional<bool> header{};
  /// The columns to read, in this order. If `header` is false, they are numbers from 1. If there
  /// are none, the reader chooses.
  std::vector<std::string> columns{};
  /// The cells that stand for no value. A number matches however it is written.
  std::optional<std::vector<std::string>> missing{};
  std::string encoding{};  ///< It is empty for UTF-8.
  std::optional<char> decimal{};

  /// An empty `missing` says that no value is a code, and that no row is a total.
  [[nodiscard]] bool is_all_data() const { return missing && missing->empty(); }

  auto operator<=>(const TableOptions&) const = default;
};

struct TableSource {
  std::string name;  ///< The path as the user wrote it.
  std::filesystem::path path;
  TableOptions options{};

  auto operator<=>(const TableSource&) const = default;
};

/// Which columns of a log are read, and how. They go by name, or without a header by number from 1.
struct LogColumns {
  std::string arm = "arm";
  std::string reward = "reward";
  /// If it is set, a row stands for that many pulls, and its reward is their total or their rate.
  std::string count{};
  std::string weight{};           ///< If it is set, the whole row happened that many times.
  std::string success{};          ///< If it is set, a reward with this text is 1, and any other 0.
  std::optional<double> blank{};  ///< If it is set, an empty reward is this number.
  bool has_no_count = false;      ///< The user says that each row is one pull.

  static constexpr const char* how_to_name =
      ". Name the log's columns with its keys arm and reward, or --arm-column and --reward-column";

  [[nodiscard]] bool has_default_names() const { return arm == "arm" && reward == "reward"; }
  auto operator<=>(const LogColumns&) const = default;
};

inline constexpr std::string_view separators = "\t;,| ";
inline constexpr std::string_view decimal_marks = ".,";

/// Reads one of `marks`, as itself or by a name such as comma. Throws BadInput, naming `what`.
char parse_mark(std::string_view text, std::string_view marks, std::string_view what);
/// Reads a list such as `red,"blue, large"`, as a row of CSV.
std::vector<std::string> parse_names(std::string_view text, std::string_view what);

/// What the options after `header` add to a problem's identity. Its wording is fixed.
std::string identity_of(const TableOptions& options);

}  // namespace manyarms
