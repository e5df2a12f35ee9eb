// A number in a spec may be a formula: `SWUCB(tau="2*sqrt(T*log(T))")`, or `Gaussian(sigma=s)`.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "core/spec.hpp"
#include "plugins/binding.hpp"

namespace manyarms {

using FormulaNames = std::set<std::string, std::less<>>;

/// The names that the formulas in a value use, at any depth. It needs no plugin, so it takes any
/// word or text for a formula if it can be one. Text in `n` or `t` can't: that is an index.
FormulaNames names_in_formulas(const Value& value);

/// Whether a value that is given for a number is a formula whose names are all known.
bool is_known_formula(const Value& value, const BindingContext& context);

/// Whether a value is a formula in T alone, which can be worked out for each of a wrapper's
/// guesses.
bool is_formula_in_horizon(const Value& value);

/// The number that a word or a text comes to. It is rounded to the nearest whole number if the
/// parameter takes no other. Throws BadInput unless the parameter takes it.
double value_of_formula(const Plugin& plugin, const Parameter& parameter, const Value& value,
                        const BindingContext& context);

}  // namespace manyarms
