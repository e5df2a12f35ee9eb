#pragma once

#include <string>

#include "runner/advice/advice.hpp"
#include "runner/document/format.hpp"

namespace manyarms {

/// docs/service.md lists the keys and columns.
std::string render_advice(const Advice& advice, Format format);

}  // namespace manyarms
