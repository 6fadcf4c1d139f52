// The options that the `bench` commands of both programs share.
#pragma once

#include "support/cli/program.hpp"
#include "support/external.hpp"
#include "support/timing.hpp"

namespace nqueens::support::cli {

// The items between commas, each once. The word "all" stands for those of `all`, if there are any.
std::vector<std::string> parse_list(std::string_view text,
                                    const std::vector<std::string_view>& all = {});

struct BenchArguments {
  std::vector<int> threads = {0};
  std::vector<std::string> isas = {"auto"};
  std::vector<External> externals;
  int repeat = Rounds().repeat;
  std::optional<double> time_limit;
  std::optional<std::string> compare;
  bool json = false, csv = false;

  // `blanks` are those that an external command may hold.
  void add_to(Command& command, std::string_view blanks);
};

}  // namespace nqueens::support::cli
