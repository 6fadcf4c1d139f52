// Writes and parses a ledger's lines: its header, run lines and records, each with a checksum.
#include "nqueens/ledger/format.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>
#include <random>
#include <string_view>

#include "nqueens/core/bits.hpp"
#include "nqueens/core/decimal.hpp"
#include "support/build.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace nqueens::ledger {
namespace {

// Nothing, unless the whole text is one. `how` is a base, or a floating-point format.
template <class Number, class How = int>
std::optional<Number> number(std::string_view text, How how = 10) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, how);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<double> read_seconds(std::string_view text) {
  const auto seconds = number<double>(text, std::chars_format::fixed);
  return seconds && *seconds >= 0 && *seconds < 1e15 ? seconds : std::nullopt;
}

constexpr bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
         c == '.' || c == '_';
}

constexpr std::size_t kChecksumDigits = 8, kDecimals = 6, kIdDigits = 18;

constexpr auto kCrcTable = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t crc = byte;
    for (int step = 0; step < 8; ++step) crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    table[byte] = crc;
  }
  return table;
}();

// The CRC-32 of zlib and PNG, continued from that of the text before.
std::uint32_t crc32(std::uint32_t before, std::string_view text) {
  std::uint32_t crc = ~before;
  for (const unsigned char byte : text) crc = kCrcTable[(crc ^ byte) & 0xff] ^ (crc >> 8);
  return ~crc;
}

std::optional<Board> parse_board(int size, std::string_view text) {
  Board board(size);
  if (text == "open") return board;
  const auto rows = support::split(text, ',');
  if (std::ssize(rows) != size) return std::nullopt;
  for (int row = 0; row < size; ++row) {
    const auto allowed = number<std::uint64_t>(rows[row], 16);
    if (!allowed) return std::nullopt;
    for (std::uint64_t blocked = first_bits(size) & ~*allowed; blocked;)
      board.block(row, pop_lowest(blocked));
  }
  return board;
}

// As the header has them, and in words where they come down to a queen.
std::string constraints_of(const Board& board) {
  if (board.is_open()) return "the open board";
  std::string queens;
  for (int row = 0; row < board.size(); ++row)
    if (std::has_single_bit(board.allowed(row)))
      queens += fmt::format(" {},{}", row, std::countr_zero(board.allowed(row)));
  return fmt::format("board={}{}{}", board_text(board), queens.empty() ? "" : " with queens on",
                     queens);
}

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

// The two numbers of "3/4" or "3..4".
std::optional<std::pair<Unit, Unit>> pair_in(std::string_view text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return std::nullopt;
  const auto first = number<Unit>(text.substr(0, at));
  const auto second = number<Unit>(text.substr(at + separator.size()));
  if (!first || !second || *second > kMaxUnits) return std::nullopt;
  return std::pair(*first, *second);
}

std::string fresh_id() {
  std::random_device random;
  return id_text(std::uniform_int_distribution<RunId>(1, kLargestRunId)(random));
}

// `setting` has the keys that only a run with a job has.
RunLine starting_now(std::string_view method, const RunLine& setting) {
  return RunLine(fmt::format("run started={:%Y-%m-%dT%H:%M:%SZ} host={}{}",
                             fmt::gmtime(std::time(nullptr)), as_word(support::host_name()),
                             setting.text()))
      .add("version", support::version())
      .add("commit", support::commit())
      .add("compiler", as_word(support::compiler()))
      .add("cpu", as_word(support::cpu_name()))
      .add("id", fresh_id())
      .add("method", method);
}

}  // namespace

std::string id_text(RunId id) { return fmt::format("{:0{}}", id, kIdDigits); }

RunId parse_id(std::string_view text) {
  const RunId id = text.size() == kIdDigits ? number<RunId>(text).value_or(0) : 0;
  return id <= kLargestRunId ? id : 0;
}

float as_recorded(double seconds) { return static_cast<float>(std::round(seconds * 1e6) / 1e6); }

std::string board_text(const Board& board) {
  if (board.is_open()) return "open";
  std::string text;
  for (int row = 0; row < board.size(); ++row)
    text += fmt::format("{}{:x}", row == 0 ? "" : ",", board.allowed(row));
  return text;
}

Problem problem_of(const Job& job) {
  return {.board = job.board,
          .solver = std::string(job.solver->name),
          .plan_version = job.solver->plan_version,
          .units = job.plan->units()};
}

std::string difference(const Problem& found, const Problem& wanted) {
  if (found.board.size() != wanted.board.size())
    return fmt::format("N = {}, not N = {}", found.board.size(), wanted.board.size());
  if (found.board != wanted.board)
    return fmt::format("a board with other constraints ({}, not {})", constraints_of(found.board),
                       constraints_of(wanted.board));
  if (found.solver != wanted.solver)
    return fmt::format("the solver {}, not {}", found.solver, wanted.solver);
  return fmt::format("plan {} of {} with {} units, not plan {} with {}", found.plan_version,
                     found.solver, found.units, wanted.plan_version, wanted.units);
}

std::string first_line() { return fmt::format("{} {}", kMagic, kFormatVersion); }

std::string problem_text(const Problem& problem) {
  return fmt::format("problem n={} board={} solver={} plan={} units={}", problem.board.size(),
                     board_text(problem.board), problem.solver, problem.plan_version,
                     problem.units);
}

std::string record_text(const Record& record, RunId run) {
  return fmt::format("unit {} {} {:.{}f}{}", record.unit, to_string(record.subtotal),
                     as_recorded(record.seconds), kDecimals, run == 0 ? "" : id_text(run));
}

std::optional<Problem> parse_problem(std::string_view text) {
  auto values = support::split(text, ' ');
  if (values.size() != 6) return std::nullopt;
  for (std::string_view& value : values) value.remove_prefix(value.find('=') + 1);
  const auto size = number<std::uint8_t>(values[1]);
  const auto plan_version = number<std::uint16_t>(values[4]);
  const auto units = number<Unit>(values[5]);
  if (!size || *size > Board::kMaxSize || !plan_version || !units || *units > kMaxUnits ||
      !std::ranges::all_of(values[3], is_name_character))
    return std::nullopt;
  const auto board = parse_board(*size, values[2]);
  if (!board) return std::nullopt;
  Problem problem{*board, std::string(values[3]), *plan_version, *units};
  // A problem has one spelling. This checks the keys too.
  if (problem_text(problem) != text) return std::nullopt;
  return problem;
}

std::optional<SignedRecord> parse_record(std::string_view text) {
  const auto fields = support::split(text, ' ');
  if (fields.size() != 4 || fields[0] != "unit") return std::nullopt;
  const auto unit = number<Unit>(fields[1]);
  const auto subtotal = read_count(fields[2]);
  const std::string_view time = fields[3];
  const std::size_t point = time.find('.');
  const bool has_more_digits = point != std::string_view::npos && time.size() - point > kDecimals;
  const RunId run = has_more_digits ? parse_id(time.substr(point + 1 + kDecimals)) : 0;
  const auto seconds = read_seconds(time.substr(0, time.size() - (run == 0 ? 0 : kIdDigits)));
  if (!unit || !subtotal || !seconds) return std::nullopt;
  return SignedRecord{{.subtotal = *subtotal, .unit = *unit, .seconds = *seconds}, run};
}

Checksums::Checksums(const Problem& problem) : start_(crc32(0, problem_text(problem) + '\n')) {}

std::string Checksums::sign(std::string_view text) const {
  return fmt::format("{} {:08x}\n", text, crc32(start_, text));
}

std::optional<std::string_view> Checksums::verify(std::string_view line) const {
  const std::size_t space = line.rfind(' ');
  if (space == std::string_view::npos) return std::nullopt;
  const std::string_view text = line.substr(0, space), checksum = line.substr(space + 1);
  if (checksum.size() != kChecksumDigits ||
      number<std::uint32_t>(checksum, 16) != crc32(start_, text))
    return std::nullopt;
  return text;
}

std::string checksum_of(const Problem& problem) {
  return fmt::format("{:08x}", crc32(0, problem_text(problem)));
}

std::string header(const Problem& problem) {
  return first_line() + '\n' + Checksums().sign(problem_text(problem));
}

RunLine RunLine::start(std::string_view method) { return starting_now(method, RunLine("")); }

RunLine RunLine::start(std::string_view method, const Job& job, const Share& share) {
  RunLine setting("");
  setting.add("device", "cpu")
      .add("isa", job.isa.family)
      .add("threads", job.threads)
      .add("shard", fmt::format("{}/{}", share.shard.index, share.shard.count));
  if (!job.gpus.empty()) {
    std::string all = job.threads > 0 ? "cpu," : "";
    for (const auto& worker : job.gpus) all += worker->gpu().device() + ',';
    setting.add("devices", all.substr(0, all.size() - 1));
  }
  if (share.range)
    setting.add("units", fmt::format("{}..{}", share.range->first, share.range->last));
  return starting_now(method, setting);
}

RunLine RunLine::on(const Gpu& gpu) const {
  RunLine own = *this;
  const auto change = [&own](std::string_view key, const std::string& value) {
    const std::string_view old = own.value(key);
    if (!old.empty()) own.text_.replace(old.data() - own.text_.data(), old.size(), value);
  };
  change("host", as_word(gpu.host));
  change("device", gpu.device());
  change("isa", "cuda");
  change("id", fresh_id());
  return own.add("gpu", as_word(gpu.name));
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

Share RunLine::share() const {
  Share share;
  if (const auto shard = pair_in(value("shard"), "/"); shard && shard->first < shard->second)
    share.shard = {shard->first, shard->second};
  if (const auto range = pair_in(value("units"), ".."); range && range->first <= range->second)
    share.range = {range->first, range->second};
  return share;
}

}  // namespace nqueens::ledger
