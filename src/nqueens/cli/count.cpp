#include "nqueens/cli/commands.hpp"
