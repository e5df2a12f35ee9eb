#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "runner/experiment/plan.hpp"
#include "runner/run/simulator.hpp"

namespace manyarms {

struct Round {
  std::uint64_t t;
  std::size_t arm;  ///< As the problem lists it, whatever the shuffle.
  double reward;
  std::string_view phase;  ///< Empty for a policy without phases.
  std::size_t seat = 0;
  const void* rows = nullptr;  ///< The round's context, by seat, if the problem has a layout.
};

using Watcher = std::function<void(const Round&)>;

/// Plays one cell of a plan, which must outlive it. A watcher sees every round.
std::unique_ptr<Simulator> make_bandit_simulator(const Plan& plan, CellId cell,
                                                 Watcher watcher = {});

}  // namespace manyarms
