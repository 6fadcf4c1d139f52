// Chooses the solver and the devices for a board, or for a ledger, and makes a Job of them.
#include "nqueens/operations/solvers.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "nqueens/core/board.hpp"
#include "nqueens/solvers/rows/rows.hpp"
#include "nqueens/solvers/split/gpu/search.hpp"
#include "nqueens/solvers/split/split.hpp"
#include "nqueens/solvers/tightest/tightest.hpp"
#include "nqueens/solvers/vector/vector.hpp"
#include "support/error.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using support::BadFile;
using support::quote;
using support::refuse;

constexpr int kLargestOpenBoard = 32;

// clang-format off
constexpr std::array kSolvers = {
    //     name         plan  N up to  threaded  vectorised
    Solver{"reference", 0,    64,      false,    false,     make_reference_plan},
    Solver{"first-row", 1,    64,      true,     false,     make_first_row_plan},
    Solver{"bitmask",   1,    64,      true,     false,     make_bitmask_plan},
    Solver{"vector",    1,    32,      true,     true,      make_vector_plan},
    Solver{"split",     1,    32,      true,     true,      make_split_plan<1>},
    Solver{"split",     2,    32,      true,     true,      make_split_plan<2>},
    Solver{"tightest",  1,    64,      true,     false,     make_tightest_plan},
};
// clang-format on

// The time of backtracking falls with the solutions, and that of the split hardly does, except
// that each placed queen rules out half of its row sets and column sets. Fitted at N = 18 to 22.
bool suits_vector(const Board& board) {
  const int size = board.size();
  int placed = 0;
  for (int row = 0; row < size; ++row) placed += std::has_single_bit(board.allowed(row));
  return 100 * allowed_squares(board) < std::max(73 - 6 * placed, 45) * size * size &&
         !has_one_colour_per_row(board);
}

// A node of `vector` is far cheaper, but it meets more of them, and may have millions of units. The
// costs are in its nodes under AVX2. They hold for every ISA, since all shards must choose alike.
bool vector_beats_tightest(const Board& board) {
  constexpr Count kVectorUnit = 500, kTightestNode = 70;
  const auto [units, nodes] = estimate_vector_work(board);
  return kVectorUnit * units + nodes < kTightestNode * estimate_tightest_nodes(board);
}

std::string_view fastest_for(const Board& board) {
  if (board.size() > kLargestOpenBoard) return "tightest";
  if (!suits_vector(board) && !suits_tightest(board)) return "split";
  return vector_beats_tightest(board) ? "vector" : "tightest";
}

bool can_count(const Solver& solver, const Board& board) {
  return board.size() <= (board.is_open() ? kLargestOpenBoard : solver.max_size);
}

}  // namespace

SolverTable solvers() { return kSolvers; }

std::vector<std::string_view> solver_names(SolverTable table) {
  std::vector<std::string_view> names = {"auto"};
  for (const Solver& solver : table)
    if (std::ranges::find(names, solver.name) == names.end()) names.push_back(solver.name);
  return names;
}

const Solver& choose_solver(std::string_view name, const Board& board, SolverTable table,
                            int plan) {
  if (board.size() > kLargestOpenBoard && board.is_open())
    refuse("an open board can be counted up to N = {}, not {}; 'solve' finds one solution",
           kLargestOpenBoard, board.size());
  const auto has_plan = [plan](const Solver& row) { return plan == 0 || row.plan_version == plan; };
  const std::string_view wanted = name == "auto" ? fastest_for(board) : name;
  if (std::ranges::find(table, wanted, &Solver::name) == table.end())
    refuse("unknown solver {}; choose one of {}", quote(name),
           fmt::join(solver_names(table), ", "));
  auto solver = std::ranges::find_if(
      table, [&](const Solver& row) { return row.name == wanted && has_plan(row); });
  if (solver == table.end() && name == "auto") solver = std::ranges::find_if(table, has_plan);
  if (solver == table.end() && name == "auto") refuse("no solver has a plan {}", plan);
  if (solver == table.end()) refuse("the solver {} has no plan {}", name, plan);
  if (!can_count(*solver, board))
    refuse("the solver {} counts up to N = {}, not {}; try {}", solver->name, solver->max_size,
           board.size(), name == "auto" ? "plan 1" : "the solver auto");
  return *solver;
}

std::vector<std::string> gpu_names() { return split::gpu::find_gpus().names; }

// The kernels have run only in emulation, so "auto" takes no GPU.
Devices choose_devices(std::string_view name) {
  if (name == "auto" || name == "cpu") return {};
  const std::string_view kind = name.substr(0, name.find(':'));
  if (kind != "gpu" && kind != "all")
    refuse("unknown device {}; choose auto, cpu, gpu, some GPUs as in gpu:0,2, or all",
           quote(name));
  std::set<std::uint64_t> indices;
  if (kind != name)
    for (const std::string_view index : support::split(name.substr(kind.size() + 1), ','))
      indices.insert(support::parse_number(index, "the number of a GPU", 0, INT32_MAX));

  Devices devices{.cpu = kind == "all"};
  for (int index = 0; const std::string& gpu : gpu_names())
    devices.gpus.push_back({index++, gpu, support::host_name()});
  if (devices.gpus.empty())
    refuse("the device {} needs a GPU, but {}; choose auto or cpu", quote(name),
           split::gpu::find_gpus().why_none);
  if (indices.empty()) return devices;
  if (*indices.rbegin() >= devices.gpus.size())
    refuse("there is no GPU {}: this process sees {}, numbered from 0", *indices.rbegin(),
           devices.gpus.size());
  std::erase_if(devices.gpus, [&](const Gpu& gpu) { return !indices.contains(gpu.index); });
  return devices;
}

std::string name_of(const Devices& devices) {
  std::string name = devices.gpus.empty() ? "cpu" : devices.cpu ? "all" : "gpu";
  for (char separator = ':'; const Gpu& gpu : devices.gpus)
    name += std::exchange(separator, ',') + std::to_string(gpu.index);
  return name;
}

Job job_for(const Board& board, const CountOptions& options, SolverTable table) {
  return prepare_job(board, choose_solver(options.solver, board, table, options.plan),
                     choose_devices(options.device), options);
}

Job job_for(const ledger::Problem& problem, const std::string& name, const CountOptions& options,
            SolverTable table) {
  const auto solver = std::ranges::find_if(table, [&](const Solver& row) {
    return row.name == problem.solver && row.plan_version == problem.plan_version;
  });
  if (solver == table.end() || solver->plan_version == 0)
    refuse<BadFile>("{} needs plan {} of the solver {}, which this version lacks; update nqueens",
                    quote(name), problem.plan_version, quote(problem.solver));
  if (!can_count(*solver, problem.board))
    refuse<BadFile>("{} holds no real plan: {} cannot count that board of N = {}", quote(name),
                    solver->name, problem.board.size());
  Job job = prepare_job(problem.board, *solver, choose_devices(options.device), options);
  if (const ledger::Problem real = ledger::problem_of(job); real != problem)
    refuse<BadFile>("{} holds {}; its header is false", quote(name), difference(problem, real));
  return job;
}

}  // namespace nqueens
