// The Lasso, refitted as rows come. It minimises Σ(r − x·θ)²/(2N) + λ·Σ g_j·|θ_j|.
//
// The method is that of Osborne, Presnell and Turlach (2000). The *active* entries are those that
// may be nonzero. Given their signs the minimum is one linear solve, and an entry leaves if it
// reaches 0 on the way there. Then all the entries are checked, and the worst few join. Unlike
// coordinate descent, it is no slower or less exact on nearly collinear columns.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "policies/linear/cholesky.hpp"
#include "policies/linear/kernels.hpp"

namespace manyarms::linear {

/// A nonzero entry of θ.
struct Term {
  std::size_t column;
  double value;
};

struct Penalty {
  double lambda;
  bool is_scaled;  ///< g_j is column j's root mean square over the N rows. Otherwise it is 1.
};

/// Copies share their working space, so one thread must use them all.
class Lasso {
 public:
  /// If it centres, it takes the rows' mean from x and from r.
  Lasso(std::size_t dimension, bool centres);

  /// About the most that some models will hold, if they get `rows` rows between them.
  static double bytes(double models, double dimension, double rows);

  void clear();
  void add(const double* x, double reward);
  /// N is `rows`. That may exceed the rows added, if the others are 0 in all these columns.
  void fit(const Penalty& penalty, double rows);

  [[nodiscard]] double rows() const { return count_; }
  /// The last fit.
  [[nodiscard]] std::span<const Term> terms() const { return terms_; }
  /// The last fit's g_j.
  [[nodiscard]] double weight(std::size_t column) const;
  [[nodiscard]] double estimate(const double* x) const;
  /// Gives some of the last fit's terms their values by least squares on those columns alone.
  /// Active columns are independent, so there is one solution.
  void least_squares(std::span<Term> kept);

 private:
  /// What a term has beside its value.
  struct State {
    double sign;
    double pull;  ///< Σ x_j·(r − x·θ).
  };

  struct GramColumn {
    Doubles sums;
    std::size_t absorbed = 0;  ///< How many of the waiting rows it has.
  };

  /// Nothing in it lasts from one public call to the next.
  struct Scratch {
    Doubles pulls;  ///< Every column's, but 0 for the terms'.
    Doubles ones;
    Doubles work;
    Cholesky factor{};
    std::vector<double> excesses{};
    std::vector<std::size_t> found;
    std::vector<Term> worst{};
  };

  void add_centred(const double* x, double reward);
  /// While it has far fewer rows than columns, reading them costs less than Gram columns would.
  [[nodiscard]] bool reads_rows() const;
  /// Σ x_j·x_k. It may make column j of the Gram matrix.
  double product(std::size_t j, std::size_t k);
  /// Column j of Σ x·xᵀ, with the waiting rows before `end` in it.
  const double* gram_column(std::size_t column, std::size_t end);
  void absorb_waiting_rows();
  /// Appends a column to the factor of `others`, and returns as `Cholesky::add_column` does.
  double extend(Cholesky& factor, std::span<const Term> others, std::size_t column);

  /// N·λ·g_j. At a minimum no pull exceeds it, and an active entry's equals it.
  [[nodiscard]] double threshold(std::size_t column) const;
  void descend();
  void leave(std::size_t place);
  void renew_pulls();
  /// The error that a pull may have.
  [[nodiscard]] double slack(std::size_t column) const;
  [[nodiscard]] bool are_terms_settled() const;
  /// It returns whether any entry joined.
  bool admit_worst();

  const Kernels* kernels_ = &widest_kernels();
  std::size_t dimension_;
  std::size_t length_;
  bool centres_;

  double count_ = 0;
  Doubles mean_row_;
  double mean_reward_ = 0;
  Doubles moments_;  ///< Σ r·x.
  Doubles squares_;  ///< Σ x_j².
  double reward_squares_ = 0;

  // A column of Σ x·xᵀ is made when it is first needed, and brought up to date when it is read. So
  // rows wait until there are 2d, and then all the columns take them, which bounds the memory.
  Doubles waiting_;
  std::size_t waiting_rows_ = 0;
  std::vector<double> first_rewards_;  ///< It has each row's, as long as `reads_rows`.
  std::vector<GramColumn> gram_;

  Penalty penalty_{};
  double fitted_rows_ = 0;
  std::vector<Term> terms_;
  std::vector<State> states_;  ///< Each term's.
  Cholesky factor_;            ///< Of the terms' columns.
  double rounding_ = 0;        ///< The rounding error in the pull of a column of length 1.

  std::shared_ptr<Scratch> scratch_;
};

}  // namespace manyarms::linear
