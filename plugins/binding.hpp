// Checks a spec against its plugin's parameter table, and fills in defaults and facts.
#pragma once

#include <manyarms/abi.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/evaluator.hpp"
#include "core/spec.hpp"
#include "plugins/plugin.hpp"

namespace manyarms {

class Registry;
struct Binding;

/// What the host knows of the problem, for parameters whose role asks for it.
struct BindingContext {
  std::uint64_t horizon = 0;              ///< 0 if unknown.
  std::optional<std::size_t> sparsity{};  ///< What `auto` means.
  std::string why_no_sparsity = "the true means are unknown";
  bool horizon_comes_later = false;  ///< A wrapper will give it, so it is left None.
  bool is_family = false;     ///< An arm's spec whose mean is left open, to be set for each arm.
  std::uint64_t players = 0;  ///< It is 0 unless the problem has some.
  /// The user gave a wrapper its range, so nothing within that wrapper maps the rewards again.
  bool is_mapped = false;
  Constants variables{};  ///< A number that is given as a formula may use these, beside T.
};

/// A checked value, in both its forms. It never moves, since `crossing` points into it.
struct Argument {
  Value plain;  ///< A number, boolean, word, text or None. A further number has its key as `name`.
  std::shared_ptr<const Binding> child;
  bool parent_sets_horizon = false;  ///< Whether the wrapper always sets this child's horizon.
  bool is_fitted = false;            ///< Whether it is a `lower` or an `amplitude` that is `auto`.
  bool follows_horizon = false;      ///< Whether it is a formula in the T that a wrapper will give.
  std::vector<std::unique_ptr<const Argument>> items;
  std::vector<const manyarms_value*> item_pointers;
  manyarms_value crossing{};
};

/// Values that plugins derived for parameters that were None.
using Settled = std::map<const Argument*, Value>;

/// A plugin with a value for each of its parameters, in the table's order. Threads may share it.
struct Binding {
  const Plugin* plugin = nullptr;
  std::vector<std::unique_ptr<const Argument>> arguments;

  /// The resolved spec.
  [[nodiscard]] Value spec(const Settled& settled = {}) const;
  /// Each calls `action` for this one and, at any depth, its children.
  void for_each_binding(const std::function<void(const Binding&)>& action) const;
  void for_each_plugin(const std::function<void(const Plugin&)>& action) const;
  /// Whether it, or any child, is a contextual policy.
  [[nodiscard]] bool needs_context() const;
};

/// Throws BadInput. The registry must outlive the result.
std::shared_ptr<const Binding> bind_spec(const Registry& registry, Kind kind, const Value& spec,
                                         const BindingContext& context);

/// The values that a spec gives, by their parameter's position; null where it gives none. Throws
/// BadInput for an unknown or repeated key. Further numbers are passed over.
std::vector<const Value*> match_keys(const Plugin& plugin, const Value& spec);

/// The spec, with the arguments of the preset that it names, if any, where it gives none of its
/// own.
Value with_preset(const Registry& registry, Kind kind, Value spec);

/// Throws BadInput if a parameter doesn't take its own default.
void check_default(const Registry& registry, const Plugin& plugin, const Parameter& parameter,
                   const BindingContext& context);

/// Throws BadInput unless a number or integer parameter takes this value.
void check_number(const Plugin& plugin, const Parameter& parameter, double number);

}  // namespace manyarms
