// Refuses bad input, in one line that is safe to print.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "nqueens/errors.hpp"

namespace nqueens::support {

using nqueens::BadFile, nqueens::FileFailure, nqueens::TooLittleMemory;

// The message is one line that names the cause and the way out. In a library it names no flag.
template <class Error = std::invalid_argument, class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

// A user's text with its control bytes escaped.
std::string printable(std::string_view text);

// The same made fit for a one-line message: in quotes, and shortened.
std::string quote(std::string_view text);

}  // namespace nqueens::support
