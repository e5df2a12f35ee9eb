#include "plugins/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <manyarms/error.hpp>

#include "core/text.hpp"
#include "plugins/registry.hpp"
#include "plugins/spec_formulas.hpp"

namespace manyarms {
namespace {

using Role = Parameter::Role;
using Type = Parameter::Type;

[[noreturn]] void refuse_value(const Plugin& plugin, const Parameter& parameter,
                               const Value& value) {
  throw BadInput(fmt::format("{}: {} must be {}, not {}", plugin.info.name, parameter.name,
                             expectation(parameter), quote(to_string(value))));
}

bool is_one_of(std::string_view name, const std::vector<std::string>& spellings) {
  const std::string folded = fold_name(name);
  for (const std::string& spelling : spellings) {
    if (fold_name(spelling) == folded) return true;
  }
  return false;
}

bool takes_further_keys(const Parameter& parameter) {
  return parameter.type == Type::further_numbers;
}

std::optional<std::size_t> position_of_key(const Plugin& plugin, std::string_view key) {
  const Parameters& parameters = plugin.info.parameters;
  for (std::size_t p = 0; p < parameters.size(); ++p) {
    if (!takes_further_keys(parameters[p]) && is_one_of(key, names_of(parameters[p]))) return p;
  }
  return std::nullopt;
}

std::vector<std::string> parameter_names(const Plugin& plugin) {
  std::vector<std::string> names;
  for (const Parameter& parameter : plugin.info.parameters) {
    if (!takes_further_keys(parameter)) names.emplace_back(parameter.name);
  }
  return names;
}

[[noreturn]] void refuse_key(const Plugin& plugin, std::string_view key,
                             std::string_view further = "") {
  const std::vector<std::string> names = parameter_names(plugin);
  throw BadInput(sentences(
      {fmt::format("{} has no parameter {}.", plugin.info.name, quote(key)), suggest(key, names),
       "It takes", fmt::format("{}{}", names.empty() ? "none" : join(names, ", "), further)}));
}

bool is_numeric(const Parameter& parameter) {
  return parameter.type == Type::number || parameter.type == Type::integer;
}

/// Where a parameter takes no text, quotes change nothing, except that they may hold a formula.
Value unquoted(const Parameter& parameter, const Value& value) {
  if (value.kind != Value::Kind::text || parameter.type == Type::text) return value;
  try {
    return parse_value(value.name);
  } catch (const BadInput&) {
    if (is_numeric(parameter)) return value;
    throw;
  }
}

/// Checks a number, or works out a formula. A word that can't be one is refused as a word.
double number_for(const Plugin& plugin, const Parameter& parameter, const Value& value,
                  const BindingContext& context) {
  if (value.kind == Value::Kind::text || is_known_formula(value, context)) {
    return value_of_formula(plugin, parameter, value, context);
  }
  if (value.kind != Value::Kind::number) refuse_value(plugin, parameter, value);
  check_number(plugin, parameter, value.number);
  return value.number;
}

Value canonical_word(const Plugin& plugin, const Parameter& parameter, const Value& value) {
  const std::vector<Choice> choices = choices_of(parameter);
  if (value.is_word() && choices.empty()) return value;
  for (const Choice& choice : choices) {
    if (value.is_word() && is_one_of(value.name, choice.spellings)) return Value::word(choice.word);
  }
  refuse_value(plugin, parameter, value);
}

/// The `choices` of a number or an integer are other ways to write None.
bool spells_none(const Parameter& parameter, const Value& value) {
  return value.kind == Value::Kind::none || (is_numeric(parameter) && value.is_word() &&
                                             is_one_of(value.name, split(parameter.choices, ',')));
}

/// None asks for the default, except of an integer with `choices`. There it has a meaning of its
/// own, which those words name: `sparsity=None` is `sparsity=all`, though the default is `auto`.
bool keeps_none(const Parameter& parameter) {
  return parameter.type == Type::integer && *parameter.choices != '\0';
}

bool asks_for_true_sparsity(const Parameter& parameter, const Value& value) {
  return parameter.role == Role::sparsity && value.is_word() && fold_name(value.name) == "auto";
}

bool is_part_of_range(const Parameter& parameter) {
  return parameter.role == Role::lower || parameter.role == Role::amplitude;
}

bool can_be_fitted(const Parameter& parameter) {
  return is_part_of_range(parameter) && parameter.default_value != Parameter::required &&
         std::string_view(parameter.default_value) == "auto";
}

bool gives_range(const Plugin& plugin, const std::vector<const Value*>& given) {
  for (std::size_t p = 0; p < given.size(); ++p) {
    const Parameter& parameter = plugin.info.parameters[p];
    if (given[p] == nullptr || !is_part_of_range(parameter)) continue;
    const Value value = unquoted(parameter, *given[p]);
    if (!spells_none(parameter, value) && fold_name(value.name) != "auto") return true;
  }
  return false;
}

std::unique_ptr<Argument> plain_argument(Value value, std::uint32_t type) {
  auto argument = std::make_unique<Argument>();
  argument->plain = std::move(value);
  argument->crossing = {sizeof(manyarms_value),       type, argument->plain.number,
                        argument->plain.name.c_str(), 0,    nullptr};
  return argument;
}

void append(Argument& list, std::unique_ptr<Argument> item) {
  list.item_pointers.push_back(&item->crossing);
  list.items.push_back(std::move(item));
  list.crossing.count = list.items.size();
  list.crossing.items = list.item_pointers.data();
}

std::unique_ptr<Argument> further_numbers(const Plugin& plugin, Parameter parameter,
                                          const Value& spec, const BindingContext& context) {
  std::map<std::string, double> numbers;
  parameter.type = Type::number;
  for (std::size_t i = 0; i < spec.keys.size(); ++i) {
    const std::string& key = spec.keys[i];
    if (position_of_key(plugin, key)) continue;
    const Value& value = spec.items[i];
    // A wrong formula gets its own message, unless the key looks like a misspelt parameter.
    const bool may_be_formula =
        value.kind == Value::Kind::text && suggest(key, parameter_names(plugin)).empty();
    if (value.kind != Value::Kind::number && !may_be_formula && !is_known_formula(value, context)) {
      refuse_key(plugin, key, ", and other keys with a number or a formula");
    }
    parameter.name = key.c_str();
    if (!numbers.emplace(key, number_for(plugin, parameter, value, context)).second) {
      throw BadInput(fmt::format("{}: {} is given twice", plugin.info.name, key));
    }
  }
  auto list = plain_argument({}, MANYARMS_VALUE_LIST);
  for (const auto& [key, number] : numbers) {
    append(*list, plain_argument({Value::Kind::number, number, key}, MANYARMS_VALUE_NUMBER));
  }
  return list;
}

Value resolved_value(const Argument& argument, const Settled& settled) {
  if (argument.child) return argument.child->spec(settled);
  if (const auto found = settled.find(&argument); found != settled.end()) return found->second;
  if (argument.crossing.type != MANYARMS_VALUE_LIST) return argument.plain;
  Value list{.kind = Value::Kind::list};
  for (const auto& item : argument.items) list.items.push_back(resolved_value(*item, settled));
  return list;
}

class Binder {
 public:
  Binder(const Registry& registry, const BindingContext& context)
      : registry_(registry), context_(context) {}

  std::shared_ptr<const Binding> bind(Kind kind, const Value& written, std::size_t depth) {
    const Value spec = with_preset(registry_, kind, written);
    if (depth > max_spec_depth) {
      throw BadInput(fmt::format("{} is nested beyond the limit on depth, {}", quote(spec.name),
                                 max_spec_depth));
    }
    auto binding = std::make_shared<Binding>();
    const Plugin& plugin = registry_.find(kind, spec.name);
    binding->plugin = &plugin;
    const std::vector<const Value*> given = match_keys(plugin, spec);
    if (context_.is_family) require_open_mean(plugin, given);
    BindingContext context = context_;
    context.is_mapped |= plugin.is_wrapper() && gives_range(plugin, given);
    Binder within(registry_, context);
    for (std::size_t p = 0; p < given.size(); ++p) {
      const Parameter& parameter = plugin.info.parameters[p];
      binding->arguments.push_back(takes_further_keys(parameter)
                                       ? further_numbers(plugin, parameter, spec, context)
                                       : within.argument(plugin, parameter, given[p], depth));
    }
    return binding;
  }

  std::unique_ptr<Argument> argument(const Plugin& plugin, const Parameter& parameter,
                                     const Value* given, std::size_t depth) {
    const Value value = filled_in(plugin, parameter, given);
    if (can_be_fitted(parameter) && value.is_word() && fold_name(value.name) == "auto") {
      if (context_.is_mapped && (given == nullptr || plugin.is_wrapper())) {
        return plain_argument(Value::of(parameter.role == Role::lower ? 0 : 1),
                              MANYARMS_VALUE_NUMBER);
      }
      auto fitted = plain_argument(Value::word("auto"), MANYARMS_VALUE_NONE);
      fitted->is_fitted = true;
      return fitted;
    }
    if (context_.horizon_comes_later && is_numeric(parameter) && !parameter.is_list &&
        parameter.role == Role::none && is_formula_in_horizon(value)) {
      auto formula = plain_argument(Value::text(value.name), MANYARMS_VALUE_NONE);
      formula->follows_horizon = true;
      return formula;
    }
    return parameter.is_list && value.kind != Value::Kind::none
               ? list(plugin, parameter, value, depth)
               : single(plugin, parameter, value, depth);
  }

 private:
  static void require_open_mean(const Plugin& plugin, const std::vector<const Value*>& given) {
    for (std::size_t p = 0; p < given.size(); ++p) {
      const Parameter& parameter = plugin.info.parameters[p];
      if (parameter.role != Role::mean) continue;
      if (given[p] == nullptr) return;
      throw BadInput(fmt::format("the family {} gets {} from the means: leave it out",
                                 plugin.info.name, parameter.name));
    }
    throw BadInput(
        fmt::format("{} has no single mean, so it can't be a family. Give each arm in "
                    "full, with --arm or `arms`",
                    plugin.info.name));
  }

  Value filled_in(const Plugin& plugin, const Parameter& parameter, const Value* given) const {
    if (context_.is_family && parameter.role == Role::mean) return {};
    Value value = given == nullptr ? Value{} : unquoted(parameter, *given);
    const bool unset = spells_none(parameter, value) && !asks_for_true_sparsity(parameter, value);
    if (unset && given != nullptr && keeps_none(parameter)) return {};
    if (unset && parameter.role == Role::horizon && !is_child(parameter)) {
      if (context_.horizon_comes_later) return {};
      if (context_.horizon > 0) return Value::of(static_cast<double>(context_.horizon));
      throw BadInput(fmt::format("{} needs the horizon: give --horizon, or {}=N in its spec",
                                 plugin.info.name, parameter.name));
    }
    if (unset && parameter.role == Role::players && context_.players > 0) {
      return Value::of(static_cast<double>(context_.players));
    }
    if (unset && parameter.default_value == Parameter::required) {
      throw BadInput(fmt::format("{0} needs {1}, {2}: write {0}({1}=...)", plugin.info.name,
                                 parameter.name, expectation(parameter)));
    }
    if (unset) value = unquoted(parameter, parse_value(parameter.default_value));
    if (!asks_for_true_sparsity(parameter, value)) return value;
    if (context_.sparsity) return Value::of(static_cast<double>(*context_.sparsity));
    // A policy that is safe without the count lists `auto` among its ways to write None.
    if (unset && spells_none(parameter, value)) return {};
    throw BadInput(fmt::format(
        "{0}: {1}=auto{2} is the count of positive means, but {3}. Give a "
        "number, as in {0}({1}=2)",
        plugin.info.name, parameter.name, unset ? ", the default," : "", context_.why_no_sparsity));
  }

  std::unique_ptr<Argument> list(const Plugin& plugin, const Parameter& parameter,
                                 const Value& value, std::size_t depth) {
    auto argument = plain_argument({}, MANYARMS_VALUE_LIST);
    for (const Value& written :
         value.kind == Value::Kind::list ? std::span(value.items) : std::span(&value, 1)) {
      const Value item = unquoted(parameter, written);
      if (item.kind == Value::Kind::none) refuse_value(plugin, parameter, value);
      append(*argument, single(plugin, parameter, item, depth));
    }
    return argument;
  }

  std::unique_ptr<Argument> single(const Plugin& plugin, const Parameter& parameter,
                                   const Value& value, std::size_t depth) {
    const auto require = [&](Value::Kind kind) {
      if (value.kind != kind) refuse_value(plugin, parameter, value);
    };
    if (value.kind == Value::Kind::none) return plain_argument({}, MANYARMS_VALUE_NONE);
    switch (parameter.type) {
      case Type::number:
      case Type::integer:
      case Type::further_numbers:
        return plain_argument(Value::of(number_for(plugin, parameter, value, context_)),
                              MANYARMS_VALUE_NUMBER);
      case Type::boolean:
        require(Value::Kind::boolean);
        return plain_argument(value, MANYARMS_VALUE_BOOLEAN);
      case Type::word:
        return plain_argument(canonical_word(plugin, parameter, value), MANYARMS_VALUE_WORD);
      case Type::text:
        if (!value.is_word()) require(Value::Kind::text);
        return plain_argument(Value::text(value.name), MANYARMS_VALUE_TEXT);
      case Type::policy:
      case Type::learner:
        break;
    }
    require(Value::Kind::spec);
    BindingContext context = context_;
    context.horizon_comes_later |= parameter.role == Role::horizon;
    auto child = Binder(registry_, context).bind(*child_kind(parameter), value, depth + 1);
    auto argument = plain_argument(Value::word(child->plugin->info.name), MANYARMS_VALUE_SPEC);
    argument->child = std::move(child);
    argument->parent_sets_horizon = parameter.role == Role::horizon;
    return argument;
  }

  const Registry& registry_;
  const BindingContext& context_;
};

}  // namespace

Value Binding::spec(const Settled& settled) const {
  Value resolved = Value::word(plugin->info.name);
  for (std::size_t p = 0; p < arguments.size(); ++p) {
    const Parameter& parameter = plugin->info.parameters[p];
    if (takes_further_keys(parameter)) {
      for (const auto& item : arguments[p]->items) {
        resolved.keys.push_back(item->plain.name);
        resolved.items.push_back(Value::of(item->plain.number));
      }
      continue;
    }
    Value value = resolved_value(*arguments[p], settled);
    if (parameter.role == Role::mean && value.kind == Value::Kind::none) continue;
    resolved.keys.emplace_back(parameter.name);
    resolved.items.push_back(std::move(value));
  }
  return resolved;
}

bool Binding::needs_context() const {
  bool needs = false;
  for_each_plugin([&](const Plugin& each) { needs = needs || each.info.needs.context; });
  return needs;
}

void Binding::for_each_plugin(const std::function<void(const Plugin&)>& action) const {
  for_each_binding([&](const Binding& binding) { action(*binding.plugin); });
}

void Binding::for_each_binding(const std::function<void(const Binding&)>& action) const {
  action(*this);
  for (const auto& argument : arguments) {
    if (argument->child) argument->child->for_each_binding(action);
    for (const auto& item : argument->items) {
      if (item->child) item->child->for_each_binding(action);
    }
  }
}

std::vector<const Value*> match_keys(const Plugin& plugin, const Value& spec) {
  const Parameters& parameters = plugin.info.parameters;
  std::vector<const Value*> given(parameters.size());
  for (std::size_t i = 0; i < spec.keys.size(); ++i) {
    const std::optional<std::size_t> p = position_of_key(plugin, spec.keys[i]);
    if (!p) {
      if (std::ranges::any_of(parameters, takes_further_keys)) continue;
      refuse_key(plugin, spec.keys[i]);
    }
    if (given[*p] != nullptr) {
      throw BadInput(fmt::format("{}: {} is given twice", plugin.info.name, parameters[*p].name));
    }
    given[*p] = &spec.items[i];
  }
  return given;
}

Value with_preset(const Registry& registry, Kind kind, Value spec) {
  const OtherName* preset = registry.preset(kind, spec.name);
  if (preset == nullptr) return spec;
  const Plugin& plugin = registry.find(kind, spec.name);
  const std::vector<std::string> own_keys = spec.keys;
  const Value defaults = parse_spec(plugin.spec_of(*preset));
  for (std::size_t i = 0; i < defaults.keys.size(); ++i) {
    const std::string& key = defaults.keys[i];
    const auto p = position_of_key(plugin, key);
    if (std::ranges::any_of(own_keys, [&](const std::string& own) {
          return own == key || (p && p == position_of_key(plugin, own));
        })) {
      continue;
    }
    spec.keys.push_back(key);
    spec.items.push_back(defaults.items[i]);
  }
  return spec;
}

std::shared_ptr<const Binding> bind_spec(const Registry& registry, Kind kind, const Value& spec,
                                         const BindingContext& context) {
  return Binder(registry, context).bind(kind, spec, 1);
}

void check_default(const Registry& registry, const Plugin& plugin, const Parameter& parameter,
                   const BindingContext& context) {
  if (parameter.default_value == Parameter::required) return;
  Binder(registry, context).argument(plugin, parameter, nullptr, 1);
}

void check_number(const Plugin& plugin, const Parameter& parameter, double number) {
  const bool whole = number == std::floor(number) && std::abs(number) <= 0x1p53;
  if (!is_within_bounds(parameter, number) || (parameter.type == Type::integer && !whole)) {
    refuse_value(plugin, parameter, Value::of(number));
  }
}

}  // namespace manyarms
