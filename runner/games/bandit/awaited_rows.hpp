#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "plugins/padded_rows.hpp"
#include "runner/experiment/planned_problem.hpp"

namespace manyarms {

/// Keeps the rows of each round whose reward is awaited. Under a fixed delay those are the latest
/// rounds, and a ring holds them. Under drawn delays a round is kept until it is released.
template <class Entry>
class AwaitedRows {
 public:
  /// The problem must outlive it.
  AwaitedRows(const PlannedProblem& planned, std::size_t rows_per_round)
      : layout_(*planned.layout),
        rows_per_round_(rows_per_round),
        ring_size_(planned.delay_law
                       ? 0
                       : contexts_kept(planned.problem.horizon, planned.delay, planned.batch)),
        ring_(layout_, std::max<std::uint64_t>(ring_size_, 1) * rows_per_round) {}

  /// Makes room for a new round's rows. It may take that of a round that has been released.
  Entry* add(std::uint64_t round) {
    if (ring_size_ > 0) return ring_[place_of(round)];
    if (spare_.empty()) return kept_.try_emplace(round, layout_, rows_per_round_).first->second[0];
    spare_.back().key() = round;
    const auto position = kept_.insert(std::move(spare_.back())).position;
    spare_.pop_back();
    return position->second[0];
  }

  /// As a game starts, its policy is shown the first round's rows, which are not yet drawn.
  const Entry* operator[](std::uint64_t round) const {
    if (ring_size_ > 0) return ring_[place_of(round)];
    return kept_.empty() ? ring_[0] : kept_.at(round)[0];
  }

  /// The round's rows stay in place until the next `add`.
  void release(std::uint64_t round) {
    if (ring_size_ == 0) spare_.push_back(kept_.extract(round));
  }

 private:
  using Rounds = std::unordered_map<std::uint64_t, PaddedRows<Entry>>;

  [[nodiscard]] std::size_t place_of(std::uint64_t round) const {
    return ring_size_ == 1 ? 0 : round % ring_size_ * rows_per_round_;
  }

  const ContextLayout& layout_;
  std::size_t rows_per_round_;
  std::uint64_t ring_size_;  // It counts rounds, and is 0 under drawn delays.
  PaddedRows<Entry> ring_;
  Rounds kept_;
  std::vector<typename Rounds::node_type> spare_;
};

}  // namespace manyarms
