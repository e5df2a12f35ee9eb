#include "runner/experiment/sources/listed.hpp"

#include "runner/experiment/problem_draft.hpp"
#include "runner/experiment/sources/mean_items.hpp"

namespace manyarms {

void plan_listed_arms(ProblemDraft& draft) {
  const GivenProblem& given = draft.given;
  require_input(given.arms.empty() || given.family.empty() || given.zeros > 0,
                "arms given in full need no family: leave it out, or give means");
  const auto key_of = [&](std::size_t position) -> std::string {
    if (position < given.arms.size()) return item_key("arms", position);
    for (std::size_t i = 0; i < given.formulas.size(); position -= given.formulas[i++].count) {
      if (position < given.formulas[i].count) return item_key("means", i);
    }
    return position < given.means.size() ? "means" : "zeros";
  };
  std::vector<ArmRecipe>& recipes = draft.planned.lineup.recipes;
  for (const std::string& spec : given.arms) {
    auto binding = about(key_of(recipes.size()), [&] { return draft.bind_arm(spec); });
    recipes.push_back({std::move(binding), std::nullopt});
  }
  draft.append_means(given.formulas.empty() ? given.means
                                            : means_of_items(given.formulas, "means", draft));
  require_input(!recipes.empty(), "the problem has no arm: every count is 0");
  if (!given.arms.empty()) draft.kind = "each with its own spec";
  draft.read_means(key_of);
  draft.find_lower_bounds();
  draft.planned.source = ListedArms{};
}

}  // namespace manyarms
