// Decides which items a worker claims next, and how long it waits before it looks again.
#include "nqueens/run/claims.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace nqueens {
namespace {

// A steady pause is this many times as long as a look, so looking takes a small share of the time.
// Near the end it shrinks with the time left, so that all workers end together.
constexpr double kLooksPerSteadyPause = 300, kLooksPerShortestPause = 20, kPausesLeft = 5;
constexpr double kShortestPause = 0.02, kShortestSteadyPause = 0.25, kUnhurriedPause = 30;

constexpr double kShortestLease = 5, kPausesPerLease = 2, kLeaseOfUnreadable = 60;

// A finished item stays claimed until its record has reached the file server.
constexpr double kSecondsToPublish = 3;

constexpr double kPaceMemory = 0.9;  // for each look that follows some finished work
constexpr std::size_t kLooksRemembered = 3, kLargestBurst = 4096;
constexpr Unit kMostBlocks = 8192;
constexpr int kLateDraws = 16;

}  // namespace

void Claimant::Bits::add(UnitRange range) {
  for (Unit word = range.first / 64; word <= range.last / 64 && word < words_.size(); ++word) {
    const Unit low = std::max(range.first, 64 * word) % 64;
    const Unit high = std::min(range.last, 64 * word + 63) % 64;
    words_[word] |= ~std::uint64_t{0} >> (63 - high + low) << low;
  }
}

Unit Claimant::Bits::find(bool value, Unit from, Unit end) const {
  for (; from < end; from = from / 64 * 64 + 64)
    if (const std::uint64_t rest = (value ? words_[from / 64] : ~words_[from / 64]) >> from % 64)
      return std::min<Unit>(end, from + std::countr_zero(rest));
  return end;
}

Claimant::Claimant(std::span<const double> costs, Unit batch, int threads, std::uint64_t seed)
    : costs_(costs),
      block_(std::max(batch, static_cast<Unit>(costs.size() / kMostBlocks))),
      random_(seed),
      done_(costs.size()),
      burst_(threads) {
  for (Unit item = 0; item < costs.size(); ++item) {
    if (!is_wanted(item)) done_.add({item, item});
    items_left_ += is_wanted(item);
    cost_left_ += costs[item];
    largest_cost_ = std::max(largest_cost_, costs[item]);
  }
}

bool Claimant::note_done(Unit item) {
  if (!is_left(item)) return false;
  done_.add({item, item});
  --items_left_;
  cost_left_ = std::max(0.0, cost_left_ - costs_[item]);
  return true;
}

std::optional<Unit> Claimant::take() {
  if (queue_.empty()) return std::nullopt;
  const Unit item = *in_flight_.insert(queue_.front()).first;
  queue_.pop_front();
  return item;
}

bool Claimant::finish(Unit item) {
  in_flight_.erase(item);
  newly_finished_.push_back(item);
  return note_done(item);
}

Claimant::Decision Claimant::decide(const Look& look) {
  measure(look);
  Decision decision;
  Bits taken = done_;
  const double all_paces = pace() + heed_others(look, taken, decision.dead);
  // Of two that claim an item, the first to notice gives way. If both do, it is free again.
  std::erase_if(queue_, [&taken](Unit item) { return taken.has(item); });

  // The least of a few, since a look may have been held up by something else.
  const double one_look = std::ranges::min(look_seconds_);
  const double time_left = pace() > 0 ? cost_left_ / all_paces : INFINITY;
  const double unhurried = pace() > 0 ? std::min(time_left / 1000, kUnhurriedPause) : 0;
  const double steady =
      std::max({kLooksPerSteadyPause * one_look, kShortestSteadyPause, unhurried});
  pause_ = std::max({std::min(steady, time_left / kPausesLeft), kLooksPerShortestPause * one_look,
                     kShortestPause});
  const double own_share = pace() > 0 ? time_left * pace() : INFINITY;
  fill_queue(taken, {.cost = 2 * pause_ * pace(),
                     .largest = own_share / 2,
                     .items = look.is_hungry ? burst_ : 0,
                     .is_late = time_left < 8 * steady || own_share < 8 * largest_cost_});

  was_busy_ = !queue_.empty() || !in_flight_.empty();
  // One that only waits, for a long item or for the others, looks less and less often.
  const double backed_off =
      std::min((look.now - active_at_) / 8, std::max(steady, kUnhurriedPause));
  decision.pause = std::max(pause_, backed_off);
  decision.claim = {beat_, kShortestLease + kPausesPerLease * decision.pause, pace(), held()};
  return decision;
}

void Claimant::measure(const Look& look) {
  const double elapsed = look.now - looked_at_;
  // The pace has promised too little if the last items went at once.
  const bool is_soon = look.is_hungry && was_busy_ && elapsed < pause_ / 4;
  if (beat_++ == 0)
    active_at_ = look.now;
  else
    burst_ = is_soon ? std::min(2 * burst_, kLargestBurst) : 1;
  looked_at_ = look.now;
  look_seconds_.push_back(look.seconds);
  if (look_seconds_.size() > kLooksRemembered) look_seconds_.pop_front();

  if (!newly_finished_.empty()) {
    active_at_ = look.now;
    paced_cost_ *= kPaceMemory;
    paced_seconds_ *= kPaceMemory;
  }
  if (was_busy_) paced_seconds_ += elapsed;
  for (const Unit item : newly_finished_) {
    paced_cost_ += costs_[item];
    finished_.push_back({look.now, item});
  }
  newly_finished_.clear();
  while (!finished_.empty() && look.now - finished_.front().at > kSecondsToPublish)
    finished_.pop_front();
}

// Returns the sum of their paces. A lease runs on our own clock, from when we first saw the beat.
double Claimant::heed_others(const Look& look, Bits& taken, std::vector<std::uint64_t>& dead) {
  double paces = 0;
  for (const auto& [worker, claim] : look.others) {
    Other& other = others_.try_emplace(worker, Other{nullptr, look.now}).first->second;
    if (claim && (!other.claim || claim->beat != other.claim->beat)) other = {claim, look.now};
    other.listed_in = beat_;
    if (look.now - other.changed_at > (other.claim ? other.claim->lease : kLeaseOfUnreadable)) {
      dead.push_back(worker);
    } else if (other.claim) {
      for (const UnitRange& range : other.claim->items) taken.add(range);
      paces += other.claim->pace > 0 ? other.claim->pace : pace();
    }
  }
  std::erase_if(others_, [this](const auto& other) { return other.second.listed_in != beat_; });
  return paces;
}

void Claimant::fill_queue(Bits& taken, const Want& want) {
  double queued = 0;
  for (const Unit item : queue_) queued += costs_[item];
  // It has slowed down, or others have joined.
  while (pace() > 0 && queue_.size() > want.items &&
         queued - costs_[queue_.back()] / 2 > 2 * want.cost) {
    queued -= costs_[queue_.back()];
    if (queue_.back() + 1 == next_) --next_;
    queue_.pop_back();
  }
  for (const Unit item : queue_) taken.add({item, item});
  for (const Unit item : in_flight_) taken.add({item, item});

  if (want.is_late) end_ = next_;
  std::optional<std::vector<UnitRange>> stretches;
  while (queue_.size() < want.items || queued < want.cost) {
    if (next_ >= end_ || taken.has(next_) || costs_[next_] > want.largest) {
      if (!stretches) stretches = free_stretches(taken);
      if (stretches->empty()) return;
      choose_stretch(*stretches, want);
    }
    if (queue_.size() >= want.items && queued + costs_[next_] / 2 > want.cost) return;
    queued += costs_[next_];
    taken.add({next_, next_});
    queue_.push_back(next_++);
  }
}

// Neighbours are quicker to count together, but only within a block.
std::vector<UnitRange> Claimant::free_stretches(const Bits& taken) const {
  const auto size = static_cast<Unit>(costs_.size());
  std::vector<UnitRange> stretches;
  for (Unit first = 0, end = 0; (first = taken.find(false, end, size)) < size;) {
    end = taken.find(true, first, std::min(size, (first / block_ + 1) * block_));
    stretches.push_back({first, end - 1});
  }
  return stretches;
}

// At random, so that workers who look at the same time seldom meet. Late in the work it starts
// from the largest of some items that would end in time, or else from the smallest.
void Claimant::choose_stretch(std::vector<UnitRange>& stretches, const Want& want) {
  std::size_t chosen = 0;
  double best = -std::numeric_limits<double>::infinity();
  for (int draw = 0; draw < (want.is_late ? kLateDraws : 1); ++draw) {
    const std::size_t index = random_() % stretches.size();
    const auto [first, last] = stretches[index];
    const Unit start = want.is_late ? first + random_() % (last - first + 1) : first;
    const double merit = costs_[start] <= want.largest ? costs_[start] : -costs_[start];
    if (merit <= best) continue;
    best = merit;
    chosen = index;
    next_ = start;
  }
  UnitRange& stretch = stretches[chosen];
  end_ = stretch.last + 1;
  if (next_ > stretch.first) {
    stretch.last = next_ - 1;
  } else {
    stretch = stretches.back();
    stretches.pop_back();
  }
}

std::vector<UnitRange> Claimant::held() const {
  std::vector<Unit> items(queue_.begin(), queue_.end());
  items.insert(items.end(), in_flight_.begin(), in_flight_.end());
  for (const Finished& finished : finished_) items.push_back(finished.item);
  std::ranges::sort(items);
  std::vector<UnitRange> ranges;
  for (const Unit item : items) {
    if (ranges.empty() || item > ranges.back().last + 1) ranges.push_back({item, item});
    ranges.back().last = item;
  }
  return ranges;
}

}  // namespace nqueens
