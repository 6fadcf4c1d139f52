// Enough of CUDA to run channel.cu on a CPU, under the name of CUDA's own header.
//
// Each thread of a block is a fiber, which runs until it meets its warp at a collective. Lanes and
// warps take turns in a seeded order that keeps changing, so a missing barrier gives a wrong sum.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(threads)

using std::max, std::min;

struct alignas(8) uint2 {
  unsigned x, y;
};

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

struct Index {
  unsigned x;
};

inline thread_local Index threadIdx, blockIdx, blockDim;

void* dynamic_shared_memory();
void __syncthreads();

namespace emulated {

// What each lane of the warp has brought.
const std::uint64_t* exchange(std::uint64_t value);

// Called for each addition to an unsigned counter. It returns what to add.
unsigned with_faults(const unsigned* counter, unsigned more);

}  // namespace emulated

inline void __syncwarp() { emulated::exchange(0); }

template <class T>
T __shfl_sync(unsigned /*mask*/, T value, int lane) {
  return static_cast<T>(emulated::exchange(value)[lane]);
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned offset) {
  const unsigned lane = threadIdx.x % 32;
  return __shfl_sync(mask, value, static_cast<int>(lane + offset < 32 ? lane + offset : lane));
}

unsigned __ballot_sync(unsigned mask, bool vote);
inline bool __all_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) == mask; }

inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __clz(unsigned bits) { return std::countl_zero(bits); }
inline int __ffs(unsigned bits) { return bits == 0 ? 0 : std::countr_zero(bits) + 1; }

inline unsigned atomicAdd(unsigned* to, unsigned more) {
  return std::exchange(*to, *to + emulated::with_faults(to, more));
}

inline void atomicAdd(unsigned long long* to, unsigned long long more) { *to += more; }

// The runtime. Each call has done its work when it returns.
enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorLaunchFailure,
  cudaErrorNoDevice
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaDeviceAttr { cudaDevAttrMultiProcessorCount, cudaDevAttrMaxSharedMemoryPerBlockOptin };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
constexpr unsigned cudaStreamNonBlocking = 1, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2;

struct CUstream_st {};
struct CUevent_st {};
using cudaStream_t = CUstream_st*;
using cudaEvent_t = CUevent_st*;

struct cudaDeviceProp {
  char name[256];
};

const char* cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int gpu);
cudaError_t cudaSetDevice(int gpu);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int gpu);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t*, unsigned) { return cudaSuccess; }
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned) { return cudaSuccess; }
inline cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
inline cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel, cudaFuncAttribute, int) {
  return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int, std::size_t) {
  *blocks = 2;
  return cudaSuccess;
}

namespace emulated {
cudaError_t launch(const std::function<void()>& kernel, unsigned blocks, unsigned threads,
                   std::size_t shared_bytes);
}

template <class Job>
cudaError_t cudaLaunchKernel(void (*kernel)(Job), unsigned blocks, unsigned threads,
                             void** arguments, std::size_t shared_bytes, cudaStream_t /*stream*/) {
  const Job& job = *static_cast<const Job*>(arguments[0]);
  return emulated::launch([&] { kernel(job); }, blocks, threads, shared_bytes);
}
// NOLINTEND(readability-identifier-naming)
