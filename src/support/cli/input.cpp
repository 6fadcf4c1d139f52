#include "support/cli/input.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>

#include "support/cli/interrupt.hpp"
#include "support/lines.hpp"

namespace nqueens::support::cli {

void with_input(const std::string& path,
                const std::function<void(std::istream&, const std::string& name)>& read) {
  const MayBlock reading;
  if (path == "-") return read(std::cin, "standard input");
  std::ifstream file = open_to_read(path);
  read(file, quote(path));
}

double share_read(std::istream& input, const std::string& path) {
  std::error_code no_size;
  const auto size = static_cast<double>(std::filesystem::file_size(path, no_size));
  if (no_size || path == "-") return 0;
  return input.eof() ? 1 : static_cast<double>(input.tellg()) / size;
}

}  // namespace nqueens::support::cli
