// An extension between the C++ adapter and the runner, and no part of the ABI: either side may drop
// it. Crossing the boundary twice would be most of a fast policy's round, so the runner hands over
// rewards that it has drawn ahead, and the adapter plays a stretch of rounds in one call.
#pragma once

#include <manyarms/abi.h>

#include <manyarms/detail/rounds.hpp>

namespace manyarms::detail {

struct Stretch {
  static constexpr const char* id = "manyarms.private.stretch/2";

  /// Plays the rounds, and also stops with `is_chosen` set at a choice that is no arm. `round` is
  /// set on failure too. No reward affects a choice before its time.
  manyarms_status (*play)(void* self, Rounds* rounds);
};

}  // namespace manyarms::detail
