#pragma once

#include <string>

#include "runner/advice/evaluation/evaluation.hpp"
#include "runner/document/format.hpp"

namespace manyarms {

/// docs/service.md lists the keys and columns.
std::string render_evaluation(const Evaluation& evaluation, Format format);

}  // namespace manyarms
