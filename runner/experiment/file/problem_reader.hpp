#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "plugins/spec_formulas.hpp"
#include "runner/experiment/file/field.hpp"
#include "runner/experiment/file/sweep.hpp"

namespace manyarms {

/// Whether it is `policies`, or what another kind of game calls its entrants.
bool is_entrants_key(std::string_view key);

const std::vector<std::string>& problem_keys();

/// Reads one [[problem]]. Its files are found from `folder`. A name that it sweeps is a variable if
/// the formulas of the policies use it.
Swept<GivenProblem> read_problem(const Field& field, std::size_t position,
                                 const std::filesystem::path& folder,
                                 const FormulaNames& used_by_policies);

}  // namespace manyarms
