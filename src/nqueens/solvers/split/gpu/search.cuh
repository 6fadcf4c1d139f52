// The search in CUDA. A block fills one line at a time, with its counters in shared memory. Each
// warp has a queue of nodes for each depth, and in a step gives 32 of them one more queen.
//
// Far from the leaves a node is wide, and waits in global memory:
//
//     | falling diagonals | rising diagonals | free odd, even columns | squares to try |
//
// With five rows left, where nearly all steps are, it is packed into shared memory:
//
//     | last row, free odd columns | rows 3 and 2 from the end | rows 5 and 4 |     16 bits each
//
// The threads also count their leaves in registers. A line whose cells do not add up to those has
// met a fault, in shared memory or in global.
#pragma once

#include <cuda_runtime.h>

#include "nqueens/solvers/split/gpu/search.hpp"

namespace nqueens::split::gpu {
namespace {

using u32 = std::uint32_t;
using u64 = unsigned long long;  // as CUDA's atomics spell it

constexpr int kLanes = 32, kMostWarps = 8;
constexpr u32 kAllLanes = ~0U, kField = 0xffff;

// A step leaves under 32 nodes in each later queue, and adds at most 32.
constexpr int kQueue = 2 * kLanes;

constexpr int kPackedRows = 5;

// By the rows that a packed node has left: its words, their room, and where its queue starts.
__host__ __device__ constexpr int words_of(int left) { return left / 2 + 1; }
__host__ __device__ constexpr int room_of(int left) { return left < 4 ? 2 : 4; }
__host__ __device__ constexpr int queue_of(int left) {
  return kQueue * (left <= 4 ? 2 * (left - 2) : 4 * (left - 3));
}
constexpr int kQueueWords = queue_of(kPackedRows + 1);

// A block's shared memory starts with this. The packed queues of each warp follow, and then the
// counters.
struct alignas(16) BlockState {
  u32 spared[kPackedRows - 2][64];  // by rows left - 3, and column: what a queen leaves of a node
  Ranks ranks;
  u32 item, next_root;
};

// An item of work is a slice of a line: every `slices`-th of its roots. A root is a way to give the
// first `root_depth` rows different columns of the list.
struct Search {
  int outer, inner, width, root_depth, wide_rows, eager_rows;
  u32 cells, lists, slices, roots, first_item, last_item;
  const Rows* tables;
  const u32* even_columns;
  const Ranks* ranks;
  uint4* wide_queues;
  u32 *next_item, *lines;
  u64* leaves;
};

__device__ u32 lane_index() { return threadIdx.x % kLanes; }
__device__ int count_before_lane(u32 votes) { return __popc(votes & ((1U << lane_index()) - 1)); }

// Only lane 0 gets it.
__device__ u64 warp_sum(u64 own) {
  for (int offset = kLanes / 2; offset > 0; offset /= 2)
    own += __shfl_down_sync(kAllLanes, own, offset);
  return own;
}

template <int Words>
__device__ void load(u32 (&to)[4], const u32* from) {
  if constexpr (Words <= 2) {
    const uint2 words = *reinterpret_cast<const uint2*>(from);
    to[0] = words.x, to[1] = words.y;
  } else {
    const uint4 words = *reinterpret_cast<const uint4*>(from);
    to[0] = words.x, to[1] = words.y, to[2] = words.z, to[3] = words.w;
  }
}

template <int Words>
__device__ void store(u32* to, const u32 (&from)[4]) {
  if constexpr (Words <= 2)
    *reinterpret_cast<uint2*>(to) = {from[0], from[1]};
  else
    *reinterpret_cast<uint4*>(to) = {from[0], from[1], from[2], from[3]};
}

// One warp's last rows.
class PackedSearch {
 public:
  __device__ PackedSearch(const BlockState& block, u32* queues, u32* counters, int last_gap)
      : block_(block), queues_(queues), counters_(counters), last_gap_(last_gap) {}

  __device__ u32 leaves() const { return leaves_; }

  __device__ void add_leaf(u32 free_columns) {
    ++leaves_;
    tally(free_columns);
  }

  __device__ void add(const u32 (&node)[4]) {
    push<kPackedRows>(lives<kPackedRows>(node), node);
    settle<kPackedRows>();
  }

  template <int Left = kPackedRows>
  __device__ void drain() {
    if constexpr (Left >= 2) {
      while (sizes_[Left] > 0) step<Left, false>(), settle<Left - 1>();
      drain<Left - 1>();
    }
  }

 private:
  __device__ void tally(u32 free_columns) const {
    const Ranks& ranks = block_.ranks;
    atomicAdd(&counters_[ranks.low[free_columns & 0xff] + ranks.high[free_columns >> 8 & 0xff]],
              1U);
  }

  template <int Left>
  __device__ u32* place_in_queue(int index) const {
    return queues_ + queue_of(Left) + index * room_of(Left);
  }

  template <int Left>
  __device__ void push(bool is_wanted, const u32 (&node)[4]) {
    const u32 votes = __ballot_sync(kAllLanes, is_wanted);
    const int index = sizes_[Left] + count_before_lane(votes);
    if (is_wanted) store<words_of(Left)>(place_in_queue<Left>(index), node);
    sizes_[Left] += __popc(votes);
  }

  template <int Left>
  __device__ static bool lives(const u32 (&node)[4]) {
    bool all = true;
    for (int row = 1; row <= Left; ++row) all &= (node[row / 2] & kField << row % 2 * 16) != 0;
    return all;
  }

  // The last 32 nodes of a queue, or all of one that is not full, each get one more queen.
  template <int Left, bool IsFull>
  __device__ void step() {
    const int taken = IsFull ? kLanes : min(sizes_[Left], kLanes), lane = lane_index();
    sizes_[Left] -= taken;
    u32 node[4] = {};
    __syncwarp();
    if (IsFull || lane < taken)
      load<words_of(Left)>(node, place_in_queue<Left>(sizes_[Left] + lane));
    __syncwarp();

    u32& next_row = node[Left / 2];
    if constexpr (Left == 2) {
      const u32 queen = next_row & -next_row;
      next_row ^= queen;
      push<2>(next_row != 0, node);
      u32 last_row = node[0] >> 16 & ~(queen | queen << last_gap_ | queen >> last_gap_);
      leaves_ += __popc(last_row);
      for (; last_row != 0; last_row &= last_row - 1)
        tally(node[0] ^ queen ^ (last_row & -last_row));
    } else {
      const int square = 31 - __clz(IsFull ? next_row : next_row | 1);
      u32 child[4] = {};
      load<words_of(Left - 1)>(child, &block_.spared[Left - 3][square % 16 * room_of(Left - 1)]);
      for (int word = 0; word < words_of(Left - 1); ++word) child[word] &= node[word];
      next_row &= ~(1U << square);
      push<Left>(next_row >> Left % 2 * 16 != 0, node);
      push<Left - 1>(lives<Left - 1>(child), child);
    }
  }

  template <int Left>
  __device__ void settle() {
    if constexpr (Left >= 2)
      while (sizes_[Left] >= kLanes) step<Left, true>(), settle<Left - 1>();
  }

  const BlockState& block_;
  u32 *queues_, *counters_;
  int last_gap_;  // between the last two rows
  int sizes_[kPackedRows + 1] = {};
  u32 leaves_ = 0;
};

// One warp's first rows. Lane d keeps the size of the queue of depth d.
class WideSearch {
 public:
  __device__ WideSearch(const Search& job, const Rows& rows, PackedSearch& packed)
      : job_(job), rows_(rows), packed_(packed) {
    const u32 warp = (blockIdx.x * blockDim.x + threadIdx.x) / kLanes;
    queues_ = job.wide_queues + warp * job.wide_rows * kQueue;
  }

  // The deepest full queue goes first. Then come new roots, and last what is left, from the top.
  __device__ void run(u32 even_columns, u32 slice, u32* next_root) {
    const int enough = static_cast<int>(lane_index()) < job_.eager_rows ? 1 : kLanes;
    for (bool has_roots = true;;) {
      if (const u32 full = __ballot_sync(kAllLanes, size_ >= enough)) {
        step(31 - __clz(full));
      } else if (has_roots) {
        const u32 first = lane_index() == 0 ? atomicAdd(next_root, u32{kLanes}) : 0;
        const u32 root = (__shfl_sync(kAllLanes, first, 0) + lane_index()) * job_.slices + slice;
        has_roots = __all_sync(kAllLanes, root < job_.roots);
        push(job_.root_depth, root < job_.roots ? node_of(root, even_columns) : uint4{});
      } else if (const u32 left = __ballot_sync(kAllLanes, size_ > 0)) {
        step(__ffs(left) - 1);
      } else {
        return packed_.drain();
      }
    }
  }

 private:
  __device__ int shift_of(int depth) const { return depth < job_.outer ? 0 : 16; }

  __device__ u32 free_squares(const uint4& node, int depth) const {
    const u32 attacked = node.x >> rows_.falling[depth] | node.y >> rows_.rising[depth];
    return node.z >> shift_of(depth) & kField & ~attacked;
  }

  __device__ void place(uint4& node, int depth, u32 queen) const {
    node.x |= queen << rows_.falling[depth];
    node.y |= queen << rows_.rising[depth];
    node.z ^= queen << shift_of(depth);
  }

  // Each digit of a root's number picks one of the columns that are left.
  __device__ uint4 node_of(u32 root, u32 even_columns) const {
    uint4 node{0, 0, even_columns | ((1U << job_.width) - 1) << 16, 0};
    for (int depth = 0; depth < job_.root_depth; root /= job_.outer - depth++) {
      u32 columns = node.z;
      for (u32 digit = root % (job_.outer - depth); digit > 0; --digit) columns &= columns - 1;
      const u32 queen = columns & -columns & free_squares(node, depth);
      if (queen == 0) return {};
      place(node, depth, queen);
    }
    node.w = free_squares(node, job_.root_depth);
    return node;
  }

  __device__ void push(int depth, const uint4& node) {
    const int size = __shfl_sync(kAllLanes, size_, depth);
    const u32 votes = __ballot_sync(kAllLanes, node.w != 0);
    if (node.w != 0) queues_[depth * kQueue + size + count_before_lane(votes)] = node;
    if (static_cast<int>(lane_index()) == depth) size_ += __popc(votes);
  }

  __device__ void step(int depth) {
    const int size = __shfl_sync(kAllLanes, size_, depth), lane = lane_index();
    const int kept = max(size - kLanes, 0);
    if (lane == depth) size_ = kept;
    __syncwarp();
    uint4 node = kept + lane < size ? queues_[depth * kQueue + kept + lane] : uint4{};
    __syncwarp();
    const u32 queen = node.w & -node.w;
    node.w ^= queen;
    push(depth, node);
    place(node, depth, queen);

    const int rows = job_.outer + job_.inner;
    if (depth + 1 < job_.wide_rows) {
      node.w = free_squares(node, depth + 1);
      push(depth + 1, node);
    } else if (depth + 1 < rows) {
      u32 packed[4] = {node.z >> 16};
      for (int row = 1; row <= kPackedRows; ++row)
        packed[row / 2] |= free_squares(node, rows - row) << row % 2 * 16;
      packed_.add(packed);
    } else if (queen != 0) {
      packed_.add_leaf(node.z >> 16);
    }
  }

  const Search& job_;
  const Rows& rows_;
  PackedSearch& packed_;
  uint4* queues_;
  int size_ = 0;
};

__device__ int gap_between(const Rows& rows, int one, int other) {
  return abs(rows.rising[one] - rows.rising[other]);
}

__device__ void tabulate_spared(const Rows& rows, int depth, BlockState& block) {
  for (int i = threadIdx.x; i < (kPackedRows - 2) * 64; i += blockDim.x) {
    const int left = i / 64 + 3, room = room_of(left - 1);
    const u32 queen = 1U << i % 64 / room % 16;
    u32 word = 0;
    for (int row = i % room * 2; row < min(i % room * 2 + 2, left); ++row) {
      const int gap = row == 0 ? 0 : gap_between(rows, depth - row, depth - left);
      word |= (~(queen | queen << gap | queen >> gap) & kField) << row % 2 * 16;
    }
    block.spared[left - 3][i % 64] = word;
  }
}

#ifdef __CUDACC__
__device__ void* dynamic_shared_memory() {
  extern __shared__ uint4 memory[];
  return memory;
}
#endif

__global__ void __launch_bounds__(kLanes* kMostWarps)
    search_lines(const __grid_constant__ Search job) {
  BlockState& block = *static_cast<BlockState*>(dynamic_shared_memory());
  u32* const queues = reinterpret_cast<u32*>(&block + 1);
  u32* const counters = queues + blockDim.x / kLanes * kQueueWords;
  for (u32 i = threadIdx.x; i < 256; i += blockDim.x)
    block.ranks.low[i] = job.ranks->low[i], block.ranks.high[i] = job.ranks->high[i];
  for (u32 cell = threadIdx.x; cell < job.cells; cell += blockDim.x) counters[cell] = 0;

  const int depth = job.outer + job.inner;
  const bool packs = job.wide_rows < depth;
  for (;;) {
    if (threadIdx.x == 0) {
      block.item = job.first_item + atomicAdd(job.next_item, 1U);
      block.next_root = 0;
    }
    __syncthreads();
    const u32 item = block.item, line = item / job.slices;
    if (item >= job.last_item) return;
    const Rows& rows = job.tables[line / job.lists];
    if (packs) tabulate_spared(rows, depth, block);
    __syncthreads();

    PackedSearch packed(block, queues + threadIdx.x / kLanes * kQueueWords, counters,
                        packs ? gap_between(rows, depth - 1, depth - 2) : 0);
    if (depth > 0)
      WideSearch(job, rows, packed)
          .run(job.even_columns[line % job.lists], item % job.slices, &block.next_root);
    else if (threadIdx.x == 0)
      packed.add_leaf((1U << job.width) - 1);
    const u64 leaves = warp_sum(packed.leaves());
    if (lane_index() == 0) atomicAdd(&job.leaves[line], leaves);
    __syncthreads();

    for (u32 cell = threadIdx.x; cell < job.cells; cell += blockDim.x) {
      if (counters[cell] == 0) continue;
      atomicAdd(&job.lines[u64{line} * job.cells + cell], counters[cell]);
      counters[cell] = 0;
    }
  }
}

struct Product {
  struct Colour {
    u32 cells, lists;
    const u32* lines;
    const u64* leaves;
  } colours[2];
  u32 steps, even_lists, odd_lists;
  const Tables* tables;
  const EvenList* even;
  const OddList* odd;
  u64* sums;
};

// As on the CPU, cells under 2^22 keep a sum under 2^60.
constexpr u32 kCellBits = 22;
constexpr u64 kUnsound = ~u64{0};

// A warp takes one step and one even list.
__global__ void multiply_lines(const __grid_constant__ Product job) {
  const u32 index = (blockIdx.x * blockDim.x + threadIdx.x) / kLanes;
  if (index >= job.steps * job.even_lists) return;
  const EvenList even = job.even[index % job.even_lists];
  const u32* cells[2];
  bool is_sound = true;
  for (int colour = 0; colour < 2; ++colour) {
    const Product::Colour& own = job.colours[colour];
    const u64 line = job.tables[index / job.even_lists].of[colour] * own.lists + even.line[colour];
    cells[colour] = own.lines + line * own.cells;
    u64 leaves = 0;
    for (u32 cell = lane_index(); cell < own.cells; cell += kLanes) {
      leaves += cells[colour][cell];
      is_sound &= cells[colour][cell] >> kCellBits == 0;
    }
    is_sound &= warp_sum(leaves) == own.leaves[line] || lane_index() != 0;
  }

  u64 sum = 0;
  for (u32 list = lane_index(); list < job.odd_lists; list += kLanes) {
    const OddList& odd = job.odd[list];
    sum += u64{min(even.weight, odd.weight)} * cells[0][odd.cell[0][even.is_reversed[0]]] *
           cells[1][odd.cell[1][even.is_reversed[1]]];
  }
  sum = warp_sum(sum);
  is_sound = __all_sync(kAllLanes, is_sound);
  if (lane_index() == 0) job.sums[index] = is_sound ? sum : kUnsound;
}

}  // namespace
}  // namespace nqueens::split::gpu
