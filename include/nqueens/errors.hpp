// The exceptions of both libraries.
#pragma once

#include <stdexcept>
#include <string>

// A bad argument is a plain std::invalid_argument. These tell the other kinds of error apart.
namespace nqueens {

/// A file holds something else than it should, such as the ledger of another board.
struct BadFile : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

/// The work needs more memory than it may use. None of it has been done.
struct TooLittleMemory : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

/// A file cannot be opened, locked, read or written.
struct FileFailure : std::runtime_error {
  explicit FileFailure(const std::string& message, int number = 0)
      : runtime_error(message), error_number(number) {}

  int error_number;  ///< the system's errno, or 0
};

/// A GPU has failed, and no other device is left to do its work. What was finished is kept.
struct DeviceFailure : std::runtime_error {
  using runtime_error::runtime_error;
};

/// A check has rejected a total: it is not the published one, or a ledger's records disagree.
struct Mismatch : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace nqueens
