#pragma once

#include <manyarms/detail/sprint.hpp>

namespace manyarms {

/// See `detail::Sprint`.
bool sprint(detail::Sprint& sprint, detail::Rounds& rounds);

}  // namespace manyarms
