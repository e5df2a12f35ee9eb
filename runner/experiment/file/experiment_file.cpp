#include "runner/experiment/file/experiment_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/text.hpp"
#include "runner/base/limits.hpp"
#include "runner/experiment/file/census.hpp"
#include "runner/experiment/file/field.hpp"
#include "runner/experiment/file/json_form.hpp"
#include "runner/experiment/file/problem_reader.hpp"
#include "runner/experiment/file/sweep.hpp"

namespace manyarms {
namespace {

namespace fs = std::filesystem;

Swept<Entrant> read_policy(const Field& field) {
  Swept<Entrant> swept;
  const bool is_table = field.is_table();
  if (is_table) field.allow_keys("a policy", {"spec", "label", "sweep"});
  const Field spec = is_table ? field.require("spec", R"(spec = "klUCB")") : field;
  swept.entry.spec = spec.spec();
  swept.entry.origin = spec.place();
  if (!is_table) return swept;
  if (const auto label = field.find("label")) swept.entry.label = label->text();
  swept.axes = read_axes(field, [](const Field& item) { return item.value(); });
  return swept;
}

/// The names in the formulas of the policies' specs, and of the values that they sweep.
FormulaNames names_used_by(const std::vector<Swept<Entrant>>& policies) {
  FormulaNames names;
  for (const auto& [entrant, axes] : policies) {
    names.merge(names_in_formulas(parse_spec(entrant.spec)));
    for (const Axis& axis : axes) {
      for (const Value& value : axis.values) names.merge(names_in_formulas(value));
    }
  }
  return names;
}

void read_repetitions(const Field& root, Experiment& experiment) {
  if (const auto count = root.find("repetitions"); count && count->is_text()) {
    if (fold_name(count->any_text()) != "auto") {
      count->refuse(
          fmt::format(R"(repetitions: expected a number, without quotes, or "auto", not {})",
                      quote(count->any_text())));
    }
    experiment.has_auto_repetitions = true;
  } else if (count) {
    experiment.repetitions = count->count(1, limits::repetitions.most);
  }
  if (const auto most = root.find("max_repetitions")) {
    experiment.max_repetitions = most->count(1, limits::repetitions.most);
  }
}

/// The key of the file's list of entrants: `policies`, unless it uses another kind's word.
std::string entrants_key_of(const Field& root) {
  for (const Field& member : root.members("")) {
    if (is_entrants_key(member.key())) return std::string(member.key());
  }
  return "policies";
}

void check_top_keys(const Field& root) {
  for (const std::string& key : problem_keys()) {
    if (const auto member = root.find(key); member && key != "horizon") {
      member->refuse(fmt::format("{} is a key of one problem: move it under a [[problem]]", key));
    }
  }
  root.allow_keys("the top of an experiment file",
                  {"seed", "horizon", "repetitions", "max_repetitions", "baseline",
                   entrants_key_of(root), "problem"});
}

/// toml++ 3.3 recurses once for each part of a dotted key, and would overflow the stack.
void refuse_deep_keys(std::string_view text, const fs::path& path) {
  constexpr std::size_t most = 1000;
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char c : text) {
    if (c == '\n') ++line;
    if (c == '\n' || c == ',' || c == '=') dots = 0;
    if (c != '.' || ++dots <= most) continue;
    throw BadInput(
        fmt::format("{}:{}:1: over {} dots with no comma among them: separate a list's "
                    "items with commas, and nest keys less deeply",
                    path.string(), line, most));
  }
}

toml::table parse_toml(std::string_view text, const fs::path& path) {
  refuse_deep_keys(text, path);
  require_room_to_parse(text, path);
  try {
    return toml::parse(text, path.string());
  } catch (const toml::parse_error& error) {
    throw BadInput(fmt::format("{}: {}. An experiment file is TOML, saved as UTF-8",
                               place_of(error.source()), error.description()));
  }
}

}  // namespace

Experiment parse_experiment(std::string text, const fs::path& path) {
  if (text.size() > limits::file_size.most) {
    throw BadInput(fmt::format("{}: {} is beyond the limit of {}", path.string(),
                               limits::file_size.name, limits::file_size.most));
  }
  if (is_json_file(path)) text = toml_of_json(text, path);
  const toml::table document = parse_toml(text, path);
  const Field root(document, "the file");
  check_top_keys(root);
  Experiment experiment{.source = std::move(text)};
  if (const auto seed = root.find("seed")) experiment.seed = seed->count();
  if (const auto baseline = root.find("baseline")) experiment.baseline = baseline->text();
  if (const auto horizon = root.find("horizon")) {
    experiment.horizon = horizon->count(1, limits::horizon.most);
  }
  read_repetitions(root, experiment);

  std::vector<Swept<Entrant>> policies;
  if (const auto list = root.find(entrants_key_of(root))) {
    for (const Field& item : list->items(R"(["klUCB", "UCB"])"))
      policies.push_back(read_policy(item));
  }
  const FormulaNames used_by_policies = names_used_by(policies);
  std::vector<Swept<GivenProblem>> problems;
  const Field problem = root.require("problem", "[[problem]], and under it means = [0.2, 0.5]");
  for (const Field& item :
       problem.is_table() ? std::vector{problem} : problem.items("[[problem]]")) {
    item.blame([&] { limits::pairs.check(problems.size() + 1); });
    problems.push_back(read_problem(item, problems.size(), path.parent_path(), used_by_policies));
  }
  // This fault comes after the problems' own, since the policies may have strayed into one.
  if (policies.empty())
    root.refuse(R"(the key 'policies' is missing. Add policies = ["klUCB", "UCB"])");
  root.blame([&] { check_size_of_sweeps(policies, problems); });
  experiment.inputs.push_back(path);
  for (Swept<GivenProblem>& swept : problems) {
    if (const TableSource* file = swept.entry.data_file()) experiment.inputs.push_back(file->path);
  }
  expand_sweeps(policies, problems, experiment);
  return experiment;
}

Experiment read_experiment_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  // A pipe has no size to ask for, and may have no end.
  for (std::array<char, 4096> block{}; file && text.size() <= limits::file_size.most;) {
    file.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.is_open() || file.bad()) {
    throw BadInput(fmt::format("{} can't be read: {}. Name an experiment file, in TOML",
                               path.string(), std::generic_category().message(errno)));
  }
  return parse_experiment(std::move(text), path);
}

}  // namespace manyarms
