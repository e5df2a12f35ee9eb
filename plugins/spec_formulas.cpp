#include "plugins/spec_formulas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <manyarms/error.hpp>
#include <optional>

#include "core/text.hpp"

namespace manyarms {
namespace {

std::optional<Formula> formula_in(const Value& value) {
  if (!value.is_word() && value.kind != Value::Kind::text) return std::nullopt;
  try {
    return Formula(value.name);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

Constants constants_in(const BindingContext& context) {
  Constants constants = context.variables;
  if (context.horizon > 0) constants["T"] = static_cast<double>(context.horizon);
  return constants;
}

double evaluate_in(const Formula& formula, const BindingContext& context) {
  const Constants constants = constants_in(context);
  if (formula.uses("T") && context.horizon_comes_later) {
    throw BadInput(
        "its wrapper guesses the horizon, so only a plain number's formula may use T, and then no "
        "other variable. Write the others as numbers");
  }
  if (formula.uses("T") && !constants.contains("T")) {
    throw BadInput("T is the horizon, and none is given. Give it, or a number");
  }
  return evaluate(formula, constants);
}

}  // namespace

FormulaNames names_in_formulas(const Value& value) {
  FormulaNames names;
  if (const auto formula = formula_in(value);
      formula && !formula->uses("n") && !formula->uses("t")) {
    for (const std::string& name : formula->names()) names.insert(name);
  }
  for (const Value& item : value.items) names.merge(names_in_formulas(item));
  return names;
}

bool is_known_formula(const Value& value, const BindingContext& context) {
  const std::optional<Formula> formula = formula_in(value);
  return formula && std::ranges::all_of(formula->names(), [&](const std::string& name) {
           return name == "T" || name == "pi" || context.variables.contains(name);
         });
}

bool is_formula_in_horizon(const Value& value) {
  return is_known_formula(value, {}) && formula_in(value)->uses("T");
}

double value_of_formula(const Plugin& plugin, const Parameter& parameter, const Value& value,
                        const BindingContext& context) {
  double number = 0;
  try {
    number = evaluate_in(Formula(value.name), context);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}: {}", plugin.info.name, parameter.name, error.what()));
  }
  const bool is_whole = parameter.type == Parameter::Type::integer;
  const double taken = is_whole ? std::round(number) + 0.0 : number;  // It is never −0.
  if (std::isfinite(taken) && is_within_bounds(parameter, taken) &&
      (!is_whole || std::abs(taken) <= 0x1p53)) {
    return taken;
  }
  throw BadInput(fmt::format("{}: {} must be {}, and {} comes to {}", plugin.info.name,
                             parameter.name, expectation(parameter), quote(value.name),
                             std::isnan(number) ? "nan" : to_text(number)));
}

}  // namespace manyarms
