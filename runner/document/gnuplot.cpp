#include "runner/document/gnuplot.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <future>
#include <iterator>
#include <system_error>

#include "core/text.hpp"
#include "runner/base/fingerprint.hpp"

namespace manyarms {
namespace {

[[noreturn]] void fail_to_draw() {
  throw std::system_error(errno, std::generic_category(), "the figures can't be drawn");
}

/// One of gnuplot's three streams.
class Descriptor {
 public:
  explicit Descriptor(int opened) : descriptor(opened) {
    if (descriptor < 0) fail_to_draw();
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(descriptor); }

  void write_all(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t written = write(descriptor, text.data(), text.size());
      if (written < 0) fail_to_draw();
      text.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  [[nodiscard]] std::string read_all() const {
    lseek(descriptor, 0, SEEK_SET);
    std::string text;
    std::array<char, 1U << 14U> block{};
    for (ssize_t size = 0; (size = read(descriptor, block.data(), block.size())) != 0;) {
      if (size < 0 && errno != EINTR) fail_to_draw();
      if (size > 0) text.append(block.data(), static_cast<std::size_t>(size));
    }
    return text;
  }

  const int descriptor;
};

pid_t start_gnuplot(const Descriptor& commands, const Descriptor& out, const Descriptor& log) {
  std::array<std::string, 3> words = {"gnuplot", "--default-settings", "/dev/stdin"};
  const std::array<char*, 4> argv = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, commands.descriptor, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.descriptor, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log.descriptor, STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) {
    throw NotDrawn(
        "No figures were drawn: install gnuplot (on Debian, `apt install gnuplot-nox`), then run "
        "`manyarms report` on the results folder.");
  }
  if (error != 0) {
    throw NotDrawn("No figures were drawn, since gnuplot can't be started: " +
                   std::generic_category().message(error));
  }
  return child;
}

}  // namespace

std::vector<std::string> draw(std::span<const Script> scripts) {
  if (scripts.empty()) return {};
  // A line follows each drawing. It is a hash of the script, which no label in it can spell.
  const auto end_of = [](const Script& script) { return hash_text(script.text); };
  const Descriptor commands(memfd_create("commands", MFD_CLOEXEC));
  for (const Script& script : scripts) {
    commands.write_all(boost::replace_first_copy(
        script.text, fmt::format("set output \"{}\"", script.output), "set output '/dev/stdout'"));
    commands.write_all(
        fmt::format("set print '/dev/stdout'\nprint '{}'\nunset print\n", end_of(script)));
  }
  const Descriptor log(memfd_create("log", MFD_CLOEXEC));
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_draw();
  const Descriptor reading_end(ends[0]);
  const pid_t child = start_gnuplot(commands, Descriptor(ends[1]), log);
  const std::string output = reading_end.read_all();
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;

  std::vector<std::string> drawings;
  std::size_t start = 0;
  for (const Script& script : scripts) {
    const std::string line = end_of(script) + '\n';
    const std::size_t end = output.find(line, start);
    if (end == std::string::npos || end == start) break;
    drawings.push_back(output.substr(start, end - start));
    start = end + line.size();
  }
  if (status == 0 && drawings.size() == scripts.size()) return drawings;
  const std::vector<std::string> said = split(trim(log.read_all()), '\n');
  throw NotDrawn(fmt::format(
      "No figures were drawn, since gnuplot failed: {}",
      WIFSIGNALED(status) ? fmt::format("it was ended by signal {}", WTERMSIG(status))
      : said.empty()      ? fmt::format("it drew too few, and exited with {}", WEXITSTATUS(status))
                          : said.back()));
}

std::vector<std::string> draw_side_by_side(std::span<const Script> scripts, std::size_t gnuplots) {
  std::vector<std::future<std::vector<std::string>>> shares(std::min(gnuplots, scripts.size()));
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const std::size_t count = scripts.size() / (shares.size() - i);
    // A share whose thread can't be started is drawn when it is asked for.
    shares[i] = std::async(draw, scripts.first(count));
    scripts = scripts.subspan(count);
  }
  std::vector<std::string> drawings;
  for (auto& share : shares) std::ranges::move(share.get(), std::back_inserter(drawings));
  return drawings;
}

}  // namespace manyarms
