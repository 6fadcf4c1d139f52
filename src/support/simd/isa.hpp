// The instruction sets of this CPU, and the choice of one.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace nqueens::support {

// One build of the vector kernels that this CPU can run. It is a value that each job carries, so
// two jobs in one process may use different instruction sets.
struct Isa {
  std::string_view family;  // what --isa takes and results report
  std::string_view kernel;  // tells the builds of one family apart
  std::int64_t target;      // Highway's bit for it
};

// "auto", and every family, whether this CPU has it or not.
std::vector<std::string_view> isa_names();

// Best first. The last is always "scalar".
std::vector<Isa> supported_isas();

// The best build of a family, or of all for "auto". Refuses one that is unknown or missing here.
Isa choose_isa(std::string_view family);

}  // namespace nqueens::support
