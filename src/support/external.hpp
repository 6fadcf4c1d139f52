// Someone else's program, as a row of a benchmark.
#pragma once

#include <cstdint>
#include <map>
#include <stop_token>
#include <string>
#include <string_view>

namespace nqueens::support {

struct External {
  std::string name;
  std::string command;  // for the shell

  // Those of its row for a request, or 0 if the command has no {threads}.
  int threads_for(int requested) const;
};

// From "NAME=COMMAND".
External parse_external(std::string_view text);

struct ExternalRun {
  double seconds = 0;  // from the start of its shell to the end
  std::string fault;   // empty if it ran well
};

// Runs the command, with each {key} of `values` filled in. It must exit with 0 and, unless `answer`
// is empty, print that whole number on either stream. A stop kills it and all that it has started.
ExternalRun run_external(const External& external,
                         const std::map<std::string, std::uint64_t>& values,
                         std::string_view answer, const std::stop_token& stop);

}  // namespace nqueens::support
