// Counts a board as one worker of a campaign.
#pragma once

#include "nqueens/operations/count.hpp"

namespace nqueens {

// Works until the folder holds every unit, and judges the total. Throws Stopped while it reads.
void count_in_campaign(const Board& board, const CountRequest& request, CountReport& report);

}  // namespace nqueens
