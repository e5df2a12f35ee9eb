// How a run takes over from the one that its folder holds.
//
// If no stored cell is stale, the run describes itself in run.db at once, and adds to the stored
// games. Otherwise it is *pending*: the stored run stays whole, the new games go under *spare
// keys*, and one transaction puts them in its place when all are played. A spare key is a cell's
// key and its fingerprint, so the same code finds its games again after an interruption.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "runner/results/database.hpp"
#include "runner/results/reuse.hpp"

namespace manyarms {

class Succession {
 public:
  /// The results must outlive it.
  explicit Succession(Results& results) : results_(results) {}

  /// Notes the stored cells whose fingerprints have changed. It comes before any `load`.
  void take_note(Reuse reuse);

  enum class Keys { spare, own };
  /// Loads the games under these keys into the cells that have none yet, and returns those cells.
  std::vector<CellId> load(SQLite::Database& database, Keys keys);
  /// Empties a cell that `load` has filled, since its code now plays other games.
  void reject(CellId id);

  /// Says what will be recomputed and what is kept, for the user.
  [[nodiscard]] std::vector<std::string> notices() const;

  /// Writes within the caller's transaction. The timing comes with a finished run's last updates.
  void save(SQLite::Database& database, std::span<const CellUpdate> updates,
            const std::optional<Timing>& timing);
  /// After the timing has been saved: the run now holds the folder, and will add games to it.
  void reopen();

 private:
  [[nodiscard]] bool is_pending() const { return !stale_.empty() || !resumed_.empty(); }
  void open_spare_keys(CellRows& rows);
  void take_over(CellRows& rows);

  Results& results_;
  std::map<std::string, StaleCell> stale_;
  std::set<std::string> rejected_;  // These stale keys were found by playing their games again.
  std::set<std::string> resumed_;   // The games of these keys were loaded from their spare keys.
  std::size_t newly_unused_ = 0;
  std::map<std::string, const Cell*> successors_;  // The cells that use their spare keys, by key.
  std::set<std::string> complete_;                 // These keys need no further game.
  bool has_begun_ = false;
};

}  // namespace manyarms
