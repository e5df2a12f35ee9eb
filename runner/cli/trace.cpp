#include "runner/cli/trace.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <manyarms/error.hpp>
#include <string>
#include <system_error>
#include <vector>

#include "core/text.hpp"
#include "plugins/activity.hpp"
#include "runner/base/csv.hpp"
#include "runner/base/output_folder.hpp"
#include "runner/cli/common.hpp"
#include "runner/results/store.hpp"
#include "runner/run/forked_workers.hpp"
#include "runner/run/scheduler.hpp"

namespace manyarms {
namespace {

namespace fs = std::filesystem;

/// One spelling for a path that may not exist yet: absolute, through links, with no final slash.
fs::path resolved(const fs::path& path) {
  const fs::path whole = fs::weakly_canonical(fs::absolute(path));
  return whole.has_filename() ? whole : whole.parent_path();
}

void require_writable(const fs::path& file, const std::optional<fs::path>& coming) {
  const fs::path folder = resolved(file).parent_path();
  if (coming) {
    const fs::path target = resolved(file);
    const fs::path out = resolved(*coming);
    std::vector<const char*> taken{"", "run.db", "run.db-journal", "figures", ".lock", ".written"};
    taken.insert(taken.end(), derived_files.begin(), derived_files.end());
    for (const char* name : taken) {
      if (target != resolved(out / name)) continue;
      throw BadInput(fmt::format("--out writes {} itself. Give the trace another name, such as {}",
                                 file.string(), (*coming / "trace.csv").string()));
    }
    if (target.parent_path() == out && !fs::exists(out)) return;
  }
  const bool can_write = fs::is_directory(folder) && access(folder.c_str(), W_OK) == 0 &&
                         !fs::is_directory(file) &&
                         (!fs::exists(file) || access(file.c_str(), W_OK) == 0);
  if (!can_write) {
    throw BadInput(
        fmt::format("{} can't be written. Name a file in a folder that exists", file.string()));
  }
}

/// The game that failed, or else the first of those with the greatest regret.
std::uint64_t worst_repetition(const Cell& cell) {
  if (cell.failure) return cell.failure->repetition;
  return static_cast<std::uint64_t>(std::ranges::max_element(cell.regrets) - cell.regrets.begin());
}

}  // namespace

Flags trace_flags() {
  return {{"trace", "FILE", "Write one game of each policy as CSV, round by round", false, false},
          {"trace-repetition", "N",
           "Which game: a repetition, from 0 (the default), or worst, for each policy's own", false,
           false}};
}

Trace::Trace(const Arguments& arguments, const Plan& plan, const std::optional<fs::path>& out)
    : plan_(plan), file_(arguments.text("trace")) {
  const std::optional<std::string> which = arguments.text("trace-repetition");
  if (!file_) {
    if (which) throw BadInput("--trace-repetition needs --trace FILE");
    return;
  }
  if (plan.problems.front().kind->trace_columns.empty())
    throw BadInput("this kind of game has no trace: leave out --trace");
  if (plan.results.problems.size() > 1)
    throw BadInput("--trace follows one problem. Choose it with --only-problem");
  if (which && fold_name(*which) == "worst") {
    repetition_.reset();
  } else if (which) {
    const std::uint64_t games = std::max(plan.results.repetitions, plan.results.max_repetitions);
    const std::string refusal =
        fmt::format("--trace-repetition must be worst, or a repetition from 0 to {}, not {}",
                    games - 1, quote(*which));
    try {
      repetition_ = arguments.count("trace-repetition");
    } catch (const BadInput&) {
      throw BadInput(refusal);
    }
    if (repetition_ >= games) throw BadInput(refusal);
  }
  if (is_stream(*file_)) return;
  require_writable(*file_, out);
  const fs::path file = resolved(*file_);
  OutputFolder(file.parent_path(), plan.results.inputs).require_replaceable(file.filename());
}

void Trace::write(const Results& results) const {
  if (!file_) return;
  if (is_stream(*file_)) {
    std::ofstream out = open_stream(*file_);
    write_games(results, out);
    if (out.flush()) return;
    throw std::system_error(errno, std::generic_category(), file_->string() + " can't be written");
  }
  const fs::path file = resolved(*file_);
  OutputFolder folder(file.parent_path(), results.inputs);
  folder.write(file.filename(), [&](std::ostream& out) { write_games(results, out); });
  if (folder.lists("results.json")) {
    folder.commit();
  } else {
    folder.commit_without_list();
  }
}

void Trace::write_games(const Results& results, std::ostream& out) const {
  const PlannedProblem& planned = plan_.problems.front();
  const ProblemResults& problem = results.problems.front();
  const MakeTracer make_tracer = in_forked_workers([&](CellId cell, const TraceRow& write) {
    return planned.game->make_simulator(plan_, cell, write);
  });
  out << "policy," << planned.kind->trace_columns;
  if (const std::optional<ContextLayout>& layout = planned.layout) {
    for (std::size_t j = 0; j < layout->dimension - (layout->has_intercept ? 1 : 0); ++j) {
      out << (layout->has_arm_rows ? ",feature_" : ",context_") << j;
    }
  }
  out << '\n';
  for (std::size_t c = 0; c < problem.cells.size(); ++c) {
    const Cell& cell = problem.cells[c];
    if (!cell.unplayable.empty()) {
      print_warning(
          fmt::format("the trace lacks {}, which can't be played here", quote(cell.label)));
      continue;
    }
    const std::uint64_t repetition = repetition_ ? *repetition_ : worst_repetition(cell);
    if (!repetition_)
      print_notice(
          fmt::format("The worst game of {} is repetition {}.", quote(cell.label), repetition));
    const std::string label = csv_text(cell.label);
    const auto write_row = [&](const std::string& row) {
      if (!(out << label << ',' << row << '\n'))
        throw std::runtime_error("the trace can't be written");
    };
    const Activity activity(describe_playing(problem, cell));
    Tally unused;
    RoundCounter counter;
    try {
      make_tracer({0, c}, write_row)->play(repetition, unused, counter);
    } catch (const std::runtime_error&) {
      continue;  // The run has reported a policy's failure, and the caller reports the file's.
    }
  }
}

}  // namespace manyarms
