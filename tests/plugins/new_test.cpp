// What `new` writes, and the code in the plugin docs. tests/install/ builds both.
#include <doctest/doctest.h>

#include <algorithm>

#include "tests/support/program.hpp"

namespace manyarms::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("new writes a project, and prints commands that a shell can take") {
  const TempDir parent;
  const std::string folder = parent / "my idea";
  const Ran ran = run_manyarms({"new", "policy", "My-UCB", "--dir", folder});
  CHECK(ran.status == 0);
  CHECK(ran.err.empty());
  CHECK(contains(ran.out, " check My-UCB --plugin '" + folder + "/build'"));
  CHECK(contains(read_file(folder + "/my_ucb.cpp"), ".name = \"My-UCB\""));
  CHECK(contains(read_file(folder + "/CMakeLists.txt"), "(my_ucb_policy my_ucb.cpp)"));
  CHECK(contains(read_file(folder + "/experiment.toml"), "spec = \"My-UCB\""));
}

TEST_CASE("new never overwrites, and then writes nothing") {
  const TempDir folder;
  const std::string mine = folder.write("experiment.toml", "mine");
  check_refused({"new", "arm", "Mine", "--dir", folder.path()}, {mine, "never overwritten"});
  check_refused({"new", "arm", "Mine", "--dir", mine}, {mine, "another --dir"});
  CHECK(read_file(mine) == "mine");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("new refuses a kind or a name that no spec could use") {
  const TempDir parent;
  check_refused({"new", "bandit", "Mine", "--dir", parent / "x"},
                {"a policy, arm, learner or player"});
  for (const char* name :
       {"2fast", "../up", "a b", "a\"b", "Mine(c=1)", "true", "inf", "None", ""}) {
    check_refused({"new", "policy", name, "--dir", parent / "x"}, {"can't be a name"});
  }
  CHECK(fs::is_empty(parent.path()));
}

TEST_CASE("new warns of a name that is taken") {
  const TempDir folder;
  CHECK(contains(run_manyarms({"new", "policy", "klucb", "--dir", folder.path()}).err, "shadow"));
}

TEST_CASE("each block of code in docs/cpp.md is part of an example") {
  std::vector<std::string> examples;
  for (const char* folder : {"plugins", "embedding", "fetch_content"}) {
    for (const auto& file : fs::directory_iterator(source_dir() / "examples" / folder)) {
      if (file.is_regular_file()) examples.push_back(read_file(file));
    }
  }
  const std::string text = read_file(source_dir() / "docs" / "cpp.md");
  for (const std::string fence : {"```cpp\n", "```c\n", "```cmake\n"}) {
    CHECK(contains(text, fence));
    for (auto at = text.find(fence); at != text.npos; at = text.find(fence, at)) {
      at += fence.size();
      const std::string code = text.substr(at, text.find("```", at) - at);
      const auto has_it = [&](const std::string& example) { return contains(example, code); };
      CHECK_MESSAGE(std::ranges::any_of(examples, has_it), "the page has drifted:\n", code);
    }
  }
}

}  // namespace
}  // namespace manyarms::test
