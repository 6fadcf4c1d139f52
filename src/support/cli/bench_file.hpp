// The rows of a benchmark in a file: its --json, or its --csv as a spreadsheet may save it again.
#pragma once

#include "support/cli/bench_table.hpp"

namespace nqueens::support::cli {

std::string csv_cell(const Json& value);

// Gives `take` the keys of each row that --compare needs. A row has `seconds` and `spread` unless
// `ok` is false. Refuses a file that has no rows.
void read_bench_file(std::istream& input, const std::string& name, const BenchLayout& layout,
                     const std::function<void(const Json& row)>& take);

}  // namespace nqueens::support::cli
