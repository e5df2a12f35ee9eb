#include "runner/experiment/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <manyarms/error.hpp>
#include <utility>

#include "core/numbers.hpp"
#include "core/text.hpp"
#include "plugins/spec_formulas.hpp"
#include "runner/base/limits.hpp"
#include "runner/experiment/bad_key.hpp"
#include "runner/experiment/game_kind.hpp"
#include "runner/experiment/problem_counts.hpp"

namespace manyarms {

void check_variable_name(std::string_view name) {
  require_input(
      is_formula_name(name),
      fmt::format("{} can't be a variable's name: use letters, digits and _", quote(name)));
  require_input(name != "T", "T is the horizon: set or sweep the key horizon");
  require_input(name != "t" && name != "n" && name != "pi",
                fmt::format("{} has its own meaning in a formula: choose another name", name));
  require_input(find_problem_count(name) == nullptr && !is_choosing_key(name),
                fmt::format("{} is a key of the problem: choose another name", name));
}

bool uses_variable(const GivenProblem& given, std::string_view name) {
  const auto in_formula = [&](const auto& item) { return Formula(item.formula).uses(name); };
  const auto in_spec = [&](const std::string& spec) {
    return !spec.empty() && names_in_formulas(parse_spec(spec)).contains(name);
  };
  const auto in_segment = [&](const GivenSegment& segment) {
    return std::ranges::any_of(segment.formulas, in_formula) || in_spec(segment.family);
  };
  return std::ranges::any_of(given.formulas, in_formula) ||
         std::ranges::any_of(given.segments, in_segment) || in_spec(given.delay_law) ||
         std::ranges::any_of(given.variables, in_formula) ||
         std::ranges::any_of(given.derived, in_formula) || in_spec(given.family) ||
         std::ranges::any_of(given.arms, in_spec) ||
         (given.random_means && in_spec(given.random_means->law)) ||
         (given.features && in_spec(given.features->law)) ||
         (given.context && in_spec(given.context->law)) ||
         (given.theta && in_spec(given.theta->law));
}

Constants constants_of(const GivenProblem& given, std::uint64_t horizon) {
  Constants constants{{"T", static_cast<double>(horizon)}};
  for (const Variable& variable : given.variables) {
    const double value = about("let/" + variable.name,
                               [&] { return finite_value(Formula(variable.formula), constants); });
    constants[variable.name] = value;
  }
  return constants;
}

GivenProblem with_derived_numbers(GivenProblem given, std::uint64_t horizon) {
  if (given.derived.empty()) return given;
  const Constants constants = constants_of(given, horizon);
  for (const DerivedNumber& number : std::exchange(given.derived, {})) {
    about(number.key, [&] { number.set(given, finite_value(Formula(number.formula), constants)); });
  }
  return given;
}

Value with_variables(Value spec, const Constants& constants) {
  for (Value& item : spec.items) {
    const auto found = item.is_word() ? constants.find(item.name) : constants.end();
    item = found != constants.end() ? Value::of(found->second) : with_variables(item, constants);
  }
  return spec;
}

double finite_value(const Formula& formula, const Constants& constants) {
  const double value = evaluate(formula, constants);
  if (std::isfinite(value)) return value;
  throw BadInput(fmt::format("{} comes to {}, not a finite number", quote(formula.text()),
                             std::isnan(value) ? "nan" : to_text(value)));
}

std::uint64_t whole_count(double number, std::string_view what, std::uint64_t least,
                          std::uint64_t most) {
  const double nearest = std::round(number) + 0.0;  // Never −0.
  const bool is_whole = std::abs(number - nearest) <= 1e-14 * std::max(nearest, 1.0);
  const std::uint64_t count = parse_count(to_text(is_whole ? nearest : number), what);
  Limit{what, most}.check(count, least);
  return count;
}

}  // namespace manyarms
