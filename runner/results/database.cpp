#include "runner/results/database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <fstream>
#include <span>
#include <utility>

#include "runner/base/limits.hpp"
#include "runner/results/description.hpp"

namespace manyarms {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(Sum) == 32,
              "blobs are stored as they lie in memory");

constexpr int application_id = 0x6d61726d;              // "marm"
constexpr std::uint64_t most_games_in_row = 1U << 16U;  // SQLite copies a row whole.

/// What each format adds to the one before, from format 1.
constexpr std::array formats{R"(
  CREATE TABLE run (experiment TEXT NOT NULL, seconds REAL, games INTEGER, rounds REAL, threads INTEGER);
  CREATE TABLE cells (cell TEXT, problem TEXT, label TEXT, policy TEXT);
  CREATE TABLE games (cell TEXT, first_repetition INTEGER, regrets BLOB NOT NULL, PRIMARY KEY (cell, first_repetition));
  CREATE TABLE series (cell TEXT, name TEXT, sums BLOB NOT NULL, PRIMARY KEY (cell, name));
  CREATE TABLE minima (cell TEXT, name TEXT, value REAL NOT NULL, PRIMARY KEY (cell, name));
  CREATE TABLE failures (cell TEXT PRIMARY KEY, repetition INTEGER, round INTEGER, message TEXT);
)",
                             R"(
  CREATE TABLE measures (cell TEXT PRIMARY KEY, seconds REAL, histograms BLOB);
  CREATE TABLE checksum (value INTEGER NOT NULL);
  INSERT INTO checksum VALUES (0);
)"};

[[noreturn]] void refuse_as_damaged(std::string_view sign) {
  throw std::runtime_error(fmt::format("it is damaged: {}", sign));
}

bool is_new(SQLite::Database& database) {
  return database.execAndGet("SELECT count(*) FROM sqlite_master").getInt() == 0 &&
         database.execAndGet("PRAGMA application_id").getInt() == 0;
}

std::size_t stored_format(SQLite::Database& database) {
  return database.execAndGet("PRAGMA user_version").getUInt();
}

std::int64_t to_sql(std::uint64_t count) { return static_cast<std::int64_t>(count); }
std::uint64_t count_in(const SQLite::Column& column) {
  return static_cast<std::uint64_t>(column.getInt64());
}

template <class Item>
std::vector<Item> items_in(const SQLite::Column& column) {
  const auto bytes = static_cast<std::size_t>(column.getBytes());
  if (bytes == 0 || bytes % sizeof(Item) != 0) refuse_as_damaged("a blob has the wrong size");
  std::vector<Item> items(bytes / sizeof(Item));
  std::memcpy(items.data(), column.getBlob(), bytes);
  return items;
}

/// The tables that hold a cell's games, and their columns after the key.
constexpr std::array<std::pair<const char*, const char*>, 4> game_tables{
    {{"games", "first_repetition, regrets"},
     {"series", "name, sums"},
     {"minima", "name, value"},
     {"measures", "seconds, histograms"}}};

template <class Value>
void bind_value(SQLite::Statement& statement, int position, const Value& value) {
  statement.bind(position, value);
}

template <class Item>
void bind_value(SQLite::Statement& statement, int position, std::span<const Item> items) {
  statement.bindNoCopy(position, static_cast<const void*>(items.data()),
                       static_cast<int>(items.size() * sizeof(Item)));
}

/// Makes the statement ready to run again, with new values.
template <class... Values>
SQLite::Statement& with_values(SQLite::Statement& statement, const Values&... values) {
  statement.reset();
  int position = 0;
  (bind_value(statement, ++position, values), ...);
  return statement;
}

/// Format 1 has no checksum, so its numbers are checked against each other.
void require_consistency(std::string_view game, const ProblemResults& problem, const Cell& cell) {
  const auto require = [&](std::string_view name, std::size_t length) {
    const auto found = cell.tally.sums.find(name);
    const std::size_t stored = found == cell.tally.sums.end() ? 0 : found->second.size();
    if (stored != (cell.tally.games == 0 ? 0 : length)) {
      refuse_as_damaged(fmt::format("its series {} doesn't fit its experiment", name));
    }
  };
  const std::size_t checkpoints = problem.checkpoints.size();
  require(series::regret, checkpoints);
  require(series::regret_squared, checkpoints);
  if (cell.tally.games == 0) return;
  Sum finals;
  for (const double regret : cell.regrets) finals.add(regret);
  const double total = cell.tally.sums.find(series::regret)->second.at(checkpoints - 1).value();
  if (std::isfinite(total) && finals.value() != total)
    refuse_as_damaged("its games don't add up to their series");
  if (game != "bandit") return;
  require(series::best_pulls, checkpoints);
  require(series::pulls, problem.arms);
  for (const std::string& phase : cell.phases) {
    require(std::string(series::phase_prefix) + phase, checkpoints);
  }
  Sum pulls;
  for (const Sum& sum : cell.tally.sums.find(series::pulls)->second) pulls.merge(sum);
  const double rounds =
      static_cast<double>(cell.tally.games) * static_cast<double>(problem.horizon);
  if (!(std::abs(pulls.value() / rounds - 1) < 1e-12))
    refuse_as_damaged("its pulls don't add up to its rounds");
}

}  // namespace

std::optional<Results> stored_description(SQLite::Database& database, Checksum& checksum) {
  if (is_new(database)) return std::nullopt;
  if (database.execAndGet("PRAGMA application_id").getInt() != application_id) {
    throw std::runtime_error("it was not written by manyarms");
  }
  const std::size_t format = stored_format(database);
  if (format > formats.size()) {
    throw std::runtime_error(fmt::format("it has format {}, which needs a newer manyarms", format));
  }
  if (format == 0 || database.tableExists("checksum") != (format >= 2) ||
      database.execAndGet("PRAGMA integrity_check(1)").getString() != "ok") {
    refuse_as_damaged("its tables are malformed");
  }
  if (format >= 2 && !checksum.verify())
    refuse_as_damaged("what it holds doesn't match its checksum");
  SQLite::Statement run(database, "SELECT experiment, seconds, games, rounds, threads FROM run");
  run.executeStep();
  Results results = read_description(run.getColumn(0).getString());
  limits::repetitions.check(results.repetitions);
  limits::repetitions.check(results.max_repetitions, 0);
  results.timing = {run.getColumn(1).getDouble(), count_in(run.getColumn(2)),
                    run.getColumn(3).getDouble(), run.getColumn(4).getUInt()};
  return results;
}

bool has_our_header(const std::filesystem::path& file) {
  std::string id(4, 0);
  std::ifstream(file, std::ios::binary).seekg(68).read(id.data(), std::ssize(id));
  return id == "marm";
}

void upgrade_tables(SQLite::Database& database) {
  const std::size_t format = is_new(database) ? 0 : stored_format(database);
  for (const char* sql : std::span(formats).subspan(format)) database.exec(sql);
  database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id,
                            formats.size()));
}

void write_run(SQLite::Database& database, const Results& results) {
  database.exec("DELETE FROM run; DELETE FROM cells; DELETE FROM failures");
  SQLite::Statement run(database, "INSERT INTO run VALUES (?, 0, 0, 0, 0)");
  with_values(run, write_description(results)).exec();
  SQLite::Statement cells(database, "INSERT INTO cells VALUES (?, ?, ?, ?)");
  for_each_cell(results,
                [&](const ProblemResults& problem, const Cell& cell, const std::string& key) {
                  with_values(cells, key, problem.name, cell.label, cell.spec).exec();
                });
}

void write_timing(SQLite::Database& database, const Timing& timing) {
  SQLite::Statement run(database, "UPDATE run SET seconds = ?, games = ?, rounds = ?, threads = ?");
  with_values(run, timing.seconds, to_sql(timing.games), timing.rounds, timing.threads).exec();
}

template <class... Values>
SQLite::Statement& CellRows::query(const std::string& sql, const Values&... values) {
  return with_values(statements_.try_emplace(sql, database_, sql).first->second, values...);
}

std::uint64_t CellRows::end_of_games(const std::string& key) {
  std::uint64_t end = 0;
  for (auto& row = query(
           "SELECT max(first_repetition + length(regrets) / 8) FROM games WHERE cell = ?", key);
       row.executeStep();) {
    end = count_in(row.getColumn(0));
  }
  return end;
}

void CellRows::load(const std::string& key, const Results& results, const ProblemResults& problem,
                    Cell& cell) {
  cell.regrets.resize(results.repetitions);
  for (auto& row =
           query("SELECT first_repetition, regrets FROM games WHERE cell = ? ORDER BY 1", key);
       row.executeStep();) {
    const auto regrets = items_in<double>(row.getColumn(1));
    const Range range{count_in(row.getColumn(0)), regrets.size()};
    const bool overlaps = !cell.played.empty() && range.first < cell.played.back().end();
    if (overlaps || range.first >= results.repetitions || range.end() > results.repetitions) {
      refuse_as_damaged("its games don't fit its experiment");
    }
    std::ranges::copy(regrets, &cell.regrets[range.first]);
    add_range(cell.played, range);
    cell.tally.games += range.count;
  }
  for (auto& row = query("SELECT name, sums FROM series WHERE cell = ?", key); row.executeStep();) {
    cell.tally.sums[row.getColumn(0).getString()] = items_in<Sum>(row.getColumn(1));
  }
  if (stored_format(database_) >= 2) {
    for (auto& row = query("SELECT seconds, histograms FROM measures WHERE cell = ?", key);
         row.executeStep();) {
      cell.seconds = row.getColumn(0).getDouble();
      cell.tally.histograms = unpack_histograms(row.getColumn(1).getString());
    }
  }
  if (!cell.seconds) require_consistency(results.game, problem, cell);
  for (auto& row = query("SELECT name, value FROM minima WHERE cell = ?", key);
       row.executeStep();) {
    cell.tally.minima[row.getColumn(0).getString()] = row.getColumn(1).getDouble();
  }
  for (auto& row = query("SELECT repetition, round, message FROM failures WHERE cell = ?", key);
       row.executeStep();) {
    cell.failure = {count_in(row.getColumn(0)), count_in(row.getColumn(1)),
                    row.getColumn(2).getString()};
  }
}

void CellRows::write(const std::string& key, const Cell& cell, const CellUpdate& update) {
  for (const Range range : update.played) {
    for (std::uint64_t first = range.first; first < range.end(); first += most_games_in_row) {
      const std::uint64_t count = std::min(most_games_in_row, range.end() - first);
      query("INSERT INTO games VALUES (?, ?, ?)", key, to_sql(first),
            std::span(cell.regrets).subspan(first, count))
          .exec();
    }
  }
  for (const auto& [name, sums] : update.tally.sums)
    query("INSERT OR REPLACE INTO series VALUES (?, ?, ?)", key, name, std::span(sums)).exec();
  for (const auto& [name, value] : update.tally.minima)
    query("INSERT OR REPLACE INTO minima VALUES (?, ?, ?)", key, name, value).exec();
  query("INSERT OR REPLACE INTO measures VALUES (?, ?, CAST(? AS BLOB))", key, update.seconds,
        pack_histograms(update.tally.histograms))
      .exec();
  if (update.failure) write_failure(key, *update.failure);
}

void CellRows::write_failure(const std::string& key, const Failure& failure) {
  query("INSERT OR REPLACE INTO failures VALUES (?, ?, ?, ?)", key, to_sql(failure.repetition),
        to_sql(failure.round), failure.message)
      .exec();
}

void CellRows::copy(const std::string& from, const std::string& to) {
  erase(to);
  for (const auto& [table, columns] : game_tables) {
    query(fmt::format("INSERT INTO {0} SELECT ?, {1} FROM {0} WHERE cell = ?", table, columns), to,
          from)
        .exec();
  }
}

void CellRows::erase_between(const std::string& first, const std::string& last) {
  for (const auto& [table, columns] : game_tables)
    query(fmt::format("DELETE FROM {} WHERE cell BETWEEN ? AND ?", table), first, last).exec();
}

}  // namespace manyarms
