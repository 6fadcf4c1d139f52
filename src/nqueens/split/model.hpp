// Rough sizes and times of the split solver's work, without doing any. No count depends on them.
#pragma once

namespace nqueens::split {

enum class Method { kDense, kSparse };

// How to join the colour with more queens. The other is always joined densely.
Method method_for(int n, int heavy_queens, bool has_vector_popcount);

// The expected placements in a list of an open board.
double list_length(int n, int queens);

// The expected seconds for one row colouring with k black queens on even rows, over a table of so
// many even and odd lists.
double step_seconds(int n, int k, double even_lists, double odd_lists);

}  // namespace nqueens::split
