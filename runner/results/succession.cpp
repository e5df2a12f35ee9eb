#include "runner/results/succession.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/text.hpp"

namespace manyarms {
namespace {

std::string spare_key(const std::string& key, const std::string& fingerprint) {
  return key + ' ' + fingerprint;
}

}  // namespace

void Succession::take_note(Reuse reuse) {
  stale_ = std::move(reuse.stale);
  newly_unused_ = reuse.newly_unused;
  results_.unused = std::move(reuse.unused);
}

std::vector<CellId> Succession::load(SQLite::Database& database, Keys keys) {
  CellRows rows(database);
  std::vector<CellId> loaded;
  for (std::size_t p = 0; p < results_.problems.size(); ++p) {
    ProblemResults& problem = results_.problems[p];
    for (std::size_t c = 0; c < problem.cells.size(); ++c) {
      Cell& cell = problem.cells[c];
      const std::string key = cell_key(results_, problem, cell);
      if (cell.tally.games > 0 || (keys == Keys::own && stale_.contains(key))) continue;
      const std::string source = keys == Keys::own ? key : spare_key(key, cell.fingerprint);
      const std::uint64_t end = rows.end_of_games(source);
      if (end == 0 || (keys == Keys::spare && end > results_.repetitions)) continue;
      rows.load(source, results_, problem, cell);
      cell.failure.reset();  // A failed cell is tried again.
      if (keys == Keys::spare) resumed_.insert(key);
      if (cell.tally.games == results_.repetitions) complete_.insert(key);
      loaded.push_back({p, c});
    }
  }
  return loaded;
}

void Succession::reject(CellId id) {
  ProblemResults& problem = results_.problems[id.problem];
  Cell& cell = problem.cells[id.cell];
  const std::string key = cell_key(results_, problem, cell);
  cell.failure.reset();
  cell.played.clear();
  cell.tally = {};
  cell.seconds.reset();
  complete_.erase(key);
  if (resumed_.erase(key) > 0) return;
  stale_[key] = {cell.fingerprint, &cell};
  rejected_.insert(key);
}

std::vector<std::string> Succession::notices() const {
  std::vector<std::string> all;
  for (const bool is_rejected : {false, true}) {
    std::size_t count = 0;
    std::set<std::string> labels;
    for (const auto& [key, stale] : stale_) {
      if (rejected_.contains(key) != is_rejected || stale.heir->tally.games == results_.repetitions)
        continue;
      ++count;
      labels.insert(quote(stale.heir->label));
    }
    if (count == 0) continue;
    all.push_back(fmt::format("{}: recomputing {} cell(s), of {}.",
                              is_rejected ? "Some stored games came out otherwise when played again"
                                          : "The program, a plugin or a table has changed",
                              count, join(std::vector(labels.begin(), labels.end()), ", ")));
  }
  if (newly_unused_ > 0) {
    all.push_back(
        fmt::format("Keeping {} cell(s) that this run doesn't use, unshown.", newly_unused_));
  }
  return all;
}

void Succession::save(SQLite::Database& database, std::span<const CellUpdate> updates,
                      const std::optional<Timing>& timing) {
  CellRows rows(database);
  if (!std::exchange(has_begun_, true))
    is_pending() ? open_spare_keys(rows) : write_run(database, results_);
  for (const CellUpdate& update : updates) {
    const ProblemResults& problem = results_.problems[update.cell.problem];
    const Cell& cell = problem.cells[update.cell.cell];
    const std::string key = cell_key(results_, problem, cell);
    rows.write(successors_.contains(key) ? spare_key(key, cell.fingerprint) : key, cell, update);
    if (update.failure && !is_pending()) rows.write_failure(key, *update.failure);
  }
  if (!timing) return;
  if (is_pending()) {
    write_run(database, results_);
    take_over(rows);
  }
  write_timing(database, *timing);
}

void Succession::reopen() {
  stale_.clear();
  resumed_.clear();
  // A failed cell never took over, so its own key still holds the games of before.
  std::erase_if(successors_, [](const auto& successor) { return !successor.second->failure; });
  has_begun_ = false;
}

void Succession::open_spare_keys(CellRows& rows) {
  for_each_cell(results_, [&](const ProblemResults&, const Cell& cell, const std::string& key) {
    if (complete_.contains(key) && !resumed_.contains(key)) return;
    if (!successors_.emplace(key, &cell).second || resumed_.contains(key)) return;
    const std::string spare = spare_key(key, cell.fingerprint);
    stale_.contains(key) ? rows.erase(spare) : rows.copy(key, spare);
  });
}

void Succession::take_over(CellRows& rows) {
  for (const auto& [key, stale] : stale_) {
    // The old games wait for the old code, in case the user goes back to it.
    if (stale.heir->failure && rows.end_of_games(key) > 0)
      rows.copy(key, spare_key(key, stale.fingerprint));
    rows.erase(key);
  }
  for (const auto& [key, cell] : successors_) {
    if (cell->failure) continue;
    rows.copy(spare_key(key, cell->fingerprint), key);
    rows.erase_between(spare_key(key, ""), spare_key(key, "~"));
  }
  for_each_cell(results_, [&](const ProblemResults&, const Cell& cell, const std::string& key) {
    if (cell.failure) rows.write_failure(key, *cell.failure);
  });
}

}  // namespace manyarms
