// The one simulation loop.
#include "runner/games/bandit/game.hpp"

#include <algorithm>
#include <utility>
#include <variant>

#include "core/streams.hpp"
#include "plugins/note_book.hpp"
#include "runner/games/bandit/context_dealers.hpp"
#include "runner/games/bandit/held_scores.hpp"
#include "runner/games/bandit/opening.hpp"
#include "runner/games/common/dealer.hpp"
#include "runner/games/common/delay_queue.hpp"
#include "runner/games/common/final_pick.hpp"
#include "runner/games/common/markov_dealer.hpp"
#include "runner/games/common/moving_dealers.hpp"
#include "runner/games/common/seating.hpp"

namespace manyarms {
namespace {

constexpr std::uint64_t rounds_per_count = 1U << 14U;

template <class Dealer>
class BanditSimulator final : public Simulator {
 public:
  BanditSimulator(const Plan& plan, CellId id, Watcher watcher)
      : planned_(plan.problems[id.problem]),
        seed_(plan.results.seed),
        watcher_(std::move(watcher)),
        policy_(plan.policies[id.problem][id.cell], planned_.problem, planned_.layout),
        dealer_(planned_, seed_),
        delay_queue_(planned_),
        seating_(planned_, seed_),
        phases_(policy_.phase_names()),
        scores_(planned_.description.checkpoints.size(), phases_, !contexts_change),
        plays_stretches_(policy_.plays_stretches() && !delay_queue_.is_random() && !watcher_) {
    stretch_.delay = delay_queue_.fixed();
    if constexpr (deals_by_pull) {
      stretch_.rewards = dealer_.drawn_rewards();
      opening_ = Opening(planned_);
      stretch_.noted = opening_.choices().data();
      stretch_.noted_rounds = opening_.choices().size();
    } else {
      handed_.resize(stretch_.arms);
      stretch_.rewards = handed_.data();
      stretch_.has_all_rewards = false;
    }
  }

  double play(std::uint64_t repetition, Tally& tally, RoundCounter& counter) override {
    start_game(repetition);
    const std::vector<std::uint64_t>& checkpoints = planned_.description.checkpoints;
    Score score;
    for (std::size_t c = phases_.empty() ? opening_.checkpoints() : 0; c < checkpoints.size();
         ++c) {
      play_until(checkpoints[c], counter);
      for (std::size_t p = 0; p < phases_.size(); ++p) {
        scores_.set_rounds_in_phase(p, c, static_cast<double>(policy_.rounds_in_phase(p)));
      }
      if (c < opening_.checkpoints()) continue;
      score = dealer_.score();
      scores_.set_score(c, score);
      if constexpr (deals_by_pull) {
        if (c == opening_.checkpoints()) opening_.score(dealer_, score, scores_);
      }
    }
    tally_ending(tally);
    counter.count(stretch_.round - counted_);
    return score.regret;
  }

  void finish(Tally& tally) override { scores_.add_to(tally); }

  [[nodiscard]] std::vector<double> pulls_so_far() const override {
    return pulls_from(dealer_, planned_.problem.arms);
  }
  [[nodiscard]] std::uint64_t round() const override { return stretch_.round; }

  /// The delay queue calls these two.
  void numbered_reward(std::size_t seat, double reward, ChoiceNumber number) {
    if constexpr (contexts_change) {
      policy_.show_context(dealer_.context(static_cast<std::uint64_t>(number)));
    }
    policy_.numbered_reward(seat, reward, number);
    release(static_cast<std::uint64_t>(number));
  }
  void never_rewarded(std::uint64_t round) { release(round); }

 private:
  /// Then no arm is the best for long, and each round must be dealt before its choice.
  static constexpr bool contexts_change = requires(Dealer & dealer) { dealer.deal(0); };
  /// Then only the dealer knows them, and the lineup holds samples or averages.
  static constexpr bool means_move = requires(Dealer & dealer) { dealer.final_pick_values(); };
  /// Then an arm's unused rewards stay its next ones, whichever arms are pulled meanwhile.
  static constexpr bool deals_by_pull = requires(Dealer & dealer) { dealer.drawn_rewards(); };

  void release([[maybe_unused]] std::uint64_t round) {
    if constexpr (requires { dealer_.release(round); }) dealer_.release(round);
  }

  void start_game(std::uint64_t repetition) {
    stretch_.round = stretch_.arm = 0;
    stretch_.is_chosen = false;
    handed_.assign(handed_.size(), {});
    counted_ = next_segment_ = 0;
    seating_.start_game(repetition);
    dealer_.start_game(repetition, seating_.lineup(), seating_.seats());
    delay_queue_.start_game(seed_, repetition);
    if constexpr (requires { dealer_.context(0); }) policy_.show_context(dealer_.context(0));
    if constexpr (means_move) {
      policy_.show_means(dealer_);
    } else {
      policy_.show_truth(seating_.truth());
    }
    policy_.start_game(stream_key(seed_, repetition, Stream::policy));
  }

  void play_until(std::uint64_t checkpoint, RoundCounter& counter) {
    const std::vector<std::uint64_t>& starts = seating_.lineup().starts;
    while (stretch_.round < checkpoint) {
      if (stretch_.round == counted_ + rounds_per_count) {
        counter.count(rounds_per_count);
        counted_ = stretch_.round;
      }
      if (next_segment_ < starts.size() && stretch_.round == starts[next_segment_]) {
        dealer_.start_segment(next_segment_++);
      }
      std::uint64_t end = std::min(checkpoint, counted_ + rounds_per_count);
      if (next_segment_ < starts.size()) end = std::min(end, starts[next_segment_]);
      play_rounds(end);
    }
  }

  void play_rounds(std::uint64_t end) {
    stretch_.end = end;
    if (contexts_change || !plays_stretches_) return play_round_by_round();
    if constexpr (deals_by_pull) {
      for (policy_.play_stretch(stretch_); stretch_.is_chosen; policy_.play_stretch(stretch_)) {
        dealer_.ahead(stretch_.arm, stretch_.round);
      }
    } else {
      play_arm_by_arm();
    }
  }

  /// What an arm pays depends on the round, so only the chosen arm's rewards are handed over.
  void play_arm_by_arm() {
    for (policy_.play_stretch(stretch_); stretch_.is_chosen;) {
      const std::size_t seat = stretch_.arm;
      const std::uint64_t start = stretch_.round;
      const std::span<const double> rewards = dealer_.ahead(seat, start);
      handed_[seat] = {rewards.data(), rewards.data() + rewards.size()};
      policy_.play_stretch(stretch_);
      handed_[seat] = {};
      dealer_.pull(seat, start, stretch_.round - start);
    }
  }

  [[gnu::noinline]] void play_round_by_round() {
    for (std::uint64_t t = stretch_.round; t < stretch_.end; stretch_.round = ++t) {
      if constexpr (contexts_change) {
        dealer_.deal(t);
        policy_.show_context(dealer_.context(t));
      }
      const std::size_t seat = policy_.numbered_choice(static_cast<ChoiceNumber>(t));
      const double reward = dealer_.ahead(seat, t).front();
      dealer_.pull(seat, t, 1);
      if (t < stretch_.noted_rounds) stretch_.noted[t] = static_cast<std::uint32_t>(seat);
      if (watcher_) watcher_({t, seating_.seats()[seat], reward, phase_name(), seat, rows_at(t)});
      delay_queue_.carry(*this, t, seat, reward);
    }
  }

  const void* rows_at(std::uint64_t round) {
    if constexpr (requires { dealer_.context(round); }) return dealer_.context(round);
    return nullptr;
  }

  [[nodiscard]] std::string_view phase_name() const {
    const std::size_t phase = policy_.current_phase();
    return phase < phases_.size() ? phases_[phase] : "";
  }

  [[nodiscard]] double picked_best() const {
    if constexpr (means_move) {
      return final_pick(pulls_, dealer_.final_pick_values());
    } else {
      return final_pick(pulls_, seating_.truth(), stretch_.round);
    }
  }

  void tally_ending(Tally& tally) {
    const std::span<const std::size_t> seats = seating_.seats();
    const std::span<Sum> pulls = tally.series(series::pulls, seats.size());
    pulls_.resize(seats.size());
    for (std::size_t seat = 0; seat < seats.size(); ++seat) {
      pulls_[seat] = dealer_.pulls(seat);
      pulls[seats[seat]].add(pulls_[seat]);
    }
    scores_.end_game(dealer_.reward(), contexts_change ? 0 : picked_best(), tally);

    support_.resize(seats.size());
    if (!means_move && !contexts_change && policy_.support(support_)) {
      const bool is_true = std::ranges::equal(
          support_, seating_.truth().segment(next_segment_ - 1),
          [](std::uint8_t is_member, double mean) { return (is_member != 0) == (mean > 0); });
      tally.series(series::true_support, 1)[0].add(is_true ? 1 : 0);
    }

    NoteBook diagnostics;
    policy_.diagnose(diagnostics);
    for (const auto& [name, note] : diagnostics.notes) {
      if (const auto* number = std::get_if<double>(&note)) {
        tally.series(std::string(series::diagnostic_prefix) + name, 1)[0].add(*number);
      }
    }
  }

  const PlannedProblem& planned_;
  std::uint64_t seed_;
  Watcher watcher_;
  LoadedPolicy policy_;
  Dealer dealer_;
  DelayQueue delay_queue_;
  Seating seating_;
  std::span<const char* const> phases_;
  HeldScores scores_;
  Opening opening_;
  bool plays_stretches_;
  detail::Rounds stretch_{nullptr, planned_.problem.arms};
  std::vector<detail::DrawnRewards> handed_;  // By seat, unless the dealer deals by pull.
  std::vector<double> pulls_;                 // By seat.
  std::vector<std::uint8_t> support_;
  std::uint64_t counted_ = 0;  // Rounds that the counter has been told of.
  std::size_t next_segment_ = 0;
};

}  // namespace

std::unique_ptr<Simulator> make_bandit_simulator(const Plan& plan, CellId cell, Watcher watcher) {
  return std::visit(
      [&]<class Source>(const Source& /*source*/) -> std::unique_ptr<Simulator> {
        using Dealer = typename DealerOf<Source>::Type;
        return std::make_unique<BanditSimulator<Dealer>>(plan, cell, std::move(watcher));
      },
      plan.problems[cell.problem].source);
}

}  // namespace manyarms
