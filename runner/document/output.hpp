// A document as printed text, and as files. docs/results.md describes them.
#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "runner/base/output_folder.hpp"
#include "runner/document/document.hpp"
#include "runner/document/format.hpp"
#include "runner/document/look.hpp"
#include "runner/document/script.hpp"

namespace manyarms {

void print(std::ostream& out, const Document& document, Format format, TexLook tex = {});
std::string rendered(const Document& document, Format format, TexLook tex = {});
/// The analysis's warnings, fit for a terminal.
std::vector<std::string> printable_warnings(const Document& document);

/// What to write beyond the files that every run has.
struct FileRequest {
  Look look{};
  std::optional<FigureFormat> figures{};  ///< The files for a paper.
  bool has_games = false;                 ///< games.csv.
  TexLook tex{};
};

struct Written {
  std::vector<std::string> notices{};  ///< For stderr.
  bool is_drawn = true;                ///< Else gnuplot failed, and a notice says why.
};

/// Throws BadInput if `write_derived_files` would find a file in its way.
void require_room_for_report(const std::filesystem::path& folder, const Inputs& inputs);

/// Writes what derives from run.db into its folder: the CSV files, results.json, report.html and
/// figures/. What was requested for earlier results is written again for these. No file goes before
/// all its successors are whole. Throws BadInput, and changes nothing, if a file outside figures/
/// is not ours to replace.
Written write_derived_files(const Document& document, const std::filesystem::path& folder,
                            const FileRequest& request = {});

/// Writes the same files, and those for a paper, side by side in any other folder, which it makes.
/// Figures get names without numbers, and nothing is removed.
Written export_files(const Document& document, const std::filesystem::path& folder,
                     const FileRequest& request);

}  // namespace manyarms
