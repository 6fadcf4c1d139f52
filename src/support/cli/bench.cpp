#include "support/cli/bench.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <ctime>
#include <numeric>
#include <set>

#include "support/build.hpp"
#include "support/lines.hpp"
#include "support/machine.hpp"
#include "support/simd/isa.hpp"

namespace nqueens::support::cli {
namespace {

using Style = BenchLayout::Style;

std::vector<int> parse_threads(const std::string& text) {
  std::vector<int> threads;
  for (const std::string& item : parse_list(text)) {
    if (item != "all") {
      threads.push_back(static_cast<int>(parse_number(item, "--threads", 1, kMaxThreads)));
      continue;
    }
    for (int some = 1; some < available_threads(); some *= 2) threads.push_back(some);
    threads.push_back(available_threads());
  }
  return threads;
}

std::vector<std::string> parse_isas(const std::string& text) {
  std::vector<std::string> isas;
  for (const std::string& item : parse_list(text))
    for (const Isa& isa : item == "all" ? supported_isas() : std::vector{choose_isa(item)})
      isas.emplace_back(isa.family);
  return isas;
}

// A name that starts with a letter or a digit is no formula to a spreadsheet.
External parse_external(std::string_view text) {
  constexpr std::size_t kLongestName = 64;
  const std::size_t sign = text.find('=');
  const std::string_view name = trimmed(text.substr(0, sign));
  if (sign == std::string_view::npos || trimmed(text.substr(sign + 1)).empty())
    refuse("an external program is given as NAME=COMMAND, not {}", quote(text));
  if (name.empty() || name.size() > kLongestName || printable(name) != name ||
      std::ispunct(static_cast<unsigned char>(name.front())))
    refuse(
        "the name of an external program is up to {} characters, from a letter or a digit; not {}",
        kLongestName, quote(name));
  return {std::string(name), std::string(text.substr(sign + 1))};
}

// An external program may not say.
double threads_of(const Json& row) { return row.get("threads").number().value_or(1); }

// Counts are strings.
double number_in(const Json& value) { return std::strtod(value.plain_text().c_str(), nullptr); }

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

std::string csv_cell(const Json& value) {
  if (const auto number = value.number()) return fmt::format("{:.6g}", *number);
  std::string text = value.plain_text();
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::vector<std::string> parse_list(std::string_view text,
                                    const std::vector<std::string_view>& all) {
  std::vector<std::string> items;
  for (const std::string_view piece : split(text, ','))
    for (const std::string_view item :
         trimmed(piece) == "all" && !all.empty() ? all : std::vector{trimmed(piece)})
      if (std::ranges::count(items, item) == 0) items.emplace_back(item);
  return items;
}

void BenchArguments::add_to(Command& command, std::string_view blanks, std::string_view what,
                            const std::vector<std::string_view>& taken) {
  const auto add_external = [this, what, taken](const std::string& text) {
    const External external = parse_external(text);
    if (std::ranges::find(externals, external.name, &External::name) != externals.end())
      refuse("two external programs have the name {}", quote(external.name));
    if (std::ranges::count(taken, external.name) > 0)
      refuse("{} names {}; give the external program another name", external.name, what);
    externals.push_back(external);
  };
  std::vector<std::string_view> isa_words = isa_names();
  isa_words.emplace_back("all");
  command
      .option("-t,--threads", "LIST",
              "Such as 1,2,4; all doubles from 1 to the most (default: just the most)",
              [this](const std::string& text) { threads = parse_threads(text); })
      .option("--isa", "LIST", "Such as avx2,scalar, or all (default: auto)",
              [this](const std::string& text) { isas = parse_isas(text); })
      .suggest(isa_words)
      .option("--external", "NAME=COMMAND",
              fmt::format("Time a shell command too, with {} filled in; repeatable", blanks),
              add_external, Times::kAny)
      .number("--repeat", "R", "Timed runs of each, after one to warm up (default: 5)", repeat,
              {1, 10'000})
      .text("--compare", "FILE", "Hold each row against an earlier --json or --csv", compare)
      .flag("--csv", "Print comma-separated values", csv);
  add_time_limit_option(command, time_limit);
  add_json_flag(command, json);
}

double BenchRow::median() const {
  std::vector<double> sorted = runs;
  std::ranges::sort(sorted);
  return std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
}

double BenchRow::spread() const {
  return (std::ranges::max(runs) - std::ranges::min(runs)) / median();
}

void add_row(std::vector<BenchRow>& rows, BenchRow row) {
  const auto is_same = [&](const BenchRow& other) { return other.keys.text() == row.keys.text(); };
  if (std::ranges::none_of(rows, is_same)) rows.push_back(std::move(row));
}

int time_by_turns(std::vector<BenchRow>& rows, int repeat, const std::stop_token& stop,
                  const std::function<void(double, int)>& on_progress) {
  int runs = 0;
  const auto tell = [&](double share) {
    if (on_progress)
      on_progress((runs + share) / (repeat + 1) / static_cast<double>(rows.size()), runs);
  };
  for (int round = 0; round <= repeat; ++round) {
    for (BenchRow& row : rows) {
      const double seconds = row.has_failed ? 0 : row.run(row, tell);
      if (stop.stop_requested()) {
        for (BenchRow& each : rows)
          if (round > 1 && !each.has_failed) each.runs.resize(round - 1);
        return std::max(round - 1, 0);
      }
      if (round == 1 || row.has_failed) row.runs.clear();
      if (!row.has_failed) row.runs.push_back(seconds);
      ++runs;
      tell(0);
    }
  }
  return repeat;
}

// A spread sees only the seconds in which it was taken, and a machine also drifts between them.
std::string_view judge_change(double ratio, double old_spread, double new_spread) {
  constexpr double kDrift = 0.1;
  const double noise = 1 + kDrift + old_spread + new_spread;
  return ratio > noise ? "slower" : ratio * noise < 1 ? "faster" : "same";
}

Bench::Bench(const BenchArguments& given, BenchLayout layout)
    : given_(given),
      interrupt_(given.time_limit),
      layout_(std::move(layout)),
      columns_(layout_.left) {
  if (given.json && given.csv) refuse("--json and --csv exclude each other; pick one");
  layout_.csv += ",scaling,efficiency,cpu,compiler,commit,date";
  columns_.insert(columns_.end(), {{"isa", "isa", Style::kText, 6},
                                   {"threads", "threads", Style::kNumber},
                                   {"seconds", "median", Style::kDuration, 10},
                                   {"spread", "spread", Style::kPercent},
                                   {"speedup", "speed-up", Style::kFactor, 9},
                                   {"scaling", "scaling", Style::kFactor},
                                   {"efficiency", "efficiency", Style::kPercent}});
  for (const std::string& key : layout_.rates)
    columns_.push_back({key + "_per_second", key + "/s", Style::kRate});
  columns_.insert(columns_.end(), layout_.right.begin(), layout_.right.end());
  if (!given.compare) return;
  layout_.csv += ",change,verdict";
  columns_.insert(columns_.end(), {{"change", "change", Style::kFactor}, {"verdict", "verdict"}});
  with_input(*given.compare,
             [this](std::istream& input, const std::string& name) { read_earlier(input, name); });
}

// Of rows that were run twice, the later counts.
void Bench::read_earlier(std::istream& input, const std::string& name) {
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

std::string Bench::name_of(const Json& row) const {
  std::string name;
  for (const auto* keys : {&layout_.names, &layout_.sizes})
    for (const std::string& key : *keys) name += row.get(key).plain_text() + '\n';
  return name;
}

double Bench::amount_of(const Json& row) const {
  return std::max(number_in(row.get(layout_.amount)), 1.0);
}

Json Bench::with_figures(const BenchRow& row, const std::vector<BenchRow>& rows) const {
  Json json = row.has_failed ? Json() : row.result;
  json.set_all(row.keys);
  for (const std::string& key : layout_.rates) {
    const bool is_known = !row.has_failed && !json.get(key).plain_text().empty();
    json.set(key + "_per_second",
             is_known ? Json(number_in(json.get(key)) / row.median()) : Json());
  }
  json.set("ok", row.fault.empty());
  if (row.has_failed) {
    json.set("failed", true).set("seconds", {});
  } else {
    const auto gain_over = [&](const BenchRow& other) {
      return other.median() / amount_of(other.keys) / (row.median() / amount_of(row.keys));
    };
    const BenchRow* fewest = &row;
    for (const BenchRow& other : rows)
      if (!other.has_failed && threads_of(other.keys) < threads_of(fewest->keys) &&
          name_of(other.keys) == name_of(row.keys))
        fewest = &other;
    json.set("seconds", row.median())
        .set("seconds_min", std::ranges::min(row.runs))
        .set("seconds_max", std::ranges::max(row.runs))
        .set("spread", row.spread())
        .set("speedup", gain_over(*std::ranges::find(rows, false, &BenchRow::has_failed)))
        .set("scaling", gain_over(*fewest))
        .set("efficiency", gain_over(*fewest) * threads_of(fewest->keys) / threads_of(row.keys))
        .set("runs", std::vector<Json>(row.runs.begin(), row.runs.end()));
  }
  return json.set("cpu", cpu_name())
      .set("compiler", compiler())
      .set("commit", commit())
      .set("date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))));
}

void Bench::compare(Json& row) {
  row.set("change", {}).set("verdict", {});
  if (!is_ok(row)) return;
  const auto found = earlier_.find({name_of(row), row.get("threads").text()});
  if (found == earlier_.end()) {
    ++unmatched_;
    return;
  }
  const auto [pace, spread] = found->second;
  const double ratio = number_in(row.get("seconds")) / amount_of(row) / pace;
  row.set("change", ratio)
      .set("verdict", judge_change(ratio, spread, number_in(row.get("spread"))));
}

bool Bench::run(const std::string& label, std::vector<BenchRow>& rows) {
  {
    ProgressBar bar(label, "runs");
    last_rounds_ = time_by_turns(rows, given_.repeat, stop(),
                                 [&](double share, int runs) { bar.update(share, runs); });
  }
  std::vector<BenchRow> ended = rows;
  std::erase_if(ended, [](const BenchRow& row) { return row.runs.empty() && !row.has_failed; });
  std::vector<Json> full;
  for (const BenchRow& row : ended) {
    full.push_back(with_figures(row, ended));
    if (given_.compare) compare(full.back());
    if (given_.json) full.back().print();
  }
  if (!full.empty() && !given_.json) given_.csv ? print_csv(full) : print_table(full);
  flush();
  last_printed_ = full.size();
  printed_ += full.size();
  for (const BenchRow& row : rows) {
    if (!row.fault.empty()) error("{}", row.fault);
    is_right_ &= row.fault.empty();
  }
  return last_rounds_ == given_.repeat;
}

void Bench::print_csv(const std::vector<Json>& rows) const {
  if (printed_ == 0) print("{}\n", layout_.csv);
  for (const Json& row : rows) {
    std::string line;
    for (const std::string_view key : split(layout_.csv, ','))
      line += csv_cell(row.get(std::string(key))) + ',';
    line.back() = '\n';
    write(line);
  }
}

// Rows are printed as they come, so the headings are repeated if a column must widen.
void Bench::print_table(const std::vector<Json>& rows) {
  std::vector<std::string> lines(rows.size() + 1);
  bool needs_headings = printed_ == 0;
  for (auto& [key, heading, style, width] : columns_) {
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
    print("{}\n", lines[i].substr(0, lines[i].find_last_not_of(' ') + 1));
}

Exit Bench::finish() const {
  const bool is_cut_short = last_rounds_ < given_.repeat;
  if (unmatched_ > 0)
    note("{} has no match for {} of the {} rows", quote(given_.compare.value_or("")), unmatched_,
         printed_);

  if (printed_ == 0)
    error("{}: no run is finished, so there are no timings", interrupt_.cause());
  else if (last_printed_ == 0)
    error("{}: only the rows above are finished", interrupt_.cause());
  else if (last_rounds_ == 0)
    error("{}: no timed round is whole, so the last rows have one run, which may be the warm-up",
          interrupt_.cause());
  else if (is_cut_short)
    error("{}: the last rows have {} of {} rounds", interrupt_.cause(), last_rounds_,
          given_.repeat);
  return !is_right_ ? Exit::kNo : is_cut_short ? Exit::kIncomplete : Exit::kDone;
}

}  // namespace nqueens::support::cli
