#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace manyarms::detail {

/// Holds rewards back. With delay d, the reward for choice t is due after choice t + d, and due
/// rewards go out once there are `batch` of them. What is due when the game ends goes out then.
class FixedDelay {
 public:
  struct Held {
    std::size_t arm;
    double reward;
  };

  FixedDelay(std::uint64_t delay, std::uint64_t batch, std::uint64_t horizon)
      : delay_(delay),
        batch_(batch),
        horizon_(horizon),
        ever_due_(horizon - std::min(delay, horizon)) {}

  [[nodiscard]] std::size_t most_held() const { return std::min(ever_due_, delay_ + batch_); }
  [[nodiscard]] bool is_ever_due(std::uint64_t round) const { return round < ever_due_; }

  /// `ring` has room for `most_held()`, and must stay in place.
  void start_game(std::span<Held> ring) {
    first_ = newest_ = oldest_ = ring.data();
    end_ = ring.data() + ring.size();
    delivered_ = 0;
    next_delivery_ = round_of_delivery();
  }

  /// Call after each choice. It calls `deliver(arm, reward, round)` for each reward that goes out.
  template <class Deliver>
  [[gnu::always_inline]] void carry(std::uint64_t round, std::size_t arm, double reward,
                                    const Deliver& deliver) {
    if (is_ever_due(round)) {
      *newest_ = {arm, reward};
      newest_ = after(newest_);
    }
    if (round != next_delivery_) return;
    for (; delivered_ + delay_ <= round; ++delivered_, oldest_ = after(oldest_)) {
      deliver(oldest_->arm, oldest_->reward, delivered_);
    }
    next_delivery_ = round_of_delivery();
  }

 private:
  Held* after(Held* place) const { return place + 1 == end_ ? first_ : place + 1; }

  [[nodiscard]] std::uint64_t round_of_delivery() const {
    return std::min(delivered_ + delay_ + batch_, horizon_) - 1;
  }

  std::uint64_t delay_;
  std::uint64_t batch_;
  std::uint64_t horizon_;
  std::uint64_t ever_due_;  // The rewards of later choices never are.
  Held* first_ = nullptr;
  Held* end_ = nullptr;
  Held* newest_ = nullptr;  // Where the next reward goes.
  Held* oldest_ = nullptr;
  std::uint64_t delivered_ = 0;
  std::uint64_t next_delivery_ = 0;
};

}  // namespace manyarms::detail
