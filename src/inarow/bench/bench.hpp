// Times the detectors or the engines on one match, and checks all that they give.
#pragma once

#include <optional>

#include "inarow/game/geometry.hpp"
#include "inarow/selfplay.hpp"
#include "support/external.hpp"
#include "support/timing.hpp"

namespace inarow {

// Every combination runs, but the reference on no instruction set of its own.
struct BenchOptions {
  // "batch" is only a detector, and "buffer" only an engine: the fast one, listing its moves.
  std::vector<std::string> engines = {"reference", "fast", "batch"};
  std::vector<std::string> isas = {"auto"};
  std::vector<int> threads = {0};
  std::optional<std::uint64_t> games = {};  // in a run; by default enough to time
  // They play games. Their commands may hold {width}, {height}, {k}, {games} and {threads}.
  std::vector<support::External> externals = {};
  support::Rounds rounds = {};
};

struct Contestant {
  std::string engine, isa;             // an external program has its name, and no instruction set
  int threads = 0;                     // 0 if an external program does not say
  std::uint64_t games = 0, moves = 0;  // in a run
  support::Timing timing = {};
  std::string fault = {};  // an engine's wrong result, or how an external program failed
};

// Each judges the same games, and must give the endings that they were played to.
std::vector<Contestant> bench_detectors(const Match& match, const BenchOptions& options);

// The reference engine plays only the first few games. Each fast one must agree with it on those,
// and on all its games with every other run that plays as many.
std::vector<Contestant> bench_engines(const Match& match, const BenchOptions& options);

}  // namespace inarow
