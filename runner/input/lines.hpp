#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runner/input/table_options.hpp"

struct gzFile_s;

namespace manyarms {

/// Gives the lines of a plain or gzipped file as UTF-8, without a byte-order mark. They end in LF,
/// CRLF or CR. The file is read once, so it may be a pipe. Every fault is a BadInput.
class Lines {
 public:
  explicit Lines(const TableSource& source);
  explicit Lines(std::string_view text) : buffer_(text) {}

  /// Returns a line without its ending, which is valid until the next call. `row_bytes` counts the
  /// earlier lines of the same row.
  std::optional<std::string_view> next(std::size_t row_bytes = 0);
  /// Goes back to the first line. All that has been read is kept for this, until `stream`.
  void rewind() { start_ = number_ = 0; }
  /// Goes back to the first line for the last time.
  void stream() {
    rewind();
    can_rewind_ = false;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The number of the last line given, from 1.
  [[nodiscard]] std::uint64_t number() const { return number_; }
  /// The bytes given since the last `rewind`.
  [[nodiscard]] std::size_t bytes() const { return start_; }
  /// Whether that byte is among those that are kept for `rewind`.
  [[nodiscard]] bool has_read(char byte) const { return buffer_.find(byte) != std::string::npos; }

 private:
  void refill();
  void read_into(std::string& bytes, std::size_t wanted);
  [[noreturn]] void refuse_bytes() const;

  std::shared_ptr<gzFile_s> file_;  // It is null once the file has ended.
  std::shared_ptr<void> converter_;
  std::string name_;
  std::string unconverted_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::uint64_t number_ = 0;
  bool can_rewind_ = true;
};

}  // namespace manyarms
