// A plain policy that offers an index and its chances: it plays the better arms more often.
#include <cmath>
#include <manyarms/plugin.hpp>
#include <manyarms/record.hpp>
#include <vector>

using namespace manyarms;

class Matching : public Policy {
 public:
  static Info info() {
    return {.name = "Matching",
            .summary = "Plays an arm with a chance in proportion to its estimate's fourth power",
            .needs = {.bounded_rewards = true}};
  }

  explicit Matching(const Setup& setup) : records_(setup.problem().arms) {}

  void start_game(const Key& key) override {
    random_ = Random(key);
    for (Record& record : records_) record = {};
  }

  std::size_t choice() override {
    double rest = random_.uniform() * total_weight();
    std::size_t arm = 0;
    for (; arm + 1 < records_.size() && rest >= weight(arm); ++arm) rest -= weight(arm);
    return arm;
  }

  void get_reward(std::size_t arm, double reward) override { records_[arm].add(reward); }

  // It offers an index, by which a wrapper or a player may rank the arms.
  bool can(Ability ability) const override { return ability == Ability::index; }
  double index_at(std::size_t arm, std::uint64_t /*t*/) const override { return estimate(arm); }

  // It states each arm's chance of being its next choice.
  bool next_chances(std::span<double> chances) const override {
    const double total = total_weight();
    for (std::size_t arm = 0; arm < chances.size(); ++arm) chances[arm] = weight(arm) / total;
    return true;
  }

  // A choice changes nothing but the random stream, and the same rewards leave the same state.
  Learning how_it_learns() const override { return {.needs_choices = false, .is_random = false}; }

 private:
  double estimate(std::size_t arm) const {
    return (records_[arm].sum + 1) / (records_[arm].pulls + 2);
  }
  double weight(std::size_t arm) const { return std::pow(estimate(arm), 4); }
  double total_weight() const {
    double total = 0;
    for (std::size_t arm = 0; arm < records_.size(); ++arm) total += weight(arm);
    return total;
  }

  std::vector<Record> records_;
  Random random_;
};

MANYARMS_EXPORT(Matching)
