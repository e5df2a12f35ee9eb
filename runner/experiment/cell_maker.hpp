// How an entrant becomes a cell, for every kind of game.
#pragma once

#include <manyarms/notes.hpp>
#include <memory>
#include <string>
#include <vector>

#include "plugins/binding.hpp"
#include "runner/base/fingerprint.hpp"
#include "runner/experiment/game_kind.hpp"
#include "runner/experiment/planned_problem.hpp"

namespace manyarms {

struct MadeCell {
  Cell cell;
  std::shared_ptr<const Binding> binding;
  std::vector<std::string> warnings;  ///< Each starts with the label.
};

/// The entrant's `Cell::given_spec` on this problem.
std::string given_spec_of(const Entrant& entrant, const PlannedProblem& planned);

/// Throws BadInput if the problem's game refuses the entrant.
MadeCell make_cell(const Entrant& entrant, const std::string& label, const PlannedProblem& planned,
                   const Registry& registry, Fingerprints& fingerprints);

/// Sets the cell's resolved spec and phases.
template <class Loaded>
void describe_instance(const Loaded& instance, Cell& cell) {
  cell.spec = instance.resolved_spec();
  for (const char* phase : instance.phase_names()) cell.phases.emplace_back(phase);
}

/// A `Game::try_out` for a `LoadedPolicy` or a `LoadedPlayer`.
template <class Loaded>
void try_out_on(const std::shared_ptr<const Binding>& binding, const PlannedProblem& planned,
                Cell& cell, Notes& warnings) {
  Loaded instance(binding, planned.problem);
  describe_instance(instance, cell);
  instance.warn(planned.lineup.truth(), warnings);
}

}  // namespace manyarms
