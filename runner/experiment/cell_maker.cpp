#include "runner/experiment/cell_maker.hpp"

#include <fmt/format.h>

#include <manyarms/error.hpp>

#include "core/text.hpp"
#include "plugins/activity.hpp"
#include "plugins/loaded.hpp"
#include "plugins/note_book.hpp"
#include "plugins/registry.hpp"
#include "plugins/spec_formulas.hpp"

namespace manyarms {
namespace {

/// Means that move have no segments, so an oracle that asks for those fails as its game starts.
void require_fit_oracle(const std::shared_ptr<const Binding>& binding,
                        const PlannedProblem& planned) {
  const char* oracle = nullptr;
  binding->for_each_plugin([&](const Plugin& plugin) {
    if (plugin.info.needs.true_means) oracle = plugin.info.name;
  });
  if (oracle != nullptr && planned.has_changing_contexts()) {
    throw BadInput(fmt::format(
        "{} must be told the arms' means, and here they change with the context. Leave it out",
        oracle));
  }
  if (oracle == nullptr || planned.description.motion == Motion::none) return;
  struct {
    std::span<const double> first;
    [[nodiscard]] double mean_at(std::size_t arm, std::uint64_t, std::uint64_t) const {
      return first[arm];
    }
  } means{planned.lineup.truth().segment(0)};
  LoadedPolicy policy(binding, planned.problem);
  policy.show_means(means);
  try {
    policy.start_game(Key{});
  } catch (const std::exception&) {
    throw BadInput(
        fmt::format("{} must be told the means and their change points ahead, and "
                    "formulas and chains have none. Give the problem as segments",
                    oracle));
  }
}

/// A problem may call a variable K that isn't its number of arms, as when it also has zeros.
void require_one_meaning_of_k(const Value& spec, const PlannedProblem& planned) {
  if (!planned.kind->has_arms || !names_in_formulas(spec).contains("K")) return;
  const double variable = planned.context.variables.at("K");
  if (variable == static_cast<double>(planned.problem.arms)) return;
  throw BadInput(
      fmt::format("in a policy's formula K is the number of arms, {}, but the problem's variable K "
                  "is {}. Give that variable another name",
                  planned.problem.arms, variable));
}

void try_out_with_contexts(const std::shared_ptr<const Binding>& binding,
                           const PlannedProblem& planned, Cell& cell, Notes& warnings) {
  const LoadedPolicy policy(binding, planned.problem, planned.layout);
  describe_instance(policy, cell);
  // Where contexts are drawn, the lineup has no true means to warn a context-free policy of.
  if (binding->needs_context() || !std::holds_alternative<DrawnContexts>(planned.source)) {
    policy.warn(planned.lineup.truth(), warnings);
  } else if (planned.layout->has_arm_rows && policy.how_it_learns().memory > 0) {
    warnings.text("context",
                  "it sees no features, and without them all the arms are alike, so it can't beat "
                  "Uniform");
  }
}

}  // namespace

std::shared_ptr<const Binding> Game::bind(const Registry& registry, const PlannedProblem& planned,
                                          const Value& spec) const {
  const Kind own = planned.kind->plugins;
  for (const GameKind* other : game_kinds()) {
    if (registry.has(own, spec.name) || !registry.has(other->plugins, spec.name) ||
        other->how_to_choose.empty() || !planned.kind->chosen_by.empty()) {
      continue;
    }
    throw BadInput(fmt::format("{} is a {}: {}", quote(spec.name), kind_name(other->plugins),
                               other->how_to_choose));
  }
  return bind_spec(registry, own, spec, planned.context);
}

void Game::try_out(const std::shared_ptr<const Binding>& binding, const PlannedProblem& planned,
                   Cell& cell, Notes& warnings) const {
  require_fit_oracle(binding, planned);
  if (planned.layout) return try_out_with_contexts(binding, planned, cell, warnings);
  try_out_on<LoadedPolicy>(binding, planned, cell, warnings);
}

std::string given_spec_of(const Entrant& entrant, const PlannedProblem& planned) {
  const Value spec = parse_spec(entrant.spec);
  std::string text = to_string(spec);
  for (const std::string& name : names_in_formulas(spec)) {
    const auto found = planned.context.variables.find(name);
    if (found != planned.context.variables.end())
      text += fmt::format(" {}={}", name, found->second);
  }
  return text;
}

MadeCell make_cell(const Entrant& entrant, const std::string& label, const PlannedProblem& planned,
                   const Registry& registry, Fingerprints& fingerprints) {
  const Activity activity(
      fmt::format("making the {} {}", kind_name(planned.kind->plugins), quote(label)));
  const Value spec = parse_spec(entrant.spec);
  MadeCell made;
  require_one_meaning_of_k(spec, planned);
  made.binding = planned.game->bind(registry, planned, spec);
  if (planned.delay_law) require_patience(*made.binding, *planned.delay_law);
  Cell& cell = made.cell;
  cell.label = label;
  cell.sweep = entrant.sweep;
  cell.given_spec = given_spec_of(entrant, planned);
  cell.spec = to_string(made.binding->spec());
  const std::string hashes = planned.fingerprint + fingerprints.of_libraries(*made.binding);
  cell.fingerprint = hash_text(fingerprints.of_program() + hashes);
  cell.has_users_code = fingerprints.covers_users_code(hashes);
  NoteBook warnings;
  try {
    planned.game->try_out(made.binding, planned, cell, warnings);
  } catch (const BadInput&) {
    throw;
  } catch (const std::runtime_error& error) {
    // An entrant that fails, rather than refuses, fails in its first game too, and is reported
    // then.
    warnings.text("failure", error.what());
  }
  const std::string prefix = label + ": ";
  for (const auto& [name, note] : warnings.notes) {
    if (const auto* text = std::get_if<std::string>(&note)) {
      made.warnings.push_back(text->starts_with(prefix) ? *text : prefix + *text);
    }
  }
  return made;
}

}  // namespace manyarms
