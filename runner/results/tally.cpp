#include "runner/results/tally.hpp"

#include <algorithm>

namespace manyarms {

std::span<Sum> Tally::series(std::string_view name, std::size_t length) {
  auto found = sums.find(name);
  if (found == sums.end()) found = sums.emplace(name, std::vector<Sum>()).first;
  if (found->second.size() < length) found->second.resize(length);
  return found->second;
}

void Tally::lower_minimum(std::string_view name, double value) {
  double& least = minima.emplace(name, value).first->second;
  least = std::min(least, value);
}

void Tally::merge(const Tally& other) {
  games += other.games;
  for (const auto& [name, terms] : other.sums) {
    const std::span<Sum> own = series(name, terms.size());
    for (std::size_t i = 0; i < terms.size(); ++i) own[i].merge(terms[i]);
  }
  for (const auto& [name, value] : other.minima) lower_minimum(name, value);
  histograms.resize(std::max(histograms.size(), other.histograms.size()));
  for (std::size_t c = 0; c < other.histograms.size(); ++c)
    histograms[c].merge(other.histograms[c]);
}

std::vector<double> Tally::means(std::string_view name) const {
  std::vector<double> means;
  if (const auto found = sums.find(name); found != sums.end()) {
    for (const Sum& sum : found->second) means.push_back(sum.value() / static_cast<double>(games));
  }
  return means;
}

std::optional<double> Tally::final_mean(std::string_view name, double per) const {
  const std::vector<double> all = means(name);
  return all.empty() ? std::nullopt : std::optional(all.back() / per);
}

RegretCurve::RegretCurve(Tally& tally, std::size_t checkpoints)
    : sums_(tally.series(series::regret, checkpoints)),
      squares_(tally.series(series::regret_squared, checkpoints)) {
  tally.histograms.resize(checkpoints);
  histograms_ = tally.histograms;
}

void RegretCurve::add_all(std::size_t checkpoint, std::span<double> regrets) {
  sums_[checkpoint].add_all(regrets);
  histograms_[checkpoint].add_all(regrets);
  for (double& regret : regrets) regret *= regret;
  squares_[checkpoint].add_all(regrets);
}

}  // namespace manyarms
