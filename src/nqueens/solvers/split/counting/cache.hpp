// The cache in which all threads share the tiles.
#pragma once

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

  // A key always goes with the same type of value, which has a method bytes(). Throws Stopped.
  template <class Value, class Build>
  std::shared_ptr<const Value> get(const Key& key, Build build, const std::stop_token& stop) {
    Entries evicted;  // freed after the lock is
    std::unique_lock lock(mutex_);
    for (auto found = index_.find(key); found != index_.end(); found = index_.find(key)) {
      if (found->second->value) {
        entries_.splice(entries_.begin(), entries_, found->second);
        return std::static_pointer_cast<const Value>(found->second->value);
      }
      poll(stop);
      built_.wait(lock);
    }
    const auto entry = entries_.insert(entries_.begin(), {key, nullptr, 0});
    index_.emplace(key, entry);
    lock.unlock();

    std::shared_ptr<const Value> value;
    try {
      value = std::make_shared<const Value>(build());
    } catch (...) {
      lock.lock();
      drop(entry, evicted);
      built_.notify_all();
      throw;
    }
    lock.lock();
    entry->value = value;
    entry->bytes = value->bytes() + kBookkeeping;
    bytes_ += entry->bytes;
    evict(evicted);
    built_.notify_all();
    return value;
  }

 private:
  static constexpr std::size_t kBookkeeping = 512;

  struct Entry {
    Key key;
    std::shared_ptr<const void> value;  // none while it is being built
    std::size_t bytes;

    bool is_in_use() const { return value.use_count() != 1; }
  };
  using Entries = std::list<Entry>;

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
