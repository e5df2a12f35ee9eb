// The contexts on which a contextual policy is checked.
#pragma once

#include <cstdint>
#include <manyarms/context.hpp>
#include <manyarms/random.hpp>
#include <optional>
#include <span>
#include <vector>

#include "plugins/loaded.hpp"
#include "plugins/padded_rows.hpp"

namespace manyarms::conformance {

struct TrialLayout {
  const char* description;
  std::optional<ContextLayout> layout;  ///< A problem with none shows the intercept alone.

  [[nodiscard]] bool has_arm_rows() const { return layout && layout->has_arm_rows; }
  [[nodiscard]] bool changes() const { return layout && !layout->is_fixed; }
};

/// Lists one of each kind that a problem or a service can have.
std::vector<TrialLayout> trial_layouts();

/// Each round's context, and the arms' means in that round, which are linear in it. An arm's row
/// starts with its mean. One context starts with 1, 0 or with 0, 1, which reverses the means.
class TrialContexts {
 public:
  /// Without a layout it draws nothing, and every round has these means.
  void start_game(const std::optional<ContextLayout>& layout, std::span<const double> means,
                  Random& random);

  void show(std::uint64_t round, LoadedPolicy& policy) const {
    if (!rows_.empty()) policy.show_context(rows_[place_of(round)]);
  }
  [[nodiscard]] const std::vector<double>& means(std::uint64_t round) const {
    return means_[place_of(round)];
  }

 private:
  /// So many rounds are drawn at the start, and then come round again. Timing thus leaves out the
  /// drawing, and a late reward finds its context in place.
  static constexpr std::size_t cycle = 61;

  [[nodiscard]] std::size_t place_of(std::uint64_t round) const {
    return means_.size() == 1 ? 0 : round % cycle;
  }
  template <class Entry>
  void draw_rows(const ContextLayout& layout, Random& random,
                 std::optional<PaddedRows<Entry>>& store);

  std::vector<std::vector<double>> means_;
  std::vector<const void*> rows_;
  std::optional<PaddedRows<float>> floats_;
  std::optional<PaddedRows<double>> doubles_;
};

}  // namespace manyarms::conformance
