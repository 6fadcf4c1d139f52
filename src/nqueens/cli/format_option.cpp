#include "nqueens/cli/format_option.hpp"

#include "nqueens/formats/render.hpp"
#include "support/error.hpp"

namespace nqueens::cli {

void FormatOption::add_to(Command& command, bool with_svg, const std::string& default_help) {
  const std::string choices = with_svg ? "board, columns, jsonl or svg" : "board, columns or jsonl";
  std::vector<std::string_view> names = {"board", "columns", "jsonl"};
  if (with_svg) names.emplace_back("svg");
  const auto read = [this, with_svg, choices](const std::string& text) {
    if (text == "board") named = Format::kBoard;
    if (text == "columns") named = Format::kColumns;
    if (text == "jsonl") named = Format::kJsonl;
    if (text == "svg" && with_svg) named = Format::kSvg;
    if (!named) support::refuse("--format must be {}, not {}", choices, support::quote(text));
  };
  command.option("--format", "FORMAT", fmt::format("{} (default: {})", choices, default_help), read)
      .suggest(names)
      .flag("--json", "The same as --format jsonl", json);
}

Format FormatOption::value_or(Format fallback) const {
  if (json && named.value_or(Format::kJsonl) != Format::kJsonl)
    support::refuse("--json means --format jsonl; leave out one of --json and --format");
  return json ? Format::kJsonl : named.value_or(fallback);
}

void append_solution(std::string& text, Format format, std::span<const int> columns) {
  if (format == Format::kBoard)
    append_board(text, columns);
  else if (format == Format::kColumns)
    append_columns(text, columns);
  else
    append_jsonl(text, columns);
}

}  // namespace nqueens::cli
