#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "runner/statistics/analysis.hpp"

namespace manyarms {

/// Puts a problem's comparisons into words, with what limits them.
std::string verdict_on(const Results& results, const ProblemResults& problem,
                       const ProblemAnalysis& analysis, const Scoring& scoring,
                       std::optional<std::size_t> baseline);

/// Says who leads the standings, and who won where. A lone problem's verdict is its own.
std::string overall_verdict(const Results& results, const Analysis& analysis);

/// A sentence on how the run chose its repetitions, and what that does to its p-values. It is empty
/// if their count was given.
std::string remark_on_looks(const Results& results);

/// What follows a verdict on a problem that is one table. It starts with a space, or is empty.
std::string table_caveat(const ProblemResults& problem);
/// The same for a verdict on all the problems: it names those that are one table.
std::string table_caveat(const Results& results);

}  // namespace manyarms
