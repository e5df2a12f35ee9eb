// The candidate is the plugin under check, with the parameters that it is tried with.
#pragma once

#include <memory>
#include <vector>

#include "plugins/binding.hpp"
#include "plugins/registry.hpp"
#include "runner/authoring/isolation.hpp"
#include "runner/authoring/trial_contexts.hpp"

namespace manyarms::conformance {

struct Candidate {
  const Registry& registry;
  const Plugin& plugin;
  Value spec;
  CallSite& call_site;
  std::vector<TrialLayout> layouts{};  ///< A contextual policy is tried on these.

  [[nodiscard]] std::shared_ptr<const Binding> bind(const BindingContext& context) const {
    return bind_spec(registry, plugin.kind, spec, context);
  }
};

/// Returns a context that lets any horizon and any `auto` be filled in.
BindingContext ample_context();

/// Finds the plugins of any kind that have the spec's name and all its keys. Throws BadInput if
/// there is none.
std::vector<const Plugin*> plugins_named(const Registry& registry, const Value& spec);

/// Lists ways to complete a spec, with the likeliest first. Each guesses the required parameters
/// that it leaves out, and makes a sparsity `auto`. Throws BadInput if no plugin can stand in for a
/// child.
std::vector<Value> completions(const Registry& registry, const Plugin& plugin, const Value& spec);

/// Throws if the parameter table contradicts itself.
void check_schema(const Registry& registry, const Plugin& plugin);

}  // namespace manyarms::conformance
