// Each doubt is refused, and the first line that the refusal prints gives the right result, whether
// it is pasted into a shell or into an experiment file.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <manyarms/distributions.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "core/text.hpp"
#include "runner/experiment/reward_table.hpp"
#include "runner/input/log/log_reader.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/program.hpp"

namespace manyarms::test {
namespace {

using namespace std::string_literals;

/// Returns the header, and `row(i)` for each i below `rows`.
template <class Row>
std::string table_of(std::string text, int rows, Row row) {
  for (int i = 0; i < rows; ++i) text += "\n" + row(i);
  return text + "\n";
}

/// Returns whole numbers from 200 to 396, in no order.
int crop(int i) { return 200 + (i + 5) * (i + 5) * (i + 5) % 197; }

/// Returns the rewards of two arms, whose means over a multiple of 4 rows are 0.25 and 0.5.
std::string coins(int i) { return fmt::format("{},{}", int{i % 4 == 1}, i / 2 % 2); }

/// A user who plays the file d.csv, and does as each refusal says.
class Follower : TempDir {
 public:
  Follower(const std::string& text, bool is_log) {
    write("d.csv", text);
    (is_log ? log_keys_["file"] : keys_["table"]) = R"("d.csv")";
    flags_[is_log ? "--log" : "--table"] = "d.csv";
  }

  /// Returns the keys that were needed, and then the means: "columns: x 0.25, y 0.5".
  std::string follow(bool by_flags) {
    Words steps;
    for (Ran ran; steps.size() < 4;) {
      ran = by_flags ? run_flags() : run_keys();
      if (ran.status == 0) return join(steps, " ") + ": " + means_in(ran.out);
      const Words parts = split(ran.err, '`');
      if (ran.status != 2 || parts.size() < 5) return ran.err;
      steps.push_back(parts[1].substr(0, parts[1].find(' ')));
      std::size_t at = 1;
      for (; !parts.at(at).starts_with("--"); at += 2) add_key(parts[at]);
      add_flags(parts[at]);
    }
    return "the remedies go round: " + join(steps, " ");
  }

 private:
  void add_key(const std::string& line) {
    const std::string key = line.substr(0, line.find(" = "));
    const std::string value = line.substr(key.size() + 3);
    const std::set<std::string> of_log{"count", "weight", "success", "blank", "arm_names"};
    if (key == "log") {
      keys_.erase("table");
      log_keys_["file"] = value.substr(9, value.size() - 11);  // It has the columns too.
    } else {
      (of_log.contains(key) ? log_keys_ : keys_)[key] = value;
    }
  }

  void add_flags(const std::string& line) {
    const std::size_t end = std::min(line.find_first_of(" ="), line.size());
    if (line.starts_with("--log")) flags_.erase("--table");
    flags_[line.substr(0, end)] = line.substr(std::min(end + 1, line.size()));
  }

  Ran run_flags() const {
    std::string command =
        fmt::format("cd '{}' && '{}' run --policy Uniform", *this / "", manyarms_path());
    for (const auto& [flag, value] : flags_)
      command += fmt::format(" {}{}{}", flag, value.empty() ? "" : "=", value);
    return Running({"/bin/sh", "-c", command + " --repetitions 1 --format json"}).wait();
  }

  Ran run_keys() const {
    std::string text = "policies = ['Uniform']\nrepetitions = 1\n[[problem]]\n";
    for (const auto& [key, value] : keys_) text += fmt::format("{} = {}\n", key, value);
    Words members;
    for (const auto& [key, value] : log_keys_)
      members.push_back(fmt::format("{} = {}", key, value));
    if (!members.empty()) text += "log = { " + join(members, ", ") + " }\n";
    return run_manyarms({"tournament", write("s.toml", text), "--format=json"});
  }

  static std::string means_in(const std::string& json) {
    const auto problem = nlohmann::json::parse(json)["problems"][0];
    Words means;
    for (std::size_t arm = 0; arm < problem["means"].size(); ++arm) {
      const Words names = problem.value("arm_names", Words());
      means.push_back(fmt::format("{} {:.6g}", names.empty() ? "?" : names[arm],
                                  problem["means"][arm].get<double>()));
    }
    return join(means, ", ");
  }

  std::map<std::string, std::string> keys_;
  std::map<std::string, std::string> log_keys_;
  std::map<std::string, std::string> flags_;
};

void check_table(const std::string& text, const std::string& expected, bool is_log = false) {
  for (const bool by_flags : {true, false}) {
    INFO(text);
    CHECK(Follower(text, is_log).follow(by_flags) == expected);
  }
}

void check_log(const std::string& text, const std::string& expected) {
  check_table(text, expected, true);
}

TEST_CASE("text, times and ids are passed over wherever they stand, with no key") {
  check_table(table_of("x,y,Week no,userId,remark,when", 12,
                       [](int i) {
                         return fmt::format("{},{},{},{},2031-05-{}", coins(i), 40 - i, crop(i),
                                            i == 3 ? "rain" : "", 10 + i / 2);
                       }),
              ": x 0.25, y 0.5");
  check_table(table_of("day,night", 12, coins), ": day 0.25, night 0.5");
  check_table(table_of("control,treatment", 12, coins), ": control 0.25, treatment 0.5");
  check_table("a,b\n2.5%,$4\n0,\"$1,204.50\"\n", ": a 0.0125, b 604.25");
}

TEST_CASE("a column that is unlike the rest is left out by the refusal's line") {
  const auto check = [](const std::string& name, auto value) {
    const auto row = [&](int i) { return fmt::format("{},{}", coins(i), value(i)); };
    check_table(table_of(R"(x,"y, ""new""",)" + name, 24, row), R"(columns: x 0.25, y, "new" 0.5)");
  };
  check("shop", crop);
  check("region", [](int i) { return 1 + crop(i) % 4; });
  check("rain", [](int i) { return crop(i) / 400.0; });
  check("both", [](int i) { return int{i % 4 == 1} + i / 2 % 2; });
  check("Grand total", [](int i) { return i % 2; });
  check("z", [](int) { return "NA"; });
  check("depth", [](int i) { return fmt::format("{} cm", crop(i)); });
  check_table(
      table_of("1,0,0", 11, [](int i) { return fmt::format("{},{}", i + 2, coins(i + 1)); }),
      "columns: ? 0.25, ? 0.5");
  const auto late = [](int i) { return coins(i) + (i < 300 ? "," : ",1"); };
  check_table(table_of("x,y,late", 400, late), "columns: x 0.25, y 0.5");
}

TEST_CASE("a column's order sets it apart from others of its size") {
  const auto check = [](auto value) {
    const auto row = [&](int i) {
      return fmt::format("{},{},{}", value(i), 300 + i % 2, 310 - i % 2);
    };
    check_table(table_of("c,x,y", 20, row), "columns: x 300.5, y 309.5");
  };
  check([](int i) { return 700 - i * i; });
  check([](int i) { return 300 + 2 * (i % 10); });
}

TEST_CASE("a log is refused as a table, with the line that plays it") {
  check_table("kg,seed,lot\n2,oak,7\n4,ash,7\n3,oak,8\n5,ash,8\n2.5,oak,9\n4.5,ash,9\n",
              "log: oak 2.5, ash 4.5");
  check_table("hit,action,propensity\n1,3,.5\n0,7,.5\n0,3,.5\n", "log: 3 0.5, 7 0");
  check_table("item_id,click\n7,0\n3,1\n7,1\n", "log: 7 0.5, 3 1");
  check_table("ad,views,sales\nsun,100,4\nmoon,200,2\n", "log count: sun 0.04, moon 0.01");
  check_table("a,1.5\nb,2\na,2.5\nb,4\n", "log: a 2, b 3");
  const auto numbered = [](int i) {
    return fmt::format("{},{}", 1 + i / 3 % 2 * 2, int{i % 6 < 2});
  };
  check_table(table_of("page,paid", 24, numbered), "log: 1 0.666667, 3 0");
  const auto sorted = [](int i) { return (i < 300 ? "old," : "new,") + coins(i); };
  check_table(table_of("page,paid,seen", 600, sorted), "log: old 0.25, new 0.25");
}

TEST_CASE("gaps, codes and totals are left out by the refusal's line") {
  check_table("x,y\n1,0\nNA,1\n0,\n0,0.5\n", "missing missing: x 0.5, y 0.25");
  check_table("x,y\n3.5,-99.99\n-95.5,120.5\n-999,1.5\n5.5,9.5\n", "missing missing: x -45, y 65");
  check_log("arm,reward\n999,1\n7,999\n7,3\n999,2\n", "missing: 999 1.5, 7 3");
  check_log("arm,reward\na,1\nb,2\na,2\nb,-32768\nb,4\n", "missing: a 1.5, b 3");
  check_log("arm,reward\na,1\nNA,0\n,0\nb,0.5\n", "missing missing: a 1, b 0.5");
  check_log("arm,city,reward\na,Oslo,1\na,Subtotal,1\nb,Rome,0\nb Total,,0\na,Rome,0\nTotal:,,1\n",
            "missing: a 0.5, b 0");
  check_log("arm,views,reward\na,100,8\nb,300,6\nGesamt,400,14\n", "count missing: a 0.08, b 0.02");
  check_table("day,x,y\nMon,1,0\nTue,0,0\nMean,0.5,0\n", "missing: x 0.5, y 0");
  check_table(table_of("x,y", 48, coins) + "12,24\n", "horizon: x 0.25, y 0.5");
}

TEST_CASE("codes that hide each other are left out together") {
  check_log("arm,reward\na,1\nb,998\na,2\nb,999\nb,4\n", "missing: a 1.5, b 4");
  check_log("arm,reward\na,1\nb,999\na,1\nb,1\n", "missing: a 1, b 1");
  check_log("arm,reward\na,50\nb,-1\na,51\nb,52\nb,50\n", "missing: a 50.5, b 51");
}

TEST_CASE("prices, zeros and a large sale are no codes") {
  check_log("arm,reward\na,0\nb,9.99\na,4.99\nb,0\n", ": a 2.495, b 4.995");
  check_log("arm,reward\na,0\nb,20\na,19\nb,0\nb,20\nb,0\n", ": a 9.5, b 10");
  check_log("arm,reward\na,0.5\nb,5.7\na,5.5\nb,5.5\nb,5.6\n", ": a 3, b 5.6");
  check_log("arm,reward\na,0\nb,12\na,30\nb,2499\nb,0\n", ": a 15, b 837");
}

TEST_CASE("nines are a price among prices, and a code among any other values") {
  check_log("arm,reward\na,0\nb,99\na,49\nb,0\n", ": a 24.5, b 49.5");
  check_log("arm,reward\n1,0\n2,999\n1,49\n2,99\n1,0\n1,19\n", ": 1 17, 2 549");
  check_table("x,y\n0,99.99\n14.99,0\n9.99,19.99\n", ": x 8.32667, y 39.9933");
  check_log("arm,reward\na,0\nb,99\na,9\nb,4\n", "missing: a 4.5, b 4");
  check_log("arm,reward\na,0\nb,9999\na,49\nb,19\n", "missing: a 24.5, b 19");
}

TEST_CASE("an arm may lie far from arms about 0, if its noise is like theirs") {
  const auto with = [](double mean, double spread) {
    return table_of("x,y,z", 12, [=](int i) {
      const auto noise = [&](int step) { return (i * i * i * step % 13 + i * step % 12) / 8.0; };
      return fmt::format("{},{},{}", noise(5) - 1.5, noise(7) - 1.5, mean + spread * noise(1));
    });
  };
  check_table(with(30, 1), ": x -0.0833333, y -0.0625, z 31.375");
  check_table(with(30, 20), "columns: x -0.0833333, y -0.0625");
  check_table(with(2000, 1), "columns: x -0.0833333, y -0.0625");
}

TEST_CASE(
    "a measure beside whole rewards is no count, but a weight that varies widely is doubted") {
  check_log("arm,Body weight,age,reward\na,71,31,4\nb,95,45,2\na,58,28,5\n", ": a 4.5, b 2");
  check_log("arm,weight,reward\na,30,4\nb,95,2\na,10,5\n", "weight: a 4.25, b 2");
}

TEST_CASE("a table's unmarked totals are doubted wherever they stand") {
  check_table(table_of("x,y\n12,24", 48, coins), "missing: x 0.25, y 0.5");
  const TempDir folder;
  const auto check = [&](const std::string& rows, const std::string& place) {
    const Words run{"run", "--policy=Uniform", "--table", folder.write("t", "x,y\n" + rows)};
    check_refused(run, {place, "sum up", "elete"});
    CHECK(run_manyarms(run + Words{"--missing=[]", "--repetitions=1"}).status == 0);
  };
  check("0.5,-1\n1.5,-2\n-3,4\n2,-3\n", "row 2: the first row");
  check("1,2\n3,1\n4,3\n2,5\n1,1\n3,6\n7,9\n", "row 4: 2 rows");
  check("4,3\n1,2\n3,1\n3,6\n2,5\n1,1\n", "row 2: 2 rows");
  check(table_of("0,0", 48, coins) + table_of("12,24", 60, coins), "row 51: the row");
}

TEST_CASE("a log without counts has its unmarked totals doubted too") {
  const std::string head = "arm,reward\n";
  check_log(head + "a,1\nb,1\nall,2\na,0\nb,1\nall,1\na,1\nb,1\nall,2\n",
            "missing: a 0.666667, b 1");
  check_log(head + "Alle,9\na,1\nb,2\na,1\nb,3\na,2\n", "missing: a 1.33333, b 2.5");
  // The third row is the sum of the first two by chance.
  check_log(head + "a,1\nb,1\na,2\nb,3\na,3\nSumme,10\n", "missing: a 2, b 2");
  const TempDir folder;
  const auto check = [&](const std::string& rows, const std::string& place) {
    check_refused({"run", "--policy=Uniform", "--log", folder.write("l", head + rows)},
                  {place, "sum up", "Delete"});
  };
  const auto pulls = [](const std::string& arm, const std::string& first) {
    return table_of(first, 600, [&](int i) { return arm + (i % 3 == 0 ? ",1" : ",0"); });
  };
  check(pulls("a", "a,0") + pulls("b", "a Ergebnis,200") + "b Ergebnis,200\nGesamt,400\n",
        "row 603: 2 rows");
  check(pulls("a", "a,200") + pulls("b", "b,200"), "row 2: 2 rows");
  check("a,1.5\nb,2\na,4\nb,1\na,2\nb,2.5\na,7.5\nb,5.5\n", "each arm's last row");
}

TEST_CASE("random logs are seldom taken to have totals") {
  Random random(Key{{4}});
  const TempDir folder;
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = "arm,reward\n";
    for (std::size_t rows = 4 + random.below(40); rows > 0; --rows) {
      const std::array draws{
          static_cast<double>(random.below(2)), static_cast<double>(random.below(4)),
          std::floor(-2 * std::log(random.open_uniform())), std::round(2 * draw_normal(random))};
      text += fmt::format("{},{}\n", "abc"[random.below(3)],
                          draws[static_cast<std::size_t>(trial % 4)]);
    }
    const std::string message = refusal([&] {
      LogReader log({"f", folder.write(std::to_string(trial), text)}, {}, ArmNames({}, {}),
                    {Limit{"pulls", 100}});
      while (log.next()) continue;
    });
    refused += contains(message, "sum up") ? 1 : 0;
  }
  CHECK(refused <= 5);
}

TEST_CASE("a log's subtotals are doubted, whatever marks them") {
  const std::string head = "arm,day,views,reward\n";
  check_log(head + "a,Mon,100,5\nb,Mon,120,7\nall,Mon,220,12\na,Tue,100,9\nb,Tue,80,9\n" +
                "all,Tue,180,18\n",
            "count missing: a 0.07, b 0.08");
  check_log(head + "Alle,Mon,300,12\na,Mon,100,5\nb,Mon,200,7\n", "count missing: a 0.05, b 0.035");
  // A control with half the traffic matches the others' count every day, but not their rewards.
  check_log(head + "a,Mon,100,5\nb,Mon,100,7\nc,Mon,200,11\na,Tue,100,5\nb,Tue,100,7\n" +
                "c,Tue,200,13\n",
            "count: a 0.05, b 0.07, c 0.06");
  const TempDir folder;
  const std::string log = folder.write(
      "l", head + "a,Mon,100,5\na,Tue,120,7\na,,220,12\nb,Mon,90,9\nb,Tue,110,8\nb,,200,17\n");
  check_refused(Words{"advise", "--policy=UCB", "--history", log, "--count-column=views"},
                {"row 4, column 2", "delete them"});
}

TEST_CASE("a log's counts, weights, words and blanks are settled by the refusal's line") {
  check_log("arm,handed,reward\na,100,8\nb,50,1\nb,,\na,300,12\nb,50,2\n", "count: a 0.05, b 0.03");
  check_log("arm,sold,seen,reward\na,1,10,10%\nb,3,50,6%\na,1,190,0.53%\n",
            "count: a 0.01, b 0.06");
  check_log("arm,n,reward\na,\"1,200\",60\nb,\"2,500\",50\n", "count: a 0.05, b 0.02");
  check_log("arm,reward,folk\na,1,5\na,0,95\nb,1,20\nb,0,180\n", "weight: a 0.05, b 0.1");
  check_log("arm,reward,users\na,no,9\na,Yes,1\nb,YES,3\nb,no,1\n",
            "success weight: a 0.1, b 0.75");
  check_log("arm,reward\na,\nb,1\na,1\nb,1\na,\na,\n", "blank: a 0.25, b 1");
  check_log("arm,reward\nred,1\nRed,0\nblue,1\nBLUE.,1\n", "arm_names: red 0.5, blue 1");
  check_log("arm,age,user_id,reward\na,31,4,1\nb,45,9,0\na,28,2,0\n", ": a 0.5, b 0");
}

TEST_CASE("a file's encoding, header and decimal mark are settled by the refusal's line") {
  check_table("caf\xE9,b\n1,0\n", "encoding: caf\u00E9 1, b 0");
  check_table("\xFF\xFEx\0\t\0y\0\n\0001\0\t\0002\0"s, "encoding: x 1, y 2");
  check_table("0,1\n0.5,0.25\n", "header: 0 0.5, 1 0.25");
  check_table("x,y\n\"1,250\",\"2,500\"\n", "decimal: x 1250, y 2500");
}

TEST_CASE("the other line of a refusal keeps what was doubted") {
  const TempDir folder;
  const Words run{"run", "--policy=Uniform", "--repetitions=1", "--horizon=4"};
  const auto reading = [&](const Words& words) { return run_manyarms(run + words).out; };
  const std::string log = folder.write("l", "arm,reward\nTotal,999\nNA,2\nb,1\nb,3\n");
  CHECK(contains(reading({"--log", log, "--missing=[]", "--no-shrink"}),
                 "is Total, with a mean of 999"));
  const std::string stars = folder.write("s", "arm,folk,reward\na,31,4\nb,45,2\na,28,5\n");
  check_refused(run + Words{"--log", stars}, {"'folk' may count", "`--no-count`"});
  CHECK(contains(reading({"--log", stars, "--no-count"}), "is a, with a mean of 4.5"));
  const std::string ids = folder.write("t", "id,x\n4,1\n4,0\n4,1\n4,0\n");
  CHECK(contains(reading({"--table", ids, "--columns=id,x"}), "is id, with a mean of 4"));
  check_refused(run + Words{"--table", ids, "--blank=0"}, {"--blank is for --log"});
  check_refused(run + Words{"--log", stars, "--no-count", "--success=5 stars"}, {"no reward is"});
}

TEST_CASE("random tables of rewards are seldom refused") {
  Random random(Key{{3}});
  const TempDir folder;
  int refused = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::string text = "x,y,z\n";
    for (std::size_t rows = 4 + random.below(60); rows > 0; --rows) {
      for (int arm = 0; arm < 3; ++arm) {
        const std::array draws{static_cast<double>(random.below(2)), random.uniform(),
                               static_cast<double>(1 + random.below(5)),
                               500 + 100 * draw_normal(random)};
        text +=
            fmt::format("{}{}", draws[static_cast<std::size_t>(trial % 4)], arm == 2 ? "\n" : ",");
      }
    }
    try {
      read_reward_table({"f", folder.write(std::to_string(trial), text)});
    } catch (const BadInput&) {
      ++refused;
    }
  }
  CHECK(refused <= 3);
}

}  // namespace
}  // namespace manyarms::test
