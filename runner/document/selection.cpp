#include "runner/document/selection.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <manyarms/error.hpp>
#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "runner/results/names.hpp"

namespace manyarms {
namespace {

using Names = std::vector<std::string>;

class Renames {
 public:
  Renames(const Results& results, const Names& given, const Names& labels, const Names& problems) {
    std::set<std::string> known(labels.begin(), labels.end());
    for (const ProblemResults& problem : results.problems) {
      known.insert({problem.name, problem.sweep.group});
    }
    for (const Cell& cell : results.problems.at(0).cells) known.insert(cell.sweep.group);
    known.erase("");
    for (const std::string& text : given) {
      if (add(text, known)) continue;
      throw BadInput(fmt::format(
          "--rename takes OLD=NEW, and {} starts with no name of this run. {} {}", quote(text),
          names_that_exist("policies", labels), names_that_exist("problems", problems)));
    }
  }

  [[nodiscard]] std::string of(const std::string& name) const {
    const auto found = names_.find(name);
    return found == names_.end() ? name : found->second;
  }

 private:
  /// A label may hold '=' itself, so the longest old name wins.
  bool add(const std::string& text, const std::set<std::string>& known) {
    for (std::size_t at = text.size(); at-- > 0;) {
      if (text[at] != '=') continue;
      std::string old_name = text.substr(0, at);
      if (!known.contains(old_name)) old_name = std::string(trim(old_name));
      if (!known.contains(old_name)) continue;
      const std::string_view new_name = trim(std::string_view(text).substr(at + 1));
      require_utf8(new_name, "a new name");
      if (new_name.empty())
        throw BadInput(fmt::format("--rename gives {} no new name", quote(old_name)));
      if (!names_.emplace(old_name, new_name).second) {
        throw BadInput(fmt::format("{} is renamed twice. Keep one", quote(old_name)));
      }
      return true;
    }
    return false;
  }

  std::map<std::string, std::string> names_;
};

/// The policies or the problems of a run, and which of them are kept.
struct Pool {
  Pool(Names all, const Renames& renames, std::string_view plural)
      : old_names(std::move(all)), is_kept(old_names.size()), what(plural) {
    for (const std::string& name : old_names) new_names.push_back(renames.of(name));
  }

  /// By its new name first, since two may have swapped theirs.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& name) const {
    for (const Names* names : {&new_names, &old_names}) {
      const auto found = std::ranges::find(*names, name);
      if (found != names->end()) return static_cast<std::size_t>(found - names->begin());
    }
    return std::nullopt;
  }

  void keep(const Names& patterns, std::string_view flag) {
    is_kept.assign(is_kept.size(), patterns.empty());
    for (const std::string& pattern : patterns) {
      const std::optional<std::size_t> exact = find(pattern);
      const auto fits = [&](const std::string& name) {
        return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
      };
      bool is_any = false;
      for (std::size_t i = 0; i < is_kept.size(); ++i) {
        if (exact ? i == *exact : fits(old_names[i]) || fits(new_names[i]))
          is_kept[i] = is_any = true;
      }
      if (is_any) continue;
      throw BadInput(fmt::format("{} {} matches nothing. {}", flag, quote(pattern),
                                 names_that_exist(what, old_names)));
    }
  }

  /// Leaves only the kept entries, each under its new name.
  template <class Entry>
  void apply(std::vector<Entry>& entries, std::string Entry::*name, const Renames& renames) const {
    std::vector<Entry> all = std::exchange(entries, {});
    std::set<std::string> taken;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!is_kept[i]) continue;
      if (!taken.insert(new_names[i]).second) {
        throw BadInput(
            fmt::format("two {} would be called {}. Rename one", what, quote(new_names[i])));
      }
      all[i].*name = new_names[i];
      all[i].sweep.group = renames.of(all[i].sweep.group);
      entries.push_back(std::move(all[i]));
    }
  }

  /// Moves the start of a warning that names one of these from `rest` to `done`, under its new
  /// name. Returns whether the warning is still of interest.
  template <class Prefix>
  bool take_prefix(std::string_view& rest, std::string& done, Prefix prefix_of) const {
    for (std::size_t i = 0; i < old_names.size(); ++i) {
      const std::string prefix = prefix_of(old_names[i]);
      if (!rest.starts_with(prefix)) continue;
      rest.remove_prefix(prefix.size());
      done += prefix_of(new_names[i]);
      return is_kept[i];
    }
    return true;
  }

  Names old_names;
  Names new_names;
  std::vector<bool> is_kept;
  std::string_view what;
};

/// A plan's warning starts with its problem, if there are several, and then its policy.
Names selected_warnings(const Names& warnings, const Pool& problems, const Pool& policies) {
  Names kept;
  for (std::string_view rest : warnings) {
    std::string start;
    if (problems.take_prefix(
            rest, start, [](const std::string& name) { return "problem " + quote(name) + ": "; }) &&
        policies.take_prefix(rest, start, [](const std::string& label) { return label + ": "; })) {
      kept.push_back(start.append(rest));
    }
  }
  return kept;
}

}  // namespace

Results selected(Results results, const Selection& selection) {
  if (selection.is_empty()) return results;
  Names labels;
  Names names;
  for (const Cell& cell : results.problems.at(0).cells) labels.push_back(cell.label);
  for (const ProblemResults& problem : results.problems) names.push_back(problem.name);
  const Renames renames(results, selection.renames, labels, names);
  Pool policies(labels, renames, "policies");
  Pool problems(names, renames, "problems");
  policies.keep(selection.policies, "--policy");
  problems.keep(selection.problems, "--problem");

  const std::optional<std::size_t> baseline =
      policies.find(selection.baseline.value_or(renames.of(results.baseline)));
  if (selection.baseline) {
    if (!baseline) refuse_baseline(*selection.baseline, labels);
    policies.is_kept[*baseline] = true;
  }
  results.baseline = baseline && policies.is_kept[*baseline] ? policies.new_names[*baseline] : "";
  results.warnings = selected_warnings(results.warnings, problems, policies);
  for (ProblemResults& problem : results.problems) {
    problem.flag_in_run = only_problem_flag(results, problem);
    for (Cell& cell : problem.cells) cell.flag_in_run = only_policy_flag(results, problem, cell);
  }
  problems.apply(results.problems, &ProblemResults::name, renames);
  for (ProblemResults& problem : results.problems)
    policies.apply(problem.cells, &Cell::label, renames);
  return results;
}

}  // namespace manyarms
