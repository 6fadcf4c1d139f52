// Reads the rows of a benchmark from its --json, or its --csv as a spreadsheet may save it again.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/cli/bench.hpp"
#include "support/lines.hpp"

namespace nqueens::support::cli {
namespace {

constexpr std::size_t kLongestRow = 1 << 20;
constexpr int kMostTitleLines = 20;
constexpr std::string_view kSeparators = ",;\t|";

using Cells = std::vector<std::string>;

// The text of a row under a key.
using Lookup = std::function<std::string(const std::string& key)>;

std::string lower_case(std::string text) {
  std::ranges::transform(text, text.begin(), to_lower);
  return text;
}

Cells cells_of(std::string_view line, char separator) {
  Cells cells(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (is_quoted && line.substr(i).starts_with("\"\""))
      cells.back() += line[++i];
    else if (line[i] == '"' && (is_quoted || trimmed(cells.back()).empty()))
      is_quoted = !is_quoted;
    else if (line[i] == separator && !is_quoted)
      cells.emplace_back();
    else
      cells.back() += line[i];
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  return cells;
}

// From "0.025", "0,025", "2.5E-02" or "2.5%".
std::optional<double> decimal(std::string text) {
  const bool is_percent = text.ends_with('%');
  if (is_percent) text = std::string(trimmed(text.substr(0, text.size() - 1)));
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc{} || *end != '\0' || !std::isfinite(value) || value < 0) return {};
  return is_percent ? value / 100 : value;
}

// From "2000", "2000.0" or "2E+03". A mark before three digits parts the thousands.
std::optional<std::uint64_t> whole(std::string text) {
  std::erase(text, ' ');
  for (std::size_t rest = 4; text.size() > rest; rest += 3) {
    const std::size_t mark = text.size() - rest;
    if (text.find_first_of(",.'", mark) != mark ||
        !std::ranges::all_of(text.substr(mark + 1), is_digit))
      break;
    text.erase(mark, 1);
  }
  const std::optional<double> value = decimal(text);
  if (!value || *value != std::floor(*value) || *value >= 0x1p63) return {};
  return static_cast<std::uint64_t>(*value);
}

Json row_from(const Lookup& text_of, const BenchLayout& layout, const Origin& origin) {
  Json row;
  const auto set_number = [&](const std::string& key, const auto& parse) {
    const auto value = parse(text_of(key));
    if (!value) origin.refuse("{} must be a number, not {}", key, quote(text_of(key)));
    row.set(key, *value);
  };
  if (text_of(layout.names.front()).empty())
    origin.refuse("this is no row of this command, since it names no {}", layout.names.front());
  for (const std::string& key : layout.names) {
    const std::string text = text_of(key);
    row.set(key, lower_case(text) == "true" ? "true" : text);
  }
  for (const std::string& key : layout.sizes) set_number(key, whole);
  if (!layout.amount.empty()) set_number(layout.amount, whole);
  if (!text_of("threads").empty()) set_number("threads", whole);
  row.set("cpu", text_of("cpu"));

  const std::string ok = lower_case(text_of("ok"));
  if (ok == "false" || ok == "0") return row.set("ok", false);
  if (ok != "true" && ok != "1" && !ok.empty())
    origin.refuse("ok must be true or false, not {}", quote(text_of("ok")));
  set_number("seconds", decimal);
  set_number("spread", decimal);
  if (row.get("seconds").number() == 0) origin.refuse("seconds is 0; save it with all its digits");
  return row;
}

// The line of a CSV that names its columns, and so shows its separator.
struct Headings {
  char separator = ',';
  Cells keys;

  static std::optional<Headings> on(std::string_view line) {
    for (const char separator : kSeparators) {
      Cells keys = cells_of(lower_case(std::string(line)), separator);
      if (keys.size() > 1 && std::ranges::count(keys, "seconds") > 0)
        return Headings{separator, std::move(keys)};
    }
    return std::nullopt;
  }

  // Only `cpu` may be missing: without any other, a row could pass for one that it is not.
  Lookup lookup(std::string_view line, const Origin& origin) const {
    Cells cells = cells_of(line, separator);
    if (cells.size() > keys.size() && !cells.back().empty())
      origin.refuse("there are {} cells under {} headings", cells.size(), keys.size());
    return [this, &origin, cells = std::move(cells)](const std::string& key) {
      const std::size_t column = std::ranges::find(keys, key) - keys.begin();
      if (std::ranges::count(keys, key) > 1) origin.refuse("two columns have the heading {}", key);
      if (column < std::min(keys.size(), cells.size())) return cells[column];
      if (key != "cpu") origin.refuse("this row has no column {}, as this command's have", key);
      return std::string();
    };
  }
};

}  // namespace

void read_bench_file(std::istream& input, const std::string& name, const BenchLayout& layout,
                     const std::function<void(const Json& row)>& take) {
  std::optional<Headings> headings;
  bool has_rows = false;
  int title_lines = 0;
  const auto is_filler = [](char c) {
    return is_blank(c) || c == '"' || kSeparators.find(c) != std::string_view::npos;
  };
  for (LineReader lines(input, name, kLongestRow); lines.next();) {
    const std::string_view line = lines.line();
    const Origin& origin = lines.origin();
    if (std::ranges::all_of(line, is_filler)) continue;
    if (trimmed(line).starts_with('{')) {
      const Json row = Json::parse(line);
      if (row.text() == "null") origin.refuse("this is not one whole JSON object");
      take(row_from([&](const auto& key) { return row.get(key).plain_text(); }, layout, origin));
      has_rows = true;
    } else if (const std::optional<Headings> found = Headings::on(line)) {
      headings = found;
    } else if (headings) {
      take(row_from(headings->lookup(line, origin), layout, origin));
      has_rows = true;
    } else if (has_rows || ++title_lines > kMostTitleLines) {
      origin.refuse("this is no row of --json, and the headings of --csv have not come");
    }
  }
  if (!has_rows)
    refuse<BadFile>("{} has no rows of --json, nor any under the headings of --csv", name);
}

}  // namespace nqueens::support::cli
