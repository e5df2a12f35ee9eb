// Text, scales and scripts, apart from any run.
#include <doctest/doctest.h>

#include <cmath>
#include <set>

#include "runner/base/escape.hpp"
#include "runner/document/gnuplot.hpp"
#include "runner/document/latex.hpp"
#include "runner/document/scale.hpp"
#include "tests/runner/report/studies.hpp"
#include "tests/support/program.hpp"

namespace manyarms::test {
namespace {

Figure line_figure(const std::string& label, std::vector<double> x, std::vector<double> y) {
  return {.name = "figure",
          .title = "",
          .series = {{label, style_at(0), Series::Mark::line, std::move(x), std::move(y)}}};
}

std::string drawn(const Figure& figure) {
  return draw(std::vector{standalone_script(figure, FigureFormat::svg)}).at(0);
}

/// An SVG's texts, joined, with its entities read and without word joiners.
std::string text_in(const std::string& svg) {
  std::string text;
  for (std::size_t at = 0; (at = svg.find("<text", at)) != std::string::npos;) {
    const std::size_t start = svg.find('>', at) + 1;
    for (at = start; svg[at] != '<'; ++at) {
      if (svg.compare(at, 3, "\u2060") == 0) at += 3;
      text += svg.compare(at, 4, "&lt;") == 0 ? '<' : svg[at];
      if (svg[at] == '&') at = svg.find(';', at);
    }
  }
  return text;
}

std::vector<std::string> labels_of(const AxisScale& scale) {
  std::vector<std::string> labels;
  labels.reserve(scale.ticks.size());
  for (const Tick& tick : scale.ticks) labels.push_back(tick.label);
  return labels;
}

TEST_CASE("gnuplot shows a label as it is, in a legend and beside a box") {
  Figure lines = line_figure("", {1, 2}, {1, 2});
  Figure boxes{"boxes", ""};
  for (const std::string& label : hostile_labels()) {
    lines.series.push_back({label, style_at(1), Series::Mark::line, {1, 2}, {2, 1}});
    boxes.boxes.push_back({label.substr(0, 30), style_at(1), {}, 0});
  }
  const std::string legend = text_in(drawn(lines));
  const std::string rows = text_in(drawn(boxes));
  for (const std::string& label : hostile_labels()) {
    CHECK_MESSAGE(contains(legend, label), legend);
    CHECK_MESSAGE(contains(rows, label.substr(0, 30)), rows);
  }
}

TEST_CASE("gnuplot shows an axis's label and names as they are") {
  Figure figure = line_figure("&#x3c;b\n\xff", {0, 1}, {1, 2});
  figure.x = {.label = "`echo x` a_b", .names = {"5%s%n", "`pwd`^2"}};
  const std::string text = text_in(drawn(figure));
  for (const char* part : {"`echo x` a_b", "5%s%n", "`pwd`^2", "&#x3c;b \ufffd"}) {
    CHECK_MESSAGE(contains(text, part), text);
  }
}

TEST_CASE("labels stay text in HTML, LaTeX, CSV and files' names") {
  CHECK(html_text("<a b='c'>\"&\x01\xc3") == "&lt;a b=&#39;c&#39;&gt;&quot;&amp; \ufffd");
  CHECK(slug("../../.Two in *Fifty*/") == "two-in-fifty");
  CHECK(figure_csv(line_figure("=1,2", {1}, {0.1})) == "series,x,y,low,high\n\"'=1,2\",1,0.1,,\n");

  CHECK(latex_text("αΩ--") == R"($\alpha$$\Omega$-{}-{})");

  const Table table{{"Policy", "Mean rank", "Wins", "Undecided", "Losses"},
                    {{"[\\input{x}] $&#%_^~\n\n", "1.50", "3", "2", "1"}}};
  CHECK(latex_table(table) == R"(\begin{tabular}{lrrrr}
\hline
Policy & Mean rank & Wins & Undecided & Losses \\
\hline
{[}\textbackslash{}input\{x\}] \$\&\#\%\_\textasciicircum{}\textasciitilde{}   & 1.50 & 3 & 2 & 1 \\
\hline
\end{tabular}
)");
}

TEST_CASE("numbers and long labels are written for people") {
  CHECK(rounded(-0.0) == "0");
  CHECK(rounded(12.3456) == "12.35");
  CHECK(rounded(999.96) == "1,000");
  CHECK(rounded(-123456.7) == "-123,457");
  CHECK(rounded_like(-1234.5678, 2.5) == "-1,234.57");
  CHECK(rounded_like(1234.5678, 250) == "1,235");
  CHECK(shortened_to("SparseklUCB(sparsity=12)", 8) == "Spars…y=12)");
}

TEST_CASE("an axis spans its data, and a bound can't flatten them") {
  Figure figure = line_figure("a", {1, 10'000}, {-3, 10});
  CHECK(labels_of(y_scale(figure)) == std::vector<std::string>{"0", "5", "10"});
  CHECK(y_scale(figure).low < -3);
  figure.series.push_back({"bound", {}, Series::Mark::line, {1}, {1e6}, {}, {}, true});
  CHECK(y_scale(figure).high == doctest::Approx(10).epsilon(0.05));
  figure.series.back().y = {18};
  CHECK(y_scale(figure).high == doctest::Approx(18).epsilon(0.05));
  figure.x.is_logarithmic = true;
  CHECK(labels_of(x_scale(figure)) ==
        std::vector<std::string>{"1", "10", "10^{2}", "10^{3}", "10^{4}"});
  CHECK(x_scale(figure).minor_ticks.size() == 4 * 8);
  CHECK(x_scale(figure).minor_ticks.at(8) == 20);
}

TEST_CASE("a sweep's values stand apart, however close they are") {
  const auto script_for = [](const std::vector<std::string>& values) {
    Experiment study{
        .horizon = 10, .repetitions = 2, .problems = {{.name = "p", .means = {0.2, 0.8}}}};
    for (const std::string& value : values)
      study.policies.push_back({"UCB", value, {"g", {{"gamma", value}}}});
    const TempDir folder;
    write_derived_files(*document_of(run_experiment(study)), folder.path(),
                        {.figures = FigureFormat::svg});
    return read_file(folder / "figures/1-p-sweep-1-gamma.gp");
  };
  const std::string close = script_for({"0.99999", "0.999997"});
  CHECK(contains(close, "set xrange [0.999989"));
  CHECK(contains(close, R"(("0.99999" 0.99999, "0.999997" 0.999997)"));
  CHECK(contains(script_for({"0.999997", "0.9", "0.99999"}),
                 R"(("0.9" 0, "0.99999" 1, "0.999997" 2))"));
}

TEST_CASE("lines differ without colour, and their legend takes a quarter of a figure at most") {
  Figure figure{"crowd", ""};
  std::set<std::pair<int, std::string_view>> looks;
  for (std::size_t i = 0; i < distinct_styles; ++i) {
    looks.emplace(style_at(i).marker, style_at(i).dashes);
    figure.series.push_back({"Wrapper(policy=klUCB, window=" + std::to_string(i) + ")",
                             style_at(i),
                             Series::Mark::line,
                             {1, 2},
                             {1, 2}});
  }
  CHECK(looks.size() == distinct_styles);
  const auto check_legend = [&](const std::optional<FigureSize>& size) {
    const std::string script = standalone_script(figure, FigureFormat::pdf, size).text;
    const std::string origin = "set origin 0,";
    CHECK(std::stod(script.substr(script.find(origin) + origin.size())) <= 0.25);
    CHECK(contains(script, "$markers9 using 1:2 with points pointtype 11"));
    CHECK(contains(script, "w=9)\""));
  };
  check_legend({});
  figure.series.resize(10);
  check_legend(FigureSize{3.3, 2.4});
}

TEST_CASE("data with no range, or no place on an axis, still draw") {
  std::vector<Script> scripts;
  for (const double value : {0.0, -1.0, 1e-320, 1e-200, 1e250, HUGE_VAL, std::nan("")}) {
    for (const bool is_logarithmic : {false, true}) {
      Figure figure = line_figure("a", {value, value}, {value, value});
      figure.name = std::to_string(scripts.size());
      figure.x.is_logarithmic = figure.y.is_logarithmic = is_logarithmic;
      figure.series[0].low = figure.series[0].high = figure.series[0].y;
      scripts.push_back(inline_script(figure));
    }
  }
  CHECK(draw(scripts).size() == scripts.size());
}

TEST_CASE("figures drawn side by side are those of one gnuplot, in their order") {
  std::vector<Script> scripts;
  for (const char* label : {"a", "b", "c"}) {
    scripts.push_back(standalone_script(line_figure(label, {1, 2}, {3, 5}), FigureFormat::png,
                                        FigureSize{2, 1.5}));
  }
  const std::vector<std::string> alone = draw(scripts);
  CHECK((alone[0] != alone[1]));
  CHECK((draw_side_by_side(scripts, 2) == alone));
  scripts[2].text = "exit status 1\n";
  CHECK_THROWS_AS(draw_side_by_side(std::span(scripts).last(1), 8), NotDrawn);
}

}  // namespace
}  // namespace manyarms::test
