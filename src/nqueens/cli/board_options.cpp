#include "nqueens/cli/board_options.hpp"

#include "nqueens/formats/board_file.hpp"
#include "nqueens/formats/lines.hpp"
#include "support/cli/output.hpp"
#include "support/parse.hpp"

namespace nqueens::cli {
namespace {

void add_square_option(Command& command, const std::string& name, const std::string& help,
                       std::vector<Square>& squares) {
  const auto read = [name, &squares](const std::string& text) {
    const auto parts = support::split(text, ',');
    if (parts.size() != 2)
      support::refuse("{} takes ROW,COLUMN, such as 0,3, not {}", name, support::quote(text));
    const auto line = [&name](std::string_view part, std::string_view what) {
      return static_cast<int>(support::parse_number(
          trimmed(part), fmt::format("the {} of {}", what, name), 0, Board::kMaxSize - 1));
    };
    squares.push_back({line(parts[0], "row"), line(parts[1], "column")});
  };
  command.option(name, "ROW,COLUMN", help, read, support::cli::Times::kAny);
}

}  // namespace

void BoardOptions::add_to(Command& command) {
  add_square_option(command, "--place", "Demand a queen on a square, from 0,0; repeatable", queens);
  add_square_option(command, "--block", "Forbid a square; repeatable", blocked);
  command.option("--board", "FILE", "A text grid of . Q X, or a CSPLib file; N may be left out",
                 [this](const std::string& path) { file = path; });
}

Puzzle BoardOptions::puzzle(std::optional<int> size) const {
  if (!size && !file) support::refuse("give the board's size N, or a file with --board");
  Puzzle result{size.value_or(0)};
  if (file)
    with_input(*file, [&](std::istream& input, const std::string& name) {
      result = read_board_file(input, name, size);
    });
  result.queens.insert(result.queens.end(), queens.begin(), queens.end());
  result.blocked.insert(result.blocked.end(), blocked.begin(), blocked.end());

  result.board();  // a square off the board is refused ahead of any note
  if (const auto conflict = result.conflict())
    support::cli::note("{}, so there is no solution", *conflict);
  return result;
}

}  // namespace nqueens::cli
