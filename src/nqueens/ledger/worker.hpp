// One process at work in a campaign. It appends to a ledger of its own, and a thread of its own
// follows the others' ledgers and claims. It takes no lock, and reads no other machine's clock.
#pragma once

#include <map>

#include "nqueens/ledger/writer.hpp"
#include "nqueens/run/claims.hpp"

namespace nqueens::ledger {

// A worker's claim, from the file beside its ledger. Nothing if it has ended, as far as this
// machine can tell, or the file is being written.
std::optional<Claim> claim_beside(const std::string& ledger, const Problem& problem);

// Reads what is added to the ledgers of a folder. All that it misses costs time and nothing else,
// since a total always comes from a whole reading.
class Follower {
 public:
  // From their present ends. Make it before that whole reading.
  explicit Follower(std::string folder);

  const std::string& folder() const { return folder_; }

  // Passes on the new lines of one, each without its line end.
  void read(const std::string& name, const std::function<void(std::string_view)>& on_line);
  bool knows(const std::string& name) const { return offsets_.contains(name); }

 private:
  std::string folder_;
  std::map<std::string, std::uint64_t> offsets_;
};

// Workers with the same problem and `kind` share their work.
struct Assignment {
  Problem problem;
  std::string kind;  // kCounting, kRecounting, or an audit's method and what else it needs
  RunLine line;
  std::vector<double> costs;  // by item, and 0 for one that is not wanted
  Unit batch = 1;
  int threads = 1;
  std::vector<Gpu> gpus = {};
};

struct Origin {
  bool is_own = true;
  bool is_first = true;  // of its item
};

// Never two calls at once. They hear of wanted items only.
struct Listeners {
  std::function<void(const Record&, Origin)> on_record = {};
  std::function<void(const PartRecord&, Origin)> on_part = {};
  AdvanceSink on_advance = {};
  Warn on_warning = {};
};

// Where a round of work gets its items and leaves its results, from any threads.
struct ItemQueue {
  UnitSource next;
  RecordSink keep_record;
  std::function<void(const PartRecord&)> keep_part;
  AdvanceSink advance;
};

// It works until the queue has no next item. Another follows if a dead worker leaves some.
using Round = std::function<void(const ItemQueue&, const std::stop_token&)>;

// Returns when every item is done by some worker, or after a stop. Its own are then on the disk.
void work_in_campaign(Follower& follower, const Assignment& assignment, const Round& round,
                      const Listeners& listeners, const std::stop_token& stop);

}  // namespace nqueens::ledger
