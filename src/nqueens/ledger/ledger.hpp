// What one or more ledgers of one problem hold, in memory.
#pragma once

#include <cstdint>
#include <deque>
#include <istream>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "nqueens/ledger/format.hpp"

namespace nqueens::ledger {

// Reads lines in bounded memory, as editors and file transfers leave them: with any line end, a
// byte order mark, blank lines, and any spacing.
class LineScanner {
 public:
  explicit LineScanner(std::istream& in) : bytes_(in.rdbuf()) {}

  // Moves to the next line that is not blank. False at the end.
  bool next();

  // Its words, with single spaces between them. Cut short if it is longer than any true line.
  std::string_view text() const { return text_; }

  std::uint64_t number() const { return number_; }      // from 1
  std::uint64_t offset() const { return offset_; }      // of its first byte
  std::uint64_t position() const { return position_; }  // of the byte after it
  bool has_line_end() const { return has_line_end_; }

  // Gives up on a line of more bytes, since the input may be endless. That ends the reading.
  void set_patience(std::uint64_t bytes) { patience_ = bytes; }
  bool gave_up() const { return position_ - offset_ > patience_; }

 private:
  bool read_line();

  std::streambuf* bytes_;
  std::string text_;
  std::uint64_t number_ = 0, offset_ = 0, position_ = 0, patience_ = UINT64_MAX;
  bool has_line_end_ = true;
};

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

// One run, as one file knows it.
struct Run {
  RunLine line;
  std::size_t source = 0;
  RunId id = 0;  // that its records are signed with
};

// A file that was read.
struct Source {
  std::string name;
  bool only_checks = false;  // its records confirm or dispute those read before, and fill no gap
  std::uint64_t damaged = 0;
  std::vector<std::uint64_t> damaged_lines = {};
  std::optional<std::uint64_t> torn_at = {};  // the offset of a torn last line
  bool lacks_line_end = false;                // after a last line that is whole
};

// The refusal of a file that ends before its header does, as an empty one too.
struct TornHeader : support::BadFile {
  using BadFile::BadFile;
};

// A ledger of which only the header has been read. It refuses that as Ledger::read() does.
struct Opened {
  Opened(std::istream& in, std::string file);

  std::string name;
  LineScanner lines;
  Problem problem;
};

class Ledger {
 public:
  // Adds a file's records. Refuses one that is not a ledger, has a newer format, or holds another
  // problem than those before it. `on_record` gets each sound one, copies too. Throws Stopped.
  using OnRecord = std::function<void(const Entry&)>;
  void read(std::istream& in, const std::string& name, const std::stop_token& stop = {},
            const OnRecord& on_record = {}, bool only_checks = false);
  void read(Opened& file, const std::stop_token& stop = {}, const OnRecord& on_record = {},
            bool only_checks = false);

  // After all files. Sets aside the records that a recount has overruled: see docs/ledger.md.
  void settle();
  const std::multimap<Unit, Entry>& overruled() const { return overruled_; }

  // As if the last file had this header, or went on with this line.
  void adopt(const Problem& problem, const std::string& name);
  void add(const RunLine& line);
  Entry add(const Record& record, RunId id = 0, std::uint64_t line = 0);

  bool has_problem() const { return !sources_.empty(); }
  const Problem& problem() const { return problem_; }
  void require(const Problem& wanted) const;  // refuses a ledger of another problem

  // In the order of the files: the first record of each unit, and those of other runs that agree.
  const std::deque<Entry>& entries() const { return entries_; }
  const Entry* find(Unit unit) const;  // the first

  // A unit's entries, and then its records that are in conflict with them.
  std::vector<Entry> records_of(Unit unit) const;

  // Whether it has this very record of `other`. A second computation is no copy.
  bool has_copy_of(const Entry& entry, const Ledger& other) const;

  // The parts that audits checked, each with its line.
  const std::map<PartRecord, Run>& parts() const { return parts_; }

  // Whether a part found no solution, in a unit that is not known to have any. There may have been
  // nothing to search, so it counts as no check.
  bool is_empty(const PartRecord& part) const;

  // Whether it holds a conflict, or a part whose two sums differ.
  bool is_disputed() const;

  const Tally& tally() const { return tally_; }
  Coverage coverage() const;
  bool is_complete() const { return tally_.units_done == problem_.units; }

  const std::vector<Source>& sources() const { return sources_; }
  const std::vector<Run>& runs() const { return runs_; }
  const RunLine& line_of(const Run& run) const;  // from any file that has it
  const RunLine& line_of(const Entry& entry) const { return line_of(runs_[entry.run]); }
  void add_time(const Entry& entry, DeviceTime& time) const {
    (line_of(entry).is_on_gpu() ? time.gpu_seconds : time.core_seconds) += entry.seconds;
  }
  RunId id_of(const Entry& entry) const { return runs_[entry.run].id; }
  RunLine last_run() const;                        // of the last file
  std::string place_of(const Entry& entry) const;  // "'a.ledger' line 7"

  // By unit, each sound record whose subtotal is not that of the unit's first.
  const std::multimap<Unit, Entry>& conflicts() const { return conflicts_; }

 private:
  void read_body(LineScanner& lines, const std::stop_token& stop, const OnRecord& on_record);
  bool take_line(const Checksums& checksums, const LineScanner& lines, const OnRecord& on_record);
  std::uint32_t run_with(RunId id);
  void insert(const Entry& entry);
  std::optional<Count> prevailing(const std::vector<Entry>& records) const;

  // With the subtotal, all that a record's text holds.
  using Key = std::tuple<Unit, float, RunId>;
  Key key_of(const Entry& entry) const { return {entry.unit, entry.seconds, id_of(entry)}; }
  const Entry* first_from(const Key& key) const;
  bool is_anonymous(const Entry& entry) const {
    return id_of(entry) == 0 && !line_of(entry).is_known();
  }

  Problem problem_;
  std::deque<Entry> entries_;
  std::vector<std::uint32_t> first_;      // by unit: 1 + the index of its first entry, or 0
  std::map<Key, std::uint32_t> further_;  // the indices of all other entries
  Tally tally_;
  std::vector<Source> sources_;
  std::vector<Run> runs_;
  // Each of these holds indices of runs.
  std::map<RunId, std::uint32_t> with_line_;  // from any file
  std::map<RunId, std::uint32_t> in_file_;    // the last one. That of id 0 has no line
  std::optional<std::uint32_t> above_;        // the run whose line an unsigned record stands under
  std::multimap<Unit, Entry> conflicts_, overruled_;
  std::map<PartRecord, Run> parts_;
};

}  // namespace nqueens::ledger
