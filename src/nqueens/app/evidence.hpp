// A count and its evidence in the words of a paper, with a line for each sentence.
#pragma once

#include "nqueens/app/report.hpp"
#include "nqueens/operations/evidence.hpp"

namespace nqueens::app {

std::string tell_total(const ledger::Problem& problem, const Total& total,
                       const Evidence& evidence);
std::string tell_evidence(const ledger::Problem& problem, const Evidence& evidence);

Json& add_keys(Json& json, const Evidence& evidence);

}  // namespace nqueens::app
