#include "runner/authoring/conformance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <manyarms/error.hpp>

#include "core/numbers.hpp"
#include "core/text.hpp"
#include "runner/authoring/suite.hpp"

namespace manyarms::conformance {
namespace {

Suite suite_for(const Candidate& candidate) {
  switch (candidate.plugin.kind) {
    case Kind::policy:
      return policy_suite(candidate);
    case Kind::arm:
      return arm_suite(candidate);
    case Kind::learner:
      return learner_suite(candidate);
    case Kind::player:
      return player_suite(candidate);
  }
  throw std::logic_error("a plugin of no known kind");
}

/// Runs one plugin's suite, in the child process.
class SuiteRunner {
 public:
  SuiteRunner(Candidate candidate, const Request& request, const Send& send)
      : candidate_(std::move(candidate)),
        suite_(suite_for(candidate_)),
        only_(request.only),
        time_limit_(request.time_limit),
        send_(send) {}

  [[nodiscard]] std::vector<std::string> check_names() const {
    std::vector<std::string> names{"load", "schema", "creation", suite_.basic.name, "speed"};
    if (candidate_.plugin.kind == Kind::policy) names.emplace_back("contexts");
    for (const Check& check : suite_.others) names.push_back(check.name);
    for (const Remark& remark : suite_.remarks) names.push_back(remark.name);
    return names;
  }

  void run_all() {
    const Plugin& plugin = candidate_.plugin;
    send_({"plugin", plugin.info.name, std::string(kind_name(plugin.kind)), plugin.library});
    if (!attempt("schema", [&] { return schema(); })) return;
    send_({"begin", "creation"});
    const std::vector<Value> specs = completions(candidate_.registry, plugin, candidate_.spec);
    // The table is sound, so what it refuses now is the user's input.
    const auto binding =
        bind_spec(candidate_.registry, plugin.kind, specs.front(), ample_context());
    const bool is_contextual = plugin.kind == Kind::policy && binding->needs_context();
    if (is_contextual) try_on(trial_layouts());
    std::string refusal;
    if (!attempt("creation", [&] { return creation(specs, refusal); })) {
      if (!refusal.empty() && takes_its_defaults()) throw BadInput(refusal);
      return;
    }
    if (is_contextual && !attempt("contexts", [&] { return contexts(*binding); })) return;
    if (!attempt_if_wanted(suite_.basic.name, [&] { return run(suite_.basic); })) return;
    bool passed = true;
    for (const Check& check : suite_.others) {
      passed = attempt_if_wanted(check.name, [&] { return run(check); }) && passed;
    }
    if (!passed || !attempt_if_wanted("speed", [&] { return speed(); })) return;
    for (const Remark& remark : suite_.remarks) {
      attempt_if_wanted(remark.name, [&] { return remark.make(time_limit_ / 2); });
    }
  }

 private:
  /// Returns false if the check failed. Its name is sent before it starts, in case it never ends.
  bool attempt(const std::string& name, const std::function<CheckResult()>& action) {
    send_({"begin", name});
    candidate_.call_site.set_trial("");
    CheckResult result{"failed", ""};
    try {
      result = action();
    } catch (const std::exception& error) {
      result.detail = fmt::format("{} ({})", error.what(), candidate_.call_site.text());
    }
    send_({"end", result.status, result.detail});
    return result.status != "failed";
  }

  bool attempt_if_wanted(const std::string& name, const std::function<CheckResult()>& action) {
    return (!only_.empty() && only_ != name) || attempt(name, action);
  }

  /// Returns null if the candidate refuses the trial, and keeps the first reason in `refusal`.
  std::unique_ptr<Harness> open(const Trial& trial, std::string& refusal) {
    candidate_.call_site.set_trial(trial.description);
    candidate_.call_site.set_call("the constructor");
    try {
      return trial.make();
    } catch (const BadInput& error) {
      if (refusal.empty()) refusal = error.what();
      return nullptr;
    }
  }

  CheckResult run(const Check& check) {
    std::string refusal;
    bool ran = false;
    for (const Trial& trial : check.trials) {
      if (const auto harness = open(trial, refusal)) {
        check.procedure(trial, *harness);
        candidate_.call_site.set_call("the destructor");
        ran = true;
      }
    }
    return ran ? CheckResult{"ok", check.meaning} : CheckResult{"skipped", refusal};
  }

  CheckResult schema() {
    try {
      check_schema(candidate_.registry, candidate_.plugin);
    } catch (const std::runtime_error& error) {
      return {"failed", error.what()};
    }
    return {"ok", "its parameter table is valid"};
  }

  /// Settles on the first spec with which the candidate takes a trial.
  CheckResult creation(const std::vector<Value>& specs, std::string& refusal) {
    const Check check{"creation", "it takes a trial problem",
                      [](const Trial&, Harness& harness) { harness.question(); },
                      suite_.basic.trials};
    for (const Value& spec : specs) {
      candidate_.spec = spec;
      send_({"spec", to_string(spec)});
      CheckResult result = run(check);
      if (result.status == "ok") return result;
      if (refusal.empty()) refusal = result.detail;
    }
    send_({"spec", to_string(specs.front())});
    return {"failed",
            fmt::format("It refused every trial, so nothing could be checked. The first reason: "
                        "{}. Give parameters that it takes, as in '{}(key=value)'",
                        refusal, candidate_.plugin.info.name)};
  }

  void try_on(std::vector<TrialLayout> layouts) {
    candidate_.layouts = std::move(layouts);
    suite_ = suite_for(candidate_);
  }

  /// Keeps the later checks to the layouts that the policy takes. A Python class is not told the
  /// shape of its contexts, so it can't refuse one as it is made. If it fails on the first layout
  /// of a shape, and plays the other shape, it counts as having refused.
  CheckResult contexts(const Binding& binding) {
    bool may_fail = false;
    binding.for_each_plugin([&](const Plugin& one) { may_fail |= one.source != nullptr; });
    std::vector<TrialLayout> taken;
    std::vector<std::string> names;
    std::string refusals;
    std::optional<bool> failed_shape;
    for (const TrialLayout& layout : trial_layouts()) {
      if (failed_shape == layout.has_arm_rows()) continue;
      try_on({layout});
      try {
        const CheckResult result = run(suite_.basic);
        if (result.status == "ok") {
          taken.push_back(layout);
          names.emplace_back(layout.description);
        } else if (refusals.empty()) {
          refusals = ". It refuses the others: " + result.detail;
        }
      } catch (const std::runtime_error& error) {
        const bool has_played_shape =
            std::ranges::count(taken, layout.has_arm_rows(), &TrialLayout::has_arm_rows) > 0;
        if (!may_fail || failed_shape || has_played_shape) throw;
        failed_shape = layout.has_arm_rows();
        refusals = fmt::format(". It is not tried with {}, on which it fails: {} ({})",
                               *failed_shape ? "a row for each arm" : "one context for all arms",
                               error.what(), candidate_.call_site.text());
      }
    }
    if (taken.empty()) return {"failed", "It plays no context" + refusals};
    try_on(std::move(taken));
    return {failed_shape ? "warning" : "ok", "it plays " + join(names, "; ") + refusals};
  }

  /// If the candidate plays with its defaults, what it refused was the user's input.
  bool takes_its_defaults() {
    candidate_.spec = Value::word(candidate_.plugin.info.name);
    std::string ignored;
    return std::ranges::any_of(suite_.basic.trials,
                               [&](const Trial& trial) { return open(trial, ignored) != nullptr; });
  }

  /// Measures processor time, which a busy machine doesn't inflate. A slow plugin plays fewer
  /// rounds.
  CheckResult speed() {
    constexpr double most_seconds = 0.05;
    std::string refusal;
    for (const Trial& trial : suite_.timed) {
      const auto harness = open(trial, refusal);
      if (!harness) continue;
      harness->start(1);
      candidate_.call_site.set_trial(trial.description);
      const std::clock_t start = std::clock();
      std::uint64_t rounds = 0;
      double seconds = 0;
      while (rounds < trial.rounds && seconds < most_seconds) {
        const std::uint64_t more = std::min(rounds + 50, trial.rounds - rounds);
        harness->rush(more);
        rounds += more;
        seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      }
      const double ns = 1e9 * seconds / static_cast<double>(rounds);
      send_({"speed", to_text(ns)});
      return {"ok", fmt::format("{:.1f} ns a round, over {} rounds with {}", ns, rounds,
                                trial.description)};
    }
    return {"skipped", refusal};
  }

  Candidate candidate_;
  Suite suite_;  // Its trials refer to `candidate_`.
  std::string only_;
  double time_limit_;
  const Send& send_;
};

void run_suites(const Request& request, const Send& send, CallSite& call_site) {
  const Value spec = parse_spec(request.spec);
  // Each place is first loaded by itself, so that a crash while loading names its place.
  for (const std::filesystem::path& place : request.path.named) {
    call_site.set_call("loading " + place.string());
    const Registry alone({{place}, {}});
  }
  call_site.set_call("loading the other plugins on the search path");
  const Registry registry(request.path);
  for (const std::string& warning : registry.warnings()) send({"warning", warning});

  std::vector<std::string> names;
  bool has_run = false;
  for (const Plugin* plugin : plugins_named(registry, spec)) {
    call_site.set_trial("");
    SuiteRunner runner({registry, *plugin, spec, call_site}, request, send);
    names = runner.check_names();
    if (!request.only.empty() && std::ranges::count(names, request.only) == 0) continue;
    runner.run_all();
    has_run = true;
  }
  if (!has_run) {
    throw BadInput(fmt::format("{} has no check {}. --only takes {}", spec.name,
                               quote(request.only), join(names, ", ")));
  }
}

}  // namespace

bool Verdict::passed() const {
  return std::ranges::none_of(findings, [](const Finding& f) { return f.status == "failed"; });
}

bool Report::passed() const {
  return !verdicts.empty() && std::ranges::all_of(verdicts, &Verdict::passed);
}

Report check_plugin(const Request& request) {
  const Isolated isolated = run_isolated(
      [&](const Send& send, CallSite& call_site) {
        try {
          run_suites(request, send, call_site);
        } catch (const BadInput& error) {
          send({"refusal", error.what()});
        } catch (const std::exception& error) {
          send({"end", "failed", error.what()});
        }
      },
      request.time_limit);

  Report report;
  std::string check = "load";
  const auto verdict = [&]() -> Verdict& {
    return report.verdicts.empty() ? report.verdicts.emplace_back(Verdict{request.spec})
                                   : report.verdicts.back();
  };
  for (const auto& [tag, first, second, third] : isolated.messages) {
    if (tag == "warning") report.warnings.push_back(first);
    if (tag == "refusal") return {{}, report.warnings, first};
    if (tag == "plugin") report.verdicts.push_back({first, second, third, first});
    if (tag == "spec") verdict().spec = first;
    if (tag == "begin") check = first;
    if (tag == "end" && !first.empty()) verdict().findings.push_back({check, first, second});
    if (tag == "speed") verdict().ns_per_round = read_number(first);
  }
  if (!isolated.mishap.empty()) verdict().findings.push_back({check, "failed", isolated.mishap});
  return report;
}

}  // namespace manyarms::conformance
