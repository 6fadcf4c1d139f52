// The search on a GPU: all that the host tells it, and gets back. nvcc reads this as C++17.
//
// A stripe is some even lists of one walk. For each step and list the GPU returns
//
//     the sum over the odd lists of  weight * black * white
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace nqueens::split::gpu {

// The rows of one table in the order of the search. The square in column j of a row's own 16 stands
// on the diagonals falling + j and rising + j.
struct Rows {
  std::uint8_t falling[32], rising[32];
};

// Numbers the sets of one size in rising order: low[set % 256] + high[set / 256].
struct Ranks {
  std::uint16_t high[256];
  std::uint8_t low[256];
};

// The lines that one colour needs: those of each list in each table. A line has a cell for each set
// of odd columns that the queens can leave free.
struct Lines {
  int outer = 0, inner = 0;  // queens on even columns, and on odd ones
  int cells = 0;
  double nodes = 1;  // that the search of a line is expected to meet
  Ranks ranks = {};
  std::vector<Rows> tables = {};
  std::vector<std::uint32_t> lists = {};
};

// The arrays in these three go by colour.
struct Tables {
  std::uint32_t of[2];
};

struct EvenList {
  std::uint32_t weight;
  std::uint16_t line[2];
  std::uint8_t is_reversed[2];  // it takes the line of its twin, with the odd columns reversed
};

struct OddList {
  std::uint32_t weight;
  std::uint16_t cell[2][2];  // and by is_reversed
};

struct StripeOrder {
  int width = 0;  // the odd columns of the board
  std::array<Lines, 2> colours = {};
  std::vector<Tables> steps = {};
  std::vector<EvenList> even = {};
  std::vector<OddList> odd = {};
};

// A stream of one GPU, with its memory. One thread at a time may use it. All calls throw
// DeviceFailure.
class Channel {
 public:
  virtual ~Channel() = default;

  virtual int processors() const = 0;

  // By step, and then by even list. It calls `poll` between launches, which are short.
  virtual std::vector<std::uint64_t> sums(const StripeOrder& stripe,
                                          const std::function<void()>& poll) = 0;
};

std::unique_ptr<Channel> open_channel(int gpu);

struct Inventory {
  std::vector<std::string> names;  // by index
  std::string why_none;
};

Inventory find_gpus();

}  // namespace nqueens::split::gpu
