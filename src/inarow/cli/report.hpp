// What selfplay prints.
#pragma once

#include "inarow/selfplay.hpp"

namespace inarow::cli {

// The speed goes to standard error, so that the same run always prints the same report.
void print_report(const Match& match, const SelfplayResult& result);

void print_json_report(const Match& match, const SelfplayResult& result, const std::string& engine,
                       bool complete);

}  // namespace inarow::cli
