#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace nqueens::support {

// Bad arguments are a plain std::invalid_argument. These tell the other kinds of error apart.
struct BadFile : std::invalid_argument {  // what a file holds
  using invalid_argument::invalid_argument;
};
struct TooLittleMemory : std::invalid_argument {
  using invalid_argument::invalid_argument;
};
struct FileFailure : std::runtime_error {  // it cannot be opened, locked, read or written
  using runtime_error::runtime_error;
};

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
