#pragma once

#include <string_view>

namespace support {

std::string_view version();

}  // namespace support
