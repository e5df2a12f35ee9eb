#include <doctest/doctest.h>

#include <cmath>

#include "tests/runner/advice/questions.hpp"

namespace manyarms::test {
namespace {

using Counts = std::vector<std::uint64_t>;

TEST_CASE("a log's own columns and arms are taken, and shown") {
  const std::string log = "user,Variant,bought\n7,old,FALSE\n8,\"new, big\",TRUE\n9,old,TRUE\n";
  Question question = of_the_log("UCB");
  check_refusal(log, question, "It has 'user', 'Variant', 'bought'. Name the log's columns with");
  question.columns = {"variant", "BOUGHT"};
  const Advice advice = advice_on(log, question);
  CHECK(of_arms(advice, &AdvisedArm::name) == Words{"old", "new, big"});
  CHECK(of_arms(advice, &AdvisedArm::pulls) == Counts{2, 1});
  CHECK(advice.reading ==
        "Arms are from 'Variant' and rewards from 'bought'. Columns passed over: user. Rewards "
        "run from 0 to 1.");
  CHECK(advice.warnings.empty());
  CHECK(of_arms(advice_on("arm,reward\n7,1\n2,0\nnone,0\n", of_the_log("UCB")),
                &AdvisedArm::name) == Words{"7", "2", "none"});
}

TEST_CASE("without a header, a log has two columns, or they go by number") {
  const TempDir folder;
  const Words bare{"advise", "--policy=UCB", "--header=no", "--format=json", "--history"};
  CHECK(contains(run_manyarms(bare + Words{folder.write("a", "x,1\ny,0\nx,1\n")}).out,
                 R"("names":["x","y"],"pulls":[2,1])"));
  const Words wide = bare + Words{folder.write("b", "0\t5\t1\n1\t6\t0\n")};
  check_refused(wide, {"3 columns", "--arm-column"});
  CHECK(contains(run_manyarms(wide + Words{"--arm-column=2", "--reward-column=3"}).out,
                 R"("names":["5","6"],"pulls":[1,1],"sums":[1.0,0.0])"));
}

TEST_CASE("two Unicode forms are one arm, and two spellings are refused") {
  const std::string log = "arm,reward\ncr\u00E8me,1\ncre\u0300me,0\n";
  CHECK(of_arms(advice_on(log, of_the_log("UCB")), &AdvisedArm::pulls) == Counts{2});
  CHECK(advice_on(log, naming({"x", "cre\u0300me"})).arms[1].pulls == 2);
  check_refusal(log + "CR\u00C8ME,1\n", of_the_log("UCB"), "is like 'cr\u00E8me'");
  check_refusal("arm,reward\n3,1\n3.0,1\n", of_the_log("UCB"), "is like '3'");
  check_refusal("arm,reward\nred.,1\nred,1\n", of_the_log("UCB"), "is like 'red.'");
  CHECK(advice_on("arm,reward\nA,1\na,1\n", naming({"a", "A"})).arms.size() == 2);
  CHECK(advice_on("arm,reward\n1-11,1\n11-1,1\n", of_the_log("UCB")).arms.size() == 2);
}

TEST_CASE("counts are pulls of 0 or 1, whose total is checked") {
  const std::string head = "variant,views,clicks\n";
  const Advice advice = advice_on(head + "a,700,35\nb,0,0\nb,500,5\na,9,\n", with_counts("UCB"));
  CHECK(of_arms(advice, &AdvisedArm::pulls) == Counts{700, 500});
  CHECK(of_arms(advice, &AdvisedArm::pending) == Counts{9, 0});
  CHECK(*advice.arms[0].index == doctest::Approx(0.05 + std::sqrt(2 * std::log(1200) / 700)));
  for (const char* row : {"a,5,6\n", "a,5,0.5\n", "a,5,-1\n"}) {
    check_refusal(head + row, with_counts("UCB"), "row 2, column 3: with a count");
  }
  check_refusal(head + "a,2.5,1\n", with_counts("UCB"), "row 2, column 2: '2.5' is not a count");
  for (const char* rows : {"a,6e8,1\nb,400000001,1\n", "a,1,1\nb,1e300,1\n"}) {
    check_refusal(head + rows, with_counts("UCB"),
                  "row 3: the log is beyond the limit of 1000000000");
  }
}

TEST_CASE("a new arm in the last row, with the totals of the others, is doubted by any name") {
  const std::string two = "variant,views,clicks\na,1000,8\nb,900,20\n";
  Question question = with_counts("UCB");
  check_refusal(two + "Gesamt,1900,28\n", question, "--missing Gesamt");
  for (const char* row : {"c,1900,29\n", "c,1901,28\n", "c,1900,28\nc,5,1\n"}) {
    CHECK(advice_on(two + row, question).arms.size() == 3);
  }
  question.arm_names = {"a", "b", "Total"};
  CHECK(advice_on(two + "Total,1900,28\n", question).arms[2].pulls == 1900);
  check_refusal("arm,reward\na,.1\nb,.2\na,.3\nb,.1\na,.1\nAll,.8\n", of_the_log("UCB"),
                "--missing All");
}

TEST_CASE("an offered name that is a near miss is refused, with the line that makes it new") {
  const std::string log = "arm,reward\ngreen,0\nblue,1\n";
  Question question = of_the_log("UCB");
  question.available = {"Blue", "gren"};
  check_refusal(log, question,
                "Did you mean green? If it is new, give `--arm-names green,blue,gren`");
  question.arm_names = {"green", "blue", "gren"};
  CHECK(of_arms(advice_on(log, question), &AdvisedArm::is_available) ==
        std::vector{false, true, true});
}

TEST_CASE("rows that await their reward are counted, and take no part in an index") {
  const Advice advice = advice_on("arm,reward\na,1\nb,\na,0\nb,NA\n", of_the_log("UCB"));
  CHECK(advice.rows == 4);
  CHECK(advice.arm == 1);
  CHECK(*advice.arms[0].index == doctest::Approx(0.5 + std::sqrt(std::log(2))));
  CHECK(contains(advice.reading, "Rows that await their reward: 2."));
  CHECK(of_arms(advice_on("arm,reward\na,nan\na,NaN\na,<NA>\na,null\n\"#1\",1\n\"#1\",0\n",
                          of_the_log("UCB")),
                &AdvisedArm::pending) == Counts{4, 0});
}

TEST_CASE("only an available arm is advised, and it may be new") {
  const std::string log = "arm,reward\na,0\nb,1\nc,1\nb,1\nc,0\n";
  for (const char* policy : {"EmpiricalMeans", "Thompson", "GLR(horizon=100)"}) {
    Question question = of_the_log(policy);
    question.available = {"c", "a"};
    question.draws = 200;
    const Advice advice = advice_on(log, question);
    CHECK(advice.arm != 1);
    CHECK(advice.arms[1].chance == 0);
    CHECK(advice.arms[1].pulls == 2);
    CHECK(advice.arms[0].chance + advice.arms[2].chance == doctest::Approx(1));
  }
  Question question = of_the_log("UCB");
  question.available = {"a", "d"};
  const Advice advice = advice_on(log, question);
  CHECK(advice.arms.at(advice.arm).name == "d");
  CHECK(contains(advice.reading, "New arms, which the log lacks: d."));
  question.arm_names = {"a", "b", "c"};
  check_refusal(log, question, "--available: unknown arm 'd'");
}

}  // namespace
}  // namespace manyarms::test
