// How work ends early: it polls a token, and unwinds.
#pragma once

#include <exception>
#include <stop_token>

namespace nqueens {

// Unwinds work that was asked to stop, so that a partial sum can never pass for a subtotal.
struct Stopped : std::exception {
  const char* what() const noexcept override { return "stopped"; }
};

// Solvers call this at least every tenth of a second.
inline void poll(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Stopped();
}

}  // namespace nqueens
