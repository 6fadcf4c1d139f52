// What a ledger can show a referee: who computed its records, and which were computed twice.
#pragma once

#include <map>
#include <set>

#include "nqueens/ledger/ledger.hpp"

namespace nqueens {

// Each holds the values of some keys of the run lines. One that a line lacks is empty.
struct Build {
  std::string version, commit, compiler;

  auto operator<=>(const Build&) const = default;
};

struct Processor {
  std::string cpu, isa;

  auto operator<=>(const Processor&) const = default;
};

struct Evidence {
  Tally counted;  // one record of each unit, and that of a count where there is one

  // Units that two runs computed, with no record against them. The seconds are the further runs'.
  Tally confirmed;
  std::map<std::string, Tally> confirmed_by;  // the method of such a run. A unit may have several
  Tally parts;                                // the spot checks that agree, and are not empty
  std::set<Unit> overruled;                   // a recount has set a record of each aside

  // Core time, of all the above.
  std::map<Build, double> builds;
  std::map<Processor, double> processors;

  std::size_t runs = 0, hosts = 0;
  std::string first_start, last_start;
};

// Whether a part found no solution, in a unit that is not known to have any. There may have been
// nothing to search, so it counts as no check.
bool is_empty(const ledger::PartRecord& part, const ledger::Ledger& ledger);

Evidence evidence_in(const ledger::Ledger& ledger);

}  // namespace nqueens
