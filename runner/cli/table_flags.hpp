// The flags that describe a file of data. docs/data.md explains each.
#pragma once

#include "runner/cli/command.hpp"
#include "runner/experiment/experiment.hpp"

namespace manyarms {

/// The flags of every command that reads a file of data.
Flags table_flags();
/// Returns `options`, with what those flags and `--columns` state put in their place.
TableOptions table_options_of(const Arguments& arguments, TableOptions options = {});

/// The flags that say what a log's columns hold.
Flags log_flags();
LogColumns log_columns_of(const Arguments& arguments);

/// `--table` and `--log`, with all the flags that describe them.
Flags recorded_flags();
void read_recorded_flags(const Arguments& arguments, GivenProblem& problem);

/// Throws BadInput for the first of the flags that was given, which is only for `purpose`.
void refuse_flags(const Arguments& arguments, const Flags& flags, std::string_view purpose);

}  // namespace manyarms
