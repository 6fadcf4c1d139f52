#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "support/isa.hpp"

namespace harness {

// Names the instances of a test that runs on each of support::supported_isas().
inline std::string kernel_name(const testing::TestParamInfo<support::Isa>& isa) {
  std::string name(isa.param.kernel);
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace harness
