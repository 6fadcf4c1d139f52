// The way into a fuzz target: from libFuzzer, or else with each file of a folder.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/target.hpp"

#ifdef NQUEENS_FUZZ

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz(std::string(data, data + size));
  return 0;
}

#else

int main(int argc, char** argv) {
  require(argc == 2 && !std::filesystem::is_empty(argv[1]));
  for (const auto& file : std::filesystem::directory_iterator(argv[1])) {
    std::fprintf(stderr, "%s\n", file.path().c_str());
    std::ostringstream content;
    content << std::ifstream(file.path(), std::ios::binary).rdbuf();
    fuzz(content.str());
  }
}

#endif
