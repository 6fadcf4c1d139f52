#include "support/version.hpp"

namespace support {

std::string_view version() { return NQUEENS_VERSION; }

}  // namespace support
