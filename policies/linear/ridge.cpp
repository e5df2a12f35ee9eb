#include "policies/linear/ridge.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace manyarms::linear {
namespace {

/// Eigen cuts large matrices by the sizes of the caches, which would change the order of its sums
/// from one processor to the next.
void fix_eigen_blocks() {
  [[maybe_unused]] static const bool is_fixed = [] {
    Eigen::setCpuCacheSizes(1 << 15, 1 << 19, 1 << 22);
    return true;
  }();
}

/// Cholesky's factor of I + `gram`. No pivot of that is below 1, unless rounding has swamped the I,
/// as it may on collinear columns. The diagonal is then raised by as little as mends it.
Eigen::LLT<Eigen::MatrixXd> factor_with_identity(const Eigen::MatrixXd& gram) {
  fix_eigen_blocks();
  Eigen::MatrixXd matrix = gram;
  for (const double raise : {0.0, 1e-14, 1e-12, 1e-10, 1e-8, 1e-4}) {
    for (Eigen::Index j = 0; j < gram.rows(); ++j) matrix(j, j) = 1 + gram(j, j) * (1 + raise);
    Eigen::LLT<Eigen::MatrixXd> factor(matrix);
    if (factor.info() == Eigen::Success && factor.matrixLLT().diagonal().minCoeff() > 0.999) {
      return factor;
    }
  }
  throw std::domain_error("the ridge model's sums are not finite");
}

/// L⁻¹ is triangular too, so each strip of its columns is solved for only from the diagonal down.
Eigen::MatrixXd inverse_of_lower(const Eigen::MatrixXd& lower) {
  constexpr Eigen::Index strip = 64;
  const Eigen::Index size = lower.rows();
  Eigen::MatrixXd inverse = Eigen::MatrixXd::Identity(size, size);
  for (Eigen::Index j = 0; j < size; j += strip) {
    const Eigen::Index rest = size - j;
    lower.block(j, j, rest, rest)
        .triangularView<Eigen::Lower>()
        .solveInPlace(inverse.block(j, j, rest, std::min(strip, rest)));
  }
  return inverse;
}

constexpr std::size_t rows_joined_at_once = 16;
constexpr std::size_t band = Factors<double>::band;

}  // namespace

Ridge::Ridge(std::size_t models, std::size_t dimension, Options options)
    : models_(models),
      dimension_(dimension),
      length_(padded(dimension)),
      height_((dimension + band - 1) / band * band),
      options_(options) {}

double Ridge::bytes() const {
  const auto models = static_cast<double>(models_);
  // Factoring works in three matrices of its own.
  const double matrices = options_.is_repenalised ? 2.5 * models + 3 : models;
  return sizeof(double) * static_cast<double>(length_) *
         (matrices * static_cast<double>(height_) + (rows_joined_at_once + 6) * models);
}

void Ridge::clear() {
  for (Doubles* vectors : {&thetas_, &diagonals_, &bounds_}) vectors->assign(models_ * length_, 0);
  triangles_.assign(models_ * height_ * length_, 0);
  sums_.resize(options_.is_repenalised ? models_ : 0);
  for (Sums& sums : sums_) {
    sums.gram.clear();
    sums.moments.assign(length_, 0);
    sums.waiting.clear();
    sums.weights.clear();
  }
  counts_.assign(models_, {});
  projection_.assign(length_, 0);
  gain_.assign(length_, 0);
  log_growth_ = 0;
  growth_ = 1;
}

void Ridge::penalise(std::span<const double> roots, double last_prior) {
  log_growth_ = 0;
  growth_ = 1;
  for (std::size_t model = 0; model < models_; ++model) {
    Counts& counts = counts_[model];
    if (counts.rows > 0 && !sums_[model].gram.empty()) {
      factor(model, roots);
    } else {
      restart(model, roots);
    }
    if (counts.rows > 0) {
      solve(model, roots.back(), last_prior);
    } else {
      thetas_[model * length_ + dimension_ - 1] = last_prior;
    }
    // V⁻¹ ≤ Λ⁻¹, and no better bound holds in every direction until there are d rows.
    for (std::size_t j = 0; j < dimension_; ++j) {
      bounds_[model * length_ + j] = 1 / (roots[j] * roots[j]);
    }
    counts.next_bounds = dimension_;
    if (options_.bounds_widths && counts.rows >= dimension_) tighten_bounds(model);
  }
}

/// Sets V to Λ, and adds any waiting rows.
void Ridge::restart(std::size_t model, std::span<const double> roots) {
  const Factors<double> own = writable(model);
  for (std::size_t j = 0; j < dimension_; ++j) {
    std::fill_n(own.triangle + j * length_, j, 0);
    own.triangle[j * length_ + j] = 1;
    own.diagonal[j] = 1 / (roots[j] * roots[j]);
  }
  for (std::size_t i = 0; i < counts_[model].rows; ++i) {
    const Sums& sums = sums_[model];
    add_to_inverse(model, variance(model, &sums.waiting[i * length_]), sums.weights[i]);
  }
}

/// It factors Λ^(−1/2)·V·Λ^(−1/2) = L·Lᵀ, which has no units. Then M = L⁻¹·Λ^(−1/2), and D = I.
void Ridge::factor(std::size_t model, std::span<const double> roots) {
  const auto signed_of = [](std::size_t place) { return static_cast<Eigen::Index>(place); };
  absorb_waiting_rows(sums_[model]);
  const Doubles& gram = sums_[model].gram;
  Eigen::MatrixXd work = Eigen::MatrixXd::Zero(signed_of(dimension_), signed_of(dimension_));
  for (std::size_t i = 0; i < dimension_; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      work(signed_of(i), signed_of(j)) = gram[i * length_ + j] / (roots[i] * roots[j]);
    }
  }
  const Eigen::LLT<Eigen::MatrixXd> lower = factor_with_identity(work);
  work = inverse_of_lower(lower.matrixLLT());

  const Factors<double> own = writable(model);
  for (std::size_t i = 0; i < dimension_; ++i) {
    log_growth_ += 2 * std::log(lower.matrixLLT()(signed_of(i), signed_of(i)));
    own.diagonal[i] = 1;
    for (std::size_t j = 0; j <= i; ++j) {
      own.triangle[i * length_ + j] = work(signed_of(i), signed_of(j)) / roots[j];
    }
  }
}

/// θ̂ = MᵀDM·(Λ·θ₀ + Σ r·x).
void Ridge::solve(std::size_t model, double last_root, double last_prior) {
  const Factors<const double> own = factors(model);
  gain_ = sums_[model].moments;
  gain_[dimension_ - 1] += last_root * last_root * last_prior;
  kernels_->project(own, gain_.data(), projection_.data());
  for (std::size_t j = 0; j < dimension_; ++j) projection_[j] *= own.diagonal[j];
  std::fill_n(&thetas_[model * length_], length_, 0);
  kernels_->add_transposed(own, projection_.data(), &thetas_[model * length_]);
}

void Ridge::absorb_waiting_rows(Sums& sums) const {
  sums.gram.resize(dimension_ * length_);
  std::array<const double*, rows_joined_at_once> rows{};
  std::array<double, rows_joined_at_once> weights{};
  for (std::size_t done = 0; done < sums.weights.size(); done += rows.size()) {
    const std::size_t count = std::min(rows.size(), sums.weights.size() - done);
    for (std::size_t k = 0; k < count; ++k) rows[k] = &sums.waiting[(done + k) * length_];
    for (std::size_t i = 0; i < dimension_; ++i) {
      for (std::size_t k = 0; k < count; ++k) weights[k] = sums.weights[done + k] * rows[k][i];
      double* sum = &sums.gram[i * length_];
      kernels_->add_rows(sum, rows.data(), weights.data(), count, padded(i + 1), sum);
    }
  }
  sums.waiting.clear();
  sums.weights.clear();
}

void Ridge::add_to_inverse(std::size_t model, double variance, double weight) {
  kernels_->add_to_inverse(writable(model), projection_.data(), weight, gain_.data());
  growth_ *= 1 + weight * variance;
  if (growth_ > 1e20) {
    log_growth_ += std::log(growth_);
    growth_ = 1;
  }
}

void Ridge::learn(std::size_t model, const double* x, double variance, const Lesson& lesson) {
  add_to_inverse(model, variance, lesson.weight);
  kernels_->add_scaled(gain_.data(), lesson.step, length_, &thetas_[model * length_]);
  if (options_.is_repenalised) {
    Sums& sums = sums_[model];
    if (sums.weights.size() >= std::max(rows_joined_at_once, dimension_ / 3)) {
      absorb_waiting_rows(sums);
    }
    sums.waiting.insert(sums.waiting.end(), x, x + length_);
    sums.weights.push_back(lesson.weight);
    kernels_->add_scaled(x, lesson.target, length_, sums.moments.data());
  }
  Counts& counts = counts_[model];
  if (++counts.rows >= counts.next_bounds && options_.bounds_widths) tighten_bounds(model);
}

void Ridge::draw(std::size_t model, const double* normals, double* theta) const {
  const Factors<const double> own = factors(model);
  kernels_->times_roots(own.diagonal, normals, height_, projection_.data());
  std::copy_n(&thetas_[model * length_], length_, theta);
  kernels_->add_transposed(own, projection_.data(), theta);
}

double Ridge::information() const { return log_growth_ + std::log(growth_); }

/// With A = V⁻¹ and a_j = √A_jj, 2·|x_j·x_k| ≤ x_j²·a_j/a_k + x_k²·a_k/a_j. So b_j may be
/// a_j·Σ|A_jk|/a_k, whatever the columns' units. A only shrinks, so old bounds stay true.
void Ridge::tighten_bounds(std::size_t model) {
  const Factors<const double> own = factors(model);
  std::vector<double> sizes(dimension_);
  Doubles& products = gain_;  // A row of A.
  double* bounds = &bounds_[model * length_];
  for (std::size_t j = 0; j < dimension_; ++j) {
    std::fill_n(projection_.begin(), j, 0);
    for (std::size_t i = j; i < dimension_; ++i) {
      projection_[i] = own.diagonal[i] * own.triangle[i * length_ + j];
    }
    std::ranges::fill(products, 0);
    kernels_->add_transposed(own, projection_.data(), products.data());
    sizes[j] = std::sqrt(products[j]);
    bounds[j] = products[j];
    for (std::size_t k = 0; k < j; ++k) {
      if (products[k] == 0) continue;
      const double ratio = sizes[j] / sizes[k];
      bounds[j] += std::abs(products[k]) * ratio;
      bounds[k] += std::abs(products[k]) / ratio;
    }
  }
  // This costs about as much as d widths, and V⁻¹ shrinks about as 1/rows.
  Counts& counts = counts_[model];
  counts.next_bounds = counts.rows + std::max({std::size_t{16}, dimension_, counts.rows / 8});
}

}  // namespace manyarms::linear
