// For tests that run once on each instruction set.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "support/simd/isa.hpp"

namespace harness {

// Names the instances of a test that runs on each of supported_isas().
inline std::string kernel_name(const testing::TestParamInfo<nqueens::support::Isa>& isa) {
  std::string name(isa.param.kernel);
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace harness
