// Stored runs find their cells by these hashes, so no text here may ever change. A new key adds
// text only where it differs from its default.
#include "runner/experiment/identity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <variant>

namespace manyarms {
namespace {

struct Definition {
  const GivenProblem& given;
  const Lineup& lineup;

  /// Arms of the family come last.
  [[nodiscard]] std::string family() const {
    const ArmRecipe& last = lineup.recipes.back();
    return last.mean ? to_string(last.binding->spec()) : "";
  }

  [[nodiscard]] std::string row(const std::vector<double>& means) const {
    std::string text;
    for (const double mean : means) text += fmt::format(" {}", mean);
    return text + fmt::format(" zeros {};", given.zeros);
  }

  std::string operator()(const ListedArms& /*source*/) const {
    std::string text;
    for (std::size_t arm = 0; arm < given.arms.size(); ++arm) {
      text += to_string(lineup.recipes[arm].binding->spec());
    }
    std::vector<double> means;
    for (std::size_t arm = given.arms.size(); arm < lineup.recipes.size() - given.zeros; ++arm) {
      means.push_back(*lineup.recipes[arm].mean);
    }
    return text + family() + row(means);
  }

  std::string operator()(const SegmentedArms& source) const {
    std::string text;
    std::string earlier;  // A segment names its family only if that has changed.
    for (std::size_t s = 0; s < source.rows.size(); ++s) {
      const std::string own = to_string(source.rows[s].family->spec());
      text += fmt::format("from {}:{}{}", given.segments[s].start, own == earlier ? "" : own,
                          row(source.rows[s].means));
      earlier = own;
    }
    const std::size_t reached = lineup.starts.size();
    return reached > 1 ? text + fmt::format(", {} segments", reached) : text;
  }

  std::string operator()(const RandomArms& source) const {
    const RandomMeans& recipe = source.recipe;
    std::string text =
        fmt::format("{} random {} {} {} {} zeros {}", family(), recipe.arms,
                    recipe.sparsity.value_or(recipe.arms), recipe.low, recipe.high, given.zeros);
    if (source.law) text += " law " + to_string(source.law->spec());
    return recipe.min_gap > 0 ? text + fmt::format(" gap {}", recipe.min_gap) : text;
  }

  [[nodiscard]] static std::string curves(const MovingMeans& means) {
    std::string text = fmt::format("{} in {}", to_string(means.family->spec()), means.step);
    for (const MeanCurve& curve : means.curves) {
      text += "; ";
      std::ranges::remove_copy(curve.text, std::back_inserter(text), ' ');
      for (const auto& [name, value] : curve.constants) text += fmt::format(" {}={}", name, value);
    }
    return text + fmt::format(" arms {}", fmt::join(means.curve_of, " "));
  }

  std::string operator()(const RestlessArms& source) const { return curves(*source.means); }
  std::string operator()(const RestedArms& source) const { return curves(*source.means); }

  std::string operator()(const MarkovArms& source) const {
    std::string text = source.rested ? "rested chains" : "restless chains";
    for (const Chain& chain : given.markov) {
      text += fmt::format("; values {}", fmt::join(chain.values, " "));
      for (const auto& chances : chain.transitions)
        text += fmt::format(" row {}", fmt::join(chances, " "));
    }
    return text;
  }

  static std::string file(const TableSource& source) {
    const TableOptions& options = source.options;
    return fmt::format("{} {} {}{}", source.name, options.separator.value_or('?'),
                       options.header ? static_cast<int>(*options.header) : -1,
                       identity_of(options));
  }

  static std::string count_and_more(const LogColumns& columns) {
    return columns.count + (columns.weight.empty() ? "" : "\nweight " + columns.weight) +
           (columns.success.empty() ? "" : "\nsuccess " + columns.success) +
           (columns.blank ? fmt::format("\nblank {}", *columns.blank) : "");
  }

  std::string operator()(const TableArms& /*source*/) const {
    return "table " + file(*given.table);
  }

  std::string operator()(const LogArms& source) const {
    const LogColumns& columns = given.log->columns;
    return fmt::format("log {}\n{}\n{}\n{}\n{}{}{}", file(given.log->file), columns.arm,
                       columns.reward, count_and_more(columns),
                       fmt::join(given.log->arm_names, "\n"), source.is_shrunk ? ", shrunk" : "",
                       source.log ? "" : ", " + family());
  }

  [[nodiscard]] static std::string model(const LinearModel& its) {
    return fmt::format("sigma {} columns {} theta {}", its.sigma, its.dimension,
                       its.listed
                           ? fmt::format("{}", fmt::join(*its.listed, " "))
                           : fmt::format("{} of {}", its.sparsity, to_string(its.law->spec())));
  }

  [[nodiscard]] std::string intercept() const {
    return given.intercept.value_or(given.labelled.has_value()) ? ", intercept" : "";
  }

  std::string operator()(const FixedActions& source) const {
    return fmt::format("actions {}, {}{}, {}", fmt::join(*source.rows, " "), model(source.model),
                       intercept(), family());
  }

  std::string operator()(const DrawnContexts& source) const {
    return fmt::format("{} {} of {} correlation {} unit {}, {}{}",
                       given.features ? "features" : "context", lineup.means.size(),
                       to_string(source.law->spec()), source.correlation, source.unit,
                       model(source.model), intercept());
  }

  std::string operator()(const LabelledRows& /*source*/) const {
    const LabelledSource& source = *given.labelled;
    return fmt::format("labelled {}\nlabel {}\ncategorical {}\nstandardize {} in order {}{}",
                       file(source.file), source.label, fmt::join(source.categorical, "\n"),
                       source.standardize, source.keeps_order, intercept());
  }
};

}  // namespace

std::string definition_of_arms(const GivenProblem& given, const PlannedProblem& planned) {
  std::string text = std::visit(Definition{given, planned.lineup}, planned.source);
  if (planned.shuffle) text += ", shuffled";
  if (planned.delay > 0) text += fmt::format(", delay {}", planned.delay);
  if (planned.delay_law) text += ", delay " + to_string(planned.delay_law->binding->spec());
  if (planned.batch > 1) text += fmt::format(", batches of {}", planned.batch);
  return text;
}

}  // namespace manyarms
