// Emulated GPUs, with the real kernels. The environment says what there is:
//
//     EMULATED_GPUS          how many; without it there is no driver
//     EMULATED_PROCESSORS    of each
//     EMULATED_SHARED_KIB    the shared memory of a block
//     EMULATED_FAULT         KIND AFTER: GPU 0 goes wrong once it has returned so many stripes
//     EMULATED_HOLD          GPU FILE: that GPU waits for the file, and so leaves the first units
//                            to the others, in any process. A fault makes the file.
//
// The kinds are `flip` (one counter, once), `sums` (every sum is one too high), `launch` (launches
// fail), `vanish` (all calls fail) and `memory` (allocations fail).
//
// It aborts if the source of a copy changes before the next wait, or if a thread frees the memory
// of another GPU than its current one.
#include <cuda_runtime.h>

#include <array>
#include <atomic>
#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <thread>
#include <vector>

#include "nqueens/solvers/split/gpu/channel.cu"

namespace emulated {
namespace {

namespace context = boost::context;

int setting(const char* name, int otherwise) {
  const char* const text = std::getenv(name);
  return text ? std::stoi(text) : otherwise;
}

struct Hold {
  Hold() noexcept {
    if (const char* const text = std::getenv("EMULATED_HOLD"))
      std::istringstream(text) >> gpu >> file;
  }

  void wait_if_held(int own) const {
    for (int tries = 0; own == gpu && !std::filesystem::exists(file); ++tries) {
      if (tries == 6000) std::abort();
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }

  void release() const {
    if (gpu >= 0) std::ofstream(file).close();
  }

  int gpu = -1;
  std::string file;
} const hold;

struct Fault {
  Fault() noexcept {
    if (const char* const text = std::getenv("EMULATED_FAULT"))
      std::istringstream(text) >> kind >> after;
  }

  bool is_due(std::string_view wanted) const {
    return gpu == 0 && stripes >= after && kind == wanted;
  }

  bool strikes(std::string_view wanted) const {
    if (!is_due(wanted)) return false;
    hold.release();
    return true;
  }

  static inline thread_local int gpu = 0;
  std::string kind;
  int after = 0;
  std::atomic<int> stripes = 0;
  std::atomic<bool> has_flipped = false;
} fault;

cudaError_t unless_vanished() { return fault.strikes("vanish") ? cudaErrorNoDevice : cudaSuccess; }

// Copies that are under way: each source, and what it held.
thread_local std::vector<std::pair<const void*, std::string>> copies;

void finish_copies() {
  for (const auto& [source, bytes] : std::exchange(copies, {}))
    if (std::memcmp(source, bytes.data(), bytes.size()) != 0) std::abort();
}

// Before each allocation stands the number of its GPU.
constexpr std::size_t kHeaderBytes = 16;

struct Warp {
  std::array<context::fiber, 32> lanes;
  std::array<std::array<std::uint64_t, 32>, 2> values{};  // of this collective, and of the last
  std::array<unsigned, 2> votes{};
  unsigned round = 0, at_barrier = 0;
  bool has_ended = false;
};

struct Block {
  std::vector<Warp> warps;
  std::vector<uint4> shared_memory;
  context::fiber scheduler;
  bool flips = false;
};

thread_local Block* block = nullptr;

Warp& own_warp() { return block->warps[threadIdx.x / 32]; }
void yield() { block->scheduler = std::move(block->scheduler).resume(); }

// Every lane runs up to its next collective. They must all meet the same kind.
void take_turn(Warp& warp, unsigned first_thread, unsigned shuffle) {
  warp.votes[++warp.round % 2] = 0;
  unsigned ended = 0;
  for (unsigned turn = 0; turn < 32; ++turn) {
    context::fiber& lane = warp.lanes[turn ^ shuffle];
    threadIdx.x = first_thread + (turn ^ shuffle);
    lane = std::move(lane).resume();
    ended += !lane;
  }
  if (ended % 32 != 0 || warp.at_barrier % 32 != 0) std::abort();
  warp.has_ended = ended > 0;
}

void run_block(const std::function<void()>& kernel, std::size_t shared_bytes) {
  thread_local std::minstd_rand random;
  thread_local context::pooled_fixedsize_stack stacks(64 << 10);
  Block own{.warps = std::vector<Warp>(blockDim.x / 32),
            .shared_memory = std::vector((shared_bytes + 15) / 16, uint4{~0U, ~0U, ~0U, ~0U}),
            .scheduler = {},
            .flips = fault.is_due("flip")};
  block = &own;
  for (Warp& warp : own.warps)
    for (context::fiber& lane : warp.lanes)
      lane = {std::allocator_arg, stacks, [&kernel](context::fiber&& scheduler) {
                block->scheduler = std::move(scheduler);
                kernel();
                return std::move(block->scheduler);
              }};

  const auto can_run = [](const Warp& warp) { return !warp.has_ended && warp.at_barrier == 0; };
  while (!std::ranges::all_of(own.warps, &Warp::has_ended)) {
    if (std::ranges::none_of(own.warps, can_run))
      for (Warp& warp : own.warps) warp.at_barrier = 0;
    const unsigned index = random() % own.warps.size();
    for (unsigned turns = random() % 16; turns > 0 && can_run(own.warps[index]); --turns)
      take_turn(own.warps[index], 32 * index, random() % 32);
  }
  block = nullptr;
}

}  // namespace

const std::uint64_t* exchange(std::uint64_t value) {
  Warp& warp = own_warp();
  std::uint64_t* const values = warp.values[warp.round % 2].data();
  values[threadIdx.x % 32] = value;
  yield();
  return values;
}

unsigned with_faults(const unsigned* counter, unsigned more) {
  using nqueens::split::gpu::BlockState;
  if (!block->flips) return more;
  const void *const place = counter, *const end = std::to_address(block->shared_memory.end());
  const void* const first = static_cast<BlockState*>(dynamic_shared_memory()) + 1;
  const bool is_cell = std::less_equal()(first, place) && std::less()(place, end);
  return is_cell && !fault.has_flipped.exchange(true) && fault.strikes("flip") ? more ^ 4 : more;
}

cudaError_t launch(const std::function<void()>& kernel, unsigned blocks, unsigned threads,
                   std::size_t shared_bytes) {
  int most = 0;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  if (blocks == 0 || std::cmp_greater(shared_bytes, most)) return cudaErrorInvalidValue;
  hold.wait_if_held(Fault::gpu);
  if (fault.strikes("launch")) return cudaErrorLaunchFailure;
  blockDim.x = threads;
  // The last block goes first, so that the first is not the only one to find work.
  for (blockIdx.x = blocks; blockIdx.x-- > 0;) run_block(kernel, shared_bytes);
  return unless_vanished();
}

}  // namespace emulated

using emulated::fault;

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
void* dynamic_shared_memory() { return emulated::block->shared_memory.data(); }

void __syncthreads() {
  ++emulated::own_warp().at_barrier;
  emulated::yield();
}

unsigned __ballot_sync(unsigned /*mask*/, bool vote) {
  emulated::Warp& warp = emulated::own_warp();
  unsigned& votes = warp.votes[warp.round % 2];
  votes |= unsigned{vote} << threadIdx.x % 32;
  emulated::yield();
  return votes;
}

const char* cudaGetErrorString(cudaError_t error) {
  return std::array{"no error", "invalid argument", "out of memory", "unspecified launch failure",
                    "no CUDA-capable device is detected"}[error];
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = std::getenv("EMULATED_GPUS") ? 13000 : 0;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = emulated::setting("EMULATED_GPUS", 0);
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*gpu*/) {
  *properties = {"Emulated GPU"};
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int gpu) {
  emulated::Fault::gpu = gpu;
  return emulated::unless_vanished();
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*gpu*/) {
  *value = attribute == cudaDevAttrMultiProcessorCount
               ? emulated::setting("EMULATED_PROCESSORS", 1)
               : emulated::setting("EMULATED_SHARED_KIB", 64) << 10;
  return cudaSuccess;
}

// New memory holds junk.
cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  if (fault.strikes("memory")) return cudaErrorMemoryAllocation;
  char* const header = new char[emulated::kHeaderBytes + bytes];
  *header = static_cast<char>(emulated::Fault::gpu);
  *memory = std::memset(header + emulated::kHeaderBytes, 0xa5, bytes);
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  const char* const header = static_cast<char*>(memory) - emulated::kHeaderBytes;
  if (*header != emulated::Fault::gpu) std::abort();
  delete[] header;
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t /*stream*/) {
  std::memset(to, value, bytes);
  return emulated::unless_vanished();
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  std::memcpy(to, from, bytes);
  // A call that fails leaves no time to wait, so a GPU with a planted fault copies at once.
  if (kind == cudaMemcpyHostToDevice && fault.kind.empty())
    emulated::copies.emplace_back(from, std::string(static_cast<const char*>(from), bytes));
  if (kind == cudaMemcpyDeviceToHost && emulated::Fault::gpu == 0) {
    if (fault.strikes("sums"))
      for (std::size_t i = 0; i < bytes / 8; ++i) ++static_cast<std::uint64_t*>(to)[i];
    ++fault.stripes;
  }
  return emulated::unless_vanished();
}

cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/) {
  emulated::finish_copies();
  return emulated::unless_vanished();
}
// NOLINTEND(readability-identifier-naming)
