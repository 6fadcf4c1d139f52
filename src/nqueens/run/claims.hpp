// How workers that share no server divide some items, which are units or the parts of an audit.
//
// Now and then a worker looks at what the others have finished and claimed, and publishes a claim
// of its own: about what it will get through in two such pauses. A claim is advice. If two workers
// miss each other's, an item is done twice, and nothing else follows.
//
// This is the policy alone. It touches no file and no clock, so a simulation can run it as it is.
#pragma once

#include <deque>
#include <memory>
#include <random>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "nqueens/run/share.hpp"

namespace nqueens {

struct Claim {
  std::uint64_t beat = 0;  // rises with each look: the sign of life
  double lease = 0;        // seconds without a new beat, after which its worker counts as dead
  double pace = 0;         // cost for each second, or 0 while that is not known
  std::vector<UnitRange> items = {};
};

class Claimant {
 public:
  // `costs` is by item, and must outlive it. An item of cost 0 is not wanted. `batch` is the
  // plan's.
  Claimant(std::span<const double> costs, Unit batch, int threads, std::uint64_t seed);

  struct Sighting {
    std::uint64_t worker = 0;
    std::shared_ptr<const Claim> claim;  // null if it could not be read this time
  };

  struct Look {
    double now = 0, seconds = 0;  // when it began, on this worker's steady clock, and its length
    std::span<const Sighting> others = {};
    bool is_hungry = false;  // a thread is waiting for an item
  };

  struct Decision {
    Claim claim;
    double pause = 0;                      // until the next look, unless the queue runs dry first
    std::vector<std::uint64_t> dead = {};  // workers whose lease is over
  };

  // After note_done() for all that the look has found.
  Decision decide(const Look& look);

  // The next item of the claim. It stays claimed until finish().
  std::optional<Unit> take();
  bool has_queue() const { return !queue_.empty(); }

  // By this worker, and by any. Each returns whether the item was still to do.
  bool finish(Unit item);
  bool note_done(Unit item);

  bool is_wanted(Unit item) const { return item < costs_.size() && costs_[item] > 0; }
  bool is_left(Unit item) const { return is_wanted(item) && !done_.has(item); }
  bool is_all_done() const { return items_left_ == 0; }

 private:
  class Bits {
   public:
    explicit Bits(std::size_t size) : words_(size / 64 + 1) {}

    bool has(Unit item) const { return words_[item / 64] >> item % 64 & 1; }
    void add(UnitRange range);
    Unit find(bool value, Unit from, Unit end) const;  // `end` if there is none

   private:
    std::vector<std::uint64_t> words_;
  };

  struct Other {
    std::shared_ptr<const Claim> claim;
    double changed_at = 0;
    std::uint64_t listed_in = 0;  // the beat of our last look that found it
  };

  struct Finished {
    double at;
    Unit item;
  };

  // What to add to the queue.
  struct Want {
    double cost = 0, largest = 0;  // of the whole queue, and of an item that would end in time
    std::size_t items = 0;         // at least, whatever they cost
    bool is_late = false;
  };

  double pace() const { return paced_seconds_ > 0 ? paced_cost_ / paced_seconds_ : 0; }
  void measure(const Look& look);
  double heed_others(const Look& look, Bits& taken, std::vector<std::uint64_t>& dead);
  void fill_queue(Bits& taken, const Want& want);
  std::vector<UnitRange> free_stretches(const Bits& taken) const;
  void choose_stretch(std::vector<UnitRange>& stretches, const Want& want);
  std::vector<UnitRange> held() const;

  std::span<const double> costs_;
  Unit block_;
  std::mt19937_64 random_;

  Bits done_;
  Unit items_left_ = 0;
  double cost_left_ = 0, largest_cost_ = 0;
  std::unordered_map<std::uint64_t, Other> others_;

  std::deque<Unit> queue_;
  std::set<Unit> in_flight_;
  std::deque<Finished> finished_;
  Unit next_ = 0, end_ = 0;  // the rest of the stretch that the queue came from
  std::size_t burst_;        // items for a hungry worker

  std::uint64_t beat_ = 0;
  double looked_at_ = 0, active_at_ = 0, pause_ = 0;
  std::deque<double> look_seconds_;  // of the last few
  std::vector<Unit> newly_finished_;
  bool was_busy_ = false;
  double paced_cost_ = 0, paced_seconds_ = 0;
};

}  // namespace nqueens
