#include "plugins/host.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <manyarms/detail/crossing.hpp>

#include "core/lanes.hpp"
#include "plugins/reward_range.hpp"
#include "plugins/spec_formulas.hpp"

namespace manyarms {
namespace {

std::optional<std::size_t> position_of(const Binding& binding, const char* name) {
  const Parameters& parameters = binding.plugin->info.parameters;
  for (std::size_t p = 0; p < parameters.size(); ++p) {
    if (std::strcmp(parameters[p].name, name) == 0) return p;
  }
  return std::nullopt;
}

manyarms_value crossing_number(double number) {
  return {sizeof(manyarms_value), MANYARMS_VALUE_NUMBER, number, "", 0, nullptr};
}

void warn_of_two_maps(const Binding& parent, Notes& warnings) {
  if (!maps_rewards(parent)) return;
  parent.for_each_binding([&](const Binding& child) {
    if (&child == &parent || !maps_rewards(child)) return;
    const std::string text = fmt::format(
        "{0} and its child {1} both have lower or amplitude set, so the child's rewards are mapped "
        "twice. Set them on {0} only",
        parent.plugin->info.name, child.plugin->info.name);
    warnings.text("mapping", text.c_str());
  });
}

}  // namespace

Host::Host(Shared& shared)
    : crossing_{sizeof crossing_,
                this,
                nullptr,
                argument,
                settle,
                [](const manyarms_host* host, const char* message) noexcept {
                  of(host).shared_.failure = message == nullptr ? "" : message;
                },
                [](const manyarms_host* host) noexcept {
                  const std::string& failure = of(host).shared_.failure;
                  return failure.empty() ? "the plugin failed, and gave no reason"
                                         : failure.c_str();
                },
                create_child,
                destroy_child,
                get_extension},
      shared_(shared) {}

Host::~Host() {
  if (instance_.descriptor != nullptr) instance_.descriptor->destroy(instance_.self);
}

const manyarms_child* Host::add_child(const Binding& binding, const Problem* problem,
                                      std::optional<Override> override_with) {
  auto child = std::make_unique<Host>(shared_);
  child->binding_ = &binding;
  if (override_with) {
    child->overridden_ = override_with->role;
    child->override_ = crossing_number(override_with->number);
    for (const Parameter& parameter : binding.plugin->info.parameters) {
      if (parameter.role == override_with->role && !is_child(parameter)) {
        check_number(*binding.plugin, parameter, override_with->number);
      }
    }
  }
  if (problem != nullptr) {
    child->tell(*problem);
    child->tell_layout(*this, *problem);
  }
  child->create();
  return &children_.emplace_back(std::move(child))->instance_;
}

void Host::tell(const Problem& problem) {
  told_ = std::make_unique<Told>(Told{problem});
  const FittedScale fitted = fit_scale(*binding_, problem);
  if (binding_->plugin->is_wrapper()) {
    // It passes on the rewards as they are, unless the user gave it a range. Its children fit
    // themselves, so that each plays as it would alone.
    const RewardRange range = range_of(*binding_);
    told_->scale = {range.lower, range.amplitude};
  } else {
    told_->problem = fitted.problem;
    told_->scale = fitted.scale;
    // Under an override the spec doesn't show the family that the plugin derived. So a range in it
    // would read back as a choice of Bernoulli, where `auto` reads back as it is.
    const bool is_shown =
        overridden_ == Parameter::Role::none || fitted.problem.high == problem.high;
    for (std::size_t p = 0; p < binding_->arguments.size(); ++p) {
      const Argument* argument = binding_->arguments[p].get();
      if (!argument->is_fitted) continue;
      const Parameter& parameter = binding_->plugin->info.parameters[p];
      const double number =
          parameter.role == Parameter::Role::lower ? fitted.scale.lower : fitted.scale.amplitude;
      check_number(*binding_->plugin, parameter, number);
      told_->fitted[argument] = crossing_number(number);
      if (is_shown) shared_.settled.try_emplace(argument, Value::of(number));
    }
  }
  for (std::size_t p = 0; p < binding_->arguments.size(); ++p) {
    const Argument* argument = binding_->arguments[p].get();
    if (!argument->follows_horizon) continue;
    const Plugin& plugin = *binding_->plugin;
    told_->fitted[argument] = crossing_number(value_of_formula(
        plugin, plugin.info.parameters[p], argument->plain, {.horizon = problem.horizon}));
  }
  told_->crossing = detail::to_c(told_->problem);
  told_->conditions = detail::to_c(Conditions::of(told_->problem));
  told_->goal = {sizeof(manyarms_goal), problem.goal.delta, problem.goal.epsilon,
                 problem.goal.is_proved ? 1U : 0U};
  crossing_.problem = &told_->crossing;
}

void Host::tell_layout(const Host& parent, const Problem& problem) {
  ContextLayout layout = shared_.layout.value_or(ContextLayout{});
  if (!shared_.layout) {
    layout.sigma = problem.family == "gaussian" ? std::sqrt(problem.variance) : 0;
  } else if (parent.told_) {
    layout.sigma = parent.told_->context.sigma / parent.told_->scale.amplitude;
  }
  const auto flag = [](bool value) { return value ? 1U : 0U; };
  told_->context = {sizeof(manyarms_context),  layout.dimension,      layout.stride(),
                    flag(layout.has_arm_rows), flag(layout.is_fixed), flag(layout.has_intercept),
                    flag(layout.is_single),    layout.sigma,          layout.memory,
                    &shared_.context};
}

void Host::create() {
  const Plugin& plugin = *binding_->plugin;
  void* self = nullptr;
  const manyarms_status status = plugin.descriptor->create(&crossing_, &self);
  if (status != MANYARMS_OK) {
    shared_.failure = fmt::format("{}: {}", plugin.info.name, crossing_.last_failure(&crossing_));
    detail::throw_failure(&crossing_, status);
  }
  const Scale scale = told_ ? told_->scale : Scale(0, 1);
  instance_ = {sizeof instance_, plugin.descriptor, self, scale.lower, scale.amplitude};
}

void Host::warn(const Truth& truth, Notes& warnings) const {
  if (instance_.descriptor != nullptr && instance_.descriptor->get_extension != nullptr) {
    const auto* table = static_cast<const manyarms_warnings*>(
        instance_.descriptor->get_extension(instance_.self, MANYARMS_EXT_WARNINGS));
    const manyarms_truth crossing_truth = detail::to_c(truth);
    const manyarms_notes notes = detail::to_c(warnings);
    if (table != nullptr) {
      detail::require_ok(&crossing_, table->warn(instance_.self, &crossing_truth, &notes));
    }
  }
  if (binding_ != nullptr) warn_of_two_maps(*binding_, warnings);
  for (const auto& child : children_) child->warn(truth, warnings);
}

const manyarms_value* Host::argument(const manyarms_host* host, const char* name) noexcept {
  const Host& self = of(host);
  const auto p = position_of(*self.binding_, name);
  if (!p) return nullptr;
  const Parameter& parameter = self.binding_->plugin->info.parameters[*p];
  const bool can_override = parameter.role != Parameter::Role::none && !is_child(parameter);
  if (can_override && parameter.role == self.overridden_) return &self.override_;
  const Argument* own = self.binding_->arguments[*p].get();
  return self.told_ && self.told_->fitted.contains(own) ? &self.told_->fitted.at(own)
                                                        : &own->crossing;
}

void Host::settle(const manyarms_host* host, const char* name,
                  const manyarms_value* value) noexcept {
  const Host& self = of(host);
  const auto p = position_of(*self.binding_, name);
  // What is derived from an override holds for this instance only, so the spec doesn't show it.
  if (!p || self.overridden_ != Parameter::Role::none) return;
  const Argument* unset = self.binding_->arguments[*p].get();
  if (unset->crossing.type != MANYARMS_VALUE_NONE) return;
  self.shared_.settled.try_emplace(unset, value->type == MANYARMS_VALUE_WORD
                                              ? Value::word(value->text)
                                              : Value::of(value->number));
}

const Argument& Host::child_argument(const manyarms_value* spec) const {
  for (const auto& own : binding_->arguments) {
    if (own->child && &own->crossing == spec) return *own;
    for (const auto& item : own->items) {
      if (item->child && &item->crossing == spec) return *item;
    }
  }
  throw std::logic_error("a child can only be made from one of the instance's own spec arguments");
}

manyarms_status Host::create_child(const manyarms_host* host, const manyarms_value* spec,
                                   const manyarms_problem* problem,
                                   const manyarms_child** child) noexcept {
  return detail::guarded(host, [&] {
    Host& self = of(host);
    if (!self.told_ || problem == nullptr || !MANYARMS_HAS(manyarms_problem, problem, arms)) {
      throw std::logic_error("a child needs a problem, with its size set");
    }
    Problem told = detail::from_c(*problem);
    if (!MANYARMS_HAS(manyarms_problem, problem, rarity)) {
      told.deviation = self.told_->problem.deviation / self.told_->scale.amplitude;
      told.delay = self.told_->problem.delay;
      told.batch = self.told_->problem.batch;
      told.rarity = self.told_->problem.rarity;
    }
    told.goal = self.told_->problem.goal;
    told.goal.epsilon /= self.told_->scale.amplitude;
    const Argument& given = self.child_argument(spec);
    std::optional<Override> horizon;
    if (given.parent_sets_horizon || told.horizon != self.told_->problem.horizon ||
        self.overridden_ == Parameter::Role::horizon) {
      horizon = Override{Parameter::Role::horizon, static_cast<double>(told.horizon)};
    }
    *child = self.add_child(*given.child, &told, horizon);
  });
}

void Host::destroy_child(const manyarms_host* host, const manyarms_child* child) noexcept {
  std::erase_if(of(host).children_, [&](const auto& own) { return &own->instance_ == child; });
}

const void* Host::get_extension(const manyarms_host* host, const char* id) noexcept {
  const Host& self = of(host);
  // These come first, since an oracle asks for them in every round.
  if (const Shared& shared = self.shared_; self.binding_->plugin->info.needs.true_means) {
    if (std::strcmp(id, MANYARMS_HOST_MEANS) == 0) return shared.means ? &*shared.means : nullptr;
    if (std::strcmp(id, MANYARMS_HOST_TRUTH) == 0) return shared.truth ? &*shared.truth : nullptr;
  }
  if (std::strcmp(id, MANYARMS_HOST_CONDITIONS) == 0) {
    return self.told_ ? &self.told_->conditions : nullptr;
  }
  if (std::strcmp(id, detail::Lanes::id) == 0) return &widest_lanes();
  if (std::strcmp(id, MANYARMS_HOST_GOAL) == 0) return self.told_ ? &self.told_->goal : nullptr;
  if (std::strcmp(id, Plugin::source_id) == 0) return self.binding_->plugin->source.get();
  if (std::strcmp(id, MANYARMS_HOST_CONTEXT) == 0) {
    return self.told_ && self.binding_->plugin->info.needs.context ? &self.told_->context : nullptr;
  }
  return nullptr;
}

}  // namespace manyarms
