// Games as JSON Lines.
#pragma once

#include <string_view>

#include "inarow/selfplay.hpp"

namespace inarow {

// As selfplay(), and it gives `write` the records in order, some whole lines at a time.
SelfplayResult record_games(const Match& match, std::uint64_t games, const SelfplayOptions& options,
                            const std::function<void(std::string_view)>& write);

}  // namespace inarow
