// What one or more ledgers of one problem hold, in memory.
#pragma once

#include <cstdint>
#include <deque>
#include <istream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "nqueens/ledger/format.hpp"
#include "nqueens/run/tally.hpp"

namespace nqueens::ledger {

class Lines;

// Of each kind of fault, this many are kept to be named. The rest are counted.
constexpr std::size_t kFaultsNamed = 20;

// A record and where it was found. There may be millions, so it is kept small.
struct Entry {
  Count subtotal;
  Unit unit;
  float seconds;
  std::uint32_t run, line;

  Record record() const { return {.subtotal = subtotal, .unit = unit, .seconds = seconds}; }
};

// The records that follow one run line.
struct Run {
  std::string text;  // empty if that line is missing
  std::size_t source = 0;
};

// A file that was read.
struct Source {
  std::string name;
  std::uint64_t damaged = 0;
  std::vector<std::uint64_t> damaged_lines = {};
  std::optional<std::uint64_t> torn_at = {};  // the offset of a torn last line
  bool lacks_line_end = false;                // after a last line that is whole
};

// Two sound records that give one unit different subtotals.
struct Conflict {
  Entry first, second;
};

// The refusal of a file that ends before its header does, as an empty one too.
struct TornHeader : std::invalid_argument {
  using invalid_argument::invalid_argument;
};

class Ledger {
 public:
  // Adds a file's records. Refuses one that is not a ledger, has a newer format, or holds another
  // problem than those before it.
  void read(std::istream& in, const std::string& name);
  void read_file(const std::string& path);  // "-" is standard input

  bool has_problem() const { return !sources_.empty(); }
  const Problem& problem() const { return problem_; }
  void require(const Problem& wanted) const;  // refuses a ledger of another problem

  // The first record of each unit, in the order of the files.
  const std::deque<Entry>& entries() const { return entries_; }
  const Entry* find(Unit unit) const;

  const Tally& tally() const { return tally_; }
  bool is_complete() const { return tally_.units_done == problem_.units; }

  const std::vector<Source>& sources() const { return sources_; }
  const Run& run_of(const Entry& entry) const { return runs_[entry.run]; }
  std::string place_of(const Entry& entry) const;  // "'a.ledger' line 7"

  std::uint64_t conflict_count() const { return conflict_count_; }
  const std::vector<Conflict>& conflicts() const { return conflicts_; }

 private:
  void adopt(const Problem& problem, const std::string& name);
  void read_body(Lines& lines);
  bool take_line(const Seal& seal, const Lines& lines);
  void add(const Entry& entry);

  Problem problem_;
  std::deque<Entry> entries_;
  std::vector<std::uint32_t> slots_;  // per unit: 1 + the index of its entry, or 0
  Tally tally_;
  std::vector<Source> sources_;
  std::vector<Run> runs_;
  std::uint64_t conflict_count_ = 0;
  std::vector<Conflict> conflicts_;
};

// The job that continues or checks a ledger. Refuses one whose plan this build does not have.
Job job_for(const Ledger& ledger, CountOptions options);

}  // namespace nqueens::ledger
