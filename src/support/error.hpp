#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace support {

// Refuses bad input. The message is one line that names the cause and the way out.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw std::invalid_argument(fmt::format(message, std::forward<Args>(args)...));
}

// A user's text made fit for a one-line message: in quotes, shortened, control bytes escaped.
std::string quote(std::string_view text);

}  // namespace support
