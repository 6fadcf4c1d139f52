// --format, for the commands that print solutions.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "nqueens/cli/commands.hpp"

namespace nqueens::cli {

enum class Format { kBoard, kColumns, kJsonl, kSvg };

struct FormatOption {
  std::optional<Format> named;
  bool json = false;

  // Adds --format and --json. The option must outlive the parsing.
  void add_to(Command& command, bool with_svg, const std::string& default_help);

  Format value_or(Format fallback) const;
};

// For any format but kSvg, which needs the constraints too.
void append_solution(std::string& text, Format format, std::span<const int> columns);

}  // namespace nqueens::cli
