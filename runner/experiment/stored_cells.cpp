#include "runner/experiment/stored_cells.hpp"

#include <manyarms/error.hpp>

#include "runner/results/store.hpp"

namespace manyarms {

const std::map<std::string, Cell>& StoredCells::cells() {
  if (!folder_) return cells_;
  const Results stored = load_description(*std::exchange(folder_, {})).value_or(Results());
  for (const auto* problems : {&stored.problems, &stored.unused}) {
    for (const ProblemResults& problem : *problems) {
      for (const Cell& cell : problem.cells)
        cells_.emplace(problem.identity + cell.given_spec, cell);
    }
  }
  return cells_;
}

MadeCell StoredCells::make_or_find(const std::function<MadeCell()>& make, const Entrant& entrant,
                                   const std::string& label, const PlannedProblem& planned) {
  try {
    return make();
  } catch (const BadInput& error) {
    const auto found = cells().find(planned.description.identity + given_spec_of(entrant, planned));
    if (found == cells_.end()) throw;
    MadeCell stand_in;
    stand_in.cell = found->second;
    stand_in.cell.label = label;
    stand_in.cell.sweep = entrant.sweep;
    stand_in.cell.unplayable = error.what();
    return stand_in;
  }
}

}  // namespace manyarms
