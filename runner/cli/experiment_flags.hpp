// What the commands that play an experiment share.
#pragma once

#include "runner/cli/command.hpp"
#include "runner/experiment/experiment.hpp"
#include "runner/experiment/game_kind.hpp"

namespace manyarms {

/// The flags of a kind of game's keys.
Flags key_flags(const GameKind& kind);

Flag max_repetitions_flag();

/// --baseline and --only-policy.
Flags entrant_flags();

/// The flags of `run` and `tournament`, with the keys of the kinds that the command offers.
Flags experiment_flags(bool (*is_offered)(const GameKind&));

/// Lets any of those flags override the experiment, plays it, and returns the exit status.
int play_experiment(Experiment experiment, const Arguments& arguments);

}  // namespace manyarms
