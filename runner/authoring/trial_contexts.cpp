#include "runner/authoring/trial_contexts.hpp"

#include <algorithm>

namespace manyarms::conformance {

/// No trial has 7 or 8 arms, so a policy that confuses arms with columns is caught.
std::vector<TrialLayout> trial_layouts() {
  return {
      {"drawn rows", ContextLayout{.dimension = 7,
                                   .has_arm_rows = true,
                                   .is_fixed = false,
                                   .has_intercept = false,
                                   .is_single = true}},
      {"one context and an intercept", ContextLayout{.dimension = 8, .is_fixed = false}},
      {"given rows and an intercept",
       ContextLayout{.dimension = 8, .has_arm_rows = true, .is_fixed = false}},
      {"one drawn context",
       ContextLayout{.dimension = 7, .is_fixed = false, .has_intercept = false, .is_single = true}},
      {"fixed actions",
       ContextLayout{.dimension = 7, .has_arm_rows = true, .has_intercept = false}},
      {"the intercept alone", std::nullopt}};
}

void TrialContexts::start_game(const std::optional<ContextLayout>& layout,
                               std::span<const double> means, Random& random) {
  means_.assign(layout && !layout->is_fixed ? cycle : 1, {means.begin(), means.end()});
  rows_.clear();
  if (!layout) return;
  layout->is_single ? draw_rows(*layout, random, floats_) : draw_rows(*layout, random, doubles_);
}

template <class Entry>
void TrialContexts::draw_rows(const ContextLayout& layout, Random& random,
                              std::optional<PaddedRows<Entry>>& store) {
  const std::vector<double> listed = means_.front();
  const std::size_t count = layout.has_arm_rows ? listed.size() : 1;
  const std::size_t columns = layout.dimension - (layout.has_intercept ? 1 : 0);
  PaddedRows<Entry>& rows = store.emplace(layout, means_.size() * count);
  rows_.resize(means_.size());
  for (std::size_t round = 0; round < means_.size(); ++round) {
    std::vector<double>& means = means_[round];
    rows_[round] = rows[round * count];
    for (std::size_t arm = 0; arm < count; ++arm) {
      Entry* row = rows[round * count + arm];
      // The other columns are noise. Half their entries are 0, so that a whole row may be.
      std::generate_n(row, columns, [&] {
        return static_cast<Entry>(random.below(2) == 0 ? 0 : random.uniform() - 0.5);
      });
      if (layout.has_arm_rows) {
        if (!layout.is_fixed) means[arm] = listed[random.below(count)];
        row[0] = static_cast<Entry>(means[arm]);
      } else {
        row[0] = static_cast<Entry>(random.below(2));
        row[1] = 1 - row[0];
        if (row[0] == 0) std::ranges::reverse(means);
      }
    }
  }
}

}  // namespace manyarms::conformance
