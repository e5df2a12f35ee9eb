#pragma once

#include <manyarms/abi.h>

#include <array>
#include <manyarms/context.hpp>
#include <manyarms/notes.hpp>
#include <manyarms/problem.hpp>
#include <manyarms/record.hpp>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plugins/binding.hpp"

namespace manyarms {

/// One plugin instance, with the `manyarms_host` that serves it and the children that it has made.
/// At the top of each tree stands a root, which has no plugin.
class Host {
 public:
  /// The context of a problem that has none.
  alignas(64) static constexpr std::array<double, ContextLayout::padding> intercept_alone{1};

  /// What a tree's instances share.
  struct Shared {
    std::string failure;
    std::optional<manyarms_truth> truth;
    std::optional<manyarms_means> means;
    std::optional<ContextLayout> layout;
    const void* context = intercept_alone.data();
    Settled settled;
  };

  /// Stands in for the value of every parameter that has a role.
  struct Override {
    Parameter::Role role;
    double number;
  };

  explicit Host(Shared& shared);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// Makes an instance, which lives until `destroy_child` or this host's end. `problem` is null for
  /// an arm. Throws BadInput if the plugin refuses.
  const manyarms_child* add_child(const Binding& binding, const Problem* problem,
                                  std::optional<Override> override_with = {});

  /// Gathers the warnings of every instance in the tree.
  void warn(const Truth& truth, Notes& warnings) const;

  [[nodiscard]] const manyarms_host* crossing() const { return &crossing_; }

 private:
  /// What an instance is told of its problem. An arm has none.
  struct Told {
    Problem problem;
    manyarms_problem crossing{};
    manyarms_conditions conditions{};
    manyarms_goal goal{};
    manyarms_context context{};
    Scale scale{0, 1};  ///< How the instance maps the rewards that it is given.
    /// The values of the parameters that the host has fitted, or worked out for this horizon.
    std::map<const Argument*, manyarms_value> fitted{};
  };

  static Host& of(const manyarms_host* host) { return *static_cast<Host*>(host->context); }
  static const manyarms_value* argument(const manyarms_host* host, const char* name) noexcept;
  static void settle(const manyarms_host* host, const char* name,
                     const manyarms_value* value) noexcept;
  static manyarms_status create_child(const manyarms_host* host, const manyarms_value* spec,
                                      const manyarms_problem* problem,
                                      const manyarms_child** child) noexcept;
  static void destroy_child(const manyarms_host* host, const manyarms_child* child) noexcept;
  static const void* get_extension(const manyarms_host* host, const char* id) noexcept;

  void tell(const Problem& problem);
  void tell_layout(const Host& parent, const Problem& problem);
  void create();
  [[nodiscard]] const Argument& child_argument(const manyarms_value* spec) const;

  manyarms_host crossing_;
  Shared& shared_;
  const Binding* binding_ = nullptr;
  std::unique_ptr<Told> told_;
  Parameter::Role overridden_ = Parameter::Role::none;
  manyarms_value override_{};
  manyarms_child instance_{};  // Its descriptor is null until the plugin has been created.
  std::vector<std::unique_ptr<Host>> children_;
};

}  // namespace manyarms
