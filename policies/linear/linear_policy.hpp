// What the policies on a ridge model and those on a Lasso share.
#pragma once

#include <cmath>
#include <manyarms/context.hpp>
#include <manyarms/info.hpp>
#include <manyarms/policy.hpp>
#include <manyarms/setup.hpp>
#include <optional>
#include <span>
#include <vector>

#include "policies/linear/kernels.hpp"
#include "policies/linear/scales.hpp"

namespace manyarms::linear {

/// With chance `exploration()` it plays a uniform arm. Otherwise it plays the highest score, with
/// ties broken uniformly.
class LinearPolicy : public NumberedPolicy {
 public:
  void start_game(const Key& key) override;
  std::size_t numbered_choice(ChoiceNumber number) override;
  [[nodiscard]] bool can(Ability ability) const override {
    return ability == Ability::index || ability == Ability::subset;
  }
  void allow(std::size_t arm, bool allowed) override;
  bool next_chances(std::span<double> chances) const override;
  void warn(const Truth& truth, Notes& warnings) const override;

 protected:
  explicit LinearPolicy(const Setup& setup);

  /// A parameter whose default follows the data. Its limits keep squares and products finite.
  static constexpr Parameter positive(const char* name, const char* help) {
    return Parameter::number(name, "None", help).at_least(1e-50).at_most(1e50);
  }
  static constexpr Parameter not_negative(const char* name, const char* help) {
    return positive(name, help).at_least(0);
  }
  static constexpr Parameter sigma_parameter() {
    return positive("sigma",
                    "σ, the noise's deviation; the Gaussian family's or an estimate, unless given");
  }
  static std::optional<double> if_given(const Setup& setup, const char* name);

  /// Scores each arm for the context in hand. Only the highest allowed scores need be exact.
  virtual void score(std::span<double> scores) const = 0;
  [[nodiscard]] virtual double exploration() const { return 0; }

  /// This is for a policy that never explores. `remedy` is a sentence.
  void warn_of_greed(Notes& warnings, const char* remedy) const;

  /// Gives −∞ to each arm that is not allowed.
  void bar(std::span<double> scores) const {
    for (const std::size_t arm : barred_) scores[arm] = -HUGE_VAL;
  }
  [[nodiscard]] double allowed_count() const { return static_cast<double>(arms_ - barred_.size()); }
  /// The place of the highest score, with ties broken uniformly.
  static std::size_t highest(std::span<const double> scores, Random& random);
  /// The rows of the context in hand from `first` on, as a kernel takes them.
  template <class Entry>
  [[nodiscard]] static Rows<const Entry> rows_of(const ContextRows<Entry>& rows, std::size_t first,
                                                 std::size_t count) {
    return {rows[first].data(), count, padded(rows.dimension), rows.step};
  }
  /// An arm's row, or the sum of several arms' rows. It lasts until the next call.
  const double* row(std::size_t arm, std::size_t count = 1) const;

  [[nodiscard]] double arm_count() const { return static_cast<double>(arms_); }
  /// n, the count of rewards so far.
  [[nodiscard]] double rewards() const { return scales_.count(); }
  /// σ, as `RewardScales` has it.
  [[nodiscard]] double sigma() const { return scales_.sigma(); }

  const Kernels& kernels_ = widest_kernels();
  Context context_;
  std::size_t arms_;
  RewardScales scales_;
  Random random_;
  std::vector<double> scores_;

 private:
  std::vector<std::size_t> barred_;  ///< It is sorted.
  mutable Doubles row_;
};

}  // namespace manyarms::linear
