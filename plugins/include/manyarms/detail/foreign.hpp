// Instances behind the C boundary, as C++ objects: a wrapper's children, and the host's policies.
#pragma once

#include <manyarms/abi.h>

#include <cstddef>
#include <manyarms/detail/between.hpp>
#include <manyarms/detail/crossing.hpp>
#include <manyarms/detail/stretch.hpp>
#include <manyarms/learner.hpp>
#include <manyarms/policy.hpp>
#include <memory>
#include <string>

namespace manyarms::detail {

/// Owns a child of `host`.
class Child {
 public:
  Child(const manyarms_host* host, const manyarms_child* child) : host_(host), child_(child) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { host_->destroy_child(host_, child_); }

  [[nodiscard]] void* self() const { return child_->self; }
  [[nodiscard]] const manyarms_descriptor& descriptor() const { return *child_->descriptor; }
  [[nodiscard]] double unmapped(double value) const {
    return child_->lower + child_->amplitude * value;
  }
  void check(manyarms_status status) const { require_ok(host_, status); }

  template <class Table>
  [[nodiscard]] const Table* extension(const char* id) const {
    const auto get = descriptor().get_extension;
    return get == nullptr ? nullptr : static_cast<const Table*>(get(self(), id));
  }

  void diagnose(Notes& notes) const {
    const auto* table = extension<manyarms_diagnostics>(MANYARMS_EXT_DIAGNOSTICS);
    const manyarms_notes crossing = to_c(notes);
    if (table != nullptr) check(table->diagnose(self(), &crossing));
  }

  [[noreturn, gnu::cold, gnu::noinline]] void refuse_arm(std::size_t arm, std::size_t arms) const {
    throw std::runtime_error(std::string(descriptor().name)
                                 .append(" chose arm ")
                                 .append(std::to_string(static_cast<std::ptrdiff_t>(arm)))
                                 .append(", but the arms are 0 to ")
                                 .append(std::to_string(arms - 1)));
  }

 private:
  const manyarms_host* host_;
  const manyarms_child* child_;
};

/// A child's phases: none, if it lacks the extension.
class ForeignPhases {
 public:
  explicit ForeignPhases(const Child& child)
      : self_(child.self()), table_(child.extension<manyarms_phases>(MANYARMS_EXT_PHASES)) {}

  [[nodiscard]] std::span<const char* const> names() const {
    if (table_ == nullptr) return {};
    std::size_t count = 0;
    const char* const* first = table_->names(self_, &count);
    return {first, count};
  }
  [[nodiscard]] std::size_t current() const {
    return table_ == nullptr ? 0 : table_->current(self_);
  }
  [[nodiscard]] std::uint64_t rounds_in(std::size_t phase) const {
    return table_ == nullptr ? 0 : table_->rounds_in(self_, phase);
  }

 private:
  void* self_;
  const manyarms_phases* table_;
};

class ForeignPolicy : public NumberedPolicy {
 public:
  ForeignPolicy(const manyarms_host* host, const manyarms_child* child, std::size_t arms)
      : child_(host, child),
        self_(child->self),
        choice_(methods().choice),
        get_reward_(methods().get_reward),
        arms_(arms),
        index_(child_.extension<manyarms_index>(MANYARMS_EXT_INDEX)),
        subset_(child_.extension<manyarms_subset>(MANYARMS_EXT_SUBSET)),
        forget_(child_.extension<manyarms_forget>(MANYARMS_EXT_FORGET)),
        phases_(child_),
        stretch_(child_.extension<Stretch>(Stretch::id)),
        between_(child_.extension<Between>(Between::id)) {}

  void start_game(const Key& key) override {
    const manyarms_key crossing = to_c(key);
    child_.check(methods().start_game(self_, &crossing));
  }

  std::size_t numbered_choice(ChoiceNumber number) override {
    std::size_t arm = arms_;
    child_.check(choice_(self_, number, &arm));
    if (arm >= arms_) [[unlikely]] {
      child_.refuse_arm(arm, arms_);
    }
    return arm;
  }

  void numbered_reward(std::size_t arm, double reward, ChoiceNumber number) override {
    child_.check(get_reward_(self_, arm, reward, number));
  }

  [[nodiscard]] bool plays_stretches() const { return stretch_ != nullptr; }

  /// As `Stretch::play`, but a choice that is no arm is refused.
  void play_stretch(Rounds& state) {
    child_.check(stretch_->play(self_, &state));
    if (state.arm >= arms_) [[unlikely]] {
      child_.refuse_arm(state.arm, arms_);
    }
  }

  [[nodiscard]] bool can(Ability ability) const override {
    switch (ability) {
      case Ability::index:
        return index_ != nullptr;
      case Ability::monotone_index:
        return index_ != nullptr && index_->monotone != 0;
      case Ability::subset:
        return subset_ != nullptr;
      case Ability::forget:
        return forget_ != nullptr;
    }
    return false;
  }

  [[nodiscard]] double index_at(std::size_t arm, std::uint64_t t) const override {
    if (index_ == nullptr) return Policy::index_at(arm, t);
    double index = 0;
    child_.check(index_->index_at(self_, arm, t, &index));
    return index;
  }

  /// As `Between::test`: false if it can't tell cheaply.
  [[nodiscard]] bool is_surely_between(std::size_t arm, std::uint64_t t, double low,
                                       double high) const {
    bool is_between = false;
    if (between_ != nullptr) child_.check(between_->test(self_, arm, t, low, high, &is_between));
    return is_between;
  }

  void allow(std::size_t arm, bool allowed) override {
    if (subset_ == nullptr) return Policy::allow(arm, allowed);
    child_.check(subset_->allow(self_, arm, allowed ? 1 : 0));
  }

  void forget(std::size_t arm) override {
    if (forget_ == nullptr) return Policy::forget(arm);
    child_.check(forget_->forget(self_, arm));
  }

  void diagnose(Notes& notes) const override { child_.diagnose(notes); }

  [[nodiscard]] std::span<const char* const> phase_names() const override {
    return phases_.names();
  }
  [[nodiscard]] std::size_t current_phase() const override { return phases_.current(); }
  [[nodiscard]] std::uint64_t rounds_in_phase(std::size_t phase) const override {
    return phases_.rounds_in(phase);
  }

  [[nodiscard]] bool needs_own_choices() const override {
    return (child_.descriptor().needs & MANYARMS_NEEDS_OWN_PROBABILITIES) != 0;
  }

  [[nodiscard]] double unmapped(double index) const override { return child_.unmapped(index); }

  [[nodiscard]] Learning how_it_learns() const override {
    const auto* table = child_.extension<manyarms_learning>(MANYARMS_EXT_LEARNING);
    if (table == nullptr) return {};
    return {table->needs_choices(self_) != 0, table->is_random(self_) != 0, table->memory(self_)};
  }

  bool support(std::span<std::uint8_t> is_member) const override {
    const auto* table = child_.extension<manyarms_support>(MANYARMS_EXT_SUPPORT);
    std::uint32_t known = 0;
    if (table != nullptr) {
      child_.check(table->support(self_, is_member.data(), is_member.size(), &known));
    }
    return known != 0;
  }

  bool next_chances(std::span<double> chances) const override {
    const auto* table = child_.extension<manyarms_chances>(MANYARMS_EXT_CHANCES);
    std::uint32_t known = 0;
    if (table != nullptr) {
      child_.check(table->next_chances(self_, chances.data(), chances.size(), &known));
    }
    return known != 0;
  }

 private:
  [[nodiscard]] const manyarms_policy& methods() const {
    return *static_cast<const manyarms_policy*>(child_.descriptor().methods);
  }

  Child child_;
  void* self_;
  decltype(manyarms_policy::choice) choice_;
  decltype(manyarms_policy::get_reward) get_reward_;
  std::size_t arms_;
  const manyarms_index* index_;
  const manyarms_subset* subset_;
  const manyarms_forget* forget_;
  ForeignPhases phases_;
  const Stretch* stretch_;
  const Between* between_;
};

class ForeignGuarantee final : public Guarantee {
 public:
  ForeignGuarantee(const Child& learner, const manyarms_guarantee& table, void* self)
      : learner_(learner), table_(table), self_(self) {}
  ~ForeignGuarantee() override { table_.destroy(self_); }

  void observe(std::span<const double> gradient, std::span<const double> comparator) override {
    learner_.check(
        table_.observe(self_, gradient.data(), comparator.data(), gradient.size(), &bound_));
  }
  [[nodiscard]] double bound() const override { return bound_; }
  void terms(Notes& notes) const override {
    const manyarms_notes crossing = to_c(notes);
    learner_.check(table_.terms(self_, &crossing));
  }
  void preconditions(Notes& notes) const override {
    const manyarms_notes crossing = to_c(notes);
    learner_.check(table_.preconditions(self_, &crossing));
  }

 private:
  const Child& learner_;
  const manyarms_guarantee& table_;
  void* self_;
  double bound_ = 0;
};

class ForeignLearner : public Learner {
 public:
  ForeignLearner(const manyarms_host* host, const manyarms_child* child)
      : child_(host, child),
        methods_(*static_cast<const manyarms_learner*>(child->descriptor->methods)) {}

  void start_game(const Key& key) override {
    const manyarms_key crossing = to_c(key);
    child_.check(methods_.start_game(child_.self(), &crossing));
  }
  void play(std::span<double> point) override {
    child_.check(methods_.play(child_.self(), point.data(), point.size()));
  }
  void update(std::span<const double> feedback) override {
    child_.check(methods_.update(child_.self(), feedback.data(), feedback.size()));
  }
  [[nodiscard]] bool loss_only() const override {
    return (child_.descriptor().needs & MANYARMS_NEEDS_LOSS_ONLY) != 0;
  }

  [[nodiscard]] std::unique_ptr<Guarantee> guarantee() const override {
    const auto* table = child_.extension<manyarms_guarantee>(MANYARMS_EXT_GUARANTEE);
    void* made = nullptr;
    if (table != nullptr) child_.check(table->create(child_.self(), &made));
    if (made == nullptr) return nullptr;
    return std::make_unique<ForeignGuarantee>(child_, *table, made);
  }
  void diagnose(Notes& notes) const override { child_.diagnose(notes); }

 private:
  Child child_;
  const manyarms_learner& methods_;
};

}  // namespace manyarms::detail
