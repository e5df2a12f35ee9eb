#include <cmath>

#include "core/numbers.hpp"
#include "runner/document/json_writer.hpp"
#include "runner/document/results/findings.hpp"

namespace manyarms {
namespace {

void add_sweep(Json& object, const Sweep& sweep) {
  if (!sweep.points.empty()) object["sweep_name"] = sweep.group;
  for (const auto& [parameter, value] : sweep.points) {
    const std::optional<double> number = read_number(value);
    object["sweep"][parameter] = number && std::isfinite(*number) ? Json(*number) : Json(value);
  }
}

Json facts_of(const Findings& findings) {
  const ProblemResults& problem = findings.problem;
  Json facts{{"name", problem.name},
             {"summary", problem.summary},
             {"means", problem.segments.empty() ? Json() : Json(problem.segments.front().means)},
             {"horizon", problem.horizon},
             {"repetitions", findings.document.results.repetitions},
             {"in_hindsight", problem.in_hindsight}};
  if (!findings.document.kind.has_arms) {
    for (const char* key : {"means", "in_hindsight"}) facts.erase(key);
  }
  if (!findings.extras.benchmark.empty()) facts["benchmark"] = findings.extras.benchmark;
  for (const LowerBound& bound : findings.extras.lower_bounds) {
    facts["lower_bounds"][bound.key] = or_null(bound.constant);
  }
  if (!problem.recorded_means.empty()) facts["recorded_means"] = problem.recorded_means;
  if (problem.segments.size() > 1) {
    for (const auto& [start, means] : problem.segments) {
      facts["segments"].push_back({{"start", start}, {"means", means}});
    }
  }
  if (problem.is_recording) facts["recorded"] = true;
  if (!problem.formulas.empty()) facts["formulas"] = problem.formulas;
  if (!problem.arm_names.empty()) facts["arm_names"] = problem.arm_names;
  if (!problem.reading.empty()) facts["reading"] = problem.reading;
  add_sweep(facts, problem.sweep);
  facts.update(findings.extras.keys);
  if (findings.document.results.max_repetitions > 0)
    facts["settled"] = findings.analysis.is_settled;
  facts["winner"] = label_or_null(problem, findings.analysis.winner);
  facts["verdict"] = findings.analysis.verdict;
  return facts;
}

void add_measures(Json& result, const Findings& findings, const Cell& cell,
                  const Summary& summary) {
  const GameKind& kind = findings.document.kind;
  add_estimate(result, kind.scoring.key, summary.score);
  if (kind.scoring.has_spread) {
    result["median"] = summary.spread.median;
    result["p5"] = summary.spread.p5;
    result["p95"] = summary.spread.p95;
    result["worst"] = summary.spread.worst;
  }
  if (summary.is_dominated) result["dominated"] = true;
  result["rank"] = summary.rank;
  for (const Measure& measure : kind.measures) {
    result[measure.key] = or_null(measure.of(findings.problem, cell));
  }
  if (!summary.phase_shares.empty()) result["phase_shares"] = by_name(summary.phase_shares);
  if (summary.true_support) result["true_support"] = *summary.true_support;
  if (!summary.diagnostics.empty()) result["diagnostics"] = by_name(summary.diagnostics);
  if (kind.has_arms) result["mean_pulls"] = cell.tally.means(series::pulls);
}

Json result_of(const Findings& findings, std::size_t position) {
  const Cell& cell = findings.problem.cells[position];
  Json result{{"label", cell.label}, {std::string(findings.document.kind.entrant), cell.spec}};
  add_sweep(result, cell.sweep);
  if (const auto& summary = findings.analysis.summaries[position]) {
    add_measures(result, findings, cell, *summary);
    result.update(findings.extras_of(position).keys);
  } else {
    result["error"] = findings.document.failure_of(findings.problem, cell);
  }
  return result;
}

void write_results_and_pairs(JsonWriter& json, const Findings& findings) {
  const std::vector<Comparison>& pairs = findings.analysis.comparisons;
  json.list("results", findings.problem.cells.size(),
            [&](std::size_t cell) { json.value(result_of(findings, cell)); });
  json.list("comparisons", pairs.size(),
            [&](std::size_t i) { json.value(comparison_json(findings.problem, pairs[i])); });
}

}  // namespace

void Document::write_json(JsonWriter& json) const {
  Json opening = opening_keys(results);
  if (results.max_repetitions > 0) {
    opening["max_repetitions"] = results.max_repetitions;
    opening["looks"] = results.looks();
  }
  if (analysis.baseline) opening["baseline"] = results.baseline;
  if (kind.has_flat_json && results.problems.size() == 1) {
    const Findings findings(*this, 0);
    opening["problem"] = findings.problem.name;
    opening.update(facts_of(findings));
    opening.erase("name");
    json.open(opening);
    write_results_and_pairs(json, findings);
  } else {
    json.open(opening);
  }
  json.list("problems", results.problems.size(), [&](std::size_t problem) {
    const Findings findings(*this, problem);
    json.open(facts_of(findings));
    write_results_and_pairs(json, findings);
    json.close();
  });
  json.list("standings", analysis.standings.size(), [&](std::size_t i) {
    const Standing& standing = analysis.standings[i];
    json.value({{"label", standing.label},
                {"wins", standing.wins},
                {"undecided", standing.undecided},
                {"losses", standing.losses},
                {"failures", standing.failures},
                {"mean_rank", standing.mean_rank}});
  });
  const std::vector<std::string> warnings = all_warnings();
  json.list("warnings", warnings.size(), [&](std::size_t i) { json.value(warnings[i]); });
  json.member("timing", timing_json(results));
  json.close();
}

}  // namespace manyarms
