#include "policies/linear/lasso.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace manyarms::linear {
namespace {

constexpr double relative_tolerance = 1e-7;
constexpr std::size_t most_admitted = 8;
constexpr std::size_t least_waiting_rows = 32;
constexpr std::size_t most_read_rows = 64;
/// A column counts as a combination of others if they leave less than this share of its square.
constexpr double least_independence = 1e-8;

/// Adds multiples of rows to a vector a few at a time, so that each pass reads few streams.
class RowSum {
 public:
  RowSum(const Kernels& kernels, const double* start, Doubles& sum)
      : kernels_(kernels), start_(start), sum_(sum) {}

  void add(const double* row, double weight) {
    if (weight == 0) return;
    if (count_ == rows_.size()) finish();
    rows_[count_] = row;
    weights_[count_++] = weight;
  }

  void finish() {
    kernels_.add_rows(start_, rows_.data(), weights_.data(), count_, sum_.size(), sum_.data());
    start_ = sum_.data();
    count_ = 0;
  }

 private:
  const Kernels& kernels_;
  const double* start_;
  Doubles& sum_;
  std::array<const double*, 8> rows_{};
  std::array<double, 8> weights_{};
  std::size_t count_ = 0;
};

}  // namespace

Lasso::Lasso(std::size_t dimension, bool centres)
    : dimension_(dimension),
      length_(padded(dimension)),
      centres_(centres),
      scratch_(std::make_shared<Scratch>(Scratch{.pulls = Doubles(length_),
                                                 .ones = Doubles(length_, 1),
                                                 .work = Doubles(length_),
                                                 .found = std::vector<std::size_t>(length_)})) {}

double Lasso::bytes(double models, double dimension, double rows) {
  // In vectors of d entries: the waiting rows with room to grow, Gram columns, and the factors.
  const double most = 7 * std::max<double>(dimension, least_waiting_rows / 2.0) * models;
  return sizeof(double) * (dimension + block) * (std::min(8 * rows, most) + 3 * models + 8);
}

void Lasso::clear() {
  count_ = mean_reward_ = reward_squares_ = 0;
  mean_row_.assign(centres_ ? length_ : 0, 0);
  moments_.assign(length_, 0);
  squares_.assign(length_, 0);
  waiting_.clear();
  waiting_rows_ = 0;
  first_rewards_.clear();
  gram_.clear();
  terms_.clear();
  states_.clear();
  factor_.clear();
}

void Lasso::add(const double* x, double reward) {
  count_ += 1;
  if (!centres_) {
    add_centred(x, reward);
    return;
  }
  // By Welford's rule, the centred sums gain √(1 − 1/N) times the row less the old mean.
  const double factor = std::sqrt(1 - 1 / count_);
  const double share = 1 / count_;
  Doubles& work = scratch_->work;
  for (std::size_t j = 0; j < length_; ++j) {
    const double difference = x[j] - mean_row_[j];
    mean_row_[j] += difference * share;
    work[j] = factor * difference;
  }
  const double difference = reward - mean_reward_;
  mean_reward_ += difference * share;
  add_centred(work.data(), factor * difference);
}

void Lasso::add_centred(const double* x, double reward) {
  if (waiting_rows_ == std::max(2 * dimension_, least_waiting_rows)) {
    absorb_waiting_rows();
  }
  waiting_.insert(waiting_.end(), x, x + length_);
  ++waiting_rows_;
  const double* row = &waiting_[waiting_.size() - length_];  // x may be the scratch's `work`.
  if (reads_rows()) first_rewards_.push_back(reward);
  kernels_->add_scaled(row, reward, length_, moments_.data());
  kernels_->add_squares(row, length_, squares_.data());
  reward_squares_ += reward * reward;

  const double residual = reward - estimate(row);
  Doubles& work = scratch_->work;
  std::fill_n(work.begin(), padded(terms_.size()), 0);
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    work[i] = row[terms_[i].column];
    states_[i].pull += work[i] * residual;
  }
  factor_.add_row(work.data());
}

bool Lasso::reads_rows() const {
  return count_ <= most_read_rows && 8 * count_ <= static_cast<double>(dimension_);
}

double Lasso::product(std::size_t j, std::size_t k) {
  if (!reads_rows()) return gram_column(j, waiting_rows_)[k];
  double sum = 0;
  for (std::size_t at = 0; at < waiting_.size(); at += length_)
    sum += waiting_[at + j] * waiting_[at + k];
  return sum;
}

const double* Lasso::gram_column(std::size_t column, std::size_t end) {
  gram_.resize(dimension_);
  auto& [sums, absorbed] = gram_[column];
  if (sums.empty()) sums.assign(length_, 0);
  if (absorbed < end) {
    RowSum sum(*kernels_, sums.data(), sums);
    for (std::size_t& i = absorbed; i < end; ++i) {
      sum.add(&waiting_[i * length_], waiting_[i * length_ + column]);
    }
    sum.finish();
  }
  return sums.data();
}

void Lasso::absorb_waiting_rows() {
  const std::size_t rows = waiting_rows_;
  for (std::size_t done = 0; done < rows; done += least_waiting_rows) {  // So many stay in cache.
    const std::size_t end = std::min(rows, done + least_waiting_rows);
    for (std::size_t column = 0; column < dimension_; ++column) gram_column(column, end);
  }
  waiting_.clear();
  waiting_rows_ = 0;
  for (GramColumn& column : gram_) column.absorbed = 0;
}

double Lasso::estimate(const double* x) const {
  double sum = 0;
  for (const Term& term : terms_) sum += term.value * x[term.column];
  return sum;
}

double Lasso::weight(std::size_t column) const {
  return penalty_.is_scaled ? std::sqrt(squares_[column] / fitted_rows_) : 1;
}

double Lasso::threshold(std::size_t column) const {
  return fitted_rows_ * penalty_.lambda * weight(column);
}

double Lasso::slack(std::size_t column) const {
  return relative_tolerance * threshold(column) + rounding_ * std::sqrt(squares_[column]);
}

void Lasso::fit(const Penalty& penalty, double rows) {
  penalty_ = penalty;
  fitted_rows_ = rows;
  if (count_ == 0) return;
  // Each pass lowers the objective, so only rounding could use up these limits.
  std::size_t passes = 100 + 4 * std::min(dimension_, static_cast<std::size_t>(count_));
  for (int refinements = 0; refinements < 20;) {
    descend();
    renew_pulls();
    if (--passes == 0) return;
    if (admit_worst()) continue;
    if (are_terms_settled()) return;
    ++refinements;
  }
}

/// Moves to the minimum over the terms, dropping each that reaches 0 on the way.
void Lasso::descend() {
  std::vector<double>& excesses = scratch_->excesses;
  excesses.resize(terms_.size());
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    excesses[i] = states_[i].pull - states_[i].sign * threshold(terms_[i].column);
  }
  while (!terms_.empty()) {
    const std::size_t size = terms_.size();
    Doubles& step = scratch_->work;
    std::fill(std::ranges::copy(excesses, step.begin()).out,
              step.begin() + static_cast<std::ptrdiff_t>(padded(size)), 0);
    factor_.solve(step.data());

    double share = 1;
    std::size_t leaver = size;
    for (std::size_t i = 0; i < size; ++i) {
      const double value = terms_[i].value;
      if (states_[i].sign * (value + step[i]) > 0) continue;
      const double reach = states_[i].sign * value > 0 ? -value / step[i] : 0;
      if (reach <= share) {
        share = reach;
        leaver = i;
      }
    }
    for (std::size_t i = 0; i < size; ++i) {
      terms_[i].value += share * step[i];
      excesses[i] *= 1 - share;
    }
    if (leaver == size) return;
    excesses.erase(excesses.begin() + static_cast<std::ptrdiff_t>(leaver));
    leave(leaver);
  }
}

void Lasso::leave(std::size_t place) {
  terms_.erase(terms_.begin() + static_cast<std::ptrdiff_t>(place));
  states_.erase(states_.begin() + static_cast<std::ptrdiff_t>(place));
  factor_.remove_column(place);
}

void Lasso::renew_pulls() {
  Doubles& pulls = scratch_->pulls;
  if (reads_rows()) {
    std::ranges::fill(pulls, 0);
    RowSum sum(*kernels_, pulls.data(), pulls);
    for (std::size_t i = 0; i < first_rewards_.size(); ++i) {
      const double* row = &waiting_[i * length_];
      sum.add(row, first_rewards_[i] - estimate(row));
    }
    sum.finish();
  } else {
    const std::size_t rows = waiting_rows_;
    RowSum sum(*kernels_, moments_.data(), pulls);
    for (const Term& term : terms_) sum.add(gram_column(term.column, rows), -term.value);
    sum.finish();
  }
  double size = std::sqrt(reward_squares_);
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const auto [column, value] = terms_[i];
    size += std::abs(value) * std::sqrt(squares_[column]);
    // The terms' own pulls are at their thresholds, so they are hidden from the search.
    states_[i].pull = std::exchange(pulls[column], 0);
  }
  rounding_ = 1e-14 * size;
}

bool Lasso::are_terms_settled() const {
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const std::size_t column = terms_[i].column;
    if (std::abs(states_[i].pull - states_[i].sign * threshold(column)) > slack(column))
      return false;
  }
  return true;
}

bool Lasso::admit_worst() {
  const Doubles& pulls = scratch_->pulls;
  const double factor =
      penalty_.lambda * penalty_.lambda * fitted_rows_ * (penalty_.is_scaled ? 1 : fitted_rows_);
  const std::size_t count =
      kernels_->find_beyond(pulls.data(), (penalty_.is_scaled ? squares_ : scratch_->ones).data(),
                            factor, length_, scratch_->found.data());
  if (count == 0) return false;

  // Each value is the excess of a pull, for a column of length 1.
  std::vector<Term>& worst = scratch_->worst;
  worst.clear();
  for (const std::size_t column : std::span(scratch_->found).first(count)) {
    const double excess = std::abs(pulls[column]) - threshold(column);
    if (excess > slack(column) && squares_[column] > 1e-280) {
      worst.push_back({column, excess / std::sqrt(squares_[column])});
    }
  }
  const std::span admitted = std::span(worst).first(std::min(worst.size(), most_admitted));
  std::ranges::partial_sort(worst, worst.begin() + std::ssize(admitted),
                            [](const Term& a, const Term& b) {
                              return a.value != b.value ? a.value > b.value : a.column < b.column;
                            });
  for (const Term& joiner : admitted) {
    // A dependent column joins only alone. The next step then trades it for one that explains it.
    const bool is_dependent = extend(factor_, terms_, joiner.column) < least_independence;
    if (is_dependent && &joiner != admitted.data()) {
      factor_.remove_column(terms_.size());
      break;
    }
    terms_.push_back({joiner.column, 0});
    states_.push_back({pulls[joiner.column] > 0 ? 1.0 : -1.0, pulls[joiner.column]});
    if (is_dependent) break;
  }
  return !admitted.empty();
}

double Lasso::extend(Cholesky& factor, std::span<const Term> others, std::size_t column) {
  Doubles& work = scratch_->work;
  std::fill_n(work.begin(), padded(others.size()), 0);
  for (std::size_t i = 0; i < others.size(); ++i) work[i] = product(others[i].column, column);
  return factor.add_column(work.data(), squares_[column]);
}

void Lasso::least_squares(std::span<Term> kept) {
  if (kept.empty()) return;
  Cholesky& factor = scratch_->factor;
  Doubles& work = scratch_->work;
  factor.clear();
  for (std::size_t i = 0; i < kept.size(); ++i) extend(factor, kept.first(i), kept[i].column);
  std::fill_n(work.begin(), padded(kept.size()), 0);
  for (std::size_t i = 0; i < kept.size(); ++i) work[i] = moments_[kept[i].column];
  factor.solve(work.data());
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i].value = work[i];
}

}  // namespace manyarms::linear
