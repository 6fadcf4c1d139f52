#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "nqueens/core/stop.hpp"

namespace nqueens::split {

// Keeps the values that were used last, within a budget of bytes, for all threads. Each value is
// built once, by the first thread that wants it, and stays for as long as any thread holds it.
template <class Key>
class Cache {
 public:
  void set_budget(std::size_t bytes) { budget_ = bytes; }
  std::size_t budget() const { return budget_; }

  // A key always goes with the same type of value, which has a method bytes().
  //
  // A value that is too large for a thread's own memory names the `room` that building it takes.
  // It waits until the budget has that room, or until no other such value is held. So a thread may
  // hold only one of them, and must get it first. Throws Stopped.
  template <class Value, class Build>
  std::shared_ptr<const Value> get(const Key& key, std::size_t room, Build build,
                                   const std::stop_token& stop) {
    Entries evicted;  // freed after the lock is
    std::unique_lock lock(mutex_);
    while (true) {
      const auto found = index_.find(key);
      if (found == index_.end() && may_build(room)) break;
      if (found != index_.end() && found->second->value) {
        entries_.splice(entries_.begin(), entries_, found->second);
        return std::static_pointer_cast<const Value>(found->second->value);
      }
      poll(stop);
      built_.wait_for(lock, kPause);
    }
    const auto entry = entries_.insert(entries_.begin(), {key, nullptr, room, room > 0});
    index_.emplace(key, entry);
    bytes_ += room;
    evict(evicted);
    lock.unlock();

    evicted.clear();
    std::shared_ptr<const Value> value;
    try {
      value = std::make_shared<const Value>(build());
    } catch (...) {
      lock.lock();
      drop(entry, evicted);
      throw;
    }
    lock.lock();
    entry->value = value;
    entry->bytes = value->bytes() + kBookkeeping;
    bytes_ = bytes_ - room + entry->bytes;
    evict(evicted);
    built_.notify_all();
    return value;
  }

 private:
  static constexpr std::size_t kBookkeeping = 512;
  static constexpr std::chrono::milliseconds kPause{10};  // nobody tells when a value is let go

  struct Entry {
    Key key;
    std::shared_ptr<const void> value;  // none while it is being built
    std::size_t bytes;
    bool is_large;

    bool is_in_use() const { return value.use_count() != 1; }
  };
  using Entries = std::list<Entry>;

  // It evicts nothing, so a thread that must wait leaves the others their values.
  bool may_build(std::size_t room) const {
    if (room == 0) return true;
    bool holds_large = false;
    for (const Entry& entry : entries_) {
      if (!entry.is_in_use()) continue;
      room += entry.bytes;
      holds_large |= entry.is_large;
    }
    return room <= budget_ || !holds_large;
  }

  void evict(Entries& evicted) {
    for (auto after = entries_.end(); after != entries_.begin() && bytes_ > budget_;) {
      if (std::prev(after)->is_in_use())
        --after;
      else
        drop(std::prev(after), evicted);
    }
  }

  void drop(typename Entries::iterator entry, Entries& evicted) {
    bytes_ -= entry->bytes;
    index_.erase(entry->key);
    evicted.splice(evicted.end(), entries_, entry);
  }

  std::mutex mutex_;
  std::condition_variable built_;
  std::size_t budget_ = 0, bytes_ = 0;
  Entries entries_;  // the last used first
  std::map<Key, typename Entries::iterator> index_;
};

}  // namespace nqueens::split
