#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "tests/support/bandits.hpp"
#include "tests/support/program.hpp"

namespace manyarms::test {
namespace {

Ran check(const std::string& spec, const std::string& library, const Words& more = {}) {
  return run_manyarms(Words{"check", spec, "--plugin", fixture(library)} + more);
}

void check_fails(const Ran& ran, const std::string& which, const Words& parts) {
  INFO(ran.out, ran.err);
  CHECK(ran.status == 1);
  CHECK(contains(ran.out, "FAILED  " + which + " "));
  CHECK(contains(ran.out, "To reproduce: manyarms check "));
  CHECK(contains(ran.out, " --only " + which + "\n"));
  for (const std::string& part : parts) CHECK_MESSAGE(contains(ran.out, part), "it lacks ", part);
}

void check_passes(const Ran& ran) {
  INFO(ran.out, ran.err);
  CHECK(ran.status == 0);
  CHECK(contains(ran.out, " ns a round"));
}

TEST_CASE("every bundled plugin passes") {
  for (const KindFacts& facts : kinds()) {
    const Kind kind = facts.kind;
    REQUIRE_FALSE(bundled().all(kind).empty());
    for (const Plugin* plugin : bundled().all(kind)) {
      const Ran ran = run_manyarms({"check", plugin->info.name, "--time-limit", "120"});
      check_passes(ran);
      if (!plugin->info.needs.context) continue;
      INFO(ran.out);
      CHECK(contains(ran.out, "it plays drawn rows; "));
      CHECK(contains(ran.out, "it learns: "));
      CHECK(contains(ran.out, " passed.\n"));
    }
  }
  CHECK(bundled().warnings().empty());
}

TEST_CASE("a broken policy is caught, with what happened and where") {
  const std::string where = "(in choice, at round 3, with 5 Bernoulli arms)";
  check_fails(check("Throws", "broken"), "choices", {"stoul", where});
  check_fails(check("Crashes", "broken"), "choices", {"crashed with signal 11", where});
  check_fails(check("ReturnsK", "broken"), "choices", {"arm 5, but the arms are 0 to 4", where});
  check_fails(check("ReturnsNan", "broken"), "no-nan", {"The index of arm 0 is NaN"});
  check_fails(check("GlobalGenerator", "broken"), "same-key", {"global generator"});
  check_fails(check("BadDefault", "broken"), "schema", {"default of c", "above 0"});
  check_fails(check("Refuses", "broken"), "creation", {"refused every trial", "nothing suits it"});
  check_fails(check("Any", "crashes_on_load"), "load", {"signal 6", "crashes_on_load.so"});
  check_fails(check("FlawedPolicy(flaw=exits)", "flawed"), "creation", {"exit status 0"});
}

TEST_CASE("a broken player is caught") {
  check_fails(check("Stubborn(arm=5)", "players"), "choices", {"arm 5, but the arms are 0 to 4"});
  check_fails(check("Colluding", "players", {"--only", "decentralised"}), "decentralised",
              {"a lone instance differs", "share nothing"});
}

TEST_CASE("a policy that hangs is stopped") {
  check_fails(check("Hangs", "broken", {"--time-limit", "3"}), "choices",
              {"hangs", "time limit of 3 s", "in choice, at round 3"});
}

TEST_CASE("a library that can't be used is bad input") {
  check_refused({"check", "X", "--plugin", fixture("no_entry")}, {"no entry symbol"});
  check_refused({"check", "X", "--plugin", fixture("newer_abi")}, {"needs ABI version 4"});
  check_refused({"check", "Repeated", "--plugin", fixture("broken")}, {"offered twice"});
  const TempDir folder;
  const std::string cut = folder.write("cut.so", read_file(fixture("broken")).substr(0, 5000));
  check_refused({"check", "Throws", "--plugin", cut}, {cut, "truncated"});
  check_refused({"check", "Throws", "--plugin", folder.path()},
                {"truncated", "is called 'Throws'"});
}

TEST_CASE("each flaw fails the check that is meant for it") {
  for (const std::string name :
       {"reset", "independence", "one-arm", "equal-arms", "constant-rewards", "late-rewards",
        "unrequested-rewards", "horizon", "no-nan", "reading", "subset", "forget"}) {
    check_fails(check("FlawedPolicy(flaw=" + name + ")", "flawed", {"--only", name}), name, {});
  }
  check_fails(check("FlawedPolicy(flaw=buffer)", "flawed", {"--only", "independence"}),
              "independence", {"on another thread"});
  check_fails(check("FlawedPolicy(flaw=falling)", "flawed"), "monotone", {"falls from"});
  check_fails(check("FlawedPolicy(flaw=meddling)", "flawed"), "monotone", {"moved that of arm"});
  check_fails(check("FlawedArm(flaw=mean)", "flawed"), "mean", {"declares the mean 0.51"});
  check_fails(check("FlawedArm(flaw=range)", "flawed"), "range", {"[0, 0.9]"});
  check_fails(check("FlawedArm(flaw=not-a-number)", "flawed"), "range", {"drew nan"});
  check_fails(check("FlawedArm(flaw=family)", "flawed"), "range", {"'uniform'"});
  check_fails(check("FlawedArm(flaw=blocks)", "flawed"), "blocks", {"size of the block"});
  for (const std::string name : {"points", "reset", "constant-gradients", "guarantee"}) {
    check_fails(check("FlawedLearner(flaw=" + name + ")", "flawed"), name, {});
  }
}

TEST_CASE("without a flaw they pass") {
  for (const char* name :
       {"FlawedPolicy", "Shortening(child=Shortening)", "FlawedArm", "FlawedLearner"}) {
    check_passes(check(name, "flawed"));
  }
  for (const char* name : {"CStride", "CRelay", "CConstant", "CDescent"}) {
    check_passes(check(name, "plain_c"));
  }
}

TEST_CASE("a trial that is rightly refused is skipped") {
  const Ran ran = check("FlawedPolicy(flaw=picky)", "flawed");
  check_passes(ran);
  CHECK(contains(ran.out, "skipped one-arm"));
  CHECK(contains(ran.out, "it needs two arms"));
}

TEST_CASE("required parameters are guessed, and shown") {
  const Ran ran = check("Demanding(keen=true)", "flawed");
  check_passes(ran);
  CHECK(contains(ran.out, "Demanding(keen=true, rate=3.5, steps=[2, 2], mode=fast, child="));
}

TEST_CASE("a plugin's own printing stays out of the JSON") {
  const Ran ran = check("FlawedPolicy(flaw=chatty)", "flawed", {"--format", "json"});
  CHECK(contains(ran.err, "chatter"));
  const auto json = nlohmann::json::parse(ran.out);
  CHECK(json.at("passed") == true);
  CHECK(json.at("results").at(0).at("ns_per_round") > 0);
  CHECK(json.at("results").at(0).at("checks").at(0).at("name") == "schema");
}

TEST_CASE("a policy that doesn't learn gets a warning, and still passes") {
  const auto learning = [](const std::string& spec) {
    const Ran ran = run_manyarms({"check", spec, "--only", "learning"});
    CHECK(ran.status == 0);
    CHECK(contains(ran.out, "klUCB's is "));
    CHECK(contains(ran.out, "Uniform's is 560"));
    return ran.out;
  };
  for (const char* sound : {"UCB", "Thompson", "Exp3", "EpsilonGreedy", "SWUCB"}) {
    CHECK_MESSAGE(contains(learning(sound), "ok      learning"), sound);
  }
  for (const char* flawed : {"Index(formula='-mean + sqrt(2*log(t)/n)')",
                             "Index(formula='mean - sqrt(2*log(t)/n)')", "Uniform"}) {
    const std::string out = learning(flawed);
    CHECK_MESSAGE(contains(out, "warning learning"), flawed);
    CHECK(contains(out, "passed, with a warning."));
  }
}

TEST_CASE("a policy too slow to tell whether it learns is not failed for it") {
  const Ran ran =
      check("FlawedPolicy(flaw=slow)", "flawed", {"--only", "learning", "--time-limit", "2"});
  CHECK(ran.status == 0);
  CHECK(contains(ran.out, "skipped learning"));
}

TEST_CASE("check refuses bad input") {
  check_refused({"check", "klUBC"}, {"Did you mean klUCB"});
  check_refused({"check", "klUCB(c=-1)"}, {"c must be a number above 0"});
  check_refused({"check", "Index(formula='mean + sqr(n)')"}, {"column 8", "Did you mean sqrt"});
  check_refused({"check", "klUCB(d=1)"}, {"no parameter 'd'"});
  check_refused({"check", "klUCB("}, {"malformed spec"});
  check_refused({"check", "klUCB", "--only", "rest"}, {"no check 'rest'", "reset"});
  check_refused({"check", "klUCB", "--time-limit", "0"}, {"--time-limit must be above 0"});
}

}  // namespace
}  // namespace manyarms::test
