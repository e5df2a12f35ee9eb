// `Driver` for ctypes. The only caller is manyarms/_native.py, which ships with it, so these
// functions are no public interface. Each returns a count, or else a negative status, whose message
// `manyarms_online_last_text` gives.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <exception>
#include <manyarms/error.hpp>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "plugins/library.hpp"
#include "plugins/registry.hpp"
#include "runner/advice/arm_summary.hpp"
#include "runner/advice/driver.hpp"
#include "runner/advice/family.hpp"
#include "runner/advice/logged_rows.hpp"

namespace {

using manyarms::BadInput;
using manyarms::Driver;
using Plugins = std::shared_ptr<const manyarms::Registry>;

struct OnlinePolicy {
  Plugins plugins;  // They must outlive the driver.
  Driver driver;
  std::size_t restored_rows = 0;  // The rewards so far in its history that answer no choice.
};

constexpr std::int64_t bad_input = -1;
constexpr std::int64_t failed = -2;

thread_local std::string last_text;

template <class Action>
std::int64_t guarded(Action action) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(action())>) {
      action();
      return 0;
    } else {
      return static_cast<std::int64_t>(action());
    }
  } catch (const BadInput& error) {
    last_text = error.what();
    return bad_input;
  } catch (const std::exception& error) {
    last_text = error.what();
    return failed;
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* manyarms_online_last_text() { return last_text.c_str(); }

std::int64_t manyarms_online_open_plugins(const char* const* paths, std::size_t count,
                                          Plugins** plugins) {
  return guarded([&] {
    *plugins = new Plugins(std::make_shared<manyarms::Registry>(
        manyarms::standard_search_path({paths, paths + count}, manyarms::this_library_path())));
  });
}

/// The policies that were made from them live on.
std::int64_t manyarms_online_close_plugins(Plugins* plugins) {
  delete plugins;
  return 0;
}

/// With `default_sigma`, a Gaussian family that states no σ has its arm's default. A `dimension`
/// of 0 means that there are no contexts.
std::int64_t manyarms_online_create(const Plugins* plugins, const char* spec, std::size_t arms,
                                    const char* family, bool default_sigma, std::uint64_t horizon,
                                    double least_chance, const std::size_t* retired,
                                    std::size_t retired_count, std::size_t dimension,
                                    bool intercept, bool has_arm_rows, OnlinePolicy** policy) {
  return guarded([&] {
    manyarms::Problem problem = manyarms::problem_of_family(family, **plugins, default_sigma);
    problem.arms = arms;
    problem.horizon = horizon;
    const auto binding = manyarms::bind_driven(**plugins, spec, horizon);
    const auto layout =
        manyarms::driven_layout(*binding, problem, dimension, intercept, has_arm_rows);
    try {
      *policy = new OnlinePolicy{
          *plugins,
          Driver(binding, problem, {retired, retired + retired_count}, least_chance, layout)};
    } catch (const BadInput& error) {
      if (layout || problem.family != "gaussian" || problem.variance > 0) throw;
      throw BadInput(std::string(error.what()) +
                     ". The family states no sigma: give one, as in family=\"Gaussian(sigma=2)\"");
    }
  });
}

std::int64_t manyarms_online_destroy(OnlinePolicy* policy) {
  delete policy;
  return 0;
}

std::int64_t manyarms_online_start(OnlinePolicy* policy, std::uint64_t seed, std::uint64_t game) {
  return guarded([&] {
    policy->driver.start_game(seed, game);
    policy->driver.offer();
    policy->restored_rows = 0;
  });
}

/// Leaves the resolved spec as the last text.
std::int64_t manyarms_online_spec(const OnlinePolicy* policy) {
  return guarded([&] { last_text = policy->driver.policy().resolved_spec(); });
}

/// Whether it weights a reward by its own chance of the arm. It may be asked before the start.
std::int64_t manyarms_online_has_own_chances(const OnlinePolicy* policy) {
  return policy->driver.needs_own_draws() ? 1 : 0;
}

std::int64_t manyarms_online_is_contextual(const OnlinePolicy* policy) {
  return policy->driver.binding().needs_context() ? 1 : 0;
}

std::int64_t manyarms_online_show(OnlinePolicy* policy, const double* context) {
  return guarded([&] { policy->driver.show(context); });
}

/// Whether its state so far follows from its rewards alone.
std::int64_t manyarms_online_is_settled(const OnlinePolicy* policy) {
  const manyarms::Learning learning = policy->driver.learning();
  return learning.needs_choices || learning.is_random ? 0 : 1;
}

std::int64_t manyarms_online_first_remembered(const OnlinePolicy* policy) {
  return policy->driver.first_remembered();
}

std::int64_t manyarms_online_offer(OnlinePolicy* policy, const std::size_t* arms,
                                   std::size_t count) {
  return guarded([&] { policy->driver.offer({arms, count}); });
}

std::int64_t manyarms_online_skip(OnlinePolicy* policy, std::uint64_t draws) {
  return guarded([&] {
    // No draw that is skipped is ever answered, so any context serves.
    policy->driver.show(std::vector<double>(policy->driver.context_size()).data());
    for (; draws > 0; --draws) policy->driver.draw();
  });
}

/// `chance` is null if it isn't wanted.
std::int64_t manyarms_online_choice(OnlinePolicy* policy, double* chance) {
  return guarded([&] {
    if (chance == nullptr) return policy->driver.choice();
    const Driver::Choice choice = policy->driver.choice_with_chance();
    *chance = choice.chance;
    return choice.arm;
  });
}

std::int64_t manyarms_online_get_reward(OnlinePolicy* policy, std::size_t arm, double reward,
                                        std::int64_t choice) {
  return guarded([&] { policy->driver.get_reward(arm, reward, choice); });
}

/// `counts` may be null. `entries` is the length of `contexts`.
std::int64_t manyarms_online_add_rows(OnlinePolicy* policy, std::size_t size,
                                      const std::size_t* arms, const double* totals,
                                      const double* counts, const double* contexts,
                                      std::size_t entries) {
  return guarded([&] {
    manyarms::add_rows(policy->driver, {{arms, size},
                                        {totals, size},
                                        {counts, counts == nullptr ? 0 : size},
                                        {contexts, entries}});
  });
}

/// Plays a history on, until it has had `choices` choices, and the rewards from `first` to `end`.
/// The columns are those of manyarms/_history.py, and `exact_from` is that of `Stream` in
/// _engine.py.
std::int64_t manyarms_online_restore(OnlinePolicy* policy, std::int64_t exact_from,
                                     std::int64_t choices, std::size_t first, std::size_t end,
                                     const std::size_t* chosen, const double* chances,
                                     const std::int64_t* after, const std::size_t* arms,
                                     const double* rewards, const std::int64_t* answered,
                                     const double* contexts, const double* logged) {
  Driver& driver = policy->driver;
  const std::size_t size = driver.context_size();
  const auto choose_until = [&](std::int64_t last) {
    if (last < driver.choices() || last > choices) {
      throw BadInput("its rewards are out of order, or come after choices that it lacks");
    }
    for (std::int64_t next = driver.choices(); next < last; ++next) {
      using enum Driver::Repeat;
      const auto exactly = std::isnan(chances[next]) ? as_choice : as_choice_with_chance;
      driver.show(contexts + static_cast<std::size_t>(next) * size);
      driver.repeat_choice(chosen[next], next < exact_from ? roughly : exactly);
    }
  };
  return guarded([&] {
    for (std::size_t i = first; i < end; ++i) {
      choose_until(after[i]);
      if (answered[i] == manyarms::unrequested) {
        driver.show(logged + policy->restored_rows++ * size);
      } else if (answered[i] >= 0 && answered[i] < driver.choices()) {
        driver.show(contexts + static_cast<std::size_t>(answered[i]) * size);
      }
      driver.get_reward(arms[i], rewards[i], answered[i]);
    }
    choose_until(choices);
  });
}

/// Fills one for each arm and returns 1, if the policy knows them.
std::int64_t manyarms_online_known_chances(OnlinePolicy* policy, double* chances) {
  return guarded([&] {
    const auto own = policy->driver.known_chances();
    if (own) std::ranges::copy(policy->driver.mixed_chances(*own), chances);
    return own.has_value();
  });
}

/// Fills one for each arm, from the policy's next choices.
std::int64_t manyarms_online_drawn_chances(OnlinePolicy* policy, double* chances) {
  return guarded([&] {
    constexpr int draws = 10'000;
    std::vector<double> own(policy->driver.problem().arms);
    for (int draw = 0; draw < draws; ++draw) own[policy->driver.draw()] += 1;
    for (double& share : own) share /= draws;
    std::ranges::copy(policy->driver.mixed_chances(own), chances);
  });
}

/// Fills one for each arm, or none.
std::int64_t manyarms_online_indexes(OnlinePolicy* policy, double* indexes) {
  return guarded([&] {
    const auto own = policy->driver.indexes();
    std::ranges::transform(own, indexes, [](const auto& index) { return index.value_or(NAN); });
    return own.size();
  });
}

/// Fills a row for each arm with the four members of its `ArmSummary`. A row of the history whose
/// count is NaN is a single pull.
std::int64_t manyarms_online_summary(const OnlinePolicy* policy, std::size_t size,
                                     const std::size_t* arms, const double* totals,
                                     const double* counts, manyarms::ArmSummary* summaries) {
  static_assert(sizeof(manyarms::ArmSummary) == 4 * sizeof(double));
  return guarded([&] {
    std::vector<manyarms::Pulls> rows(size);
    for (std::size_t i = 0; i < size; ++i) {
      rows[i] = std::isnan(counts[i])
                    ? manyarms::Pulls{arms[i], 1, totals[i]}
                    : manyarms::Pulls::with_total(arms[i], static_cast<std::uint64_t>(counts[i]),
                                                  totals[i]);
    }
    std::ranges::copy(manyarms::summarise_arms(policy->driver.problem(), rows), summaries);
  });
}

}  // extern "C"
#pragma GCC visibility pop
