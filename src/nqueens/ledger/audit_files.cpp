#include "nqueens/ledger/audit_files.hpp"

#include <unistd.h>

#include <filesystem>
#include <random>
#include <set>

#include "support/lines.hpp"

namespace nqueens::ledger {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".ledger";

std::string name_prefix(const Ledger& ledger) {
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

bool is_audit_file(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return name.starts_with("audit-") && name.find_first_not_of("0123456789abcdef", 6) == 14 &&
         name[14] == '-';
}

std::optional<std::string> new_audit_file(const Ledger& audited) {
  const fs::path file = real_path(audited.sources().front().name);
  const std::string name =
      fmt::format("{}{:08x}{}", name_prefix(audited), std::random_device()(), kExtension);
  const auto can_write = [](const fs::path& folder) { return access(folder.c_str(), W_OK) == 0; };
  if (std::error_code absent; fs::is_regular_file(file, absent) && can_write(file.parent_path()))
    return short_name(file.parent_path() / name);
  return can_write(".") ? std::optional(name) : std::nullopt;
}

std::vector<std::string> unread_audit_files(const Ledger& ledger) {
  std::set<fs::path> folders = {real_path(".")}, read, unread;
  for (const Source& source : ledger.sources())
    folders.insert(read.insert(real_path(source.name)).first->parent_path());

  const std::string prefix = name_prefix(ledger);
  std::error_code unlisted;  // as the folder of a pipe is
  for (const fs::path& folder : folders)
    for (const fs::path& path : fs::directory_iterator(folder, unlisted))
      if (path.filename().string().starts_with(prefix) && path.extension() == kExtension &&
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
