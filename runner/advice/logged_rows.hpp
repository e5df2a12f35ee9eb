#pragma once

#include <cstddef>
#include <span>

#include "runner/advice/driver.hpp"

namespace manyarms {

/// A log that a program holds, as columns of one length. A reward that is awaited is NaN.
struct LoggedRows {
  std::span<const std::size_t> arms;
  std::span<const double> rewards;  ///< With counts, each is the total of its row's pulls.
  std::span<const double> counts;   ///< Empty if each row is one pull.
  std::span<const double>
      contexts{};  ///< End to end, as `Driver::show` takes each. With these, there are no counts.
};

/// Plays the rows to a policy, as `advise` plays a file's. If one is bad, none is played.
void add_rows(Driver& driver, const LoggedRows& rows);

}  // namespace manyarms
