// The source's folders depend on each other in one direction.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "harness/process.hpp"

namespace {

namespace fs = std::filesystem;

// A file may include only from its own folder and those before it.
constexpr std::array kFromTheBottomUp = {"support",
                                         "support/simd",
                                         "support/cli",
                                         "nqueens/core",
                                         "nqueens/solvers/rows",
                                         "nqueens/solvers/vector",
                                         "nqueens/solvers/tightest",
                                         "nqueens/solvers/split/units",
                                         "nqueens/solvers/split/kernels",
                                         "nqueens/solvers/split/counting",
                                         "nqueens/solvers/split/gpu",
                                         "nqueens/solvers/split",
                                         "nqueens/solutions",
                                         "nqueens/formats",
                                         "nqueens/run",
                                         "nqueens/ledger",
                                         "nqueens/operations",
                                         "nqueens/app",
                                         "nqueens/app/mpi",
                                         "inarow/game",
                                         "inarow/detect",
                                         "inarow/engines",
                                         "inarow/records",
                                         "inarow/app",
                                         "bindings/c",
                                         "bindings/python"};

std::ptrdiff_t level_of(const std::string& folder) {
  const auto* const found = std::find(kFromTheBottomUp.begin(), kFromTheBottomUp.end(), folder);
  EXPECT_NE(found, kFromTheBottomUp.end()) << folder;
  return found - kFromTheBottomUp.begin();
}

bool may_include(const std::string& folder, const fs::path& header) {
  const std::string other = header.parent_path();
  if (header == "nqueens/known.hpp") return level_of(folder) == level_of("nqueens/operations");
  if (header == "nqueens.h") return folder == "bindings/c";
  if (header == "nqueens/errors.hpp") return true;
  if (folder.starts_with("bindings"))
    return other.starts_with("bindings")
               ? other == folder
               : !other.ends_with("/cli") && other.find("/app") == std::string::npos;
  if (!other.starts_with("support") && *header.begin() != *fs::path(folder).begin()) return false;
  if (other == "nqueens" || other == "inarow") return true;  // the public headers
  if (other == "support/cli") return folder == other || folder.find("/app") != std::string::npos;
  if (other.starts_with("nqueens/solvers") &&
      (folder == "nqueens/run" || folder == "nqueens/ledger"))
    return false;
  return level_of(other) <= level_of(folder);
}

TEST(Layout, NoFolderIncludesALaterOne) {
  const fs::path root = fs::canonical(harness::fixture("../src"));
  int includes = 0;
  for (const auto& file : fs::recursive_directory_iterator(root)) {
    const std::string folder = file.path().parent_path().lexically_relative(root);
    std::ifstream text(file.path());
    for (std::string line; std::getline(text, line);) {
      if (line.find("HWY_TARGET ") != std::string::npos) {
        EXPECT_EQ(folder, "support/simd") << file;
      }
      if (!line.starts_with("#include \"")) continue;
      ++includes;
      EXPECT_TRUE(may_include(folder, line.substr(10, line.rfind('"') - 10)))
          << file << ": " << line;
    }
  }
  EXPECT_GT(includes, 300);
}

}  // namespace
