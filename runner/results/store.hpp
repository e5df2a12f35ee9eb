// A results folder and its run.db.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runner/results/folder_lock.hpp"
#include "runner/results/results.hpp"

namespace manyarms {

/// What a folder holds beside run.db and figures/, all derived from run.db.
inline constexpr std::array derived_files{"report.html", "results.json", "summary.csv",
                                          "curves.csv", "pulls.csv"};

/// What to do with the games that a folder holds.
struct StoreOptions {
  bool overwrite = false;   ///< Discard them all.
  bool use_stored = false;  ///< Report those of a cell that can't be played here.
  /// Is given the cells whose games have just been loaded, and returns those that must be
  /// recomputed.
  std::function<std::vector<CellId>(const std::vector<CellId>&)> recheck{};
};

/// A results folder, open for a run.
class Store {
 public:
  /// Makes and locks the folder, and moves what it holds of this run's cells into `results`, which
  /// must outlive the store. Throws BadInput, and changes nothing, if the folder holds another
  /// experiment or a damaged one, unless it is to be overwritten.
  Store(const std::filesystem::path& folder, Results& results, const StoreOptions& options = {});
  ~Store();

  /// What was reused, set aside or thrown away, for the user.
  [[nodiscard]] const std::vector<std::string>& notices() const;

  /// Saves what `take` gives, in one transaction. The timing comes last, and marks the run as
  /// finished. While another program is reading run.db, it takes nothing and returns false.
  [[nodiscard]] bool try_save(const std::function<std::vector<CellUpdate>()>& take,
                              const std::optional<Timing>& timing = {});
  /// Goes on with a run that was saved as finished, once its repetitions have been raised.
  void reopen();
  /// Puts a copy in the place of run.db, so that `try_save` can write to it while readers keep the
  /// old file. It returns false, and does nothing, while another program is writing to run.db.
  bool leave_readers_behind();

 private:
  class Database;
  std::unique_ptr<Database> database_;
};

/// All that a folder holds, even of an unfinished run. Throws BadInput if it holds no usable
/// run.db.
Results load_results(const std::filesystem::path& folder);

/// The same without the outcomes. Nothing if the folder has no run.db.
std::optional<Results> load_description(const std::filesystem::path& folder);

}  // namespace manyarms
