// Parses the options that several commands share.
#include "nqueens/app/options.hpp"

#include <fmt/ranges.h>

#include "nqueens/app/arguments.hpp"
#include "nqueens/formats/board_file.hpp"
#include "nqueens/operations/solvers.hpp"

namespace nqueens::app {
namespace {

void add_square_option(Command& command, const std::string& name, const std::string& help,
                       std::vector<Square>& squares) {
  const auto read = [name, &squares](const std::string& text) {
    squares.push_back(parse_square(text, name));
  };
  command.option(name, "ROW,COLUMN", help, read, Times::kAny);
}

}  // namespace

void BoardOptions::add_to(Command& command) {
  add_square_option(command, "--place", "Demand a queen on a square, from 0,0; repeatable", queens);
  add_square_option(command, "--block", "Forbid a square; repeatable", blocked);
  command.text("--board", "FILE", "A text grid of . Q X, or a CSPLib file; it gives the size",
               file);
  command.number("--diagonals", "D", "Apply the first D diagonals of that CSPLib file", diagonals,
                 {0, kMaxBoardFileBytes});
}

Puzzle BoardOptions::puzzle(std::optional<int> size) const {
  if (diagonals && !file) support::refuse("--diagonals needs a CSPLib file; give it with --board");
  if (!size && !file) support::refuse("give the board's size N, or a file with --board");
  Puzzle result{size.value_or(0)};
  if (file)
    with_input(*file, [&](std::istream& input, const std::string& name) {
      result = read_board_file(input, name, size, diagonals);
    });
  result.queens.insert(result.queens.end(), queens.begin(), queens.end());
  result.blocked.insert(result.blocked.end(), blocked.begin(), blocked.end());

  result.board();  // a square off the board is refused ahead of any note
  if (const auto conflict = result.conflict()) note("{}, so there is no solution", *conflict);
  return result;
}

Puzzle BoardOptions::demands() const {
  return file || diagonals ? puzzle(std::nullopt) : Puzzle{0, queens, blocked};
}

std::vector<Board> BoardOptions::boards(int first, int last) const {
  if (file) support::refuse("--board needs a single N, not a range");
  std::vector<Board> all;
  for (int size = first; size <= last; ++size) all.push_back(board(size));
  return all;
}

void add_solver_option(Command& command, std::string& solver) {
  const std::vector<std::string_view> names = solver_names();
  command
      .text("--solver", "NAME", fmt::format("{} (default: auto)", fmt::join(names, ", ")), solver)
      .suggest(names);
}

void add_device_option(Command& command, std::string& device) {
  command
      .text(
          "--device", "NAME",
          "cpu; gpu, or some as in gpu:0,2; or all, the CPU and every GPU (default: auto, the CPU)",
          device)
      .suggest({"auto", "cpu", "gpu", "all"});
}

void add_plan_option(Command& command, int& plan, const std::string& by_default) {
  command.number("--plan", "V",
                 "The solver's plan; 2 has split count by other sums (default: " + by_default + ")",
                 plan, {1, UINT16_MAX});
}

void add_memory_option(Command& command, std::uint64_t& memory, const std::string& help) {
  command.option("--memory", "SIZE", help, [&memory](const std::string& text) {
    memory = support::parse_bytes(text, "--memory");
  });
}

void add_shard_option(Command& command, std::optional<Shard>& shard, std::string_view verb) {
  command.option("--shard", "I/K",
                 fmt::format("{} only share I of K, from 0; needs --ledger", verb),
                 [&shard](const std::string& text) { shard = parse_shard(text); });
}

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

}  // namespace nqueens::app
