// `nqueens list` prints the solutions of a board in order.
#include <limits>

#include "nqueens/app/options.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens::app {
namespace {

constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

struct ListArguments {
  std::optional<int> size;
  std::uint64_t limit = kNoLimit;
  std::optional<double> time_limit;
  BoardOptions board;
  FormatOption format;
  ListOptions options;
  std::string isa;  // checked as everywhere, though the search has no vector kernel
};

// Collects solutions into large writes.
class Printer {
 public:
  explicit Printer(Format format) : format_(format) {}

  std::uint64_t printed() const { return printed_; }

  void add(std::span<const int> columns) {
    constexpr std::size_t kFull = 1 << 16;
    if (printed_++ > 0 && format_ == Format::kBoard) text_ += '\n';
    append_solution(text_, format_, columns);
    if (text_.size() >= kFull) send();
  }

  void send() {
    if (text_.empty()) return;
    write(text_);
    flush();
    text_.clear();
  }

 private:
  Format format_;
  std::string text_;
  std::uint64_t printed_ = 0;
};

Exit run_list(const ListArguments& given) {
  Printer printer(given.format.value_or(Format::kBoard));
  const Interrupt interrupt(given.time_limit);
  const Board board = given.board.board(given.size);

  std::optional<ProgressBar> bar(std::in_place, fmt::format("N = {}", board.size()), "solutions");
  ListOptions options = given.options;
  options.stop = interrupt.token();
  options.on_progress = [&](double fraction) {
    printer.send();  // the next solution may be long in coming
    const auto printed = static_cast<double>(printer.printed());
    // The time for the whole list says nothing of the time for its first few solutions.
    const bool awaits_first = printer.printed() == 0 && given.limit != kNoLimit;
    const double share = std::max(fraction, printed / static_cast<double>(given.limit));
    bar->update(awaits_first ? 0 : share, printed);
  };
  // Even an empty list goes through the library, which checks the options.
  if (given.limit == 0) {
    std::stop_source at_once;
    at_once.request_stop();
    options.stop = at_once.get_token();
  }
  const auto visit = [&](std::span<const int> columns) {
    printer.add(columns);
    return printer.printed() < given.limit;
  };
  const bool is_whole = for_each_solution(board, visit, options);
  bar.reset();
  printer.send();

  if (is_whole || printer.printed() == given.limit) return Exit::kDone;
  error("{}: the list ends early, after {} solutions", interrupt.cause(), printer.printed());
  return Exit::kIncomplete;
}

}  // namespace

void add_list_command(Program& program) {
  auto given = std::make_shared<ListArguments>();
  Command command = program.command(
      "list", "Print the solutions in lexicographic order",
      {"nqueens list 8 --unique", "nqueens list 30 --place 0,7 --limit 5 --format columns"});
  command.number("N", "", "The board's size, up to 64", given->size, kBoardSizes)
      .number("--limit", "K", "Print only the first K", given->limit, {})
      .flag("--unique", "Only the first of each class under rotation and reflection",
            given->options.unique)
      .text("--solver", "NAME", "auto (default), reference, bitmask or tightest",
            given->options.solver)
      .suggest({"auto", "reference", "bitmask", "tightest"});
  add_time_limit_option(command, given->time_limit);
  given->format.add_to(command, false, "board");
  given->board.add_to(command);
  add_threads_option(command, given->options.threads);
  add_isa_option(command, given->isa);
  command.action([given] { return run_list(*given); });
}

}  // namespace nqueens::app
