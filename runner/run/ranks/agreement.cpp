#include "runner/run/ranks/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <manyarms/random.hpp>
#include <map>

#include "core/streams.hpp"
#include "core/text.hpp"
#include "plugins/activity.hpp"
#include "runner/base/fingerprint.hpp"
#include "runner/run/ranks/wire.hpp"
#include "runner/run/scheduler.hpp"

namespace manyarms {
namespace {

/// At most this many policies are sampled on the first problem, and problems with the first policy.
constexpr std::size_t most_samples = 100;

/// The C library picks its code by processor, and the variants may round differently.
std::string maths_sample(std::uint64_t seed) {
  Random random(stream_key(seed, 0, Stream::policy));
  Tally answers;
  for (Sum& sum : answers.series("", 20'000)) {
    const double x = random.open_uniform();
    for (const double answer : {std::log(x), std::log1p(x), std::exp(x), std::expm1(x),
                                std::pow(x, 1 + x), std::erfc(x), std::tgamma(1 + x)}) {
      sum.add(answer);
    }
  }
  return pack(answers);
}

/// The first repetition, up to its first count of rounds: a whole game could take days.
std::string game_sample(const Results& results, const MakeSimulator& make_simulator, CellId id) {
  const ProblemResults& problem = results.problems[id.problem];
  const Activity activity(describe_playing(problem, problem.cells[id.cell]));
  Tally tally;
  RoundCounter counter;
  counter.stop();
  std::unique_ptr<Simulator> simulator;
  std::string pulls_text;
  try {
    simulator = make_simulator(id);
    simulator->play(0, tally, counter);
  } catch (const RoundCounter::Stopped&) {
    if (!simulator) return {};
    simulator->finish(tally);
    for (const double pulls : simulator->pulls_so_far()) pulls_text += std::to_string(pulls);
  } catch (const std::exception& error) {
    return error.what();
  }
  return pack(tally) + pulls_text;
}

}  // namespace

std::string rank_hashes(const Results& results, const MakeSimulator& make_simulator) {
  std::string lines;
  const auto add = [&](std::string_view evidence, std::string_view difference) {
    lines += fmt::format("{} {}\n", hash_text(evidence), difference);
  };
  add(Fingerprints().of_program(), "has another build of manyarms");

  std::string experiment = fmt::format("{} {}", results.repetitions, results.max_repetitions);
  std::map<std::string, std::string> fingerprints;  // By label.
  for (const ProblemResults& problem : results.problems) {
    for (const Cell& cell : problem.cells) {
      experiment += cell_key(results, problem, cell);
      fingerprints[cell.label] += cell.fingerprint;
    }
  }
  add(experiment, "has another experiment, or a plugin with other defaults");
  for (const auto& [label, fingerprint] : fingerprints) {
    add(fingerprint, fmt::format("has another library or table for {} or its arms", quote(label)));
  }

  add(maths_sample(results.seed), "computes other numbers with its C library or processor");
  for (std::size_t p = 0; p < std::min(results.problems.size(), most_samples); ++p) {
    const ProblemResults& problem = results.problems[p];
    for (std::size_t c = 0; c < std::min(problem.cells.size(), p == 0 ? most_samples : 1); ++c) {
      if (!problem.cells[c].unplayable.empty()) continue;
      add(game_sample(results, make_simulator, {p, c}),
          fmt::format("computes other numbers for {} on problem {}", quote(problem.cells[c].label),
                      quote(problem.name)));
    }
  }
  return lines;
}

std::string first_difference(std::string_view ours, std::string_view theirs) {
  const std::vector<std::string> lines = split(ours, '\n');
  const std::vector<std::string> others = split(theirs, '\n');
  const auto line = std::ranges::mismatch(lines, others).in1;
  return line == lines.end() ? "" : line->substr(line->find(' ') + 1);
}

}  // namespace manyarms
