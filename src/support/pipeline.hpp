// Runs a oneTBB pipeline that no caller's cancellation cuts short.
#pragma once

#include <tbb/parallel_pipeline.h>

namespace nqueens::support {

// As run_tasks, for a pipeline with at most `items` under way.
inline void run_pipeline(std::size_t items, const tbb::filter<void, void>& stages) {
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(items, stages, context);
}

}  // namespace nqueens::support
