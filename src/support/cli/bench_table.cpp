#include "support/cli/bench_table.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <set>

#include "support/build.hpp"
#include "support/cli/bench_file.hpp"
#include "support/machine.hpp"

namespace nqueens::support::cli {
namespace {

using Style = BenchLayout::Style;

constexpr std::array kVerdicts = {"faster", "same", "slower"};  // in the order of Change

// An external program may not say.
double threads_of(const Json& row) { return row.get("threads").number().value_or(1); }

bool is_ok(const Json& row) { return row.get("ok").text() != "false"; }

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
  read_bench_file(input, name, layout_, [&](const Json& row) {
    cpus.insert(row.get("cpu").plain_text());
    if (!is_ok(row)) return;
    earlier_[{name_of(row), row.get("threads").text()}] = {
        *row.get("seconds").number() / amount_of(row), *row.get("spread").number()};
  });
  cpus.erase(cpu_name());
  if (cpus.empty()) return;
  error("warning: {} is from {}, and this machine has the CPU {}", name,
        cpus.rbegin()->empty() ? "a machine that it does not name"
                               : "a different machine, with the CPU " + quote(*cpus.rbegin()),
        quote(cpu_name()));
}

std::string BenchTable::name_of(const Json& row) const {
  std::string name;
  for (const auto* keys : {&layout_.names, &layout_.sizes})
    for (const std::string& key : *keys) name += row.get(key).plain_text() + '\n';
  return name;
}

double BenchTable::amount_of(const Json& row) const {
  return std::max(std::strtod(row.get(layout_.amount).plain_text().c_str(), nullptr), 1.0);
}

Json BenchTable::with_figures(const BenchRow& row, const std::vector<BenchRow>& rows) const {
  Json json = Json(row.keys).set("ok", row.fault.empty());
  if (row.has_failed) {
    json.set("failed", true).set("seconds", {});
  } else {
    const auto gain_over = [&](const BenchRow& other) {
      return other.timing.median() / amount_of(other.keys) /
             (row.timing.median() / amount_of(row.keys));
    };
    const BenchRow* fewest = &row;
    for (const BenchRow& other : rows)
      if (!other.has_failed && threads_of(other.keys) < threads_of(fewest->keys) &&
          name_of(other.keys) == name_of(row.keys))
        fewest = &other;
    const Timing& timing = row.timing;
    json.set("seconds", timing.median())
        .set("seconds_min", timing.fastest())
        .set("seconds_max", timing.slowest())
        .set("spread", timing.spread())
        .set("speedup", gain_over(*std::ranges::find(rows, false, &BenchRow::has_failed)))
        .set("scaling", gain_over(*fewest))
        .set("efficiency", gain_over(*fewest) * threads_of(fewest->keys) / threads_of(row.keys))
        .set("runs", std::vector<Json>(timing.runs.begin(), timing.runs.end()));
  }
  return json.set("cpu", cpu_name())
      .set("compiler", compiler())
      .set("commit", commit())
      .set("date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))));
}

void BenchTable::compare(Json& row) {
  row.set("change", {}).set("verdict", {});
  if (!is_ok(row)) return;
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
  std::vector<BenchRow> ended = rows;
  std::erase_if(ended, [](const auto& row) { return row.timing.runs.empty() && !row.has_failed; });
  last_rounds_ = rows.empty() ? 0 : rows.front().timing.rounds;
  last_printed_ = ended.size();
  if (!ended.empty()) {
    std::vector<Json> full;
    for (const BenchRow& row : ended) {
      full.push_back(with_figures(row, ended));
      if (given_.compare) compare(full.back());
      if (given_.json) full.back().print();
    }
    if (given_.csv) print_csv(full);
    if (!given_.json && !given_.csv) print_text(full);
    flush();
    printed_ += ended.size();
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
      const char* const fault = row.get("seconds").number() ? "WRONG" : "FAILED";
      cells.push_back(key == "seconds" && !is_ok(row) ? fault : table_cell(row.get(key), style));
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
    error("{}: no run is finished, so there are no timings", interrupt.cause());
  else if (last_printed_ == 0)
    error("{}: only the rows above are finished", interrupt.cause());
  else if (last_rounds_ == 0)
    error("{}: no timed round is whole, so the last rows have one run, which may be the warm-up",
          interrupt.cause());
  else if (is_cut_short())
    error("{}: the last rows have {} of {} rounds", interrupt.cause(), last_rounds_, given_.repeat);
  return !is_right_ ? Exit::kNo : is_cut_short() ? Exit::kIncomplete : Exit::kDone;
}

}  // namespace nqueens::support::cli
