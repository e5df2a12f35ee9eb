#pragma once

#include <memory>
#include <vector>

#include "plugins/binding.hpp"

namespace manyarms {

class ProblemDraft;

/// Means that change at given rounds. The lineup has a row for each segment that is reached.
struct SegmentedArms {
  struct Row {
    std::vector<double> means;  ///< They are as given, without the zeros.
    std::shared_ptr<const Binding> family;
  };

  std::vector<Row> rows;  ///< Each segment has one, whether or not it is reached.
};

void plan_segments(ProblemDraft& draft);

}  // namespace manyarms
