#pragma once

#include <string_view>

namespace nqueens {

// Refuses a device that this build cannot count on. It serves "auto" and "cpu".
void require_device(std::string_view name);

}  // namespace nqueens
