// `nqueens solve` prints one solution.
#include "nqueens/app/options.hpp"
#include "nqueens/formats/render.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/solutions/find.hpp"

namespace nqueens::app {
namespace {

struct SolveArguments {
  std::optional<int> size;
  std::optional<double> time_limit;
  BoardOptions board;
  FormatOption format;
  CountOptions options;
};

Exit print_solution(const Puzzle& puzzle, const std::optional<std::vector<int>>& solution,
                    Format format) {
  if (!solution) {
    if (format == Format::kJsonl) Json().set("n", puzzle.size).set("columns", {}).print();
    error("no solution for N = {}{}", puzzle.size, puzzle.is_open() ? "" : " on this board");
    return Exit::kNo;
  }
  std::string text;
  if (format == Format::kSvg)
    text = draw_svg(puzzle, *solution);
  else
    append_solution(text, format, *solution);
  write(text);
  flush();
  return Exit::kDone;
}

Exit search(const SolveArguments& given, const Puzzle& puzzle, Format format,
            const Interrupt& interrupt) {
  std::optional<ProgressBar> bar(std::in_place, fmt::format("N = {}", puzzle.size), "turns");
  double turns = 0;
  const SolveResult found = search_for_solution(
      puzzle.board(), {.threads = given.options.threads,
                       .stop = interrupt.token(),
                       .on_progress = [&](double share) { bar->update(share, ++turns); }});
  bar.reset();
  if (found.complete) return print_solution(puzzle, found.columns, format);
  error("{}: no solution was found so far, but there may be one", interrupt.cause());
  return Exit::kIncomplete;
}

Exit run_solve(const SolveArguments& given) {
  const bool is_large = given.size > Board::kMaxSize;
  const bool wants_search = given.options.solver == "tightest";
  if (is_large && (given.board.given() || wants_search))
    support::refuse("{} on boards up to N = {}, not {}",
                    wants_search ? "the solver tightest works" : "constraints work",
                    Board::kMaxSize, *given.size);
  const Format format = given.format.value_or(is_large ? Format::kColumns : Format::kBoard);
  if (given.size > kMaxDrawnSize && (format == Format::kBoard || format == Format::kSvg))
    support::refuse("a board is drawn up to N = {}, not {}; try --format columns", kMaxDrawnSize,
                    *given.size);

  const Interrupt interrupt(given.time_limit);
  const Puzzle puzzle = is_large ? Puzzle{*given.size} : given.board.puzzle(given.size);
  if (wants_search || !puzzle.is_open()) return search(given, puzzle, format, interrupt);
  return print_solution(puzzle, construct_solution(puzzle.size), format);
}

}  // namespace

void add_solve_command(Program& program) {
  auto given = std::make_shared<SolveArguments>();
  Command command = program.command(
      "solve", "Print one solution",
      {"nqueens solve 1000000", "nqueens solve 8 --place 0,0 --block 1,4 --format svg > 8.svg"});
  command
      .number("N", "", "The board's size, up to 10000000, or with constraints up to 64",
              given->size, {0, kMaxQueens})
      .option("--solver", "NAME", "auto, or tightest to search an open board too (default: auto)",
              [given](const std::string& text) {
                if (text != "auto" && text != "tightest")
                  support::refuse("solve takes the solver auto or tightest, not {}",
                                  support::quote(text));
                given->options.solver = text;
              })
      .suggest({"auto", "tightest"});
  add_time_limit_option(command, given->time_limit);
  given->format.add_to(command, true, "board up to N = 64, then columns");
  given->board.add_to(command);
  add_threads_option(command, given->options.threads);
  add_isa_option(command, given->options.isa);
  command.action([given] { return run_solve(*given); });
}

}  // namespace nqueens::app
