#include "runner/games/bandit/context_dealers.hpp"

#include <algorithm>
#include <manyarms/distributions.hpp>
#include <numeric>

#include "core/row_loops.hpp"
#include "core/streams.hpp"

namespace manyarms {

FixedActionDealer::FixedActionDealer(const PlannedProblem& planned, std::uint64_t seed)
    : ArmDealer(planned, seed),
      source_(std::get<FixedActions>(planned.source)),
      rows_(*planned.layout, planned.problem.arms) {}

void FixedActionDealer::start_game(std::uint64_t repetition, const Lineup& lineup,
                                   std::span<const std::size_t> seats) {
  ArmDealer::start_game(repetition, lineup, seats);
  const std::size_t dimension = source_.model.dimension;
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    std::copy_n(&(*source_.rows)[seats[seat] * dimension], dimension, rows_[seat]);
  }
}

DrawnContextDealer::DrawnContextDealer(const PlannedProblem& planned, std::uint64_t seed)
    : model_(std::get<DrawnContexts>(planned.source).model),
      layout_(*planned.layout),
      seed_(seed),
      drawn_(planned),
      kept_(planned, layout_.has_arm_rows ? planned.problem.arms : 1),
      theta_(layout_, model_.lists),
      scores_(planned.problem.arms) {}

void DrawnContextDealer::start_game(std::uint64_t repetition, const Lineup& /*lineup*/,
                                    std::span<const std::size_t> seats) {
  open(seats);
  drawn_.start_game(stream_key(seed_, repetition, Stream::context));
  noise_stream_ = Random(stream_key(seed_, repetition, Stream::noise));
  const std::vector<double> theta = model_.theta(seed_, repetition);
  const std::size_t dimension = model_.dimension;
  for (std::size_t seat = 0; seat < model_.lists; ++seat) {
    const std::size_t list = layout_.has_arm_rows ? 0 : seats[seat];
    std::copy_n(&theta[list * dimension], dimension, theta_[seat]);
  }
  quads_.clear();
  for (std::size_t j = 0; j < dimension; j += RowProducts::quad) {
    bool is_used = false;
    for (std::size_t seat = 0; seat < model_.lists && !is_used; ++seat) {
      is_used = std::any_of(theta_[seat] + j, theta_[seat] + j + RowProducts::quad,
                            [](double entry) { return entry != 0; });
    }
    if (is_used) quads_.push_back(j);
  }
}

void DrawnContextDealer::deal(std::uint64_t round) {
  float* const rows = kept_.add(round);
  drawn_.draw(seats_, rows);
  const std::size_t row_step = layout_.has_arm_rows ? layout_.stride() : 0;
  best_score_ =
      multiply_rows({quads_, theta_[0], layout_.stride() - row_step, row_step}, rows, scores_);
  noise_ = model_.sigma > 0 ? draw_normal(noise_stream_) : noise_stream_.uniform();
}

LabelledDealer::LabelledDealer(const PlannedProblem& planned, std::uint64_t seed)
    : source_(std::get<LabelledRows>(planned.source)),
      table_(*source_.table),
      seed_(seed),
      order_(table_.labels.size()),
      context_(*planned.layout, 1) {}

void LabelledDealer::start_game(std::uint64_t repetition, const Lineup& /*lineup*/,
                                std::span<const std::size_t> seats) {
  open(seats);
  std::iota(order_.begin(), order_.end(), 0);
  order_stream_ = Random(stream_key(seed_, repetition, Stream::row_order));
}

void LabelledDealer::deal(std::uint64_t round) {
  if (source_.keeps_order) return;
  std::swap(order_[round], order_[round + order_stream_.below(order_.size() - round)]);
}

const void* LabelledDealer::context(std::uint64_t round) {
  if (order_[round] != expanded_) table_.expand(expanded_ = order_[round], context_[0]);
  return context_[0];
}

}  // namespace manyarms
