#include <algorithm>
#include <cstddef>

#include "core/numbers.hpp"
#include "core/text.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/experiment_flags.hpp"
#include "runner/cli/table_flags.hpp"

namespace manyarms {
namespace {

/// The items of --means. A comma within parentheses, as in max(0, 1 - n/50), separates none.
std::vector<std::string> items_of_means(std::string_view list) {
  if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
  std::vector<std::string> items;
  std::ptrdiff_t depth = 0;
  for (const std::string& part : split(list, ',')) {
    if (depth > 0) {
      items.back() += ", " + part;
    } else {
      items.push_back(part);
    }
    depth += std::ranges::count(part, '(') - std::ranges::count(part, ')');
  }
  return items;
}

/// "0.5 -0.2" is a list that lacks its comma, and must not pass for a subtraction.
bool has_only_numbers(std::string item) {
  std::ranges::replace(item, ';', ' ');
  return std::ranges::all_of(split(item, ' '), [](const std::string& word) {
    return word.empty() || read_number(word).has_value();
  });
}

void read_means_flag(const std::string& list, GivenProblem& problem) {
  const std::vector<std::string> items = items_of_means(trim(list));
  const bool are_plain = std::ranges::all_of(items, has_only_numbers);
  for (const std::string& item : items) {
    if (are_plain) {
      problem.means.push_back(parse_number(item, "each item of --means, between commas,"));
    } else {
      problem.places[item_key("means", problem.formulas.size())] = "--means";
      problem.formulas.push_back({item});
    }
  }
}

int run_from_flags(const Arguments& arguments) {
  Experiment experiment;
  for (const std::string& spec : arguments.texts("policy")) experiment.policies.push_back({spec});
  experiment.problems.push_back({.family = arguments.text("family").value_or(""),
                                 .arms = arguments.texts("arm"),
                                 .zeros = arguments.count("zeros").value_or(0),
                                 .shuffle = arguments.has("shuffle")});
  read_means_flag(arguments.text("means").value_or(""), experiment.problems.back());
  read_recorded_flags(arguments, experiment.problems.back());
  return play_experiment(std::move(experiment), arguments);
}

}  // namespace

Command run_command() {
  return {
      "run",
      {},
      "Compare policies on one problem",
      Flags{{"policy", "SPEC",
             "A policy to play, such as 'klUCB(c=0.5)'. A number may be a formula in the horizon T "
             "and the count of arms K: 'SWUCB(tau=\"2*sqrt(T)\")'",
             true},
            {"means", "A,B,...", "The arms' means: numbers, or formulas"},
            {"family", "SPEC", "The arms' law, without its mean (default Bernoulli)"},
            {"zeros", "N", "Append N arms of mean 0"},
            {"arm", "SPEC", "One arm in full, in place of --means", true},
            {"shuffle", "", "Draw the arms' order for each repetition"}} +
          recorded_flags() + experiment_flags([](const GameKind& kind) { return kind.has_arms; }),
      {"manyarms run --means 0.2,0.5,0.8 --policy klUCB --policy Thompson",
       "manyarms run --table returns.csv --policy klUCB --policy Thompson",
       "manyarms run --family 'Gaussian(sigma=0.5)' --means 0.9,0.7 --zeros 48 \\\n"
       "      --policy klUCB --policy 'SparseklUCB(sparsity=2)' --horizon 1e4 --repetitions 1000",
       "manyarms run --arm 'Bernoulli(mean=0.2)' --arm 'Gaussian(mean=0.3, sigma=0.1)' --policy "
       "UCB"},
      run_from_flags};
}

}  // namespace manyarms
