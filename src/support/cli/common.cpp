#include "support/cli/common.hpp"

#include "support/build.hpp"
#include "support/machine.hpp"
#include "support/parse.hpp"
#include "support/simd/isa.hpp"
#include "support/threads.hpp"

namespace nqueens::support::cli {
namespace {

Exit print_info(bool json) {
  std::vector<Json> families;
  std::string names;
  for (const Isa& isa : supported_isas()) {
    if (choose_isa(isa.family).target != isa.target) continue;
    families.emplace_back(isa.family);
    names += fmt::format(" {}", isa.family);
  }
  const Isa best = choose_isa("auto");
  if (json) {
    Json()
        .set("version", version())
        .set("commit", commit())
        .set("compiler", compiler())
        .set("cpu", cpu_name())
        .set("threads", available_threads())
        .set("memory_bytes", available_memory())
        .set("isa", best.family)
        .set("isas", families)
        .set("kernel", best.kernel)
        .print();
  } else {
    print("version  {}\ncpu      {}\nthreads  {}\nmemory   {}\nisas    {}\nkernel   {}\n",
          version(), cpu_name(), available_threads(), format_bytes(available_memory()), names,
          best.kernel);
  }
  return Exit::kDone;
}

}  // namespace

void add_threads_option(Command& command, int& threads) {
  command.number("-t,--threads", "T", "Threads, 1 to 4096 (default: all that the process may use)",
                 threads, {1, kMaxThreads});
}

void add_isa_option(Command& command, std::string& isa, const std::string& help) {
  command
      .option("--isa", "ISA", help,
              [&isa](const std::string& text) { isa = choose_isa(text).family; })
      .suggest(isa_names());
}

void add_time_limit_option(Command& command, std::optional<double>& seconds) {
  command.option(
      "--time-limit", "TIME", "Stop after this long, such as 90s, 30m or 8h",
      [&seconds](const std::string& text) { seconds = parse_duration(text, "--time-limit"); });
}

void add_json_flag(Command& command, bool& json) {
  command.flag("--json", "Print one JSON object per result", json);
}

void add_info_command(Program& program, const std::string& program_name) {
  auto json = std::make_shared<bool>(false);
  Command command = program.command("info", "Show the CPU, threads and instruction sets",
                                    {program_name + " info --json"});
  add_json_flag(command, *json);
  command.action([json] { return print_info(*json); });
}

}  // namespace nqueens::support::cli
