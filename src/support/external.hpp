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
  double seconds = 0;   // from the start of its shell to the end
  std::string output;   // its standard output, or at least the last MiB
  std::string failure;  // empty if it exited with 0
};

// Runs the command, with each {key} of `values` filled in. A stop kills its process group.
ExternalRun run_external(const External& external,
                         const std::map<std::string, std::uint64_t>& values,
                         const std::stop_token& stop);

// What a program said last, for a message.
std::string last_words(std::string_view output);

}  // namespace nqueens::support
