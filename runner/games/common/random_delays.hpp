#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <queue>
#include <vector>

#include "plugins/loaded.hpp"
#include "runner/experiment/planned_problem.hpp"

namespace manyarms {

/// Holds each reward back by its own delay, which is a draw from the problem's law. The delay of
/// choice t is the t-th draw of one stream, so it is the same for every policy. It keeps only the
/// rewards that are on their way and will come before the game ends.
class RandomDelays {
 public:
  struct Reward {
    std::uint64_t due = 0;  ///< It is due after this choice.
    std::uint64_t round = 0;
    std::size_t seat = 0;
    double value = 0;

    /// The least reward is the one that arrives last.
    bool operator<(const Reward& other) const {
      return due != other.due ? due > other.due : round > other.round;
    }
  };

  explicit RandomDelays(const PlannedProblem& planned);

  void start_game(std::uint64_t seed, std::uint64_t repetition);
  /// Call it after each choice. It returns false if this reward will never come.
  bool hold(std::uint64_t round, std::size_t seat, double reward);
  /// Then call this until it gives nothing, for the rewards that arrive now.
  std::optional<Reward> next_arrival();

 private:
  LoadedArm law_;
  std::uint64_t batch_;
  std::uint64_t horizon_;
  std::vector<double> draws_;  // They are those of the latest block of rounds.
  // A reward waits in the list of the round in which it is due, modulo the count of lists. If its
  // delay is too long for that, it waits in the heap, which is slower.
  std::vector<std::vector<Reward>> soon_;
  std::priority_queue<Reward> later_;
  std::deque<Reward> due_;
  std::size_t arriving_ = 0;  // So many of those that are due go out in this round.
};

}  // namespace manyarms
