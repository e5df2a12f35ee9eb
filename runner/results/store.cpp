#include "runner/results/store.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <manyarms/error.hpp>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "runner/base/file.hpp"
#include "runner/results/succession.hpp"

namespace manyarms {
namespace {

namespace fs = std::filesystem;

/// How long to wait for another program: in order to read, and to write, which can be put off.
constexpr int reading_milliseconds = 10'000;
constexpr int writing_milliseconds = 50;

bool is_disk_fault(const SQLite::Exception& error) {
  return error.getErrorCode() == SQLITE_FULL || error.getErrorCode() == SQLITE_IOERR;
}

FolderLock make_and_lock(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw BadInput(
        fmt::format("the folder {} can't be made: {}", folder.string(), error.message()));
  return FolderLock(folder);
}

std::optional<Results> read_run(const fs::path& file, bool with_outcomes) {
  try {
    // Open for writing where that is allowed, so that SQLite can roll back a killed transaction.
    SQLite::Database database(file.string(), SQLite::OPEN_READWRITE, reading_milliseconds);
    Checksum checksum(database);
    const SQLite::Transaction snapshot(database);
    std::optional<Results> results = stored_description(database, checksum);
    if (results && with_outcomes) {
      CellRows rows(database);
      for_each_cell(*results,
                    [&](const ProblemResults& problem, Cell& cell, const std::string& key) {
                      rows.load(key, *results, problem, cell);
                    });
    }
    return results;
  } catch (const std::runtime_error& error) {
    throw BadInput(fmt::format("{} can't be read: {}", file.string(), error.what()));
  }
}

}  // namespace

class Store::Database {
 public:
  Database(const fs::path& folder, Results& results, const StoreOptions& options)
      : lock_(make_and_lock(folder)),
        folder_(folder),
        file_(fs::absolute(folder) / "run.db"),
        results_(results),
        succession_(results) {
    require_room(options.overwrite);
    if (options.overwrite) {
      write_file(file_, "");
      fs::remove(file_.string() + "-journal");
    }
    inherit(options);
    require_stand_ins(options.use_stored);
    database_->setBusyTimeout(writing_milliseconds);
  }

  bool try_save(const std::function<std::vector<CellUpdate>()>& take,
                const std::optional<Timing>& timing) {
    return unless_busy([&] {
      // With this lock, nothing that follows can find the database busy.
      SQLite::Transaction transaction(*database_, SQLite::TransactionBehavior::EXCLUSIVE);
      if (!std::exchange(has_written_, true)) {
        upgrade_tables(*database_);
        checksum_->follow();
      }
      succession_.save(*database_, take(), timing);
      checksum_->store();
      transaction.commit();
    });
  }

  void reopen() { succession_.reopen(); }

  bool leave_readers_behind() {
    return unless_busy([&] {
      {
        // This lock keeps writers out, and lets readers be.
        const SQLite::Transaction hold(*database_, SQLite::TransactionBehavior::IMMEDIATE);
        const fs::path file = fs::canonical(file_);
        Drafts drafts(file.parent_path());
        const fs::path copy = drafts.write(file, [](std::ostream&) {});
        fs::copy_file(file, copy, fs::copy_options::overwrite_existing);
        put_in_place(copy, file);
      }
      connect(writing_milliseconds);
    });
  }

  std::vector<std::string> notices;

 private:
  void connect(int milliseconds) {
    database_.emplace(file_.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, milliseconds);
    checksum_.emplace(*database_);
    has_written_ = false;
  }

  bool unless_busy(const std::function<void()>& write) const {
    try {
      write();
      return true;
    } catch (const SQLite::Exception& error) {
      if (error.getErrorCode() == SQLITE_BUSY) return false;
      fail(error);
    }
  }

  /// Runs `read` in one transaction, and refuses the folder if that fails.
  void reading(const std::function<void()>& read) {
    try {
      if (!database_) connect(reading_milliseconds);
      const SQLite::Transaction snapshot(*database_);
      read();
    } catch (const BadInput&) {
      throw;
    } catch (const std::runtime_error& error) {
      const auto* sql = dynamic_cast<const SQLite::Exception*>(&error);
      if (sql != nullptr && is_disk_fault(*sql)) fail(*sql);
      throw BadInput(fmt::format("{} can't be used: {}. Use another folder, or --overwrite",
                                 file_.string(), error.what()));
    }
  }

  void require_room(bool overwrite) const {
    if (lock_.is_read_only())
      throw BadInput(fmt::format("{} can't be written to. Use another folder, or a copy of it",
                                 folder_.string()));
    if (fs::exists(file_)) {
      // A first transaction that was killed may have written no header, and its journal undoes it.
      const bool will_be_undone = !overwrite && fs::exists(file_.string() + "-journal");
      if (has_our_header(file_) || fs::is_empty(file_) || will_be_undone) return;
      throw BadInput(fmt::format(
          "{} was not written by manyarms, so it won't be replaced. Move or delete it, or use "
          "another folder",
          file_.string()));
    }
    for (const char* name : derived_files) {
      if (overwrite || !fs::exists(folder_ / name)) continue;
      throw BadInput(fmt::format(
          "{} holds a {} but no run.db. Use another folder, or --overwrite to replace it",
          folder_.string(), name));
    }
  }

  void inherit(const StoreOptions& options) {
    std::optional<Results> stored;
    reading([&] { stored = stored_description(*database_, *checksum_); });
    if (!stored) return;
    // A tally can't give games back, so a run that chooses its repetitions goes on from them.
    while (results_.repetitions < stored->repetitions && results_.take_next_look()) {
    }
    Reuse reuse(*std::exchange(stored, {}), results_);
    if (!reuse.difference.empty()) {
      throw BadInput(
          fmt::format("{} holds a different experiment: it has {}. Use another folder, or "
                      "--overwrite to replace it",
                      folder_.string(), reuse.difference));
    }
    succession_.take_note(std::move(reuse));
    for (const auto keys : {Succession::Keys::spare, Succession::Keys::own}) {
      std::vector<CellId> loaded;
      reading([&] { loaded = succession_.load(*database_, keys); });
      if (!options.recheck) continue;
      for (const CellId id : options.recheck(loaded)) succession_.reject(id);
    }
    notices = succession_.notices();
    std::uint64_t kept = 0;
    std::uint64_t all = 0;
    for_each_cell(results_, [&](const ProblemResults&, const Cell& cell, const std::string&) {
      kept += cell.tally.games;
      all += results_.repetitions;
    });
    if (kept > 0)
      notices.push_back(
          fmt::format("Resuming: {} holds {} of {} games.", folder_.string(), kept, all));
  }

  /// A cell that can't be played must have been stored whole, and the user must ask for it.
  void require_stand_ins(bool use_stored) {
    std::set<std::string> told;
    for_each_cell(
        results_, [&](const ProblemResults& problem, const Cell& cell, const std::string&) {
          if (cell.unplayable.empty()) return;
          if (results_.max_repetitions > results_.repetitions) {
            throw BadInput(fmt::format(
                "--repetitions auto may need more games of {}. Give its --plugin, or give "
                "--use-stored with --repetitions {}. It can't be played here: {}",
                quote(cell.label), cell.tally.games, cell.unplayable));
          }
          if (cell.tally.games < results_.repetitions) {
            throw BadInput(
                fmt::format("{} holds only {} of the {} games of {} on problem {}, and the others "
                            "can't be played: {}",
                            folder_.string(), cell.tally.games, results_.repetitions,
                            quote(cell.label), quote(problem.name), cell.unplayable));
          }
          if (!use_stored) {
            throw BadInput(fmt::format(
                "{} holds games of {}, which can't be checked against its code. Give its --plugin, "
                "or --use-stored to report them as they are. It can't be played here: {}",
                folder_.string(), quote(cell.label), cell.unplayable));
          }
          if (!told.insert(cell.label).second) return;
          notices.push_back(
              fmt::format("Using the games of {} as stored, since it can't be played here: {}",
                          quote(cell.label), cell.unplayable));
        });
  }

  /// Looks at the file before saying what has become of it.
  [[noreturn]] void fail(const SQLite::Exception& error) const {
    if (!fs::exists(file_)) {
      throw std::runtime_error(fmt::format(
          "{} was deleted or moved during the run, with the games that it held", file_.string()));
    }
    const std::string failure =
        fmt::format("{} can't be written: {}", file_.string(), error.what());
    try {
      read_run(file_, false);
    } catch (const BadInput& unreadable) {
      throw std::runtime_error(fmt::format("{}. Now {}", failure, unreadable.what()));
    }
    throw std::runtime_error(
        fmt::format("{}. What it holds is safe: {}run the same command again to resume", failure,
                    is_disk_fault(error) ? "free some disk space, and " : ""));
  }

  FolderLock lock_;
  fs::path folder_;
  fs::path file_;
  Results& results_;
  std::optional<SQLite::Database> database_;
  std::optional<Checksum> checksum_;
  Succession succession_;
  bool has_written_ = false;  // Whether this connection has written yet.
};

Store::Store(const fs::path& folder, Results& results, const StoreOptions& options)
    : database_(std::make_unique<Database>(folder, results, options)) {}

Store::~Store() = default;

const std::vector<std::string>& Store::notices() const { return database_->notices; }

bool Store::try_save(const std::function<std::vector<CellUpdate>()>& take,
                     const std::optional<Timing>& timing) {
  return database_->try_save(take, timing);
}

void Store::reopen() { database_->reopen(); }

bool Store::leave_readers_behind() { return database_->leave_readers_behind(); }

Results load_results(const fs::path& folder) {
  const fs::path file = fs::absolute(folder) / "run.db";
  if (!fs::is_regular_file(file)) {
    throw BadInput(
        fmt::format("{} holds no run.db. Name a folder that --out wrote", folder.string()));
  }
  std::optional<Results> results = read_run(file, true);
  if (!results) throw BadInput(fmt::format("{} can't be read: it is empty", file.string()));
  return std::move(*results);
}

std::optional<Results> load_description(const fs::path& folder) {
  const fs::path file = fs::absolute(folder) / "run.db";
  return fs::is_regular_file(file) ? read_run(file, false) : std::nullopt;
}

}  // namespace manyarms
