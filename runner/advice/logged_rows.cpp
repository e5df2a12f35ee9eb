#include "runner/advice/logged_rows.hpp"

#include <fmt/format.h>

#include <cmath>
#include <manyarms/error.hpp>
#include <numeric>
#include <vector>

namespace manyarms {
namespace {

Pulls pulls_in(const LoggedRows& rows, std::size_t row, const Problem& problem) {
  const double total = rows.rewards[row];
  if (rows.counts.empty()) return {rows.arms[row], 1, total};
  const double count = rows.counts[row];
  if (!(count >= 0 && count <= static_cast<double>(most_pulls.most)) ||
      count != std::floor(count)) {
    throw BadInput(fmt::format("a count must be a whole number from 0 to {}, unlike {}",
                               most_pulls.most, count));
  }
  const bool may_exceed = problem.family == "poisson" && count > 0;
  if (!std::isnan(total) && (total < 0 || total != std::floor(total) || std::isinf(total) ||
                             (total > count && !may_exceed))) {
    throw BadInput(
        fmt::format("with a count of {}, the reward is the number of pulls that paid 1, unlike {}. "
                    "Only with the family Poisson may it be a greater whole number",
                    count, total));
  }
  return Pulls::with_total(rows.arms[row], static_cast<std::uint64_t>(count), total);
}

}  // namespace

void add_rows(Driver& driver, const LoggedRows& rows) {
  const std::size_t size = driver.context_size();
  require_fit_for_logs(driver.binding(), size > 0);
  if (rows.contexts.size() != size * rows.arms.size() || (size > 0 && !rows.counts.empty())) {
    throw BadInput("a contextual policy needs a context for each row, and takes no counts");
  }
  const Problem& problem = driver.problem();
  std::uint64_t pulls = 0;
  for (std::size_t row = 0; row < rows.arms.size(); ++row) {
    try {
      const Pulls own = pulls_in(rows, row, problem);
      driver.require_valid(own);
      driver.require_context(rows.contexts.data() + row * size);
      most_pulls.check(pulls += own.count, 0);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("row {}, counting from 0: {}", row, error.what()));
    }
  }
  if (rows.counts.empty()) {
    for (std::size_t row = 0; row < rows.arms.size(); ++row) {
      driver.show(rows.contexts.data() + row * size);
      driver.add_pull(rows.arms[row], rows.rewards[row]);
    }
    return;
  }
  std::vector<std::size_t> ranks(problem.arms);
  std::iota(ranks.begin(), ranks.end(), 0);
  Days days(Days::Rows::by_arm, ranks, [&](std::span<const Pulls> day) { driver.add_pulls(day); });
  for (std::size_t row = 0; row < rows.arms.size(); ++row) days.add(pulls_in(rows, row, problem));
  days.finish();
}

}  // namespace manyarms
