#include "plugins/python/classes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <manyarms/detail/crossing.hpp>
#include <manyarms/detail/host_setup.hpp>
#include <optional>
#include <span>
#include <vector>

#include "plugins/plugin.hpp"
#include "plugins/python/hosting.hpp"
#include "plugins/python/session.hpp"

namespace manyarms::python {
namespace {

std::string text_of_value(const manyarms_value& value) {
  if (value.type == MANYARMS_VALUE_NUMBER || value.type == MANYARMS_VALUE_BOOLEAN) {
    return to_text(value.number);
  }
  if (value.type != MANYARMS_VALUE_LIST) return value.text;
  std::string text;
  for (const manyarms_value* item : std::span(value.items, value.count)) {
    text += to_text(item->number) + ' ';
  }
  return text;
}

std::int64_t as_signed(std::uint64_t number) { return static_cast<std::int64_t>(number); }

/// An instance of any kind. Each start makes a new Python object.
class PythonInstance {
 public:
  explicit PythonInstance(const manyarms_host* host)
      : host_(host),
        class_(*static_cast<const Class*>(host->get_extension(host, Plugin::source_id))),
        session_(Session::open(class_.origin)) {
    for (const Parameter& parameter : class_.parameters) {
      const manyarms_value& value = *host->argument(host, parameter.name);
      if (value.type == MANYARMS_VALUE_NONE) continue;
      arguments_ += std::string(parameter.name) + '\0' + text_of_value(value) + '\0';
    }
    if (can("context")) ask_for_contexts();
    // A trial game lets the class refuse its parameters before anything runs.
    if (host->problem != nullptr && !plays_games()) start({});
  }

  static PythonInstance& of(void* self) { return *static_cast<PythonInstance*>(self); }

  static manyarms_status start_game(void* self, const manyarms_key* key) {
    return detail::guarded(of(self).host_, [&] { of(self).start(*key); });
  }

  static manyarms_status call(void* self, const Request& request, double* number = nullptr) {
    PythonInstance& instance = of(self);
    return detail::guarded(instance.host_, [&] {
      if (!instance.has_started_) instance.start({});
      if (instance.context_ && request.what != Ask::allow && request.what != Ask::forget) {
        instance.show_context();
      }
      const double answer = instance.session_->call(request);
      if (number != nullptr) *number = answer;
    });
  }

  /// A player declines with -1, which becomes MANYARMS_NO_ARM.
  static manyarms_status choose(void* self, std::size_t* arm) {
    double number = 0;
    const manyarms_status status = call(self, {Ask::choice}, &number);
    *arm = static_cast<std::size_t>(static_cast<std::int64_t>(std::clamp(number, -1e18, 1e18)));
    return status;
  }

  [[nodiscard]] bool can(std::string_view ability) const { return class_.can(ability); }

 protected:
  /// The answer's body is an arm's law.
  Answer start(const manyarms_key& key) {
    has_started_ = true;
    const std::size_t arms = host_->problem == nullptr ? 0 : host_->problem->arms;
    return session_->ask({Ask::start, class_.origin.position, as_signed(arms)},
                         bytes_of(key) + arguments_);
  }

  const manyarms_host* host_;
  const Class& class_;
  std::unique_ptr<Session> session_;

 private:
  /// The shape goes with the arguments, under a name that no parameter can have.
  void ask_for_contexts() {
    context_ = detail::HostSetup(host_).context();
    const std::size_t rows = context_->has_arm_rows ? host_->problem->arms : 1;
    entries_.resize(rows * context_->dimension);
    arguments_ += std::string("context shape") + '\0' +
                  (context_->has_arm_rows ? std::to_string(rows) + ' ' : "") +
                  std::to_string(context_->dimension) + '\0';
  }

  void show_context() {
    for (std::size_t row = 0; row * context_->dimension < entries_.size(); ++row) {
      context_->copy_row(row, std::span(entries_).subspan(row * context_->dimension));
    }
    session_->show(entries_);
  }

  std::optional<Context> context_;
  std::vector<double> entries_;  // The context in hand, without its padding.
  std::string arguments_;
  bool has_started_ = false;
};

constexpr manyarms_policy policy_methods{
    sizeof policy_methods, PythonInstance::start_game,
    [](void* self, std::int64_t /*number*/, std::size_t* arm) {
      return PythonInstance::choose(self, arm);
    },
    [](void* self, std::size_t arm, double reward, std::int64_t /*number*/) {
      return PythonInstance::call(self, {Ask::reward, as_signed(arm), 0, reward});
    }};

const void* policy_extension(void* instance, const char* name) {
  static constexpr manyarms_index index{
      sizeof index, 0, [](void* self, std::size_t arm, std::uint64_t t, double* value) {
        return PythonInstance::call(self, {Ask::index, as_signed(arm), as_signed(t)}, value);
      }};
  static constexpr manyarms_subset subset{
      sizeof subset, [](void* self, std::size_t arm, std::uint32_t allowed) {
        return PythonInstance::call(self, {Ask::allow, as_signed(arm), allowed});
      }};
  static constexpr manyarms_forget forget{
      sizeof forget, [](void* self, std::size_t arm) {
        return PythonInstance::call(self, {Ask::forget, as_signed(arm)});
      }};
  const PythonInstance& policy = PythonInstance::of(instance);
  const std::string_view id = name;
  if (id == MANYARMS_EXT_INDEX && policy.can("index")) return &index;
  if (id == MANYARMS_EXT_SUBSET && policy.can("subset")) return &subset;
  return id == MANYARMS_EXT_FORGET && policy.can("forget") ? &forget : nullptr;
}

constexpr manyarms_player player_methods{
    sizeof player_methods, PythonInstance::start_game,
    [](void* self, std::size_t* arms, std::size_t /*count*/) {
      return PythonInstance::choose(self, arms);
    },
    [](void* self, const manyarms_outcome* seen) {
      return PythonInstance::call(
          self, {Ask::observe, as_signed(seen->arm), seen->collided, seen->reward, seen->draw});
    }};

/// It asks for blocks whose sizes are fixed, so the host's own cuts never change the rewards.
class PythonArm : public PythonInstance {
 public:
  explicit PythonArm(const manyarms_host* host) : PythonInstance(host) {
    const Answer answer = start({});
    std::string_view bytes = answer.body;
    const auto [mean, low, high, variance, shape] = take<std::array<double, 5>>(bytes);
    family_ = bytes;
    law_ = {sizeof law_, mean, low, high, family_.c_str(), variance, shape, 0};
  }

  static const manyarms_law* law(void* self) { return &arm_of(self).law_; }

  static manyarms_status start_stream(void* self, const manyarms_key* key) {
    arm_of(self).block_.clear();
    arm_of(self).used_ = 0;
    return start_game(self, key);
  }

  static manyarms_status draw(void* self, double* rewards, std::size_t count) {
    PythonArm& arm = arm_of(self);
    return detail::guarded(arm.host_, [&] {
      for (double& reward : std::span(rewards, count)) {
        if (arm.used_ == arm.block_.size()) arm.refill();
        reward = arm.block_[arm.used_++];
      }
    });
  }

 private:
  static PythonArm& arm_of(void* self) { return static_cast<PythonArm&>(of(self)); }

  void refill() {
    block_.resize(std::clamp<std::size_t>(2 * block_.size(), 32, 512));
    const std::string bytes = session_->ask({Ask::draw, 0, std::ssize(block_)}, "").body;
    bytes.copy(reinterpret_cast<char*>(block_.data()), block_.size() * sizeof(double));
    used_ = 0;
  }

  std::string family_;
  manyarms_law law_{};
  std::vector<double> block_;
  std::size_t used_ = 0;
};

constexpr manyarms_arm arm_methods{
    sizeof arm_methods, PythonArm::law, PythonArm::start_stream, PythonArm::draw,
    [](void* /*self*/, double /*other_mean*/, double* divergence) -> manyarms_status {
      *divergence = std::numeric_limits<double>::quiet_NaN();
      return MANYARMS_OK;
    }};

template <class Instance>
manyarms_descriptor behaviour_with(std::uint32_t kind, const void* methods) {
  manyarms_descriptor behaviour{};
  behaviour.size = sizeof behaviour;
  behaviour.kind = kind;
  behaviour.create = [](const manyarms_host* host, void** self) {
    return detail::guarded(host, [&] { *self = static_cast<PythonInstance*>(new Instance(host)); });
  };
  behaviour.destroy = [](void* self) { delete &static_cast<Instance&>(PythonInstance::of(self)); };
  behaviour.get_extension = kind == MANYARMS_KIND_POLICY ? policy_extension : nullptr;
  behaviour.methods = methods;
  return behaviour;
}

}  // namespace

manyarms_descriptor behaviour_of(std::string_view kind) {
  if (kind == "arm") return behaviour_with<PythonArm>(MANYARMS_KIND_ARM, &arm_methods);
  if (kind == "player")
    return behaviour_with<PythonInstance>(MANYARMS_KIND_PLAYER, &player_methods);
  return behaviour_with<PythonInstance>(MANYARMS_KIND_POLICY, &policy_methods);
}

}  // namespace manyarms::python
