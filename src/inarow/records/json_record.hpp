#pragma once

#include <string_view>

#include "inarow/records/record.hpp"

namespace inarow {

// Reads one line that format_record() wrote, in this release or an earlier one.
Record parse_json_record(std::string_view line);

}  // namespace inarow
