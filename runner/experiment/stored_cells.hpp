#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "runner/experiment/cell_maker.hpp"

namespace manyarms {

/// The cells that a results folder holds. They stand in for those that can't be made here, as when
/// a co-author lacks a plugin. The folder is read only if the need arises.
class StoredCells {
 public:
  explicit StoredCells(std::optional<std::filesystem::path> folder) : folder_(std::move(folder)) {}

  /// What `make` gives. If it throws BadInput, and the folder has the entrant's spec on this
  /// problem, that cell instead: it is marked `unplayable`, and has no binding.
  MadeCell make_or_find(const std::function<MadeCell()>& make, const Entrant& entrant,
                        const std::string& label, const PlannedProblem& planned);

  [[nodiscard]] bool is_empty() { return cells().empty(); }

 private:
  /// By problem identity and given spec.
  const std::map<std::string, Cell>& cells();

  std::optional<std::filesystem::path> folder_;  // Until it is read.
  std::map<std::string, Cell> cells_;
};

}  // namespace manyarms
