// Settings for the property tests.
#pragma once

#include <array>
#include <random>

#include "inarow/rules.hpp"

namespace inarow {

inline Rules random_rules(std::mt19937_64& random) {
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  const int side = std::array{4, 8, 16, 32}[random() % 4];
  return {up_to(side), up_to(side), up_to(random() % 8 == 0 ? 32 : 8), Rule(random() % 2)};
}

}  // namespace inarow
