#pragma once

#include <cstdint>
#include <manyarms/random.hpp>

namespace manyarms {

/// What a stream is for. The numbers are part of every result: never change one.
enum class Stream : std::uint64_t {
  means = 1,
  shuffle = 2,
  arm = 3,
  policy = 4,
  scenario = 5,
  activation = 16,
  collision = 17,
  answer = 18,
  context = 19,
  theta = 20,
  row_order = 21,
  noise = 22,
  delay = 23
};

/// Keys come from these five values only, never from a name or a spec. So every policy meets the
/// same rewards, and a new parameter changes no old result.
Key stream_key(std::uint64_t seed, std::uint64_t repetition, Stream role, std::uint64_t arm = 0,
               std::uint64_t segment = 0);

}  // namespace manyarms
