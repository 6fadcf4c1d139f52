// Founds a campaign's folder, lists its ledgers and sorts them by plan, and finds audit files.
#include "nqueens/ledger/folder.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <thread>

#include "support/lines.hpp"

namespace nqueens::ledger {
namespace {

namespace fs = std::filesystem;
using support::quote;
using support::refuse;

std::string problem_file(const std::string& folder) { return fs::path(folder) / "problem"; }

// Of processes that try at once, on NFS too, one alone creates it. A failure is for the ledger to
// report, which is made next.
bool exists_or_create(const std::string& path, const std::string& text) {
  std::FILE* const file = std::fopen(path.c_str(), "wxe");
  if (!file) return errno == EEXIST;
  std::fputs(text.c_str(), file);
  if (std::error_code ignored; std::fclose(file) != 0) fs::remove(path, ignored);
  return false;
}

// Returns false for a file whose header is yet to arrive, or that has gone since it was listed.
bool read_if_whole(const std::string& path, const std::function<void(Opened&)>& read) try {
  std::ifstream file = support::open_to_read(path);
  if (file.peek() == '\0') return false;  // NFS may show the size of a file before its bytes
  Opened opened(file, path);
  read(opened);
  return true;
} catch (const TornHeader&) {
  return false;
} catch (const FileFailure& failure) {
  if (failure.error_number != ENOENT && failure.error_number != ESTALE) throw;
  return false;
}

std::vector<std::string> ledgers_in(const std::string& folder) {
  std::vector<std::string> paths;
  for (const std::string& name : names_in(folder))
    if (name.ends_with(kLedgerExtension)) paths.push_back(fs::path(folder) / name);
  std::ranges::sort(paths);
  return paths;
}

std::optional<Problem> any_problem_in(const std::string& folder) {
  std::vector<std::string> paths = ledgers_in(folder);
  paths.push_back(problem_file(folder));
  std::optional<Problem> problem;
  for (const std::string& path : paths)
    if (read_if_whole(path, [&problem](Opened& opened) { problem = opened.problem; })) break;
  return problem;
}

std::string audit_file_prefix(const Ledger& ledger) {
  return fmt::format("audit-{}-", checksum_of(ledger.problem()));
}

// With no links in it. Standard input, "-", comes out as a file of the working folder.
fs::path real_path(const std::string& name) {
  std::error_code unknown;
  return fs::weakly_canonical(fs::absolute(name, unknown), unknown);
}

// Without the folder, if that is the working one.
std::string short_name(const fs::path& path) {
  return path.parent_path() == real_path(".") ? path.filename() : path;
}

}  // namespace

bool is_folder(const std::string& path) {
  std::error_code absent;
  return path != "-" && fs::is_directory(path, absent);
}

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code cause;
  for (fs::directory_iterator file(folder, cause); file != end(file); file.increment(cause))
    if (std::string name = file->path().filename(); !name.starts_with('.'))
      names.push_back(std::move(name));
  if (cause)
    throw FileFailure(fmt::format("cannot read the folder {}: {}", quote(folder), cause.message()),
                      cause.value());
  return names;
}

bool is_campaign(const std::string& folder) {
  if (std::error_code absent;
      folder.empty() || folder == "-" || (fs::exists(folder, absent) && !is_folder(folder)))
    refuse("a campaign is a folder, and {} is none; to go on with a ledger, copy it into one",
           quote(folder));
  return is_folder(folder) && any_problem_in(folder);
}

void found_campaign(const std::string& folder, const Problem& problem) {
  std::error_code cause;
  if (fs::create_directories(folder, cause); !is_folder(folder))
    throw FileFailure(fmt::format("cannot make the folder {}: {}", quote(folder), cause.message()),
                      cause.value());
  const std::string path = problem_file(folder);
  if (!exists_or_create(path, header(problem))) return;
  const auto compare = [&](Opened& opened) {
    if (opened.problem.board != problem.board)
      refuse<BadFile>("the campaign {} is for another board: {}; name another folder",
                      quote(folder), difference(opened.problem, problem));
  };
  for (int tries = 0; tries < 10 && !read_if_whole(path, compare); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

// If its maker died before writing the seed, each keeps its own. That costs time alone.
std::uint64_t agree_on_seed(const std::string& folder, const std::string& name,
                            std::uint64_t proposal) {
  const std::string path = fs::path(folder) / (name + ".seed");
  if (!exists_or_create(path, fmt::format("{}\n", proposal))) return proposal;
  for (int tries = 0; tries < 25; ++tries) {
    std::ifstream file(path);
    if (std::uint64_t seed = 0; file >> seed && file.get() == '\n') return seed;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return proposal;
}

Board board_of_campaign(const std::string& folder) {
  const std::optional<Problem> problem =
      is_campaign(folder) ? any_problem_in(folder) : std::nullopt;
  if (!problem) refuse("there is no campaign in {} yet; give the board's size N", quote(folder));
  return problem->board;
}

void for_each_ledger(const std::vector<std::string>& paths, const std::stop_token& stop,
                     const Opener& open, const std::function<void(Opened&, bool)>& read) {
  const auto read_records = [&read](Opened& opened) { read(opened, false); };
  std::vector<std::string> audit_files;
  for (const std::string& path : paths) {
    const auto read_content = [&](std::istream& in) {
      Opened opened(in, path);
      read_records(opened);
    };
    if (is_folder(path)) {
      std::size_t found = 0;
      for (const std::string& file : ledgers_in(path)) {
        // A small folder is read whatever the time limit, so that the run can say how it stands.
        if (found % 256 == 255) poll(stop);
        if (is_audit_file(file))
          audit_files.push_back(file);
        else
          found += read_if_whole(file, read_records);
      }
      if (found == 0 && audit_files.empty() && !read_if_whole(problem_file(path), read_records))
        refuse<BadFile>("the folder {} holds no ledger; their names end in {}", quote(path),
                        kLedgerExtension);
      continue;
    }
    poll(stop);
    if (open) {
      open(path, read_content);
    } else {
      std::ifstream file = support::open_to_read(path);
      read_content(file);
    }
  }
  for (const std::string& file : audit_files)
    read_if_whole(file, [&read](Opened& opened) { read(opened, true); });
}

bool comes_before(const Ledger& one, const Ledger& other) {
  const auto rank = [](const Ledger& plan) {
    return std::tuple(plan.problem().plan_version,
                      -1.0 * plan.tally().units_done / std::max(1U, plan.problem().units),
                      plan.problem().solver);
  };
  return rank(one) < rank(other);
}

std::deque<Ledger> read_plans(const std::vector<std::string>& paths, const std::stop_token& stop,
                              const Opener& open) {
  const bool may_differ = std::ranges::any_of(paths, is_folder);
  std::deque<Ledger> plans(may_differ ? 0 : 1);
  for_each_ledger(paths, stop, open, [&](Opened& opened, bool is_check) {
    Ledger& plan = may_differ ? plan_for(plans, opened.problem, std::identity()) : plans.front();
    plan.read(opened, stop, {}, is_check);
  });
  for (Ledger& plan : plans) plan.settle();
  std::ranges::sort(plans, comes_before);
  return plans;
}

Ledger& choose_plan(std::deque<Ledger>& plans, int version) {
  for (Ledger& plan : plans)
    if (version == 0 || plan.problem().plan_version == version) return plan;
  refuse("there is no ledger of plan {} among these", version);
}

bool is_audit_file(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.starts_with("audit-") && name.find_first_not_of("0123456789abcdef", 6) == 14 &&
         name[14] == '-';
}

std::optional<std::string> new_audit_file(const Ledger& audited) {
  const fs::path file = real_path(audited.sources().front().name);
  const std::string name = fmt::format("{}{:08x}{}", audit_file_prefix(audited),
                                       std::random_device()(), kLedgerExtension);
  const auto can_write = [](const fs::path& folder) { return access(folder.c_str(), W_OK) == 0; };
  if (std::error_code absent; fs::is_regular_file(file, absent) && can_write(file.parent_path()))
    return short_name(file.parent_path() / name);
  return can_write(".") ? std::optional(name) : std::nullopt;
}

std::vector<std::string> unread_audit_files(const Ledger& ledger) {
  std::set<fs::path> folders = {real_path(".")}, read, unread;
  for (const Source& source : ledger.sources())
    folders.insert(read.insert(real_path(source.name)).first->parent_path());

  const std::string prefix = audit_file_prefix(ledger);
  std::error_code unlisted;  // as the folder of a pipe is
  for (const fs::path& folder : folders)
    for (const fs::path& path : fs::directory_iterator(folder, unlisted))
      if (path.filename().string().starts_with(prefix) && path.extension() == kLedgerExtension &&
          !read.contains(path))
        unread.insert(path);

  std::vector<std::string> names;
  names.reserve(unread.size());
  for (const fs::path& path : unread) names.push_back(short_name(path));
  return names;
}

void for_each_audit_file(const Ledger& ledger,
                         const std::function<void(std::istream&, const std::string&)>& read) {
  for (const std::string& name : unread_audit_files(ledger)) {
    std::ifstream file = support::open_to_read(name);
    try {
      read(file, name);
    } catch (const TornHeader&) {
      continue;
    }
  }
}

void read_audit_files(Ledger& ledger, const std::stop_token& stop) {
  for_each_audit_file(ledger, [&](std::istream& in, const std::string& name) {
    ledger.read(in, name, stop, {}, /*only_checks=*/true);
  });
  ledger.settle();
}

}  // namespace nqueens::ledger
