#include "runner/authoring/policy_remarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <manyarms/error.hpp>
#include <memory>
#include <numeric>
#include <optional>

#include "core/text.hpp"
#include "plugins/loaded.hpp"
#include "plugins/note_book.hpp"
#include "runner/authoring/trial_bandit.hpp"

namespace manyarms::conformance {
namespace {

using Clock = std::chrono::steady_clock;
using Deadline = std::chrono::time_point<Clock, std::chrono::duration<double>>;

constexpr std::uint64_t easy_rounds = 2000;
constexpr std::uint64_t easy_contextual_rounds = 500;
constexpr int easy_games = 20;
constexpr int easy_contextual_games = 8;
constexpr int least_easy_games = 8;

/// This is an easy problem, and the candidate as made for it.
struct EasyGame {
  Bandit bandit;
  std::unique_ptr<LoadedPolicy> policy;
};

/// With contexts that change, every arm pays the same on average, so a policy must use them.
std::vector<Bandit> easy_problems(const TrialLayout* layout) {
  std::vector<Bandit> problems;
  if (layout != nullptr && layout->changes()) {
    problems = {{"4 Gaussian arms", Rewards::gaussian, {-0.6, -0.2, 0.2, 0.6}},
                {"4 Bernoulli arms", Rewards::bernoulli, {0.2, 0.4, 0.6, 0.8}}};
  } else {
    const std::vector<double> means{0.3, 0.5, 0.8, 0.4, 0.6};
    problems = {{"5 Bernoulli arms", Rewards::bernoulli, means},
                {"5 Gaussian arms", Rewards::gaussian, means},
                {"5 exponential arms", Rewards::exponential, means}};
  }
  for (Bandit& bandit : problems) {
    bandit.rounds = bandit.horizon = layout != nullptr ? easy_contextual_rounds : easy_rounds;
    if (layout != nullptr) bandit = with_layout(bandit, *layout);
  }
  return problems;
}

/// `layout` is null for a policy that takes no context.
std::optional<EasyGame> on_first_easy_problem(const Candidate& candidate,
                                              const TrialLayout* layout) {
  for (const Bandit& bandit : easy_problems(layout)) {
    candidate.call_site.set_trial(bandit.description);
    candidate.call_site.set_call("the constructor");
    try {
      auto policy = std::make_unique<LoadedPolicy>(candidate.bind(context_of(bandit)),
                                                   problem_of(bandit), bandit.layout);
      return EasyGame{bandit, std::move(policy)};
    } catch (const BadInput&) {
      continue;
    }
  }
  return std::nullopt;
}

struct Performance {
  int games = 0;
  double total_regret = 0;
  double total_blind_regret = 0;  ///< This is what Uniform could expect.
  /// It counts the games in whose second half another arm had as many pulls as the best.
  int missed = 0;
};

/// A game that the deadline cuts short isn't counted. With contexts each reward comes a round late,
/// so a policy that pairs it with the context of its last choice learns nothing.
Performance measure_learning(LoadedPolicy& policy, const Bandit& bandit, int games,
                             Deadline deadline, CallSite& call_site) {
  Performance performance;
  std::vector<double> means = bandit.means;
  const bool has_best_arm = !bandit.layout || bandit.layout->is_fixed;
  const std::uint64_t first_round = 0;
  const std::uint64_t delay = bandit.layout ? 1 : 0;
  TrialContexts contexts;
  call_site.set_call("a game");
  for (; performance.games < games; ++performance.games) {
    if (has_best_arm) std::rotate(means.begin(), means.begin() + 1, means.end());
    const auto game = static_cast<std::uint64_t>(performance.games);
    Random nature(Key{{game, 1}});
    contexts.start_game(bandit.layout, means, nature);
    contexts.show(0, policy);
    policy.show_truth({means.size(), {&first_round, 1}, means, means});
    policy.start_game(Key{{game, 2}});
    std::vector<std::size_t> arms(bandit.rounds);
    std::vector<int> late_pulls(means.size());
    double regret = 0;
    double blind_regret = 0;
    for (std::uint64_t round = 0; round < bandit.rounds; ++round) {
      if (round % 16 == 0 && Clock::now() > deadline) return performance;
      call_site.set_round(round);
      contexts.show(round, policy);
      arms[round] = policy.numbered_choice(static_cast<ChoiceNumber>(round));
      const std::vector<double>& now = contexts.means(round);
      const double top = std::ranges::max(now);
      regret += top - now[arms[round]];
      blind_regret += top - std::reduce(now.begin(), now.end()) / static_cast<double>(now.size());
      if (2 * round >= bandit.rounds) ++late_pulls[arms[round]];
      if (round < delay) continue;
      const std::uint64_t due = round - delay;
      const double reward = draw_reward(bandit.rewards, contexts.means(due)[arms[due]], nature);
      contexts.show(due, policy);
      policy.numbered_reward(arms[due], reward, static_cast<ChoiceNumber>(due));
    }
    performance.total_regret += regret;
    performance.total_blind_regret += blind_regret;
    const auto best = static_cast<std::size_t>(std::ranges::max_element(means) - means.begin());
    const auto rivals_best = [&](int pulls) { return pulls >= late_pulls[best]; };
    if (has_best_arm && std::ranges::count_if(late_pulls, rivals_best) > 1) ++performance.missed;
  }
  return performance;
}

/// States the yardstick's regret, or nothing if that policy isn't installed.
std::string beside_yardstick(const Candidate& candidate, const Bandit& bandit, int games) {
  const char* yardstick = bandit.layout ? "LinUCB" : "klUCB";
  if (!candidate.registry.has(Kind::policy, yardstick)) return "";
  LoadedPolicy policy(
      bind_spec(candidate.registry, Kind::policy, Value::word(yardstick), context_of(bandit)),
      problem_of(bandit), bandit.layout);
  const Performance performance =
      measure_learning(policy, bandit, games, Deadline::max(), candidate.call_site);
  return fmt::format("{}'s is {:.0f} and ", yardstick, performance.total_regret / games);
}

CheckResult learning_on(const Candidate& candidate, const TrialLayout* layout, double seconds) {
  const Deadline deadline = Clock::now() + std::chrono::duration<double>(seconds);
  const std::optional<EasyGame> easy = on_first_easy_problem(candidate, layout);
  if (!easy) return {"skipped", "it takes none of the easy problems"};
  const Bandit& bandit = easy->bandit;
  const int games = layout != nullptr && layout->changes() ? easy_contextual_games : easy_games;
  const Performance performance =
      measure_learning(*easy->policy, bandit, games, deadline, candidate.call_site);
  if (performance.games < least_easy_games) {
    return {"skipped", "it is too slow to tell whether it learns. Raise --time-limit"};
  }
  const double blind = performance.total_blind_regret / performance.games;
  const double regret = performance.total_regret / performance.games;
  const std::string regrets = fmt::format(
      "its mean regret is {:.0f}, where {}Uniform's is {:.0f}, over {} games of {} rounds with {}",
      regret, beside_yardstick(candidate, bandit, performance.games), blind, performance.games,
      bandit.rounds, bandit.description);
  if (regret > 0.9 * blind) {
    return {"warning",
            fmt::format("It doesn't seem to learn: {}. Check its signs, that it takes in each "
                        "reward{}, and that it stops exploring",
                        regrets, bandit.layout ? " with the context that comes with it" : "")};
  }
  if (5 * performance.missed >= performance.games) {
    return {"warning", fmt::format("It had not found the best arm in {} games: {}. Check the sign "
                                   "and size of its exploration",
                                   performance.missed, regrets)};
  }
  return {"ok", "it learns: " + regrets};
}

/// Returns null for a policy that takes no context of that shape.
const TrialLayout* first_layout(const Candidate& candidate, bool has_arm_rows) {
  const auto found = std::ranges::find(candidate.layouts, has_arm_rows, &TrialLayout::has_arm_rows);
  return found == candidate.layouts.end() ? nullptr : &*found;
}

/// Reports those of the policy's diagnostics that are texts, as they are when a game starts.
CheckResult own_notes(const Candidate& candidate) {
  const std::optional<EasyGame> easy =
      on_first_easy_problem(candidate, candidate.layouts.empty() ? nullptr : &candidate.layouts[0]);
  if (!easy) return {};
  const std::vector<double>& means = easy->bandit.means;
  const std::uint64_t first_round = 0;
  easy->policy->show_truth({means.size(), {&first_round, 1}, means, means});
  easy->policy->start_game({});
  candidate.call_site.set_call("diagnose");
  NoteBook book;
  easy->policy->diagnose(book);
  std::vector<std::string> texts;
  for (const auto& [name, note] : book.notes) {
    const auto* text = std::get_if<std::string>(&note);
    if (text != nullptr) texts.push_back(fmt::format("{}: {}", name, *text));
  }
  if (texts.empty()) return {};
  return {"ok", fmt::format("{} (with {})", join(texts, "; "), easy->bandit.description)};
}

}  // namespace

std::vector<Remark> policy_remarks(const Candidate& candidate) {
  std::vector<Remark> remarks{
      {"notes", [&candidate](double /*seconds*/) { return own_notes(candidate); }}};
  const auto add_learning = [&](const TrialLayout* layout) {
    remarks.push_back({"learning", [&candidate, layout](double seconds) {
                         return learning_on(candidate, layout, seconds);
                       }});
  };
  if (candidate.layouts.empty()) add_learning(nullptr);
  for (const bool has_arm_rows : {true, false}) {
    if (const TrialLayout* layout = first_layout(candidate, has_arm_rows)) add_learning(layout);
  }
  return remarks;
}

}  // namespace manyarms::conformance
