// Reads ledgers: which records are sound, which are copies, and which conflict or are overruled.
#include "nqueens/ledger/ledger.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "nqueens/core/decimal.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace nqueens::ledger {
namespace {

constexpr std::size_t kLongestLine = 4096;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr int kEnd = std::streambuf::traits_type::eof();

using support::BadFile;
using support::quote;
using support::refuse;

// A crash can leave a long stretch of zeros among the records, and those after it still count.
constexpr std::uint64_t kLongestHeaderLine = 1 << 16, kLongestDamagedLine = 128 << 20;

// A small ledger is read whatever the time limit, so that the run can say how it stands.
constexpr std::uint64_t kLinesPerPoll = 1 << 18;

[[noreturn]] void refuse_torn_header(const std::string& name) {
  refuse<TornHeader>(
      "{} is not a ledger: it is empty or ends inside its header; run its count again",
      quote(name));
}

[[noreturn]] void refuse_unreadable(const std::string& name,
                                    const std::ios_base::failure& failure) {
  refuse<support::FileFailure>("cannot read {}: {}", quote(name), failure.code().message());
}

void read_first_line(LineScanner& lines, const std::string& name) {
  if (!lines.next()) refuse_torn_header(name);
  const std::string_view text = lines.text();
  if (text == first_line() && !lines.gave_up()) return;
  if (!lines.has_line_end() && !lines.gave_up() && first_line().starts_with(text))
    refuse_torn_header(name);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    refuse<BadFile>("{} is UTF-16 text, so not a ledger; if it was one, save it as UTF-8",
                    quote(name));
  if (text.starts_with(fmt::format("{} ", kMagic))) {
    if (const auto version = read_count(text.substr(kMagic.size() + 1)); version > kFormatVersion)
      refuse<BadFile>(
          "{} has the newer ledger format {}, and this version reads {}; update nqueens",
          quote(name), to_string(*version), kFormatVersion);
  }
  refuse<BadFile>("{} is not a ledger: line {} should be '{}'; name another file", quote(name),
                  lines.number(), first_line());
}

Problem read_header(LineScanner& lines, const std::string& name) {
  lines.set_patience(kLongestHeaderLine);
  read_first_line(lines, name);
  if (!lines.next()) refuse_torn_header(name);
  if (const auto text = Checksums().verify(lines.text()); text && !lines.gave_up())
    if (const auto problem = parse_problem(*text)) return *problem;
  if (!lines.has_line_end() && !lines.gave_up()) refuse_torn_header(name);
  refuse<BadFile>(
      "{} line {}: the header is damaged; copy that line from a ledger of the same problem",
      quote(name), lines.number());
}

}  // namespace

bool LineScanner::next() {
  while (read_line())
    if (!text_.empty() || gave_up()) return true;
  return false;
}

bool LineScanner::read_line() {
  if (bytes_->sgetc() == kEnd) return false;
  text_.clear();
  ++number_;
  offset_ = position_;
  has_line_end_ = false;
  bool after_space = false;
  for (int byte = 0; !has_line_end_ && !gave_up() && (byte = bytes_->sbumpc()) != kEnd;) {
    ++position_;
    if (byte == '\r' && bytes_->sgetc() == '\n') continue;
    if (byte == '\r' || byte == '\n') {
      has_line_end_ = true;
    } else if (byte == ' ' || byte == '\t') {
      after_space = !text_.empty();
    } else if (text_.size() < kLongestLine) {
      if (after_space) text_ += ' ';
      after_space = false;
      text_ += static_cast<char>(byte);
      if (text_ == kByteOrderMark) text_.clear();
    }
  }
  return true;
}

Opened::Opened(std::istream& in, std::string file) : name(std::move(file)), lines(in) {
  try {
    problem = read_header(lines, name);
  } catch (const std::ios_base::failure& failure) {
    refuse_unreadable(name, failure);
  }
}

void Ledger::read(std::istream& in, const std::string& name, const std::stop_token& stop,
                  const OnRecord& on_record, bool only_checks) {
  Opened file(in, name);
  read(file, stop, on_record, only_checks);
}

void Ledger::read(Opened& file, const std::stop_token& stop, const OnRecord& on_record,
                  bool only_checks) try {
  adopt(file.problem, file.name);
  sources_.back().only_checks = only_checks;
  read_body(file.lines, stop, on_record);
} catch (const std::ios_base::failure& failure) {
  refuse_unreadable(file.name, failure);
}

void Ledger::adopt(const Problem& problem, const std::string& name) {
  if (!has_problem()) {
    problem_ = problem;
    first_.resize(problem.units);
  } else if (problem != problem_) {
    refuse<BadFile>("{} holds another problem than {}: {}; merge the ledgers of one count only",
                    quote(name), quote(sources_.front().name), difference(problem, problem_));
  }
  sources_.push_back({.name = name});
  in_file_.clear();
  above_.reset();
}

void Ledger::require(const Problem& wanted) const {
  if (problem_ != wanted)
    refuse<BadFile>("the ledger {} holds another problem: {}; name another file",
                    quote(sources_.front().name), difference(problem_, wanted));
}

void Ledger::read_body(LineScanner& lines, const std::stop_token& stop, const OnRecord& on_record) {
  const Checksums checksums(problem_);
  Source& source = sources_.back();
  lines.set_patience(kLongestDamagedLine);
  for (std::uint64_t read = 1; lines.next(); ++read) {
    if (read % kLinesPerPoll == 0) poll(stop);
    if (lines.gave_up())
      refuse<BadFile>("{} line {} is longer than the limit of {}; delete that line",
                      quote(source.name), lines.number(),
                      support::format_bytes(kLongestDamagedLine));
    if (take_line(checksums, lines, on_record)) continue;
    if (!lines.has_line_end()) {
      source.torn_at = lines.offset();
      return;  // the rest of it may be arriving, in a ledger that is being written
    }
    if (source.damaged++ < kFaultsNamed) source.damaged_lines.push_back(lines.number());
    above_.reset();  // the damage may have taken a run line
  }
  source.lacks_line_end = !lines.has_line_end();
}

bool Ledger::take_line(const Checksums& checksums, const LineScanner& lines,
                       const OnRecord& on_record) {
  const auto text = checksums.verify(lines.text());
  if (!text) {
    // Ledgers joined end to end repeat the header.
    const bool is_header =
        lines.text() == first_line() || Checksums().verify(lines.text()) == problem_text(problem_);
    if (is_header) above_.reset();
    return is_header;
  }
  if (text->starts_with("run ")) {
    add(RunLine(*text));
    return true;
  }
  const auto record = parse_record(*text);
  if (!record || record->unit >= problem_.units) return false;
  const Entry entry = add(*record, record->run, lines.number());
  if (on_record) on_record(entry);
  return true;
}

void Ledger::add(const RunLine& line) {
  const auto index = static_cast<std::uint32_t>(runs_.size());
  const Run& run = runs_.emplace_back(Run{line, sources_.size() - 1, line.id()});
  // Wherever an unsigned record stands, no run that signs its own has made it, and no merge.
  above_ = run.id == 0 && line.method() != kMerging ? std::optional(index) : std::nullopt;
  if (const auto part = line.part()) {
    parts_.emplace(*part, run);
  } else if (run.id != 0) {
    with_line_.emplace(run.id, index);
    in_file_.emplace(run.id, index);
  }
}

std::uint32_t Ledger::run_with(RunId id) {
  if (id == 0 && above_) return *above_;
  const auto [found, is_new] = in_file_.try_emplace(id, runs_.size());
  if (is_new) runs_.push_back({RunLine(), sources_.size() - 1, id});
  return found->second;
}

Entry Ledger::add(const Record& record, RunId id, std::uint64_t line) {
  const Entry entry{.subtotal = record.subtotal,
                    .unit = record.unit,
                    .seconds = as_recorded(record.seconds),
                    .run = run_with(id),
                    .line = static_cast<std::uint32_t>(line)};
  if (!sources_.back().only_checks || find(entry.unit)) insert(entry);
  return entry;
}

void Ledger::insert(const Entry& entry) {
  const Entry* first = find(entry.unit);
  if (!first) {
    tally_.add(entry.record());
    entries_.push_back(entry);
    first_[entry.unit] = static_cast<std::uint32_t>(entries_.size());
  } else if (first->subtotal != entry.subtotal) {
    conflicts_.emplace(entry.unit, entry);
  } else if (!has_copy_of(entry, *this)) {
    further_.emplace(key_of(entry), entries_.size());
    entries_.push_back(entry);
  }
}

// Numbers alone must not decide. A faulty kernel repeats its error, so counts never overrule an
// audit: each method that dissents must also have a record on the winning side.
std::optional<Count> Ledger::prevailing(const std::vector<Entry>& records) const {
  struct Side {
    std::set<Key> records;
    std::set<std::string_view> methods;
  };
  std::map<Count, Side> sides;
  for (const Entry& entry : records) {
    Side& side = sides[entry.subtotal];
    // A record of no known run may be a copy that has lost its id.
    if (!is_anonymous(entry)) side.records.insert(key_of(entry));
    if (line_of(entry).method() != kCounting) side.methods.insert(line_of(entry).method());
  }
  for (const auto& [subtotal, side] : sides) {
    const auto loses = [&winner = side](const auto& other) {
      return &other.second == &winner ||
             (other.second.records.size() < winner.records.size() &&
              std::ranges::includes(winner.methods, other.second.methods));
    };
    if (side.methods.contains(kRecounting) && side.records.size() >= 2 &&
        std::ranges::all_of(sides, loses))
      return subtotal;
  }
  return std::nullopt;
}

void Ledger::settle() {
  if (conflicts_.empty() && overruled_.empty()) return;
  conflicts_.merge(overruled_);  // later files may have reopened them
  std::map<Unit, Count> settled;
  for (auto next = conflicts_.begin(); next != conflicts_.end();
       next = conflicts_.upper_bound(next->first))
    if (const auto subtotal = prevailing(records_of(next->first))) settled[next->first] = *subtotal;
  if (settled.empty()) return;

  std::deque<Entry> all = std::exchange(entries_, {});
  for (const auto& [unit, entry] : std::exchange(conflicts_, {})) all.push_back(entry);
  std::ranges::fill(first_, 0);
  further_.clear();
  tally_ = {};
  for (const Entry& entry : all) {
    const auto found = settled.find(entry.unit);
    if (found != settled.end() && found->second != entry.subtotal)
      overruled_.emplace(entry.unit, entry);
    else
      insert(entry);
  }
}

const Entry* Ledger::find(Unit unit) const {
  return unit < first_.size() && first_[unit] != 0 ? &entries_[first_[unit] - 1] : nullptr;
}

std::vector<Entry> Ledger::records_of(Unit unit) const {
  if (!find(unit)) return {};
  std::vector<Entry> records = {*find(unit)};
  for (auto next = further_.lower_bound({unit, 0, 0});
       next != further_.end() && std::get<0>(next->first) == unit; ++next)
    records.push_back(entries_[next->second]);
  for (auto [other, end] = conflicts_.equal_range(unit); other != end; ++other)
    records.push_back(other->second);
  return records;
}

// Of the entries with the key's unit and seconds, that with the least id from the key's on.
const Entry* Ledger::first_from(const Key& key) const {
  const auto [unit, seconds, id] = key;
  const auto next = further_.lower_bound(key);
  const Entry* least = nullptr;
  for (const Entry* held : {find(unit), next == further_.end() ? nullptr : &entries_[next->second]})
    if (held && held->unit == unit && held->seconds == seconds && id_of(*held) >= id &&
        (!least || id_of(*held) < id_of(*least)))
      least = held;
  return least;
}

// A copy has the same text. But a tool that rounds the seconds strips the id, so a record of no
// known run is also a copy of any that took the same time.
bool Ledger::has_copy_of(const Entry& entry, const Ledger& other) const {
  const Entry* least = first_from({entry.unit, entry.seconds, 0});
  if (!least || least->subtotal != entry.subtotal) return false;
  if (is_anonymous(*least) || other.is_anonymous(entry)) return true;
  const Entry* same = first_from(other.key_of(entry));
  return same && id_of(*same) == other.id_of(entry);
}

const RunLine& Ledger::line_of(const Run& run) const {
  const auto found = with_line_.find(run.id);
  return found == with_line_.end() ? run.line : runs_[found->second].line;
}

Coverage Ledger::coverage() const {
  Coverage all{{}, tally_.units_done, problem_.units};
  for (const Entry& entry : entries_)
    if (&entry == find(entry.unit)) add_time(entry, all);
  return all;
}

bool Ledger::is_empty(const PartRecord& part) const {
  const Entry* unit = find(part.unit);
  return part.sums.plain == 0 && part.sums.fast == 0 && (!unit || unit->subtotal == 0);
}

bool Ledger::is_disputed() const {
  return !conflicts_.empty() ||
         std::ranges::any_of(parts_, [](const auto& held) { return held.first.differs(); });
}

RunLine Ledger::last_run() const {
  for (auto run = runs_.rbegin(); run != runs_.rend() && run->source + 1 == sources_.size(); ++run)
    if (run->line.is_known()) return run->line;
  return {};
}

std::string Ledger::place_of(const Entry& entry) const {
  const std::string file = quote(sources_[runs_[entry.run].source].name);
  return entry.line == 0 ? file : fmt::format("{} line {}", file, entry.line);
}

}  // namespace nqueens::ledger
