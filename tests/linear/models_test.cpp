// The updated models against their definitions, worked out from scratch in long doubles.
#include <doctest/doctest.h>

#include <cmath>
#include <manyarms/distributions.hpp>

#include "policies/linear/lasso.hpp"
#include "policies/linear/ridge.hpp"

namespace manyarms::test {
namespace {

using linear::Doubles;
using Exact = std::vector<long double>;

/// Rows in which each column differs from the first by noise of deviation `spread`.
struct Sample {
  Sample(std::size_t columns, std::size_t count, double spread, double mean = 0)
      : dimension(columns) {
    Random random(Key{{columns, count}});
    for (std::size_t i = 0; i < count; ++i) {
      Doubles& x = rows.emplace_back(linear::padded(dimension));
      x[0] = mean + draw_normal(random);
      for (std::size_t j = 1; j < dimension; ++j) x[j] = x[0] + spread * draw_normal(random);
      rewards.push_back(x[0] - 0.6 * x[dimension - 1] + draw_normal(random) / 2);
    }
  }

  std::size_t dimension;
  std::vector<Doubles> rows;
  std::vector<double> rewards;
};

long double exact_dot(const Exact& a, const double* b) {
  long double sum = 0;
  for (std::size_t j = 0; j < a.size(); ++j) sum += a[j] * b[j];
  return sum;
}

struct NormalEquations {
  NormalEquations(const Sample& sample, const std::vector<std::size_t>& columns, double ridge)
      : gram(columns.size(), Exact(columns.size())), moments(columns.size()) {
    const std::size_t size = columns.size();
    for (std::size_t i = 0; i < sample.rows.size(); ++i) {
      const double* x = sample.rows[i].data();
      for (std::size_t j = 0; j < size; ++j) {
        const long double entry = x[columns[j]];
        moments[j] += entry * sample.rewards[i];
        for (std::size_t k = 0; k < size; ++k) gram[j][k] += entry * x[columns[k]];
      }
    }
    for (std::size_t j = 0; j < size; ++j) gram[j][j] += ridge;
  }

  /// Gauss-Jordan elimination, which also sets `log_determinant`.
  Exact solve(Exact b) {
    std::vector<Exact> a = gram;
    log_determinant = 0;
    for (std::size_t j = 0; j < b.size(); ++j) {
      log_determinant += std::log(a[j][j]);
      for (std::size_t i = 0; i < b.size(); ++i) {
        const long double factor = i == j ? 0 : a[i][j] / a[j][j];
        for (std::size_t k = 0; k < b.size(); ++k) a[i][k] -= factor * a[j][k];
        b[i] -= factor * b[j];
      }
    }
    for (std::size_t j = 0; j < b.size(); ++j) b[j] /= a[j][j];
    return b;
  }

  std::vector<Exact> gram;
  Exact moments;
  long double log_determinant = 0;
};

/// With `is_repenalised`, Λ starts at 1 and becomes `ridge` halfway.
void check_ridge(const Sample& sample, double ridge, bool is_repenalised, double tolerance) {
  const std::size_t d = sample.dimension;
  INFO("d = ", d, ", ridge = ", ridge, ", repenalised: ", is_repenalised);
  linear::Ridge model(1, d, {.is_repenalised = is_repenalised, .bounds_widths = true});
  const std::vector<double> roots(d, std::sqrt(ridge));
  model.clear();
  model.penalise(is_repenalised ? std::vector<double>(d, 1) : roots, 0);
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    if (is_repenalised && i == sample.rows.size() / 2) model.penalise(roots, 0);
    model.add_reward(0, sample.rows[i].data(), sample.rewards[i]);
  }

  std::vector<std::size_t> columns;
  columns.reserve(d);
  for (std::size_t j = 0; j < d; ++j) columns.push_back(j);
  NormalEquations equations(sample, columns, ridge);
  const Exact theta = equations.solve(equations.moments);
  CHECK(std::abs(model.information() - (equations.log_determinant - d * std::log(ridge))) <
        d * tolerance);
  // Some rows are like the sample's, and some lie in the directions that it hardly has.
  std::vector<Doubles> queries = Sample(d, 3, 1).rows;
  queries.insert(queries.end(), sample.rows.begin(), sample.rows.begin() + 3);
  for (const Doubles& x : queries) {
    const long double variance = exact_dot(equations.solve({x.data(), x.data() + d}), x.data());
    CHECK(std::abs(model.variance(0, x.data()) / variance - 1) < tolerance);
    CHECK(std::abs(model.mean(0, x.data()) - exact_dot(theta, x.data())) <
          tolerance * std::sqrt(variance));
    // A draw is θ̂ plus a linear map of the normals, so x·θ̃ has this variance.
    long double spread = 0;
    for (std::size_t j = 0; j < d; ++j) {
      Doubles normals(x.size());
      Doubles drawn(x.size());
      normals[j] = 1;
      model.draw(0, normals.data(), drawn.data());
      spread +=
          std::pow(exact_dot({x.begin(), x.end()}, drawn.data()) - model.mean(0, x.data()), 2);
    }
    CHECK(std::abs(spread / variance - 1) < tolerance);
    double bound = 0;
    for (std::size_t j = 0; j < d; ++j) bound += model.bounds().first[j] * x[j] * x[j];
    CHECK(bound * (1 + tolerance) >= variance);
  }
}

TEST_CASE("a ridge model equals a fit from scratch, at each length of row") {
  for (const std::size_t d : {1, 8, 9, 20, 32, 70}) {
    const Sample sample(d, 100, 1);
    for (const bool is_repenalised : {false, true}) check_ridge(sample, 0.3, is_repenalised, 1e-10);
    check_ridge(Sample(d, 12, 1), 0.3, true, 1e-10);  // So few rows are added anew, not factored.
  }
}

TEST_CASE("a ridge model stays true for 100,000 rows, and on nearly collinear columns" *
          doctest::test_suite("statistical")) {
  const Sample apart(4, 100'000, 1);
  check_ridge(apart, 2, false, 1e-8);
  check_ridge(apart, 2, true, 1e-8);
  const Sample close(4, 100'000, 1e-6);
  check_ridge(close, 1e-4, false, 1e-6);
  check_ridge(close, 0.01, true, 1e-5);
}

TEST_CASE("a ridge model is refitted on equal columns, under a penalty that rounding swamps") {
  const Sample sample(5, 1000, 0);
  linear::Ridge model(1, 5, {.is_repenalised = true});
  model.clear();
  model.penalise(std::vector<double>(5, 1), 0);
  for (std::size_t i = 0; i < 1000; ++i) {
    model.add_reward(0, sample.rows[i].data(), sample.rewards[i]);
  }
  model.penalise(std::vector<double>(5, 1e-8), 0);
  NormalEquations one(sample, {0}, 0);
  const double* x = sample.rows[0].data();
  CHECK(std::abs(model.mean(0, x) - exact_dot(one.solve(one.moments), x)) < 1e-9);
}

/// The greatest breach of the conditions for a minimum on the first n rows, in units of λ·g_j.
double breach(const linear::Lasso& lasso, const Sample& sample, std::size_t n,
              linear::Penalty penalty, bool centres) {
  const std::size_t d = sample.dimension;
  Exact theta(d);
  for (const auto& [column, value] : lasso.terms()) theta[column] = value;
  Exact residuals(n);
  long double mean_residual = 0;
  for (std::size_t i = 0; i < n; ++i) {
    residuals[i] = sample.rewards[i] - exact_dot(theta, sample.rows[i].data());
    if (centres) mean_residual += residuals[i] / n;
  }
  long double worst = 0;
  for (std::size_t j = 0; j < d; ++j) {
    long double mean = 0;
    for (std::size_t i = 0; centres && i < n; ++i) mean += sample.rows[i][j];
    mean /= n;
    long double pull = 0;
    long double square = 0;
    for (std::size_t i = 0; i < n; ++i) {
      const long double entry = sample.rows[i][j] - mean;
      pull += entry * (residuals[i] - mean_residual) / n;
      square += entry * entry / n;
    }
    if (square == 0) {
      CHECK(theta[j] == 0);
      continue;
    }
    pull /= penalty.lambda * (penalty.is_scaled ? std::sqrt(square) : 1);
    worst = std::max(
        worst, theta[j] == 0 ? std::abs(pull) - 1 : std::abs(pull - std::copysign(1.0L, theta[j])));
  }
  return static_cast<double>(worst);
}

/// It refits after every row, and checks some of the fits. It returns the last.
linear::Lasso check_lasso(const Sample& sample, double lambda0, bool is_scaled, bool centres) {
  INFO("d = ", sample.dimension, ", λ₀ = ", lambda0, ", scaled: ", is_scaled,
       ", centred: ", centres);
  linear::Lasso lasso(sample.dimension, centres);
  lasso.clear();
  for (std::size_t n = 1; n <= sample.rows.size(); ++n) {
    const linear::Penalty penalty{lambda0 / std::sqrt(n), is_scaled};
    lasso.add(sample.rows[n - 1].data(), sample.rewards[n - 1]);
    lasso.fit(penalty, static_cast<double>(n));
    if (n < 10 || (n < 100 && n % 13 == 0) || n == sample.rows.size()) {
      CHECK_MESSAGE(breach(lasso, sample, n, penalty, centres) < 1e-6, "n = ", n);
    }
  }
  CHECK_FALSE(lasso.terms().empty());
  return lasso;
}

TEST_CASE("the Lasso meets the conditions for a minimum, however close its columns") {
  for (const double spread : {1.0, 1e-2, 1e-4, 1e-7, 0.0}) {
    INFO("spread ", spread);
    const Sample sample(40, 120, spread, 3);
    for (const double lambda0 : {0.5, 1e-3}) {
      check_lasso(sample, lambda0, true, false);
      check_lasso(sample, lambda0, false, true);
    }
  }
  check_lasso(Sample(300, 60, 3), 0.01, true, true);
  check_lasso(Sample(300, 60, 3), 0.01, false, false);
  check_lasso(Sample(300, 30, 1e-4, 3), 0.01, true, false);  // So few rows are read as they are.
}

TEST_CASE("the Lasso takes columns of 0 and 1 that add up to its intercept") {
  Sample sample(7, 200, 1);
  for (std::size_t i = 0; i < 200; ++i) {
    for (std::size_t j = 1; j < 5; ++j) sample.rows[i][j] = i % 4 + 1 == j ? 1 : 0;
    sample.rows[i][5] = 1;
    sample.rewards[i] += 2 + static_cast<double>(i % 4);
  }
  for (const bool centres : {false, true}) check_lasso(sample, 0.05, true, centres);
}

TEST_CASE("the Lasso stays true for 100,000 rows" * doctest::test_suite("statistical")) {
  check_lasso(Sample(4, 100'000, 1), 0.5, true, true);
  check_lasso(Sample(4, 100'000, 1e-3), 0.01, false, false);
}

TEST_CASE("least squares on some of the Lasso's columns equals a fit from scratch") {
  const Sample sample(30, 90, 0.3);
  linear::Lasso lasso = check_lasso(sample, 0.01, true, false);
  REQUIRE(lasso.terms().size() > 20);
  std::vector<linear::Term> kept(lasso.terms().begin() + 3, lasso.terms().end());
  std::vector<std::size_t> columns;
  columns.reserve(kept.size());
  for (const linear::Term& term : kept) columns.push_back(term.column);
  lasso.least_squares(kept);
  NormalEquations equations(sample, columns, 0);
  const Exact theta = equations.solve(equations.moments);
  for (std::size_t i = 0; i < kept.size(); ++i) CHECK(std::abs(kept[i].value - theta[i]) < 1e-10);
}

}  // namespace
}  // namespace manyarms::test
