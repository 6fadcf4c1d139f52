#include "support/build.hpp"

#include <commit.h>

namespace nqueens::support {

std::string_view version() { return NQUEENS_VERSION; }
std::string_view commit() { return NQUEENS_COMMIT; }
std::string_view commit_date() { return NQUEENS_COMMIT_DATE; }
std::string_view compiler() { return NQUEENS_COMPILER; }

}  // namespace nqueens::support
