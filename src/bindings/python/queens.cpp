// The extension's functions for N-queens boards and their ledgers.
// After a stop each result is left unread, since Python is on its way out with an exception.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <utility>

#include "bindings/python/watch.hpp"
#include "nqueens/formats/render.hpp"
#include "nqueens/operations/json.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/solutions/find.hpp"
#include "nqueens/time_limit.hpp"

namespace nqueens::python {
namespace {

using Squares = std::vector<std::pair<int, int>>;

nb::object to_int(const std::optional<Count>& count) {
  if (!count) return nb::none();
  return nb::int_(decode(to_string(*count)));
}

std::string path_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

std::vector<std::string> paths_of(const std::vector<nb::bytes>& all) {
  std::vector<std::string> paths(all.size());
  std::ranges::transform(all, paths.begin(), path_of);
  return paths;
}

void make_puzzle(Puzzle* place, int size, const Squares& queens, const Squares& blocked) {
  Puzzle puzzle{size};
  for (const auto& [row, column] : queens) puzzle.queens.push_back({row, column});
  for (const auto& [row, column] : blocked) puzzle.blocked.push_back({row, column});
  new (place) Puzzle(std::move(puzzle));
}

template <class Options>
Options watched(Options options, Watch& watch) {
  options.stop = watch.source.get_token();
  options.on_progress = [&watch](const Progress& now) { watch.fraction = now.fraction; };
  options.on_warning = [&watch](const std::string& text) { watch.warn(text); };
  return options;
}

// The total or the classes, and the counts by column. None if its share is not done.
nb::object count_puzzle(const Puzzle& puzzle, const CountOptions& options,
                        std::optional<double> seconds, Watch& watch) {
  const auto result = without_gil([&] {
    CountOptions how = watched(options, watch);
    const TimeLimit limit(std::optional<TimeLimit::Seconds>(seconds), how.stop);
    how.stop = limit.token();
    return count(puzzle.board(), how);
  });
  if (!result.share_complete) return nb::none();
  nb::list by_column;
  for (const Count column : result.by_column) by_column.append(to_int(column));
  return nb::make_tuple(to_int(options.unique ? result.unique : result.count), by_column);
}

// On the calling thread, since starting another would take longer.
nb::object count_briefly(const Puzzle& puzzle, const CountOptions& options) {
  const auto result = [&] {
    const GilReleased released;
    const support::TbbInUse in_use;
    return count(puzzle.board(), options);
  }();
  return to_int(options.unique ? result.unique : result.count);
}

std::string estimate_puzzle(const Puzzle& puzzle, double seconds, const CountOptions& options,
                            Watch& watch) {
  return to_json(estimate(puzzle.board(), seconds, watched(options, watch)).value_or(Estimate()))
      .text();
}

// A quick lower bound on the length of a list, which is worth a sample only if the list may be
// longer than `room`. A class has at most eight solutions.
double fewest_solutions(const Puzzle& puzzle, const CountOptions& options, double room,
                        Watch& watch) {
  constexpr double kSampleSeconds = 0.05;
  const Board board = puzzle.board();
  if (board.is_open())
    return static_cast<double>(plausible_totals(std::min(board.size(), kLargestProjected)).least) /
           (options.unique ? 8 : 1);
  if (static_cast<double>(most_solutions(board)) <= room) return 0;
  // The draws of this solver are short on every board.
  const CountOptions sampler = {.solver = "tightest", .threads = options.threads};
  return estimate(board, kSampleSeconds, watched(sampler, watch)).value_or(Estimate()).count.low;
}

// Fills the rows with the next solutions. Returns how many it has found.
std::size_t fill_solutions(const Puzzle& puzzle, const CountOptions& options,
                           const std::vector<int>& after, const Array<std::int8_t, 2>& rows,
                           Watch& watch) {
  const std::size_t room = rows.shape(0);
  if (std::cmp_not_equal(rows.shape(1), puzzle.size)) throw std::invalid_argument("wrong shape");
  std::size_t found = 0;
  const auto keep = [&](std::span<const int> columns) {
    std::ranges::copy(columns, rows.data() + found * columns.size());
    return ++found < room;
  };
  if (room == 0) watch.source.request_stop();  // the options are still checked
  for_each_solution(puzzle.board(), keep,
                    {.solver = options.solver,
                     .unique = options.unique,
                     .threads = options.threads,
                     .stop = watch.source.get_token(),
                     .on_progress =
                         [&](double share) {
                           watch.fraction = std::max(share, static_cast<double>(found) / room);
                         },
                     .after = after});
  return found;
}

// The allowed squares of each row, as bits.
std::vector<std::uint64_t> read_allowed(const nb::bytes& file) {
  const std::string path = path_of(file);
  const Board board = without_gil([&] { return read_board(path); });
  std::vector<std::uint64_t> rows(board.size());
  for (int row = 0; row < board.size(); ++row) rows[row] = board.allowed(row);
  return rows;
}

void check_rows(const Array<const int, 2>& rows, const Array<bool, 1>& verdicts) {
  if (rows.shape(0) != verdicts.size()) throw std::invalid_argument("wrong shape");
  const GilReleased released;
  const std::size_t size = rows.shape(1);
  for (std::size_t i = 0; i < verdicts.size(); ++i)
    verdicts.data()[i] = is_solution({rows.data() + i * size, size});
}

bool fill_solution(const Puzzle& puzzle, int threads, const Array<int, 1>& columns, Watch& watch) {
  if (std::cmp_not_equal(columns.size(), puzzle.size)) throw std::invalid_argument("wrong shape");
  const SolveResult found =
      solve(puzzle, {.threads = threads,
                     .stop = watch.source.get_token(),
                     .on_progress = [&](double share) { watch.fraction = share; }});
  if (found.columns) std::ranges::copy(*found.columns, columns.data());
  return found.columns.has_value();
}

// Nothing, unless the columns are a solution. It marks the constraints if they hold.
std::optional<std::string> draw(const std::vector<int>& columns, const Puzzle& puzzle) {
  const Puzzle open{static_cast<int>(columns.size())};
  if (!is_solution(columns)) return std::nullopt;
  const auto has_queen = [&](Square square) { return columns.at(square.row) == square.column; };
  const bool holds = puzzle.size == open.size && std::ranges::all_of(puzzle.queens, has_queen) &&
                     std::ranges::none_of(puzzle.blocked, has_queen);
  return draw_svg(holds ? puzzle : open, columns);
}

nb::object merge_files(const std::vector<nb::bytes>& files, const std::optional<nb::bytes>& output,
                       int plan, Watch& watch) {
  const std::vector<std::string> paths = paths_of(files);
  const MergeOptions options = {
      .output = output ? std::optional(path_of(*output)) : std::nullopt,
      .stop = watch.source.get_token(),
      .on_warning = [&watch](const std::string& text) { watch.warn(text); },
      .plan = plan};
  return to_int(without_gil([&] { return merge(paths, options); }));
}

// Names of files go beside the JSON, since they need not be UTF-8.
nb::tuple status_of_files(const std::vector<nb::bytes>& files, Watch& watch) {
  const std::vector<std::string> paths = paths_of(files);
  const Status found =
      without_gil([&] { return status(paths, watch.source.get_token()); }).value_or(Status());
  nb::list names;
  for (const LedgerStatus& ledger : found.ledgers) names.append(decode(ledger.file));
  return nb::make_tuple(to_json(found).text(), names, decode(report(found)));
}

void make_audit_request(AuditRequest* place, const std::string& method,
                        const std::optional<std::string>& sample, std::optional<std::uint64_t> seed,
                        const std::vector<std::uint32_t>& units, std::optional<double> seconds,
                        const CountOptions& options) {
  new (place) AuditRequest{.method = method,
                           .sample = sample,
                           .seed = seed,
                           .units = units,
                           .plan = options.plan,
                           .ledger = options.ledger,
                           .shard = options.shard,
                           .time_limit = std::optional<TimeLimit::Seconds>(seconds),
                           .isa = options.isa,
                           .threads = options.threads,
                           .memory = options.memory,
                           .device = options.device};
}

nb::tuple audit_path(const nb::bytes& file, const AuditRequest& request, Watch& watch) {
  const std::string path = path_of(file);
  const AuditResult found = without_gil([&] { return audit(path, watched(request, watch)); });
  return nb::make_tuple(to_json(found).text(), decode(found.ledger.value_or("")));
}

}  // namespace

void bind_queens(nb::module_& module) {
  module.attr("max_queens") = kMaxQueens;
  module.attr("max_drawn") = kMaxDrawnSize;
  nb::class_<Puzzle>(module, "Puzzle").def("__init__", make_puzzle);
  nb::class_<CountOptions>(module, "CountOptions")
      .def(nb::init<>())
      .def_rw("solver", &CountOptions::solver)
      .def_rw("isa", &CountOptions::isa)
      .def_rw("device", &CountOptions::device)
      .def_rw("threads", &CountOptions::threads)
      .def_rw("memory", &CountOptions::memory)
      .def_rw("plan", &CountOptions::plan)
      .def_rw("unique", &CountOptions::unique)
      .def_rw("by_column", &CountOptions::by_column)
      .def("join",
           [](CountOptions& options, const nb::bytes& path) { options.campaign = path_of(path); })
      .def("record", [](CountOptions& options, const nb::bytes& path, std::uint32_t index,
                        std::uint32_t shards) {
        options.ledger = path_of(path);
        options.shard = {index, shards};
      });
  const nb::arg any;
  const auto or_none = nb::arg().none();
  nb::class_<AuditRequest>(module, "AuditRequest")
      .def("__init__", make_audit_request, any, or_none, or_none, any, or_none, any);
  module.def("gpus", gpu_names, nb::call_guard<nb::gil_scoped_release>());
  module.def("count", count_puzzle, any, any, or_none, any)
      .def("count_briefly", count_briefly)
      .def("estimate", without_gil(estimate_puzzle))
      .def("fewest_solutions", without_gil(fewest_solutions))
      .def("fill_solutions", without_gil(fill_solutions))
      .def("fill_solution", without_gil(fill_solution))
      .def("read_board", read_allowed)
      .def("check", check_rows)
      .def("draw", draw)
      .def("merge", merge_files, any, or_none, any, any)
      .def("audit", audit_path)
      .def("status", status_of_files);
}

}  // namespace nqueens::python
