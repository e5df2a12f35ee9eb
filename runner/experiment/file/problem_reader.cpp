#include "runner/experiment/file/problem_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "runner/experiment/file/derivable.hpp"
#include "runner/experiment/file/recorded_data.hpp"
#include "runner/experiment/file/source_readers.hpp"
#include "runner/experiment/game_kind.hpp"
#include "runner/experiment/problem_counts.hpp"
#include "runner/experiment/source_keys.hpp"
#include "runner/experiment/variables.hpp"

namespace manyarms {
namespace {

namespace fs = std::filesystem;

void read_variables(const Field& field, GivenProblem& entry) {
  for (const Field& member : field.members("{ gap = 0.1, K = 10 }")) {
    Variable& variable = entry.variables.emplace_back();
    variable.name = member.key();
    member.blame([&] { check_variable_name(variable.name); });
    variable.formula = member.formula();
    entry.places["let/" + variable.name] = member.place();
  }
}

void read_problem_count(const Field& field, const ProblemCount& count, GivenProblem& entry) {
  // Formulas may use the horizon, as T, so it can't be one.
  if (count.key == "horizon") return count.set(entry, field.count(count.least, count.most));
  read_derivable_count(field, std::string(count.key), count.least, count.most, entry, count.set);
}

/// Whether the problem gives this name a value, in `let` or in `sweep`.
bool has_variable(const Field& problem, const std::string& name) {
  return std::ranges::any_of(std::array{"let", "sweep"}, [&](const char* key) {
    const std::optional<Field> table = problem.find(key);
    return table && table->is_table() && table->find(name);
  });
}

/// Whether a delay is an arm's spec, and not a formula. `Poisson(20)` is a spec with a fault, and a
/// bare word is a spec unless it reads as a formula in the problem's variables.
bool is_delay_law(const Field& delay, const Field& problem) {
  if (!delay.is_text()) return false;
  try {
    const Formula formula(delay.any_text());
    return delay.value().is_word() &&
           !std::ranges::all_of(formula.names(), [&](const std::string& name) {
             return name == "T" || has_variable(problem, name);
           });
  } catch (const BadInput&) {
    // No function of a formula starts with a capital, and no formula is one word.
    const std::string_view text = trim(delay.any_text());
    const std::string_view name = text.substr(0, text.find('('));
    return delay.value().kind == Value::Kind::spec ||
           (name != text && is_formula_name(name) && name.front() >= 'A' && name.front() <= 'Z');
  }
}

void read_setting(const Field& field, const ProblemKey& key, GivenProblem& entry) {
  using Type = Parameter::Type;
  const std::string name(field.key());
  const Parameter& parameter = key.parameter;
  const bool is_number = parameter.type == Type::number || parameter.type == Type::integer;
  if (is_number && !parameter.is_list && field.is_text()) {
    entry.settings[name] = Value();
    return read_derivable(field, name, entry, [name](GivenProblem& given, double number) {
      set_key(given, name, Value::of(number));
    });
  }
  const Value value = key.is_table() ? Value::text(field.text()) : field.value();
  field.blame([&] { set_key(entry, name, value); });
}

/// A swept name that a formula uses is a variable, whether or not `let` gives it a value.
void declare_swept_variables(const Field& field, const FormulaNames& used_by_policies,
                             GivenProblem& entry) {
  const std::optional<Field> sweep = field.find("sweep");
  if (!sweep) return;
  for (const Field& list : sweep->members("{ name = [1, 2, 4] }")) {
    const std::string name(list.key());
    const bool is_declared = std::ranges::count(entry.variables, name, &Variable::name) > 0;
    const bool is_used = uses_variable(entry, name) || used_by_policies.contains(name);
    if (is_declared && !is_used) {
      list.refuse(
          fmt::format("no formula uses the variable {}, so sweeping it would change nothing. Use "
                      "it, or take it out of let",
                      name));
    }
    if (is_declared || (!is_used && name != "T")) continue;
    list.blame([&] { check_variable_name(name); });
    entry.variables.insert(entry.variables.begin(), Variable{name, "0"});
  }
}

/// A key that is neither the problem's own nor a variable is a parameter of its family.
Value read_problem_point(const Field& item, const GivenProblem& entry) {
  if (item.key() == "delay" && item.is_text()) return parse_spec(item.spec());
  if (const ProblemCount* count = find_problem_count(item.key())) {
    return Value::of(static_cast<double>(item.count(count->least, count->most)));
  }
  if (std::ranges::count(entry.variables, item.key(), &Variable::name) > 0) {
    return Value::of(item.number());
  }
  if ((entry.features || entry.context) &&
      std::ranges::count(split("arms, dimension, correlation, sparsity", ','), item.key()) > 0) {
    item.refuse(fmt::format(R"({0} is swept through a variable. Write {0} = "x", and sweep x)",
                            item.key()));
  }
  if (const ProblemKey* key = find_kind_key(item.key()); key != nullptr && !key->is_table()) {
    const Value value = item.value();
    return item.blame([&] { return checked_setting(*key, value); });
  }
  if (std::ranges::find(problem_keys(), item.key()) != problem_keys().end()) {
    item.refuse(
        fmt::format("{} can't be swept. Sweep a variable of let, zeros, horizon, delay, batch, a "
                    "key of the game or a parameter of the family, or write a [[problem]] for each "
                    "value",
                    item.key()));
  }
  return item.value();
}

void check_problem_keys(const Field& field) {
  for (const Field& member : field.members("[[problem]]")) {
    if (is_entrants_key(member.key()) || member.key() == "seed" || member.key() == "repetitions" ||
        member.key() == "max_repetitions" || member.key() == "baseline") {
      member.refuse(
          fmt::format("{} is for all problems: move it above the first [[problem]]", member.key()));
    }
  }
  field.allow_keys("a problem", problem_keys());
}

}  // namespace

bool is_entrants_key(std::string_view key) {
  return std::ranges::count(game_kinds(), key, &GameKind::entrants) > 0;
}

const std::vector<std::string>& problem_keys() {
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> all{"name", "family"};
    const auto add = [&](std::string_view key) {
      if (std::ranges::count(all, key) == 0) all.emplace_back(key);
    };
    for (const SourceKey& source : source_keys()) {
      add(source.key);
      for (const std::string& key : split(source.other_keys, ',')) add(key);
    }
    for (const char* key : {"horizon", "shuffle", "delay", "batch"}) add(key);
    for (const GameKind* kind : game_kinds()) {
      for (const ProblemKey& key : kind->keys) add(key.parameter.name);
    }
    all.insert(all.end(), {"let", "sweep"});
    return all;
  }();
  return keys;
}

Swept<GivenProblem> read_problem(const Field& field, std::size_t position, const fs::path& folder,
                                 const FormulaNames& used_by_policies) {
  check_problem_keys(field);
  GivenProblem entry{
      .name = fmt::format("problem {}", position + 1), .folder = folder, .origin = field.place()};
  for (const Field& member : field.members("")) {
    const std::string key(member.key());
    entry.places[key] = member.place();
    if (key == "name") entry.name = member.text();
    if (key == "let") read_variables(member, entry);
    if (key == "family") entry.family = member.spec();
    for (const SourceKey& source : source_keys()) {
      if (key == source.key) source.read(member, field, entry);
    }
    if (const ProblemKey* own = find_kind_key(key)) read_setting(member, *own, entry);
    if (key == "shuffle") entry.shuffle = member.boolean();
    if (key == "delay" && is_delay_law(member, field)) {
      entry.delay_law = member.spec();
    } else if (const ProblemCount* count = find_problem_count(key)) {
      read_problem_count(member, *count, entry);
    }
  }
  read_table_keys(field, entry);
  read_model_keys(field, entry);
  if (const auto rested = field.find("rested"); rested && entry.markov.empty()) {
    rested->refuse(
        "rested is for markov arms. A formula is rested if it uses n, and restless if it uses t");
  }
  declare_swept_variables(field, used_by_policies, entry);
  std::vector<Axis> axes =
      read_axes(field, [&](const Field& item) { return read_problem_point(item, entry); });
  return {std::move(entry), std::move(axes)};
}

}  // namespace manyarms
