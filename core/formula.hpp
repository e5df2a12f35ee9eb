// The one language of formulas, for indexes and for means. docs/policies.md defines it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/operation.hpp"

namespace manyarms {

inline constexpr std::size_t max_formula_length = 2000;  ///< It counts bytes.
inline constexpr std::size_t max_formula_depth = 32;

/// Whether a formula can spell this as a name: a letter or `_`, then those and digits.
bool is_formula_name(std::string_view text);

/// A parsed formula. `Evaluator` gives its names their values.
class Formula {
 public:
  struct Node {
    enum class Kind { number, name, operation };

    Kind kind = Kind::number;
    std::size_t offset = 0;  ///< Where it starts in the text.
    double number = 0;
    std::string name{};
    Operation operation = Operation::add;
    std::size_t left = 0;  ///< The position of an earlier node.
    std::size_t right =
        0;  ///< The same as `left`, where there is one operand. With none, both are a 0.
  };

  /// An index may also call the functions that its owner computes: see `Operation`.
  enum class Use { plain, index };

  /// Throws BadInput, giving the column.
  explicit Formula(std::string_view text, Use use = Use::plain);

  [[nodiscard]] const std::string& text() const { return text_; }
  /// Operands come before their operation, so the last node is the whole formula.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  /// The names that stand for values, each once, in order of first use.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool uses(std::string_view name) const;

  /// Throws BadInput, quoting the formula and giving the column of `offset`.
  [[noreturn]] void refuse(std::size_t offset, std::string_view cause) const;

 private:
  std::string text_;
  std::vector<Node> nodes_;
};

}  // namespace manyarms
