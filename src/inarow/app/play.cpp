// `inarow play`: a person plays against a policy.
#include <iostream>
#include <random>

#include "inarow/app/commands.hpp"
#include "inarow/game/policy.hpp"

namespace inarow::app {
namespace {

struct PlayCommand {
  RulesOptions rules;
  std::array<std::optional<Policy>, 2> policies;  // the person has the other side
  std::optional<std::uint64_t> seed;
};

// Empty at the end of input. An overlong line is cut, and marked so that it reads as no move.
std::optional<std::string> read_line() {
  constexpr std::size_t kLongest = 80;
  std::string line;
  for (char c = 0; std::cin.get(c) && c != '\n';)
    if (line.size() <= kLongest) line += line.size() < kLongest ? c : '~';
  if (line.empty() && !std::cin) return std::nullopt;
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

// The move that a line names. If there is none, it says why.
std::optional<Cell> read_cell(const ReferenceBoard& board, const std::string& line) {
  const std::optional<Cell> cell = parse_cell(line);
  if (cell && is_legal(board, *cell)) return cell;
  if (!cell) {
    print("{} is no move; type a row and a column, such as 0,0\n", support::quote(line));
  } else if (is_on_board(board.rules(), *cell)) {
    write("that cell is taken\n");
  } else {
    print("that is off the board: rows are 0 to {}, and columns 0 to {}\n",
          board.rules().height - 1, board.rules().width - 1);
  }
  return std::nullopt;
}

std::optional<Cell> read_column(const ReferenceBoard& board, const std::string& line) {
  const std::optional<Cell> top = parse_cell("0," + line);
  if (!top || !is_on_board(board.rules(), *top)) {
    print("{} is no move; type a column from 0 to {}\n", support::quote(line),
          board.rules().width - 1);
    return std::nullopt;
  }
  if (!board.is_free(*top)) write("that column is full\n");
  return landing_cell(board, top->column);
}

// Asks until the answer is legal. Empty if the person leaves.
std::optional<Cell> ask_for_move(const ReferenceBoard& board) {
  const bool gravity = board.rules().gravity;
  while (true) {
    print("your move ({} or quit): ", gravity ? "COLUMN" : "ROW,COLUMN");
    flush();
    const std::optional<std::string> line = read_line();
    if (!line || *line == "q" || *line == "quit" || *line == "exit") return std::nullopt;
    if (const auto cell = (gravity ? read_column : read_cell)(board, *line)) return cell;
  }
}

Exit run_play(const PlayCommand& given) {
  if (given.policies[0] && given.policies[1])
    support::refuse("--first and --second each name your opponent; give one of them");
  const int person = given.policies[0] ? 1 : 0;
  const Policy opponent = given.policies[1 - person].value_or(Policy::kBlock);
  const char its_stone = ReferenceBoard::kStones[1 - person];
  const Rules rules = given.rules.rules();
  const Generator generator = {given.seed ? *given.seed : std::random_device()(), 0};
  print("{}; you are {}, and {} is {}; seed {}\n", describe(rules), ReferenceBoard::kStones[person],
        name_of(opponent), its_stone, generator.seed);
  ReferenceBoard board(rules);
  Deck deck = shuffled_deck(cell_count(rules), generator);
  std::vector<Cell> moves, reply;
  Result result = Result::kUnfinished;
  for (int ply = 0; result == Result::kUnfinished; ++ply) {
    if (ply % 2 == person) {
      print("\n{}\n", draw(rules, moves, reply));
      const std::optional<Cell> move = ask_for_move(board);
      if (!move) {
        write("\nthe game is unfinished\n");
        return Exit::kDone;
      }
      moves.push_back(*move);
    } else {
      reply = {moves.emplace_back(choose_move(board, ply, opponent, deck, generator))};
      print("{} plays {}\n", its_stone,
            rules.gravity ? fmt::format("column {}", reply[0].column) : describe(reply));
    }
    result = board.place(moves.back(), ply % 2);
  }
  print("\n{}\n{}\n", draw(rules, moves, judge(rules, moves).line),
        result == Result::kDraw     ? "a draw"
        : result == win_for(person) ? "you win"
                                    : fmt::format("{} wins", its_stone));
  return Exit::kDone;
}

}  // namespace

void add_play_command(Program& program) {
  const auto given = std::make_shared<PlayCommand>();
  Command command = program.command("play", "Play against a policy in the terminal",
                                    {"inarow play", "inarow play --size 15 --second greedy",
                                     "inarow play --size 7x6 -k 4 --gravity --first greedy"});
  given->rules.add_to(command);
  add_policy_option(command, "--second", "Your opponent (default: block)", given->policies[1]);
  add_policy_option(command, "--first", "An opponent that moves first", given->policies[0]);
  add_seed_option(command, "a new one each time", given->seed);
  command.action([given] { return run_play(*given); });
}

}  // namespace inarow::app
