// Sliding-window UCB: judge each arm by the last τ rewards alone.
// Garivier and Moulines, "On Upper-Confidence Bound Policies for Switching Bandit Problems",
// ALT 2011. The kl variant is SMPyBandits's. SW-UCB# lets the window grow: Wei and Srivastava,
// "On Abruptly-Changing and Slowly-Varying Multiarmed Bandit Problems", ACC 2018.
#include <algorithm>
#include <cmath>
#include <manyarms/plugin.hpp>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "policies/common/bonus_index_policy.hpp"
#include "policies/common/count_kl_policy.hpp"
#include "policies/common/window_records.hpp"

namespace manyarms {

/// An index policy, `Base`, whose records are those of a window.
template <class Base, class Window = WindowRecords>
class Windowed : public Base {
 public:
  static constexpr Growth growth = Growth::shared;

  Windowed(const Setup& setup, Window window)
      : Base(setup), setup_(setup), window_(std::move(window)) {}

  void start_game(const Key& key) override {
    Base::start_game(key);
    window_.reset(this->records().size());
  }

  void get_reward(std::size_t arm, double reward) override {
    const bool was_full = window_.is_full();
    const std::size_t left = window_.add(arm, this->scale()(reward));
    if (left != arm) copy_record(left);
    copy_record(arm);
    // Once a fixed window is full its level stays, so the selection need take no more logarithms.
    if (!std::is_same_v<Window, WindowRecords> || !was_full) this->count_reward();
  }

  /// Other arms' rewards move an arm's index, so it is not monotone.
  [[nodiscard]] bool can(Policy::Ability ability) const override {
    return ability != Policy::Ability::monotone_index && Base::can(ability);
  }

  bool next_chances(std::span<double> chances) const override {
    return this->chances_by_index(chances);
  }

  void forget(std::size_t arm) override {
    window_.forget(arm);
    Base::forget(arm);
  }

  void diagnose(Notes& notes) const override {
    std::vector<double> counts(this->records().size());
    for (std::size_t arm = 0; arm < counts.size(); ++arm) counts[arm] = window_.pulls(arm);
    notes.numbers("counts", counts);
  }

  void warn(const Truth& truth, Notes& warnings) const override {
    warn_of_short_memory(setup_, truth, window_.span(), warnings);
  }

  [[nodiscard]] Learning how_it_learns() const override {
    return {.needs_choices = false, .is_random = false, .memory = window_.length()};
  }

 private:
  /// When the window sums all arms afresh, the others keep their rounding until their next change.
  void copy_record(std::size_t arm) {
    this->set_record(arm, {.pulls = window_[arm].pulls, .sum = window_[arm].sum});
  }

  const Setup& setup_;
  Window window_;
};

/// The last ⌈λ·t^α⌉ of t rewards.
class GrowingWindow : public WindowRecords {
 public:
  explicit GrowingWindow(const Setup& setup)
      : WindowRecords(1),
        alpha_(setup.number("alpha")),
        lambda_(from_horizon(setup, "lmbda",
                             [&](double horizon) {
                               return tuned_window(setup, horizon) / std::pow(horizon, alpha_);
                             })),
        horizon_(static_cast<double>(setup.problem().horizon)) {}

  void reset(std::size_t arms) {
    WindowRecords::reset(arms);
    rewards_ = 0;
  }

  std::size_t add(std::size_t arm, double reward) {
    rewards_ += 1;
    length_ = static_cast<std::size_t>(std::min(rewards_, length_at(rewards_)));
    return WindowRecords::add(arm, reward);
  }

  [[nodiscard]] MemorySpan span() const {
    return {horizon_ > 0 ? length_at(horizon_) : infinity,
            [](double /*wanted*/) { return std::string("lmbda or alpha"); }};
  }

 private:
  [[nodiscard]] double length_at(double t) const {
    return std::ceil(lambda_ * std::pow(t, alpha_));
  }

  double alpha_;
  double lambda_;
  double horizon_;
  double rewards_ = 0;
};

constexpr const char* citation = "Garivier and Moulines, ALT 2011, arXiv:0805.3415";

class SwUcb : public Windowed<BonusIndexPolicy<SwUcb>> {
 public:
  explicit SwUcb(const Setup& setup) : SwUcb(setup, window_of(setup)) {}

  static Info info() {
    return {
        .name = "SWUCB",
        .aliases = "SlidingWindowUCB",
        .summary = "UCB on a sliding window of rewards, for means that change",
        .details =
            "The index is m + √(α·log min(t, τ) / N), where m and N are the arm's mean and "
            "count among the last τ rewards. An arm with none there is played first.",
        .citation = citation,
        .parameters = parameters(),
        .other_names = {OtherName::refused(
            "LM_DSEE", "SMPyBandits keeps the arm of its first epoch for good, whatever changes")}};
  }

  [[nodiscard]] double level(const Record& /*arm*/, const Time& time) const {
    return alpha_ * std::min(time.log_t, log_length_);
  }

 protected:
  static Parameters parameters() {
    return Parameters{window_parameter(),
                      Parameter::number("alpha", "1", "Exploration factor").above(0)} +
           Scale::fitted_parameters();
  }

  SwUcb(const Setup& setup, double length)
      : Windowed(setup, WindowRecords(length)),
        alpha_(setup.number("alpha")),
        log_length_(std::log(length)) {}

 private:
  double alpha_;
  double log_length_;
};

class SwKlUcb : public Windowed<CountKlPolicy<SwKlUcb>> {
 public:
  explicit SwKlUcb(const Setup& setup) : SwKlUcb(setup, window_of(setup)) {}

  static Info info() {
    return {.name = "SWklUCB",
            .summary = "klUCB on a sliding window of rewards, for means that change",
            .details =
                "The index is sup { q : N·kl(m, q) ≤ c·log min(t, τ) }, where m and N are the "
                "arm's mean and count among the last τ rewards. The paper has the window; the "
                "divergence is SMPyBandits's addition.",
            .citation = citation,
            .parameters = parameters()};
  }

  [[nodiscard]] double level(const Record& /*arm*/, const Time& time) const {
    return std::min(time.log_t, log_length_);
  }

 protected:
  static Parameters parameters() {
    return Parameters{window_parameter()} + Divergence::parameters() +
           Parameters{Parameter::number("c", "1", "Exploration factor").above(0)} +
           Scale::fitted_parameters();
  }

  SwKlUcb(const Setup& setup, double length)
      : Windowed(setup, WindowRecords(length)), log_length_(std::log(length)) {}

 private:
  double log_length_;
};

/// The default window, for a horizon that the spec may give.
template <class Parent>
class TunedWindow : public Parent {
 public:
  explicit TunedWindow(const Setup& setup)
      : Parent(setup, setup.number_or("tau", tuned_window(setup, setup.number("horizon")))) {}

 protected:
  static Info described(const char* name, const char* summary) {
    return {.name = name,
            .summary = summary,
            .details = "It plays as its parent does by default, but its spec may give the horizon.",
            .citation = citation,
            .parameters = Parameters{Parameter::horizon()} + Parent::parameters()};
  }
};

class SwUcbPlus : public TunedWindow<SwUcb> {
 public:
  using TunedWindow::TunedWindow;

  static Info info() { return described("SWUCBPlus", "SWUCB, tuned to a known horizon"); }
};

class SwKlUcbPlus : public TunedWindow<SwKlUcb> {
 public:
  using TunedWindow::TunedWindow;

  static Info info() { return described("SWklUCBPlus", "SWklUCB, tuned to a known horizon"); }
};

class SwHash : public Windowed<BonusIndexPolicy<SwHash>, GrowingWindow> {
 public:
  explicit SwHash(const Setup& setup)
      : Windowed(setup, GrowingWindow(setup)), factor_(1 + setup.number("alpha")) {}

  static Info info() {
    return {.name = "SWHash",
            .aliases = "SWHash_IndexPolicy",
            .summary = "UCB on a sliding window that grows with time",
            .details =
                "SW-UCB#: the index is m + √((1 + α)·log t / N), where m and N are the arm's mean "
                "and count among the last ⌈λ·t^α⌉ rewards. SMPyBandits takes the power 1 + α, and "
                "so never forgets; it also takes a child policy.",
            .citation = "Wei and Srivastava, ACC 2018, arXiv:1802.08380",
            .parameters =
                Parameters{
                    Parameter::number("alpha", "0.5", "α, the power of the window's growth")
                        .at_least(0)
                        .at_most(1),
                    Parameter::number(
                        "lmbda", "None",
                        "λ, the window's factor. By default the last window is as long as SWUCB's")
                        .above(0)
                        .also("lambda")} +
                Scale::fitted_parameters()};
  }

  [[nodiscard]] double level(const Record& /*arm*/, const Time& time) const {
    return factor_ * time.log_t;
  }

 private:
  double factor_;
};

}  // namespace manyarms

MANYARMS_EXPORT(manyarms::SwUcb, manyarms::SwUcbPlus, manyarms::SwHash, manyarms::SwKlUcb,
                manyarms::SwKlUcbPlus)
