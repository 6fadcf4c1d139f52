// Finds the GPUs, and runs the kernels of search.cuh on one: its memory, and short launches.
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "nqueens/errors.hpp"
#include "nqueens/solvers/split/gpu/search.cuh"

namespace nqueens::split::gpu {
namespace {

void check(cudaError_t error) {
  if (error != cudaSuccess) throw DeviceFailure(std::string("CUDA: ") + cudaGetErrorString(error));
}

// Memory of the GPU, which grows as needed.
template <class T>
class Array {
 public:
  // The old items may be lost.
  T* room_for(std::size_t size) {
    if (size > capacity_) {
      items_.reset();
      capacity_ = 0;
      void* memory = nullptr;
      check(cudaMalloc(&memory, size * sizeof(T)));
      items_.reset(static_cast<T*>(memory));
      capacity_ = size;
    }
    return items_.get();
  }

  T* zeros(std::size_t size, cudaStream_t stream) {
    check(cudaMemsetAsync(room_for(size), 0, size * sizeof(T), stream));
    return items_.get();
  }

  // CUDA may read the items at any time until the stream has been waited for.
  const T* copy_of(const T* items, std::size_t size, cudaStream_t stream) {
    check(cudaMemcpyAsync(room_for(size), items, size * sizeof(T), cudaMemcpyHostToDevice, stream));
    return items_.get();
  }

  const T* copy_of(const std::vector<T>& items, cudaStream_t stream) {
    return copy_of(items.data(), items.size(), stream);
  }

 private:
  std::unique_ptr<T, cudaError_t (*)(void*)> items_{nullptr, cudaFree};
  std::size_t capacity_ = 0;
};

// A GPU that drives a display ends a launch after about two seconds, and a stop waits for one. It
// has at least an item for each block, so those are bounded too.
constexpr double kLaunchSeconds = 0.05, kItemNodes = 1 << 22;

constexpr u32 kRootsPerItem = 3100;

class CudaChannel final : public Channel {
 public:
  explicit CudaChannel(int gpu) : gpu_(gpu) {
    check(cudaSetDevice(gpu));
    check(cudaDeviceGetAttribute(&processors_, cudaDevAttrMultiProcessorCount, gpu));
    check(cudaDeviceGetAttribute(&shared_bytes_, cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu));
    check(cudaFuncSetAttribute(search_lines, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               shared_bytes_));
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming));
    finished_.reset(event);
  }

  // The members are freed next. On a thread that has chosen no GPU, that would start up GPU 0.
  ~CudaChannel() override { cudaSetDevice(gpu_); }

  int processors() const override { return processors_; }

  std::vector<std::uint64_t> sums(const StripeOrder& stripe,
                                  const std::function<void()>& poll) override {
    check(cudaSetDevice(gpu_));
    std::vector<std::uint64_t> sums(stripe.steps.size() * stripe.even.size());
    const Product job{{search(stripe, 0, poll), search(stripe, 1, poll)},
                      size_of(stripe.steps),
                      size_of(stripe.even),
                      size_of(stripe.odd),
                      steps_.copy_of(stripe.steps, stream()),
                      even_.copy_of(stripe.even, stream()),
                      odd_.copy_of(stripe.odd, stream()),
                      sums_.room_for(sums.size())};
    constexpr int kWarps = 4;
    launch(multiply_lines, job, (size_of(sums) + kWarps - 1) / kWarps, kWarps, 0);
    check(cudaMemcpyAsync(sums.data(), job.sums, sums.size() * sizeof(u64), cudaMemcpyDeviceToHost,
                          stream()));
    wait();
    if (std::count(sums.begin(), sums.end(), kUnsound) > 0)
      throw DeviceFailure("the cells of a line do not add up to its leaves");
    return sums;
  }

 private:
  struct ColourMemory {
    Array<Rows> tables;
    Array<Ranks> ranks;
    Array<u32> lists, lines;
    Array<u64> leaves;
  };

  template <class T>
  static u32 size_of(const std::vector<T>& items) {
    return static_cast<u32>(items.size());
  }

  cudaStream_t stream() const { return stream_.get(); }

  // The event lets the thread sleep, where the stream would have it spin.
  void wait() const {
    check(cudaEventRecord(finished_.get(), stream()));
    check(cudaEventSynchronize(finished_.get()));
  }

  template <class Job>
  void launch(void (*kernel)(Job), Job job, u32 blocks, int warps, std::size_t bytes) const {
    void* arguments[] = {&job};
    check(cudaLaunchKernel(kernel, blocks, warps * kLanes, arguments, bytes, stream()));
    wait();
  }

  static Search divide(const Lines& lines, int width) {
    Search job{};
    job.outer = lines.outer, job.inner = lines.inner, job.width = width;
    job.cells = lines.cells, job.lists = size_of(lines.lists);
    const int depth = lines.outer + lines.inner;
    job.wide_rows = lines.inner < kPackedRows ? depth : depth - kPackedRows;
    if (job.wide_rows == 0) job.wide_rows = depth;
    // A light colour has few roots, with much below each. A warp that waited for full queues would
    // take them all.
    job.eager_rows = 100 * depth <= 108 * width ? lines.outer : 0;

    const auto slices = static_cast<u32>(std::ceil(lines.nodes / kItemNodes));
    for (job.roots = 1; job.root_depth + 1 < lines.outer; ++job.root_depth) {
      const u32 more = job.roots * (lines.outer - job.root_depth);
      if (more > kRootsPerItem * slices) break;
      job.roots = more;
    }
    job.slices = std::min(slices, job.roots);
    return job;
  }

  Product::Colour search(const StripeOrder& stripe, int colour, const std::function<void()>& poll) {
    const Lines& lines = stripe.colours[colour];
    const auto fixed = static_cast<int>(sizeof(BlockState) + lines.cells * sizeof(u32));
    constexpr int kWarpBytes = kQueueWords * sizeof(u32);
    const int warps = std::clamp((shared_bytes_ - fixed) / kWarpBytes, 1, kMostWarps);
    const std::size_t bytes = fixed + warps * kWarpBytes;
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, search_lines, warps * kLanes,
                                                        bytes));
    const u32 blocks = std::max(resident, 1) * processors_;

    Search job = divide(lines, stripe.width);
    const std::size_t all_lines = lines.tables.size() * job.lists;
    ColourMemory& memory = colours_[colour];
    job.tables = memory.tables.copy_of(lines.tables, stream());
    job.even_columns = memory.lists.copy_of(lines.lists, stream());
    job.ranks = memory.ranks.copy_of(&lines.ranks, 1, stream());
    job.lines = memory.lines.zeros(all_lines * job.cells, stream());
    job.leaves = memory.leaves.zeros(all_lines, stream());
    job.wide_queues = wide_queues_.room_for(std::size_t{blocks} * warps * job.wide_rows * kQueue);

    const double item_nodes = lines.nodes / job.slices;
    for (const auto items = static_cast<u32>(all_lines * job.slices); job.last_item < items;) {
      const double wanted =
          std::max<double>(blocks, nodes_per_second_ * kLaunchSeconds / item_nodes);
      job.first_item = job.last_item;
      job.last_item = static_cast<u32>(std::min<double>(items, job.first_item + wanted));
      job.next_item = next_item_.zeros(1, stream());
      const u32 taken = job.last_item - job.first_item;
      const auto start = std::chrono::steady_clock::now();
      launch(search_lines, job, std::min(blocks, taken), warps, bytes);
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
      nodes_per_second_ = taken * item_nodes / time.count();
      poll();  // here, since a stop must leave no copy under way
    }
    return {job.cells, job.lists, job.lines, job.leaves};
  }

  int gpu_, processors_ = 0, shared_bytes_ = 0;
  double nodes_per_second_ = 0;
  std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_{nullptr, cudaStreamDestroy};
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> finished_{nullptr, cudaEventDestroy};
  ColourMemory colours_[2];
  Array<uint4> wide_queues_;
  Array<u32> next_item_;
  Array<Tables> steps_;
  Array<EvenList> even_;
  Array<OddList> odd_;
  Array<u64> sums_;
};

}  // namespace

std::unique_ptr<Channel> open_channel(int gpu) { return std::make_unique<CudaChannel>(gpu); }

Inventory find_gpus() {
  int driver = 0, count = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    return {{}, "there is no NVIDIA driver"};
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error != cudaSuccess && error != cudaErrorNoDevice)
    return {{}, std::string("CUDA cannot start: ") + cudaGetErrorString(error)};
  Inventory gpus{{}, "there is no GPU"};
  for (int gpu = 0; error == cudaSuccess && gpu < count; ++gpu) {
    cudaDeviceProp properties{};
    const bool answers = cudaGetDeviceProperties(&properties, gpu) == cudaSuccess;
    gpus.names.emplace_back(answers ? properties.name : "unknown");
  }
  return gpus;
}

}  // namespace nqueens::split::gpu
