#include "nqueens/ledger/run_line.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>

#include "nqueens/core/decimal.hpp"
#include "nqueens/ledger/fields.hpp"
#include "support/build.hpp"
#include "support/machine.hpp"

namespace nqueens::ledger {
namespace {

// "AMD EPYC (family 25)" becomes "AMD_EPYC_family_25".
std::string as_word(std::string_view name) {
  std::string word;
  for (const char c : name) {
    if (is_name_character(c))
      word += c;
    else if (!word.ends_with('_'))
      word += '_';
  }
  if (word.ends_with('_')) word.pop_back();
  return word;
}

std::string host_name() {
  std::array<char, 256> buffer{};
  return gethostname(buffer.data(), buffer.size() - 1) == 0 ? buffer.data() : "unknown";
}

// The two numbers of "3/4" or "3..4".
std::optional<std::pair<Unit, Unit>> pair_in(std::string_view text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return std::nullopt;
  const auto first = number<Unit>(text.substr(0, at));
  const auto second = number<Unit>(text.substr(at + separator.size()));
  if (!first || !second || *second > kMaxUnits) return std::nullopt;
  return std::pair(*first, *second);
}

// `setting` has the keys that only a run with a job has.
RunLine starting_now(std::string_view method, const RunLine& setting) {
  std::random_device random;
  const RunId id = std::uniform_int_distribution<RunId>(1, kLargestRunId)(random);
  return RunLine(fmt::format("run started={:%Y-%m-%dT%H:%M:%SZ} host={}{}",
                             fmt::gmtime(std::time(nullptr)), as_word(host_name()), setting.text()))
      .add("version", support::version())
      .add("commit", support::commit())
      .add("compiler", as_word(support::compiler()))
      .add("cpu", as_word(support::cpu_name()))
      .add("id", id_text(id))
      .add("method", method);
}

}  // namespace

RunLine RunLine::start(std::string_view method) { return starting_now(method, RunLine("")); }

RunLine RunLine::start(std::string_view method, const Job& job, const Share& share) {
  RunLine setting("");
  setting.add("device", "cpu")
      .add("isa", job.isa.family)
      .add("threads", job.threads)
      .add("shard", fmt::format("{}/{}", share.shard.index, share.shard.count));
  if (share.range)
    setting.add("units", fmt::format("{}..{}", share.range->first, share.range->last));
  return starting_now(method, setting);
}

// The line of an audit has its seed already.
RunLine RunLine::with(const PartRecord& part) const {
  return RunLine(text_)
      .add("part", part.index)
      .add("unit", part.unit)
      .add("fast", part.sums.fast)
      .add("plain", part.sums.plain)
      .add("seconds", fmt::format("{:.6f}", part.seconds));
}

std::optional<PartRecord> RunLine::part() const {
  const auto index = number("part"), seed = number("seed");
  if (!index || !seed) return std::nullopt;
  const auto unit = ledger::number<Unit>(value("unit"));
  const auto fast = read_count(value("fast")), plain = read_count(value("plain"));
  const auto seconds = read_seconds(value("seconds"));
  if (!unit || !fast || !plain || !seconds) return std::nullopt;
  return PartRecord{*seed, *index, *unit, {*fast, *plain}, *seconds};
}

std::string_view RunLine::value(std::string_view key) const {
  const std::size_t at = text_.find(fmt::format(" {}=", key));
  if (at == std::string::npos) return {};
  std::string_view found = std::string_view(text_).substr(at + key.size() + 2);
  found = found.substr(0, found.find(' '));
  // Reports print it.
  return std::ranges::all_of(found, [](char c) { return c > ' ' && c <= '~'; }) ? found : "";
}

std::optional<std::uint64_t> RunLine::number(std::string_view key) const {
  return ledger::number<std::uint64_t>(value(key));
}

std::string_view RunLine::method() const {
  const std::string_view named = value("method");
  return named.empty() ? kCounting : named;
}

std::string_view RunLine::device() const {
  const std::string_view named = value("device");
  return named.empty() ? "cpu" : named;
}

bool RunLine::is_of_audit() const {
  return method() != kCounting && method() != kRecounting && method() != kMerging;
}

Share RunLine::share() const {
  Share share;
  if (const auto shard = pair_in(value("shard"), "/"); shard && shard->first < shard->second)
    share.shard = {shard->first, shard->second};
  if (const auto range = pair_in(value("units"), ".."); range && range->first <= range->second)
    share.range = {range->first, range->second};
  return share;
}

}  // namespace nqueens::ledger
