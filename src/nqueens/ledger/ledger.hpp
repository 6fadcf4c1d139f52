// What one or more ledgers of one problem hold, in memory.
#pragma once

#include <cstdint>
#include <deque>
#include <istream>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "nqueens/ledger/format.hpp"
#include "nqueens/ledger/run_line.hpp"
#include "nqueens/run/tally.hpp"

namespace nqueens::ledger {

class LineScanner;

// Of each kind of fault, this many are named. The rest are counted.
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
  RunLine line;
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

// How much of its plan, or of a share, a ledger holds.
struct Coverage {
  Tally tally;
  Unit units = 0;

  bool is_complete() const { return tally.units_done == units; }
};

// The refusal of a file that ends before its header does, as an empty one too.
struct TornHeader : support::BadFile {
  using BadFile::BadFile;
};

class Ledger {
 public:
  // Adds a file's records. Refuses one that is not a ledger, has a newer format, or holds another
  // problem than those before it. `on_record` gets each sound one, copies too. Throws Stopped.
  using OnRecord = std::function<void(const Entry&)>;
  void read(std::istream& in, const std::string& name, const std::stop_token& stop = {},
            const OnRecord& on_record = {});

  // As if the last file had this header, or went on with this line.
  void adopt(const Problem& problem, const std::string& name);
  void add(const RunLine& line);
  Entry add(const Record& record, std::uint64_t line = 0);

  bool has_problem() const { return !sources_.empty(); }
  const Problem& problem() const { return problem_; }
  void require(const Problem& wanted) const;  // refuses a ledger of another problem

  // In the order of the files: the first record of each unit, and those of other runs that agree.
  const std::deque<Entry>& entries() const { return entries_; }
  const Entry* find(Unit unit) const;  // the first

  // A unit's entries, and then its records that are in conflict with them.
  std::vector<Entry> records_of(Unit unit) const;

  // Whether it has this very record, as that run made it. A second computation is no copy.
  bool has_copy_of(const Entry& entry, const RunLine& line) const;

  // The spot checks, each with its line.
  const std::map<PartRecord, Run>& parts() const { return parts_; }

  // Whether it holds a conflict, or a part whose two sums differ.
  bool is_disputed() const;

  const Tally& tally() const { return tally_; }
  Coverage coverage() const { return {tally_, problem_.units}; }
  bool is_complete() const { return tally_.units_done == problem_.units; }

  const std::vector<Source>& sources() const { return sources_; }
  const std::vector<Run>& runs() const { return runs_; }
  const RunLine& line_of(const Entry& entry) const { return runs_[entry.run].line; }
  RunLine last_run() const;                        // of the last file
  std::string place_of(const Entry& entry) const;  // "'a.ledger' line 7"

  // By unit, each sound record whose subtotal is not that of the unit's first.
  const std::multimap<Unit, Entry>& conflicts() const { return conflicts_; }

 private:
  void read_body(LineScanner& lines, const std::stop_token& stop, const OnRecord& on_record);
  bool take_line(const Checksums& checksums, const LineScanner& lines, const OnRecord& on_record);
  void forget_run();

  Problem problem_;
  std::deque<Entry> entries_;
  // The entries of a unit form a chain. A link is 1 + the index of an entry, or 0.
  std::vector<std::uint32_t> first_;  // by unit
  std::deque<std::uint32_t> next_;    // by entry
  Tally tally_;
  std::vector<Source> sources_;
  std::vector<Run> runs_;
  std::multimap<Unit, Entry> conflicts_;
  std::map<PartRecord, Run> parts_;
};

// Reads only the header, and refuses it as Ledger::read() does.
Problem read_problem(std::istream& in, const std::string& name);

}  // namespace nqueens::ledger
