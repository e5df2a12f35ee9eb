#include "runner/experiment/sources/contexts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/text.hpp"
#include "runner/base/limits.hpp"
#include "runner/experiment/problem_draft.hpp"
#include "runner/input/table_reader.hpp"

namespace manyarms {
namespace {

using FeatureRows = std::vector<std::vector<double>>;

void require_plain_game(const ProblemDraft& draft, const char* key) {
  if (draft.given.zeros > 0) {
    throw BadKey("zeros", fmt::format("{} gives all the arms: leave out zeros", key));
  }
  if (const GameKind& kind = *draft.planned.kind; !kind.chosen_by.empty()) {
    const std::string chosen = split(split(kind.chosen_by, ',').front(), '=').front();
    throw BadKey(chosen,
                 fmt::format("this kind of game has no contexts: leave out {} or {}", chosen, key));
  }
}

/// `layout` comes with the count of columns before any intercept.
void set_layout(ProblemDraft& draft, ContextLayout layout) {
  layout.has_intercept = draft.given.intercept.value_or(draft.given.labelled.has_value());
  layout.dimension += layout.has_intercept ? 1 : 0;
  draft.planned.layout = layout;
}

/// Ends the plan of any of these sources. A thread needs `bytes` for its contexts, and the policy
/// may have the rest of its share.
void describe_contexts(ProblemDraft& draft, const char* source, std::string_view what,
                       double bytes) {
  ContextLayout& layout = *draft.planned.layout;
  draft.planned.memory = {
      .per_thread = bytes,
      .cause = "contexts for this many arms and columns, with this delay and batch"};
  layout.memory = std::max(available_memory() / draft.context.threads - bytes, 0.0);
  const std::size_t columns = layout.dimension - (layout.has_intercept ? 1 : 0);
  draft.kind = fmt::format("{} of {} column{}{}, {}", what, columns, columns == 1 ? "" : "s",
                           layout.has_intercept ? " and an intercept" : "", draft.kind);
  const nlohmann::json facts{{"source", source},
                             {"dimension", layout.dimension},
                             {"intercept", layout.has_intercept},
                             {"fixed", layout.is_fixed}};
  draft.planned.description.facts = nlohmann::json{{"contexts", facts}}.dump();
}

/// The reader passes over a column such as `year`, or one of `12 kg`, and either may be a feature.
void require_no_numbers_passed_over(const TableReader& reader) {
  const Layout& layout = reader.layout();
  for (const std::size_t cell : reader.options().columns.empty() ? layout.unread : Cells()) {
    const auto has_number = [&](const CsvRow& row) { return is_nearly_a_number(row[cell]); };
    if (layout.key(cell).empty() || layout.kind(cell) == NameKind::id) continue;
    require_input(
        !std::ranges::all_of(layout.opening, has_number),
        fmt::format("{}: the column {} may be a feature. To leave it out, give {}. To "
                    "read it, add it there, and save it as plain numbers",
                    reader.file(), quote(layout.label(cell)), layout.how_to_pick(layout.read)));
  }
}

FeatureRows read_feature_file(ProblemDraft& draft, const TableSource& file) {
  TableReader reader(Lines(file), file.options);
  limits::columns.check(reader.columns());
  require_no_numbers_passed_over(reader);
  FeatureRows rows;
  for (std::size_t checked = 1; reader.next();) {
    const std::span<const double> numbers = reader.numbers();
    rows.emplace_back(numbers.begin(), numbers.end());
    limits::arms.check(rows.size());
    if (rows.size() < checked) continue;
    checked *= 2;
    require_memory(16 * static_cast<double>(checked * (numbers.size() + 4)), file.name);
  }
  const Layout& layout = reader.layout();
  draft.planned.description.reading = {
      fmt::format("Each row of {} is an arm. Its features: {}. {}", file.name,
                  list_names(layout.labels(layout.read)), reader.describe_rest())};
  draft.hashes.insert(draft.context.fingerprints.of_file(file.path));
  return rows;
}

std::vector<double> end_to_end(const FeatureRows& rows, bool has_intercept) {
  std::vector<double> entries;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    if (rows[r].size() != rows[0].size()) {
      throw BadInput(fmt::format(
          "row {} of features has {} numbers, and row 1 has {}. Give every row the same columns",
          r + 1, rows[r].size(), rows[0].size()));
    }
    for (const double entry : rows[r]) require_moderate(entry, "features");
    entries.insert(entries.end(), rows[r].begin(), rows[r].end());
    if (has_intercept) entries.push_back(1);
  }
  return entries;
}

void plan_fixed_actions(ProblemDraft& draft, const GivenRows& given) {
  const FeatureRows rows = given.file ? read_feature_file(draft, *given.file) : given.listed;
  require_input(rows.size() >= 2, "features needs a row for each of two arms at least");
  set_layout(draft, {.dimension = rows[0].size(), .has_arm_rows = true});
  const ContextLayout& layout = *draft.planned.layout;
  const auto entries =
      std::make_shared<const std::vector<double>>(end_to_end(rows, layout.has_intercept));
  const FixedActions source{plan_linear_model(draft, rows.size()), entries};
  draft.planned.lineup.recipes.assign(rows.size(), {draft.family(), 0.0});
  source.draw(draft.planned.lineup, draft.seed, 0);
  draft.read_means([](std::size_t /*position*/) { return "theta"; });
  draft.hides_means = !source.model.listed;
  draft.positive_count_varies = !source.model.listed && source.model.sigma > 0;
  draft.planned.source = source;
  describe_contexts(draft, "features", "fixed actions",
                    8 * static_cast<double>((rows.size() + 2) * layout.stride()));
}

void check_drawn_law(const DrawnContexts& source) {
  // These leave single precision room for a long tail, and for the square of an entry's size.
  const double size = std::sqrt(source.moments.mean_square());
  require_input(size == 0 || (size >= 1e-15 && size <= 1e15),
                fmt::format("drawn entries have single precision, so their size must be from 1e-15 "
                            "to 1e15, not {:.3g}. Rescale the law, and theta with it",
                            size));
  require_input(source.correlation >= 0 && source.correlation < 1,
                fmt::format("correlation must be in [0, 1), not {}", source.correlation));
  require_input(source.correlation == 0 || source.moments.is_normal,
                "correlation needs a Gaussian law, without min and max. Give one, or leave it out");
}

/// To a policy that sees no context, the spread of an arm's means over the rounds is noise too.
Law law_without_context(const DrawnContexts& source, std::size_t columns) {
  const LinearModel& model = source.model;
  if (model.sigma == 0) return {.low = 0, .high = 1, .family = "bernoulli"};
  double variance = source.moments.variance;
  if (source.unit && variance > 0) {
    variance /= static_cast<double>(columns) * source.moments.mean_square();
  }
  return {.family = "gaussian",
          .variance = model.sigma * model.sigma + variance * model.squared_length(columns)};
}

void plan_drawn_contexts(ProblemDraft& draft, const GivenRows& given, const char* key,
                         bool has_arm_rows) {
  set_layout(draft, {.dimension = given.dimension,
                     .has_arm_rows = has_arm_rows,
                     .is_fixed = false,
                     .is_single = true});
  const auto law = about(std::string(key) + "/law", [&] { return draft.bind_arm(given.law); });
  const DrawnContexts source{plan_linear_model(draft, given.arms), law, EntryMoments::of(law),
                             given.correlation, given.unit};
  check_drawn_law(source);
  draft.rewards.add(law_without_context(source, given.dimension));
  draft.planned.lineup.means.assign(given.arms, 0);
  draft.planned.lineup.unclipped_means.assign(given.arms, 0);
  draft.hides_means = true;
  draft.planned.source = source;

  draft.kind = fmt::format(
      "drawn from {}{}{}, {}", to_string(draft.spec_of(given.law)),
      given.correlation > 0 ? fmt::format(" with correlation {}", given.correlation) : "",
      given.unit ? " and scaled to length 1" : "", draft.kind);
  const auto stride = static_cast<double>(draft.planned.layout->stride());
  const double entries = stride * static_cast<double>(has_arm_rows ? given.arms : 1);
  const auto kept =
      static_cast<double>(contexts_kept(draft.horizon, draft.given.delay, draft.given.batch));
  describe_contexts(
      draft, key, has_arm_rows ? "features" : "one context",
      entries * (4 * kept + 24) + 20 * stride * static_cast<double>(source.model.lists));
}

void use_labelled(ProblemDraft& draft, const LabelledSource& given) {
  auto& table = draft.context.labelled_tables[given];
  if (!table) table = std::make_shared<const LabelledTable>(read_labelled_table(given));
  const std::size_t rows = table->labels.size();
  if (!draft.horizon_is_given) draft.horizon = rows;
  require_input(draft.horizon <= rows,
                fmt::format("the horizon, {}, is past the end of {}, which has {} rows. Lower it, "
                            "or leave it out",
                            draft.horizon, given.file.name, rows));
  set_layout(draft, {.dimension = table->entries, .is_fixed = false});
  Lineup& lineup = draft.planned.lineup;
  lineup.means.resize(table->arm_names.size());
  for (const std::uint32_t label : table->labels) lineup.means[label] += 1;
  for (double& mean : lineup.means) mean /= static_cast<double>(rows);
  lineup.unclipped_means = lineup.means;
  draft.rewards.add(Law{.low = 0, .high = 1, .family = "bernoulli"});
  draft.hides_means = true;

  draft.planned.source = LabelledRows{table, given.keeps_order};
  draft.planned.description.arm_names = table->arm_names;
  draft.planned.description.reading = table->reading;
  draft.planned.description.is_recording = true;
  draft.hashes.insert(draft.context.fingerprints.of_file(given.file.path));
  draft.kind = fmt::format("from the {} labelled rows of {} in {} order", rows, given.file.name,
                           given.keeps_order ? "the file's" : "a random");
  describe_contexts(draft, "labelled", "one context",
                    8 * static_cast<double>(rows + table->entries));
}

}  // namespace

void FixedActions::draw(Lineup& lineup, std::uint64_t seed, std::uint64_t repetition) const {
  const std::vector<double> theta = model.theta(seed, repetition);
  for (std::size_t arm = 0; arm < lineup.recipes.size(); ++arm) {
    const double* row = &(*rows)[arm * theta.size()];
    lineup.recipes[arm].mean =
        model.mean_of(std::inner_product(theta.begin(), theta.end(), row, 0.0));
  }
  lineup.read_means();
}

std::uint64_t contexts_kept(std::uint64_t horizon, std::uint64_t delay, std::uint64_t batch) {
  return delay >= horizon ? 1 : std::min(delay + batch, horizon);
}

void plan_features(ProblemDraft& draft) {
  require_plain_game(draft, "features");
  const GivenRows& given = *draft.given.features;
  about("features", [&] {
    if (given.file || !given.listed.empty()) return plan_fixed_actions(draft, given);
    plan_drawn_contexts(draft, given, "features", true);
  });
}

void plan_context(ProblemDraft& draft) {
  require_plain_game(draft, "context");
  about("context", [&] { plan_drawn_contexts(draft, *draft.given.context, "context", false); });
}

void plan_labelled(ProblemDraft& draft) {
  require_plain_game(draft, "labelled");
  if (!draft.given.family.empty()) {
    throw BadKey("family", "a row's label pays 1, and the others 0: leave out family");
  }
  about("labelled", [&] { use_labelled(draft, *draft.given.labelled); });
}

}  // namespace manyarms
