// Runs a plan's units on oneTBB. Every solver, and every rank of a cluster, goes through here.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stop_token>

#include "nqueens/core/plan.hpp"

namespace nqueens {

// A finished unit.
struct Record {
  Count subtotal = 0;
  Unit unit = 0;
  double seconds = 0;  // of all the threads that worked on it
};

// Gives the next unit, or nothing when there are no more. Never called by two threads at once.
using UnitSource = std::function<std::optional<Unit>()>;

// Takes each finished unit, from any thread but never from two at once.
using RecordSink = std::function<void(const Record&)>;

// About this much more of an unfinished unit is done, from 0 to 1.
struct Advance {
  Unit unit = 0;
  double share = 0;
};

// Called as a RecordSink is, and never at the same time.
using AdvanceSink = std::function<void(const Advance&)>;

// Hands out `units` in order. They must outlive it.
UnitSource each_of(std::span<const Unit> units);

// Calls `task` on that many threads. Its token asks for a stop also once one of them has thrown,
// and any exception but Stopped is thrown again here.
void run_on_each_thread(int threads, const std::function<void(const std::stop_token&)>& task,
                        const std::stop_token& stop);

enum class Method { kCount, kRecount };

// Counts units until the source is dry or a stop is requested. Only whole units reach the sink,
// so the caller learns from them whether all was done. An exception from the plan, the source or
// the sink stops the other threads, and is thrown again here.
void run_units(const Plan& plan, int threads, const UnitSource& source, const RecordSink& sink,
               const std::stop_token& stop, const AdvanceSink& on_advance = {},
               Method method = Method::kCount);

}  // namespace nqueens
