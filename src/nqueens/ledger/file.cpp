#include "nqueens/ledger/file.hpp"

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace nqueens::ledger {

using support::quote;

void File::read_into(Ledger& ledger, const std::stop_token& stop) const try {
  if (exists()) read([&](std::istream& content) { ledger.read(content, path(), stop); });
} catch (const TornHeader&) {
  return;  // write_header() completes it, if it is the start of the right one
}

void File::prepare(const Problem& problem, const Ledger& content, const Warn& warn) {
  if (content.has_problem()) {
    content.require(problem);
    const Source& source = content.sources().front();
    if (source.torn_at) cut_at(*source.torn_at);
    if (source.lacks_line_end) append("\n");
  } else {
    write_header(problem);
  }
  if (lacks_lock() && warn)
    warn(fmt::format("the file system has no locks, so nothing keeps two runs from sharing {}",
                     quote(path())));
}

void File::write_header(const Problem& problem) {
  if (!exists()) create();
  const std::string whole = header(problem);
  std::string present(whole.size() + 1, '\0');
  read([&](std::istream& content) {
    present.resize(content.rdbuf()->sgetn(present.data(), std::ssize(present)));
  });
  if (!whole.starts_with(present))
    support::refuse<support::BadFile>(
        "{} is not a ledger of this problem, and is not empty; name another file", quote(path()));
  append(std::string_view(whole).substr(present.size()));
  sync();
}

void File::complete_from(const Ledger& records, const Warn& warn, const RunLine& closing) {
  constexpr std::size_t kBytesPerWrite = 1 << 20;
  Ledger content;
  read_into(content);
  content.settle();
  prepare(records.problem(), content, warn);

  const Checksums checksums(records.problem());
  std::string lines;
  const auto write = [&](std::string_view text) {
    if (lines.size() >= kBytesPerWrite) append(std::exchange(lines, {}));
    lines += checksums.sign(text);
  };
  std::map<std::size_t, std::vector<const Entry*>> lacking;  // by run
  for (const Entry& entry : records.entries()) {
    const Entry* present = content.find(entry.unit);
    if (present && !records.overruled().contains(entry.unit) &&
        (present->subtotal != entry.subtotal || content.conflicts().contains(entry.unit)))
      support::refuse<support::BadFile>("{} gives unit {} another subtotal", quote(path()),
                                        entry.unit);
    if (!content.has_copy_of(entry, records)) lacking[entry.run].push_back(&entry);
  }
  const RunLine* run = nullptr;
  for (const auto& of_one_run : lacking) {
    for (const Entry* entry : of_one_run.second) {
      if (run != &records.line_of(*entry)) write((run = &records.line_of(*entry))->text());
      write(record_text(entry->record(), records.id_of(*entry)));
    }
  }
  for (const auto& [part, own] : records.parts())
    if (!content.parts().contains(part)) write(own.line.text());
  if (!lines.empty() && closing.is_known()) write(closing.text());
  append(lines);
  sync();
}

}  // namespace nqueens::ledger
