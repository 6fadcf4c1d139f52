#include "support/cli/bench_options.hpp"

#include <algorithm>

#include "support/lines.hpp"
#include "support/machine.hpp"
#include "support/simd/isa.hpp"
#include "support/threads.hpp"

namespace nqueens::support::cli {
namespace {

constexpr int kMostRepeats = 10'000;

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

void BenchArguments::add_to(Command& command, std::string_view blanks) {
  const auto add_external = [this](const std::string& text) {
    const External external = parse_external(text);
    if (std::ranges::find(externals, external.name, &External::name) != externals.end())
      refuse("two external programs have the name {}", quote(external.name));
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
              {1, kMostRepeats})
      .text("--compare", "FILE", "Hold each row against an earlier --json or --csv", compare)
      .flag("--csv", "Print comma-separated values", csv);
  add_time_limit_option(command, time_limit);
  add_json_flag(command, json);
}

}  // namespace nqueens::support::cli
