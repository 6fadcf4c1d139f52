// What every call from C goes through: its structs come in, and its errors go out.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <mutex>
#include <span>
#include <stop_token>
#include <string>

#include "nqueens/time_limit.hpp"
#include "support/error.hpp"

#pragma GCC visibility push(default)
#include "nqueens.h"
#pragma GCC visibility pop

namespace nqueens::c {

// Runs `body`, and turns what it throws into a code and a message. Only the unwinding of a thread
// that pthread_cancel ends comes through.
nqueens_code guard(nqueens_code (*body)(const void*), const void* closure);

template <class Body>
nqueens_code guard(const Body& body) {
  return guard([](const void* closure) { return (*static_cast<const Body*>(closure))(); }, &body);
}

template <class T>
T* required(T* pointer, std::string_view name) {
  if (pointer == nullptr) support::refuse("the pointer `{}` is NULL", name);
  return pointer;
}

template <class T>
std::span<T> items(T* first, std::size_t count, std::string_view name) {
  return {count == 0 ? first : required(first, name), count};
}

// Where each struct ended in its first release, which no program can know less of. A struct may
// only gain fields at its end, with 0 for the old behaviour, and must not end in padding: a program
// leaves that unset.
#define NQUEENS_END_OF(type, field) (offsetof(type, field) + sizeof(type::field))
constexpr std::size_t first_size(const nqueens_options*) {
  return NQUEENS_END_OF(nqueens_options, memory);
}
constexpr std::size_t first_size(const nqueens_board*) {
  return NQUEENS_END_OF(nqueens_board, blocked_count);
}
constexpr std::size_t first_size(const nqueens_match*) {
  return NQUEENS_END_OF(nqueens_match, seed);
}
constexpr std::size_t first_size(const nqueens_outcomes*) {
  return NQUEENS_END_OF(nqueens_outcomes, moves);
}
constexpr std::size_t first_size(const nqueens_buffers*) {
  return NQUEENS_END_OF(nqueens_buffers, results);
}
constexpr std::size_t first_size(const nqueens_forecast*) {
  return NQUEENS_END_OF(nqueens_forecast, units_total);
}
constexpr std::size_t first_size(const nqueens_standing*) {
  return NQUEENS_END_OF(nqueens_standing, seconds_left);
}
constexpr std::size_t first_size(const nqueens_sample*) {
  return NQUEENS_END_OF(nqueens_sample, unit_count);
}
constexpr std::size_t first_size(const nqueens_findings*) {
  return NQUEENS_END_OF(nqueens_findings, seed);
}
#undef NQUEENS_END_OF

// The bytes of a struct that both sides know.
template <class Struct>
std::size_t common_size(const Struct* given, std::string_view name) {
  if (required(given, name)->struct_size < first_size(given))
    support::refuse("the struct_size of `{}` is {}; set it to the struct's sizeof", name,
                    given->struct_size);
  return std::min(given->struct_size, sizeof(Struct));
}

// A program that was compiled against a later header may pass more, as long as it is unset.
template <class Struct>
Struct read(const Struct* given, std::string_view name) {
  Struct known{};
  const std::size_t size = common_size(given, name);
  std::memcpy(&known, given, size);
  const std::span bytes(reinterpret_cast<const char*>(given), given->struct_size);
  if (std::ranges::any_of(bytes.subspan(size), std::identity()))
    support::refuse("`{}` sets a field that only a later library knows", name);
  return known;
}

// Sets the fields that both sides know. common_size() has accepted `given`.
template <class Struct>
void write(Struct* given, Struct value) {
  value.struct_size = given->struct_size;
  std::memcpy(given, &value, std::min(given->struct_size, sizeof value));
}

// A call's options, and the link between its work and its callbacks.
class Call {
 public:
  explicit Call(const nqueens_options* given)
      : options(given != nullptr ? read(given, "options") : nqueens_options{}) {}

  const nqueens_options options;

  static std::string or_auto(const char* name) { return name != nullptr ? name : "auto"; }

  // For the work, on any thread.
  std::stop_token stop() const { return source_.get_token(); }
  void reach(double fraction) { fraction_ = fraction; }
  std::mutex& callbacks() { return callbacks_; }

  // `work` returns whether it has finished. It gets another thread, so that this one can tell the
  // progress, and can be cancelled without unwinding through oneTBB.
  nqueens_code run(const std::function<bool()>& work, bool work_keeps_time = false);

  // Empty for none.
  std::optional<TimeLimit::Seconds> time_limit() const;

 private:
  void tell(double fraction);

  std::stop_source source_;
  bool is_cancelled_ = false;  // by the callback
  std::atomic<double> fraction_ = 0;
  std::mutex callbacks_;
};

}  // namespace nqueens::c
