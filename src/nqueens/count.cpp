#include "nqueens/count.hpp"

#include "nqueens/run/engine.hpp"

namespace nqueens {

CountResult count(const Board& board, const CountOptions& options) {
  Engine this_process;
  return count_on(this_process, board, options);
}

}  // namespace nqueens
