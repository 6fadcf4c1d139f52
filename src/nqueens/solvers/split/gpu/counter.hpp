// Counts the units of an open board on a GPU.
#pragma once

#include "nqueens/solvers/split/counting/walker.hpp"
#include "nqueens/solvers/split/gpu/search.hpp"

namespace nqueens::split {

// What a GPU needs to know to count these even lists on these steps.
gpu::StripeOrder order_stripe(const BoardState& shared, const Layout& layout,
                              std::span<const Step> steps, ListRange lists);

// `shared` must outlive it. A stripe has about so many cells in all its tables.
std::unique_ptr<Device> open_gpu(const BoardState& shared, int gpu,
                                 std::size_t stripe_cells = 1 << 24);

}  // namespace nqueens::split
