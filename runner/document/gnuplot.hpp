#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "runner/document/script.hpp"

namespace manyarms {

/// gnuplot is missing, or failed. The message is one line.
class NotDrawn : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs the scripts in one gnuplot, without a shell or the user's settings, and returns what each
/// drew. gnuplot doesn't notice a full disk, so it writes to a pipe, and never to a file. Throws
/// NotDrawn.
std::vector<std::string> draw(std::span<const Script> scripts);

/// Does the same in up to that many gnuplots at once. Most of a PNG's time goes to compressing it,
/// for which gnuplot has no setting.
std::vector<std::string> draw_side_by_side(std::span<const Script> scripts, std::size_t gnuplots);

}  // namespace manyarms
