#include "runner/games/multiplayer/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "plugins/loaded_player.hpp"
#include "plugins/registry.hpp"
#include "runner/base/csv.hpp"
#include "runner/experiment/cell_maker.hpp"
#include "runner/experiment/problem_draft.hpp"
#include "runner/games/multiplayer/game.hpp"
#include "runner/games/multiplayer/needs.hpp"

namespace manyarms {
namespace {

void require_key(bool holds, const char* key, const std::string& fault) {
  if (!holds) throw BadKey(key, fault);
}

void check_other_keys(const ProblemDraft& draft) {
  const GivenProblem& given = draft.given;
  require_key(!given.has_delay(), "delay",
              "players see each round's outcome at once: leave out delay, or players");
  require_key(given.batch == 1, "batch",
              "players see each round's outcome at once: leave out batch, or players");
  const ProblemResults& problem = draft.planned.description;
  require_key(!problem.in_hindsight, "table",
              "players can't share a table: give means or arms, or leave out players");
  require_input(problem.motion == Motion::none,
                "players need arms whose means are fixed, or change only by segments. Give those, "
                "or leave out players");
}

/// Equal games get equal keys: one that changes nothing is dropped.
Players checked_players(const ProblemDraft& draft) {
  Players players = players_given(draft);
  require_key(players.activation.size() <= 1 || players.activation.size() == players.count,
              "activation",
              fmt::format("activation has {} values for {} players. Give one for all, or one each",
                          players.activation.size(), players.count));
  require_key(players.presence.empty() || players.presence.size() == players.count, "presence",
              fmt::format("presence has {} stays for {} players. Give one each",
                          players.presence.size(), players.count));
  if (std::ranges::all_of(players.activation, [](double chance) { return chance == 1; })) {
    players.activation.clear();
  }
  if (std::ranges::all_of(players.presence, [&](const auto& stay) {
        return stay[0] == 0 && stay[1] >= draft.horizon;
      })) {
    players.presence.clear();
  }
  const std::size_t arms = draft.planned.problem.arms;
  require_key(players.count <= arms || !players.are_fixed() ||
                  players.collisions == Players::Collisions::none,
              "players",
              fmt::format("{0} players are more than the {1} arms, so some must always collide. "
                          "Give at most {1}, or an activation below 1",
                          players.count, arms));
  return players;
}

/// With Δ the gap to the M-th best mean, each sums over the other arms: Δ / kl(mean, M-th best)
/// (Anantharam, Varaiya and Walrand, 1987), and the same for each of the M best (Liu and Zhao,
/// 2010).
void find_player_bounds(const Lineup& lineup, Players& players) {
  std::vector<double> best = lineup.means;
  std::ranges::sort(best, std::greater());
  if (players.count < best.size() && best[players.count] == best[players.count - 1]) return;
  best.resize(players.count);
  double centralised = 0;
  double liu_zhao = 0;
  lineup.for_each_arm([&](std::size_t position, const LoadedArm& arm) {
    const double gap = best.back() - lineup.means[position];
    if (gap <= 0) return;
    centralised += gap / arm.divergence(best.back());
    for (const double mean : best) liu_zhao += gap / arm.divergence(mean);
  });
  if (!std::isfinite(liu_zhao)) return;
  players.centralised_bound = centralised;
  players.liu_zhao_bound = liu_zhao;
}

/// What a player wasn't told is left empty, as is the arm of a round that it declined.
std::string turn_row(const Turn& turn) {
  const Player::Outcome& told = turn.outcome;
  const auto field = [](bool is_known, auto value) {
    return is_known ? fmt::to_string(value) : std::string();
  };
  return fmt::format(
      "{},{},{},{},{},{},{}", turn.t, turn.player, field(told.arm != no_arm, told.arm), told.reward,
      field(told.has_draw(), told.draw),
      field(told.alone() || told.collided(), told.collided() ? 1 : 0), csv_text(turn.phase));
}

/// A plain policy is played by the one player that declares a parameter for it.
Value player_of_policy(const Registry& registry, const Value& policy) {
  std::vector<Value> specs;
  for (const Plugin* player : registry.all(Kind::player)) {
    for (const Parameter& parameter : player->info.parameters) {
      if (parameter.role != Parameter::Role::plain_policy) continue;
      Value& spec = specs.emplace_back(Value::word(player->info.name));
      spec.keys = {parameter.name};
      spec.items = {policy};
    }
  }
  if (specs.size() == 1) return specs.front();
  throw BadInput(
      fmt::format("{} is no player, and {} players offer to play a plain policy. Name a player{}",
                  quote(policy.name), specs.size(),
                  specs.empty() ? "" : ", as in " + to_string(specs.front())));
}

class MultiplayerGame final : public Game {
 public:
  explicit MultiplayerGame(Players players) : players_(std::move(players)) {}

  [[nodiscard]] std::shared_ptr<const Binding> bind(const Registry& registry,
                                                    const PlannedProblem& planned,
                                                    const Value& spec) const override {
    // The search covers all kinds of plugin, so that a mistyped policy gets its suggestion too.
    const auto found = registry.namesakes(spec.name);
    const bool is_plain = std::ranges::count(found, Kind::player, &Plugin::kind) == 0;
    auto binding = bind_spec(registry, Kind::player,
                             is_plain ? player_of_policy(registry, spec) : spec, planned.context);
    require_needs_met(binding->plugin->info, players_, planned.problem.arms);
    return binding;
  }

  void try_out(const std::shared_ptr<const Binding>& binding, const PlannedProblem& planned,
               Cell& cell, Notes& warnings) const override {
    try_out_on<LoadedPlayer>(binding, planned, cell, warnings);
  }

  [[nodiscard]] std::unique_ptr<Simulator> make_simulator(const Plan& plan, CellId cell,
                                                          const TraceRow& trace) const override {
    if (!trace) return make_multiplayer_simulator(plan, cell);
    return make_multiplayer_simulator(plan, cell,
                                      [trace](const Turn& turn) { trace(turn_row(turn)); });
  }

 private:
  Players players_;
};

}  // namespace

std::unique_ptr<const Game> plan_multiplayer(ProblemDraft& draft) {
  plan_arms(draft);
  check_other_keys(draft);
  PlannedProblem& planned = draft.planned;
  Players players = checked_players(draft);
  const Truth truth = planned.lineup.truth();
  for (std::size_t segment = 0; segment < truth.starts.size(); ++segment) {
    require_worthwhile_arms(truth.segment(segment), players.best_arms(truth.arms));
  }
  if (std::ranges::any_of(players.presence,
                          [&](const auto& stay) { return stay[0] >= draft.horizon; })) {
    planned.warnings.push_back(
        fmt::format("players who arrive at or after the horizon, {}, never play", draft.horizon));
  }
  // The single-player bound is there only if the means stay as they are, in a known family.
  if (planned.description.lai_robbins && !planned.lineup.recipes.empty() && players.are_fixed() &&
      players.collisions == Players::Collisions::lose) {
    find_player_bounds(planned.lineup, players);
  }
  planned.description.lai_robbins = planned.description.sparse_bound = std::nullopt;
  planned.context.players = players.count;
  planned.memory = {.per_thread = static_cast<double>(players.count) *
                                  (static_cast<double>(truth.arms) * 200 + 3000),
                    .cause = "this many players and arms on this many threads"};
  planned.description.summary += ", " + players_summary(players);
  planned.description.facts = facts_of(players);
  draft.definition += ", " + players_definition(players);
  return std::make_unique<MultiplayerGame>(std::move(players));
}

void require_worthwhile_arms(std::span<const double> means, std::size_t best) {
  const auto worthwhile = std::ranges::count_if(means, [](double mean) { return mean >= 0; });
  if (static_cast<std::size_t>(worthwhile) >= best) return;
  throw BadInput(fmt::format(
      "the players need {} arms whose means aren't negative, and there are {}: a collision pays 0, "
      "and so would be a gain. Raise the means, or give fewer players",
      best, worthwhile));
}

}  // namespace manyarms
