// What a kind of game and a source of arms work with while they plan a problem.
#pragma once

#include <cstdint>
#include <manyarms/error.hpp>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/evaluator.hpp"
#include "runner/base/fingerprint.hpp"
#include "runner/experiment/bad_key.hpp"
#include "runner/experiment/game_kind.hpp"
#include "runner/experiment/planned_problem.hpp"
#include "runner/experiment/reward_summary.hpp"
#include "runner/experiment/sources/best_split.hpp"
#include "runner/experiment/stored_cells.hpp"

namespace manyarms {

/// What the problems of one plan share.
struct PlanningContext {
  const Registry& registry;
  StoredCells stored;
  std::vector<const Entrant*> entrants{};  ///< Those that will play.
  Fingerprints fingerprints{};
  Tables tables{};
  Logs logs{};
  LabelledTables labelled_tables{};
  KnownSplits splits{};
  double threads = 1;  ///< Those that will get a game.
};

/// A problem being planned. Its source fills in `planned.source`, the lineup, `rewards` and
/// `kind`. Its kind of game completes `definition`, and the summary and facts of
/// `planned.description`.
class ProblemDraft {
 public:
  ProblemDraft(const GivenProblem& its_given, const Experiment& experiment,
               PlanningContext& its_context);

  /// The value of one of the kind's keys: the given one, or else its default, or else None.
  [[nodiscard]] Value setting(std::string_view key) const;
  /// An arm's spec, with the values of the problem's variables.
  [[nodiscard]] Value spec_of(const std::string& text) const;
  /// An arm given in full.
  std::shared_ptr<const Binding> bind_arm(const std::string& spec);
  /// An arm whose mean is left open.
  std::shared_ptr<const Binding> bind_family(const std::string& spec);
  /// The problem's family, whose name becomes `kind`.
  const std::shared_ptr<const Binding>& family();
  /// Appends arms to the lineup, and then the problem's zeros. They are of the problem's family,
  /// unless another is given.
  void append_means(const std::vector<double>& means,
                    const std::shared_ptr<const Binding>& own = {});
  /// Sets the lineup's means from its recipes. `key_of(position)` is the key that gave a recipe.
  template <class KeyOf>
  void read_means(KeyOf key_of) {
    try {
      planned.lineup.read_means(&rewards);
    } catch (const BadInput& error) {
      throw BadKey(key_of(planned.lineup.means.size()), error.what());
    }
    planned.lineup.equate_rounded_means();
  }
  /// For a lineup of one segment, whose means stay as they are.
  void find_lower_bounds();

  const GivenProblem& given;
  PlanningContext& context;
  std::uint64_t seed;
  std::uint64_t repetitions;
  bool horizon_is_given;
  std::uint64_t horizon;
  Constants constants;  ///< The problem's variables, and T.

  PlannedProblem planned;
  RewardSummary rewards;
  std::string kind;                    ///< What the arms are, for people: "Gaussian(sigma=0.5)".
  std::set<std::string> hashes;        ///< One for each library or file that the problem uses.
  bool positive_count_varies = false;  ///< Set if it varies in a way that the lineup hides.
  bool hides_means = false;            ///< Set if the lineup's means are not those of every game.
  /// All that defines the games, but for the horizon, the seed and the code. Stored runs find
  /// their cells by this text, so its wording never changes.
  std::string definition;

 private:
  std::shared_ptr<const Binding> bind(const std::string& spec, bool is_family);

  std::shared_ptr<const Binding> family_;
};

}  // namespace manyarms
