#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <manyarms/kl.hpp>
#include <manyarms/record.hpp>
#include <vector>

#include "policies/common/memory_span.hpp"

namespace manyarms {

/// Each arm's count and sum among the last τ rewards, of whichever arms.
class WindowRecords {
 public:
  explicit WindowRecords(double length) : length_(static_cast<std::size_t>(length)) {}

  void reset(std::size_t arms) {
    records_.assign(arms, {});
    entries_.clear();
    subtractions_ = 0;
    least_sum_ = 0;
  }

  /// Returns the arm whose reward has left the window, or else this one.
  std::size_t add(std::size_t arm, double reward) {
    Entry& entry = entries_.emplace_back();
    entry.arm = arm;
    entry.reward = reward;
    count(entry);
    if (reward < 0) least_sum_ = -infinity;
    if (entries_.size() <= length_) return arm;
    const Entry left = entries_.front();
    entries_.pop_front();
    if (left.arm != forgotten) {
      Record& record = records_[left.arm];
      record.pulls -= 1;
      record.sum = record.pulls == 0 ? 0 : std::max(record.sum - left.reward, least_sum_);
    }
    if (++subtractions_ >= length_) sum_afresh();
    return left.arm == forgotten ? arm : left.arm;
  }

  void forget(std::size_t arm) {
    for (Entry& entry : entries_) {
      if (entry.arm == arm) entry.arm = forgotten;
    }
    records_[arm] = {};
  }

  Record operator[](std::size_t arm) const { return records_[arm]; }
  [[nodiscard]] double pulls(std::size_t arm) const { return records_[arm].pulls; }
  [[nodiscard]] bool is_full() const { return entries_.size() >= length_; }
  [[nodiscard]] double length() const { return static_cast<double>(length_); }
  [[nodiscard]] MemorySpan span() const { return MemorySpan::of_window(length()); }

 protected:
  std::size_t length_;  ///< It may grow.

 private:
  static constexpr std::size_t forgotten = ~std::size_t{0};

  struct Entry {
    std::size_t arm;
    double reward;
  };

  void count(const Entry& entry) {
    records_[entry.arm].pulls += 1;
    records_[entry.arm].sum += entry.reward;
  }

  /// Once a lap, so that the rounding of subtractions never builds up.
  void sum_afresh() {
    subtractions_ = 0;
    for (const Entry& entry : entries_) {
      if (entry.arm != forgotten) records_[entry.arm] = {};
    }
    for (const Entry& entry : entries_) {
      if (entry.arm != forgotten) count(entry);
    }
  }

  std::vector<Record> records_;
  std::deque<Entry> entries_;
  std::size_t subtractions_ = 0;
  double least_sum_ = 0;  // Rounding must not make a sum negative while no reward is.
};

}  // namespace manyarms
