// After a stop each result is left unread, since Python is on its way out with an exception.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <utility>

#include "bindings/python/watch.hpp"
#include "nqueens/estimate.hpp"
#include "nqueens/ledgers.hpp"
#include "nqueens/operations/total.hpp"
#include "nqueens/solutions.hpp"
#include "nqueens/solutions/gather.hpp"
#include "nqueens/solutions/svg.hpp"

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

CountOptions watched(CountOptions options, Watch& watch) {
  options.stop = watch.source.get_token();
  options.on_progress = [&watch](const Progress& now) { watch.fraction = now.fraction; };
  options.on_warning = [&watch](const std::string& text) { watch.warn(text); };
  return options;
}

// The total or the classes, and the counts by column.
nb::tuple count_puzzle(const Puzzle& puzzle, const CountOptions& options, Watch& watch) {
  const auto result = without_gil([&] { return count(puzzle.board(), watched(options, watch)); });
  nb::list by_column;
  for (const Count part : result.by_column) by_column.append(to_int(part));
  return nb::make_tuple(to_int(options.unique ? result.unique : result.count), by_column);
}

nb::dict estimate_puzzle(const Puzzle& puzzle, double seconds, const CountOptions& options,
                         Watch& watch) {
  const Estimate found = without_gil([&] {
                           return estimate(puzzle.board(), seconds, watched(options, watch));
                         }).value_or(Estimate());
  nb::dict fields;
  const auto add = [&fields](const std::string& name, const Interval& interval) {
    fields[name.c_str()] = interval.value;
    fields[(name + "_low").c_str()] = interval.low;
    fields[(name + "_high").c_str()] = interval.high;
  };
  add("core_seconds", found.core_seconds);
  add("count_estimate", found.count);
  fields["wall_seconds"] = found.wall_seconds.value;
  fields["memory_bytes"] = found.memory;
  fields["units_total"] = found.units_total;
  fields["solver"] = found.solver;
  fields["threads"] = found.threads;
  return fields;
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

// Fills the rows with the first solutions. Returns how many it has found.
std::size_t fill_solutions(const Puzzle& puzzle, const CountOptions& options,
                           const Array<std::int8_t, 2>& rows, Watch& watch) {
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
                     .on_progress = [&](double share) {
                       watch.fraction = std::max(share, static_cast<double>(found) / room);
                     }});
  return found;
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
                       Watch& watch) {
  const std::vector<std::string> paths = paths_of(files);
  const MergeOptions options = {
      .output = output ? std::optional(path_of(*output)) : std::nullopt,
      .stop = watch.source.get_token(),
      .on_warning = [&watch](const std::string& text) { watch.warn(text); }};
  return to_int(without_gil([&] { return merge(paths, options); }));
}

nb::dict fields_of(const Status::Ledger& ledger) {
  nb::dict fields;
  fields["file"] = decode(ledger.file);
  fields["shard"] = nb::make_tuple(ledger.shard.index, ledger.shard.count);
  fields["units_done"] = ledger.units_done;
  fields["share_units"] = ledger.share_units;
  fields["damaged_lines"] = ledger.damaged_lines;
  fields["running"] = ledger.running;
  return fields;
}

// The fields of the whole, and of each ledger.
nb::tuple status_of_files(const std::vector<nb::bytes>& files, Watch& watch) {
  const std::vector<std::string> paths = paths_of(files);
  const Status found =
      without_gil([&] { return status(paths, watch.source.get_token()); }).value_or(Status());
  nb::dict fields;
  fields["n"] = found.size;
  fields["count"] = to_int(found.count);
  fields["objection"] = found.objection.empty() ? nb::none() : nb::object(decode(found.objection));
  fields["solver"] = found.solver;
  fields["plan"] = found.plan;
  fields["units_done"] = found.units_done;
  fields["units_total"] = found.units_total;
  fields["units_confirmed"] = found.units_confirmed;
  fields["core_seconds"] = found.core_seconds;
  fields["core_seconds_left"] = found.core_seconds_left;
  nb::list ledgers;
  for (const Status::Ledger& ledger : found.ledgers) ledgers.append(fields_of(ledger));
  return nb::make_tuple(fields, ledgers);
}

}  // namespace

void bind_queens(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> released;
  module.attr("max_queens") = kMaxQueens;
  module.attr("max_drawn") = kMaxDrawnSize;
  nb::class_<Puzzle>(module, "Puzzle").def("__init__", make_puzzle);
  nb::class_<CountOptions>(module, "CountOptions")
      .def(nb::init<>())
      .def_rw("solver", &CountOptions::solver)
      .def_rw("isa", &CountOptions::isa)
      .def_rw("threads", &CountOptions::threads)
      .def_rw("memory", &CountOptions::memory)
      .def_rw("plan", &CountOptions::plan)
      .def_rw("unique", &CountOptions::unique)
      .def_rw("by_column", &CountOptions::by_column)
      .def("record", [](CountOptions& options, const nb::bytes& path, std::uint32_t index,
                        std::uint32_t shards) {
        options.ledger = path_of(path);
        options.shard = {index, shards};
      });
  module.def("count", count_puzzle)
      .def("estimate", estimate_puzzle)
      .def("fewest_solutions", fewest_solutions, released)
      .def("fill_solutions", fill_solutions, released)
      .def("fill_solution", fill_solution, released)
      .def("draw", draw)
      .def("merge", merge_files, nb::arg(), nb::arg().none(), nb::arg())
      .def("status", status_of_files);
}

}  // namespace nqueens::python
