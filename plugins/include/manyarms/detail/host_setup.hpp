#pragma once

#include <manyarms/abi.h>

#include <algorithm>
#include <manyarms/detail/foreign.hpp>
#include <manyarms/detail/lanes.hpp>
#include <manyarms/setup.hpp>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace manyarms::detail {

/// `Setup` on a plugin's side of the boundary: it asks the host. It is a template only so that the
/// bundled plugins can share one build of it.
template <class = void>
class BasicHostSetup final : public Setup {
 public:
  explicit BasicHostSetup(const manyarms_host* host)
      : host_(host), problem_(host->problem == nullptr ? nullptr : new Problem(problem_of(host))) {}

  [[nodiscard]] const manyarms_host* host() const { return host_; }

  [[nodiscard]] const Problem& problem() const override {
    if (!problem_) throw std::logic_error("an arm is told nothing of the problem");
    return *problem_;
  }

  [[nodiscard]] const Lanes* lanes() const override {
    return static_cast<const Lanes*>(host_->get_extension(host_, Lanes::id));
  }

  [[nodiscard]] bool given(const char* name) const override {
    const manyarms_value* value = host_->argument(host_, name);
    return value != nullptr && value->type != MANYARMS_VALUE_NONE;
  }
  [[nodiscard]] double number(const char* name) const override {
    return argument(name, MANYARMS_VALUE_NUMBER).number;
  }
  [[nodiscard]] bool boolean(const char* name) const override {
    return argument(name, MANYARMS_VALUE_BOOLEAN).number != 0;
  }
  [[nodiscard]] std::string_view word(const char* name) const override {
    return argument(name, MANYARMS_VALUE_WORD).text;
  }
  [[nodiscard]] std::string_view text(const char* name) const override {
    return argument(name, MANYARMS_VALUE_TEXT).text;
  }
  [[nodiscard]] std::size_t length(const char* name) const override { return items(name).size(); }
  [[nodiscard]] std::vector<double> numbers(const char* name) const override {
    return read_items(name, [](const manyarms_value& item) { return item.number; });
  }
  [[nodiscard]] std::vector<std::string_view> words(const char* name) const override {
    return read_items(name, [](const manyarms_value& item) { return std::string_view(item.text); });
  }
  [[nodiscard]] std::vector<std::pair<std::string_view, double>> further_numbers(
      const char* name) const override {
    return read_items(name, [](const manyarms_value& item) {
      return std::pair<std::string_view, double>(item.text, item.number);
    });
  }

  [[nodiscard]] double number_or(const char* name, double derived) const override {
    if (!is_none(name)) return number(name);
    const manyarms_value value{sizeof value, MANYARMS_VALUE_NUMBER, derived, "", 0, nullptr};
    host_->settle(host_, name, &value);
    return derived;
  }
  [[nodiscard]] std::string_view word_or(const char* name, const char* derived) const override {
    if (!is_none(name)) return word(name);
    const manyarms_value value{sizeof value, MANYARMS_VALUE_WORD, 0, derived, 0, nullptr};
    host_->settle(host_, name, &value);
    return derived;
  }

  [[nodiscard]] std::unique_ptr<Policy> policy(const char* name, const Problem& problem,
                                               std::size_t position) const override {
    const manyarms_child* made = child(name, problem, position, MANYARMS_KIND_POLICY);
    return std::make_unique<ForeignPolicy>(host_, made, problem.arms);
  }
  [[nodiscard]] std::unique_ptr<Learner> learner(const char* name, const Problem& problem,
                                                 std::size_t position) const override {
    const manyarms_child* made = child(name, problem, position, MANYARMS_KIND_LEARNER);
    return std::make_unique<ForeignLearner>(host_, made);
  }

  [[nodiscard]] Truth truth() const override {
    const void* truth = host_->get_extension(host_, MANYARMS_HOST_TRUTH);
    if (truth == nullptr) {
      throw std::logic_error("the true means take `Needs::true_means`, and a simulated game");
    }
    return from_c(*static_cast<const manyarms_truth*>(truth));
  }

  [[nodiscard]] double mean_at(std::size_t arm, std::uint64_t pulls,
                               std::uint64_t round) const override {
    const auto* means =
        static_cast<const manyarms_means*>(host_->get_extension(host_, MANYARMS_HOST_MEANS));
    if (means != nullptr) return means->mean_at(means->context, arm, pulls, round);
    const Truth all = truth();
    const auto later = std::upper_bound(all.starts.begin(), all.starts.end(), round);
    return all.segment(static_cast<std::size_t>(later - all.starts.begin()) - 1)[arm];
  }

  [[nodiscard]] Context context() const override {
    const auto* table =
        static_cast<const manyarms_context*>(host_->get_extension(host_, MANYARMS_HOST_CONTEXT));
    if (table == nullptr) throw std::logic_error("the context takes `Needs::context`");
    return {{table->dimension, table->has_arm_rows != 0, table->is_fixed != 0,
             table->has_intercept != 0, table->is_single != 0, table->sigma, table->memory},
            table->rows};
  }

 private:
  static Problem problem_of(const manyarms_host* host) {
    Problem problem = from_c(*host->problem);
    if (const void* table = host->get_extension(host, MANYARMS_HOST_GOAL)) {
      const auto& goal = *static_cast<const manyarms_goal*>(table);
      problem.goal = {goal.delta, goal.epsilon, goal.is_proved != 0};
    }
    return problem;
  }

  [[noreturn, gnu::cold]] static void misread(const char* name) {
    throw std::logic_error(std::string("the plugin reads `")
                               .append(name)
                               .append("`, but its parameter table gives no such value"));
  }

  [[nodiscard]] bool is_none(const char* name) const {
    if (host_->argument(host_, name) == nullptr) misread(name);
    return !given(name);
  }

  [[nodiscard]] const manyarms_value& argument(const char* name, std::uint32_t type) const {
    const manyarms_value* value = host_->argument(host_, name);
    if (value == nullptr || value->type != type) misread(name);
    return *value;
  }

  [[nodiscard]] std::span<const manyarms_value* const> items(const char* name) const {
    if (is_none(name)) return {};
    const manyarms_value& list = argument(name, MANYARMS_VALUE_LIST);
    return {list.items, list.count};
  }

  template <class Read, class Item = std::invoke_result_t<Read, manyarms_value>>
  [[nodiscard]] std::vector<Item> read_items(const char* name, Read read) const {
    const auto given = items(name);
    std::vector<Item> values(given.size());
    for (std::size_t i = 0; i < given.size(); ++i) values[i] = read(*given[i]);
    return values;
  }

  [[nodiscard]] const manyarms_child* child(const char* name, const Problem& problem,
                                            std::size_t position, std::uint32_t kind) const {
    const manyarms_value* spec = host_->argument(host_, name);
    if (spec != nullptr && position < spec->count) spec = spec->items[position];
    if (spec == nullptr || spec->type != MANYARMS_VALUE_SPEC) misread(name);
    const manyarms_problem crossing = to_c(problem);
    const manyarms_child* made = nullptr;
    require_ok(host_, host_->create_child(host_, spec, &crossing, &made));
    if (made->descriptor->kind != kind) misread(name);
    return made;
  }

  const manyarms_host* host_;
  std::unique_ptr<const Problem> problem_;  // Arms have none, and there may be a million of them.
};

using HostSetup = BasicHostSetup<>;

}  // namespace manyarms::detail
