#include "nqueens/solutions/parallel.hpp"

#include <tbb/parallel_for.h>

namespace nqueens {

void run_tasks(std::size_t count, const std::function<void(std::size_t)>& task) {
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner(), context);
}

}  // namespace nqueens
