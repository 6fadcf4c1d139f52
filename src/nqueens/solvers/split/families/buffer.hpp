#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace nqueens::split {

// Aligns to a cache line, and leaves new elements unset: pages that are never written cost nothing.
template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

  T* allocate(std::size_t n) {
    void* memory = ::operator new(n * sizeof(T), alignment(n));
    // The joins read large buffers at random. It is only advice, so a refusal does no harm.
    if (is_large(n)) madvise(memory, n * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }

  void deallocate(T* memory, std::size_t n) { ::operator delete(memory, alignment(n)); }

  template <class U>
  void construct(U* place) {
    ::new (place) U;
  }

  bool operator==(const BufferAllocator&) const = default;

 private:
  static constexpr std::size_t kCacheLine = 64, kHugePage = 2 << 20;

  static bool is_large(std::size_t n) { return n * sizeof(T) >= 2 * kHugePage; }
  static std::align_val_t alignment(std::size_t n) {
    return std::align_val_t{is_large(n) ? kHugePage : kCacheLine};
  }
};

template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

// Makes room for `size` elements. The old ones may be lost.
template <class T>
T* make_room(Buffer<T>& buffer, std::size_t size) {
  if (buffer.size() < size) {
    buffer = Buffer<T>();
    buffer.resize(size + size / 16);
  }
  return buffer.data();
}

template <class... Vectors>
std::size_t bytes_of(const Vectors&... vectors) {
  return (... + (vectors.capacity() * sizeof(typename Vectors::value_type)));
}

}  // namespace nqueens::split
