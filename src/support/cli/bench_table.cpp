#include "support/cli/bench_table.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <set>

#include "support/build.hpp"
#include "support/lines.hpp"
#include "support/machine.hpp"

namespace nqueens::support::cli {
namespace {

using Style = BenchLayout::Style;

constexpr std::size_t kLongestRow = 1 << 20;
constexpr std::array kVerdicts = {"faster", "same", "slower"};  // in the order of Change

// An external program may not say.
double threads_of(const Json& row) { return row.get("threads").number().value_or(1); }

std::string csv_cell(const Json& value) {
  if (const auto number = value.number()) return fmt::format("{:.6g}", *number);
  std::string text = value.plain_text();
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string table_cell(const Json& value, Style style) {
  const std::optional<double> number = value.number();
  if (!number) return value.plain_text().empty() ? "-" : value.plain_text();
  switch (style) {
    case Style::kText:
    case Style::kNumber: return value.text();
    case Style::kDuration:
      return *number < 0.9995 || *number >= 9.995 ? format_duration(*number)
                                                  : fmt::format("{:.2f} s", *number);
    case Style::kPercent: return fmt::format("{:.1f}%", 100 * *number);
    case Style::kFactor:
      return *number < 0.1 ? fmt::format("{:.2g}x", *number) : fmt::format("{:.2f}x", *number);
    case Style::kRate: return format_magnitude(*number);
  }
  __builtin_unreachable();
}

}  // namespace

BenchTable::BenchTable(const BenchArguments& given, BenchLayout layout)
    : given_(given), layout_(std::move(layout)) {
  if (given.json && given.csv) refuse("--json and --csv exclude each other; pick one");
  layout_.csv.insert(layout_.csv.end(),
                     {"scaling", "efficiency", "cpu", "compiler", "commit", "date"});
  if (!given.compare) return;
  layout_.csv.insert(layout_.csv.end(), {"change", "verdict"});
  layout_.table.push_back({"change", "change", Style::kFactor});
  layout_.table.push_back({"verdict", "verdict"});
  with_input(*given.compare,
             [this](std::istream& input, const std::string& name) { read_earlier(input, name); });
}

// Of rows that were run twice, the later counts.
void BenchTable::read_earlier(std::istream& input, const std::string& name) {
  std::set<std::string> cpus;
  for (LineReader lines(input, name, kLongestRow); lines.next();) {
    if (trimmed(lines.line()).empty()) continue;
    const Json row = Json::parse(lines.line());
    const double seconds = row.get("seconds").number().value_or(0);
    const double spread = row.get("spread").number().value_or(-1);
    if (row.get(layout_.identity.front()).plain_text().empty() || seconds <= 0 || spread < 0)
      lines.origin().refuse("this is no row of this command's --json, which has one on each line");
    cpus.insert(row.get("cpu").plain_text());
    if (row.get("ok").text() == "false") continue;
    earlier_[{name_of(row), row.get("threads").text()}] = {seconds / amount_of(row), spread};
  }
  if (cpus.empty()) refuse<BadFile>("{} has no rows; write it with --json", name);
  cpus.erase(cpu_name());
  if (cpus.empty()) return;
  error("warning: {} is from {}, and this machine has the CPU {}", name,
        cpus.rbegin()->empty() ? "a machine that it does not name"
                               : "a different machine, with the CPU " + quote(*cpus.rbegin()),
        quote(cpu_name()));
}

std::string BenchTable::name_of(const Json& row) const {
  std::string name;
  for (const std::string& key : layout_.identity) name += row.get(key).text() + ' ';
  return name;
}

double BenchTable::amount_of(const Json& row) const {
  return std::max(std::strtod(row.get(layout_.amount).plain_text().c_str(), nullptr), 1.0);
}

Json BenchTable::with_figures(const BenchRow& row, const std::vector<BenchRow>& rows) const {
  const auto gain_over = [&](const BenchRow& other) {
    return other.timing.median() / amount_of(other.keys) /
           (row.timing.median() / amount_of(row.keys));
  };
  const BenchRow* fewest = &row;
  for (const BenchRow& other : rows)
    if (threads_of(other.keys) < threads_of(fewest->keys) &&
        name_of(other.keys) == name_of(row.keys))
      fewest = &other;
  const Timing& timing = row.timing;
  return Json(row.keys)
      .set("ok", row.fault.empty())
      .set("seconds", timing.median())
      .set("seconds_min", timing.fastest())
      .set("seconds_max", timing.slowest())
      .set("spread", timing.spread())
      .set("speedup", gain_over(rows.front()))
      .set("scaling", gain_over(*fewest))
      .set("efficiency", gain_over(*fewest) * threads_of(fewest->keys) / threads_of(row.keys))
      .set("runs", std::vector<Json>(timing.runs.begin(), timing.runs.end()))
      .set("cpu", cpu_name())
      .set("compiler", compiler())
      .set("commit", commit())
      .set("date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))));
}

void BenchTable::compare(Json& row) {
  row.set("change", {}).set("verdict", {});
  if (row.get("ok").text() == "false") return;
  const auto found = earlier_.find({name_of(row), row.get("threads").text()});
  if (found == earlier_.end()) {
    ++unmatched_;
    return;
  }
  const auto [pace, spread] = found->second;
  const double ratio = row.get("seconds").number().value_or(0) / amount_of(row) / pace;
  const Change change = judge_change(ratio, spread, row.get("spread").number().value_or(0));
  row.set("change", ratio).set("verdict", kVerdicts.at(static_cast<std::size_t>(change)));
}

void BenchTable::print(const std::vector<BenchRow>& rows) {
  last_rounds_ = rows.empty() ? 0 : rows.front().timing.runs.size();
  if (last_rounds_ > 0) {
    std::vector<Json> full;
    for (const BenchRow& row : rows) {
      full.push_back(with_figures(row, rows));
      if (given_.compare) compare(full.back());
      if (given_.json) full.back().print();
    }
    if (given_.csv) print_csv(full);
    if (!given_.json && !given_.csv) print_text(full);
    flush();
    printed_ += rows.size();
  }
  for (const BenchRow& row : rows) {
    if (!row.fault.empty()) error("{}", row.fault);
    is_right_ &= row.fault.empty();
  }
}

void BenchTable::print_csv(const std::vector<Json>& rows) const {
  if (printed_ == 0) cli::print("{}\n", fmt::join(layout_.csv, ","));
  for (const Json& row : rows) {
    std::vector<std::string> cells;
    cells.reserve(layout_.csv.size());
    for (const std::string& key : layout_.csv) cells.push_back(csv_cell(row.get(key)));
    cli::print("{}\n", fmt::join(cells, ","));
  }
}

// Rows are printed as they come, so the headings are repeated if a column must widen.
void BenchTable::print_text(const std::vector<Json>& rows) {
  std::vector<std::string> lines(rows.size() + 1);
  bool needs_headings = printed_ == 0;
  for (auto& [key, heading, style, width] : layout_.table) {
    std::vector<std::string> cells = {heading};
    for (const Json& row : rows) {
      const bool is_wrong = key == "seconds" && row.get("ok").text() == "false";
      cells.push_back(is_wrong ? "WRONG" : table_cell(row.get(key), style));
    }
    const std::size_t widest = std::ranges::max(cells, {}, &std::string::size).size();
    needs_headings |= widest > width;
    width = std::max(width, widest);
    for (std::size_t i = 0; i < lines.size(); ++i)
      lines[i] += style == Style::kText ? fmt::format("{:<{}}  ", cells[i], width)
                                        : fmt::format("{:>{}}  ", cells[i], width);
  }
  if (printed_ > 0) write("\n");
  for (std::size_t i = needs_headings ? 0 : 1; i < lines.size(); ++i)
    cli::print("{}\n", lines[i].substr(0, lines[i].find_last_not_of(' ') + 1));
}

Exit BenchTable::finish(const Interrupt& interrupt) const {
  if (unmatched_ > 0)
    note("{} has no match for {} of the {} rows", quote(given_.compare.value_or("")), unmatched_,
         printed_);

  if (printed_ == 0)
    error("{}: no round is finished, so there are no timings", interrupt.cause());
  else if (last_rounds_ == 0)
    error("{}: only the rows above are finished", interrupt.cause());
  else if (is_cut_short())
    error("{}: the last rows have {} of {} rounds", interrupt.cause(), last_rounds_, given_.repeat);
  return !is_right_ ? Exit::kNo : is_cut_short() ? Exit::kIncomplete : Exit::kDone;
}

}  // namespace nqueens::support::cli
