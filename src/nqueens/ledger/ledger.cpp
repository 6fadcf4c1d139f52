#include "nqueens/ledger/ledger.hpp"

#include <algorithm>
#include <utility>

#include "nqueens/core/decimal.hpp"
#include "nqueens/ledger/lines.hpp"
#include "support/error.hpp"
#include "support/format.hpp"

namespace nqueens::ledger {
namespace {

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

Problem read_problem(std::istream& in, const std::string& name) {
  LineScanner lines(in);
  return read_header(lines, name);
}

void Ledger::read(std::istream& in, const std::string& name, const std::stop_token& stop,
                  const OnRecord& on_record) try {
  LineScanner lines(in);
  adopt(read_header(lines, name), name);
  read_body(lines, stop, on_record);
} catch (const std::ios_base::failure& failure) {
  refuse<support::FileFailure>("cannot read {}: {}", quote(name), failure.code().message());
}

void Ledger::adopt(const Problem& problem, const std::string& name) {
  if (!has_problem()) {
    problem_ = problem;
    first_.resize(problem.units);
  } else if (problem != problem_) {
    refuse<BadFile>("{} holds another problem than {}: {}; merge the ledgers of one count only",
                    quote(name), quote(sources_.front().name), difference(problem, problem_));
  }
  runs_.push_back({RunLine(), sources_.size()});
  sources_.push_back({.name = name});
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
    forget_run();  // the damage may have taken a run line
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
    if (is_header) forget_run();
    return is_header;
  }
  if (text->starts_with("run ")) {
    add(RunLine(*text));
    return true;
  }
  const auto record = parse_record(*text);
  if (!record || record->unit >= problem_.units) return false;
  const Entry entry = add(*record, lines.number());
  if (on_record) on_record(entry);
  return true;
}

// A record under the wrong run line would confirm its own copy.
void Ledger::forget_run() {
  if (runs_.back().line.is_known()) add(RunLine());
}

void Ledger::add(const RunLine& line) {
  runs_.push_back({line, sources_.size() - 1});
  if (const auto part = line.part()) parts_.emplace(*part, runs_.back());
}

Entry Ledger::add(const Record& record, std::uint64_t line) {
  const Entry entry{.subtotal = record.subtotal,
                    .unit = record.unit,
                    .seconds = static_cast<float>(record.seconds),
                    .run = static_cast<std::uint32_t>(runs_.size() - 1),
                    .line = static_cast<std::uint32_t>(line)};
  const Entry* first = find(entry.unit);
  if (first && first->subtotal != entry.subtotal) {
    conflicts_.emplace(entry.unit, entry);
  } else if (!has_copy_of(entry, line_of(entry))) {
    if (!first) tally_.add(entry.record());
    entries_.push_back(entry);
    std::uint32_t& link = first ? next_[first_[entry.unit] - 1] : first_[entry.unit];
    next_.push_back(std::exchange(link, static_cast<std::uint32_t>(entries_.size())));
  }
  return entry;
}

const Entry* Ledger::find(Unit unit) const {
  return unit < first_.size() && first_[unit] != 0 ? &entries_[first_[unit] - 1] : nullptr;
}

std::vector<Entry> Ledger::records_of(Unit unit) const {
  std::vector<Entry> records;
  for (std::uint32_t link = find(unit) ? first_[unit] : 0; link != 0; link = next_[link - 1])
    records.push_back(entries_[link - 1]);
  for (auto [other, end] = conflicts_.equal_range(unit); other != end; ++other)
    records.push_back(other->second);
  return records;
}

// Where a run line is missing, the seconds tell: a copy keeps them.
bool Ledger::has_copy_of(const Entry& entry, const RunLine& line) const {
  return std::ranges::any_of(records_of(entry.unit), [&](const Entry& held) {
    const bool are_known = line.is_known() && line_of(held).is_known();
    return held.subtotal == entry.subtotal &&
           (are_known ? line_of(held) == line : held.seconds == entry.seconds);
  });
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
  return fmt::format("{} line {}", quote(sources_[runs_[entry.run].source].name), entry.line);
}

}  // namespace nqueens::ledger
