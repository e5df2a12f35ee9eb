// Thompson sampling on a ridge model: draw θ̃ from N(θ̂, v²·V⁻¹), and play the highest x·θ̃.
#include <algorithm>
#include <cmath>
#include <manyarms/detail/lane_draws.hpp>
#include <manyarms/plugin.hpp>
#include <manyarms/record.hpp>

#include "policies/common/learning.hpp"
#include "policies/linear/ridge_policy.hpp"

namespace manyarms::linear {

class DrawingPolicy : public RidgePolicy {
 public:
  void start_game(const Key& key) override {
    RidgePolicy::start_game(key);
    draws_.start(random_);
    normals_.resize(context_.has_arm_rows ? padded(context_.dimension) : arms_);
    drawn_.resize(padded(context_.dimension));
  }

  std::size_t numbered_choice(ChoiceNumber number) override {
    const double v = v_.value_or(sigma());
    const std::size_t count = context_.has_arm_rows ? context_.dimension : arms_;
    const float* draws = draws_.normals(count);
    for (std::size_t j = 0; j < count; ++j) normals_[j] = v * draws[j];
    return RidgePolicy::numbered_choice(number);
  }

  /// They have no closed form, so a host that wants them counts repeated choices.
  bool next_chances(std::span<double> /*chances*/) const override { return false; }
  [[nodiscard]] Learning how_it_learns() const override { return from_rewards_alone; }

 protected:
  explicit DrawingPolicy(const Setup& setup)
      : RidgePolicy(setup, {.uses_widths = !setup.context().has_arm_rows}),
        v_(if_given(setup, "v")),
        draws_(setup.lanes()) {
    if (setup.lanes() == nullptr) throw BadInput("it needs the manyarms that it was built with");
  }

 private:
  void score(std::span<double> scores) const override {
    if (context_.has_arm_rows) {
      ridge_.draw(0, normals_.data(), drawn_.data());
      multiply_rows(drawn_.data(), scores);
    } else {
      // The arms' models are independent, so each x·θ̃ is one draw from N(x·θ̂, v²·w²).
      score_with_widths(scores, [this](std::size_t arm) { return normals_[arm]; });
    }
  }

  std::optional<double> v_;
  detail::LaneDraws draws_;
  Doubles normals_;
  mutable Doubles drawn_;
};

class LinTS final : public DrawingPolicy {
 public:
  explicit LinTS(const Setup& setup) : DrawingPolicy(setup) {}

  static Info info() {
    return {.name = "LinTS",
            .summary = "Thompson sampling on a ridge regression",
            .details =
                "Each choice draws one θ̃ from N(θ̂, v²·V⁻¹), and plays the highest x·θ̃. The index "
                "that it reports is x·θ̂. It matches coba and Open Bandit Pipeline; it was not "
                "checked against the paper or its authors' code.",
            .citation =
                "Agrawal and Goyal, Thompson Sampling for Contextual Bandits with Linear Payoffs, "
                "ICML 2013",
            .parameters = Parameters{not_negative("v", "The spread of the draws; σ unless given")} +
                          ridge_parameters(),
            .needs = {.context = true}};
  }
};

class LogisticTS final : public DrawingPolicy {
 public:
  explicit LogisticTS(const Setup& setup) : DrawingPolicy(setup), scale_(setup) {}

  static Info info() {
    return {
        .name = "LogisticTS",
        .summary = "Thompson sampling on a logistic regression",
        .details =
            "It draws as LinTS does, from Laplace's approximation, which each reward updates "
            "once. It solves u = x·θ̂ + w²·(r − p) for u, where p = 1/(1 + exp(−u)), and adds "
            "p·(1 − p)·x·xᵀ to V. The index that it reports is x·θ̂, in log-odds. It matches "
            "the package bayesianbandits, and was not checked against a paper.",
        .parameters =
            Parameters{
                Parameter::number("v", "1", "The spread of the draws").at_least(0).at_most(1e50),
                ridge_parameters().front()} +
            Scale::fitted_parameters(),
        .needs = {.bounded_rewards = true, .context = true}};
  }

  /// Its model is no line, so it needs no intercept.
  void warn(const Truth& /*truth*/, Notes& /*warnings*/) const override {}

 private:
  /// Under this prior the log-odds have a deviation of about 3.
  [[nodiscard]] double penalty_root() const override { return 1.0 / 3; }
  [[nodiscard]] double prior_intercept() const override { return 0; }

  void learn(std::size_t model, const double* x, double reward) override {
    const double r = std::clamp(scale_(reward), 0.0, 1.0);
    ridge_.add(model, x, [r](const Ridge::Forecast& forecast) { return lesson(forecast, r); });
  }

  /// Newton's method. The equation is convex on one side of u = 0 and concave on the other, so it
  /// converges if no step passes 0.
  static Ridge::Lesson lesson(const Ridge::Forecast& forecast, double r) {
    double u = forecast.mean;
    for (int steps = 0;; ++steps) {
      const double odds = std::exp(-std::abs(u));
      const double likelier = 1 / (1 + odds);
      const double p = u > 0 ? likelier : odds * likelier;
      const double q = u > 0 ? odds * likelier : likelier;
      const double error = r * q - (1 - r) * p;  // It is r − p, without cancellation.
      const double step =
          (forecast.mean + forecast.variance * error - u) / (1 + forecast.variance * p * q);
      if (std::abs(step) <= 1e-11 * (1 + std::abs(u)) || steps == 1000) {
        return {p * q, p * q * u + error, error};
      }
      u = u * (u + step) < 0 ? 0 : u + step;
    }
  }

  Scale scale_;
};

}  // namespace manyarms::linear

MANYARMS_EXPORT(manyarms::linear::LinTS, manyarms::linear::LogisticTS)
