#include <memory>

#include "nqueens/cli/commands.hpp"
#include "nqueens/formats/lines.hpp"
#include "nqueens/formats/placements.hpp"
#include "support/cli/common.hpp"
#include "support/cli/json.hpp"
#include "support/cli/output.hpp"

namespace nqueens::cli {
namespace {

using namespace support::cli;

struct Request {
  std::string path;
  bool json = false;
};

Json to_json(const Verdict& verdict) {
  Json json;
  json.set("valid", !verdict.first_fault).set("placements", std::to_string(verdict.placements));
  if (const auto& fault = verdict.first_fault) {
    std::vector<Json> queens;
    for (const auto [row, column] : fault->queens)
      queens.emplace_back(std::vector<Json>{row, column});
    json.set("line", std::uint64_t{fault->line}).set("reason", fault->reason).set("queens", queens);
  }
  return json;
}

Exit run(const Request& request) {
  Verdict verdict;
  with_input(request.path, [&](std::istream& input, const std::string& name) {
    verdict = check_placements(input, name);
  });
  if (request.json)
    to_json(verdict).print();
  else if (verdict.first_fault)
    print("line {}: {}\n", verdict.first_fault->line, verdict.first_fault->reason);
  else
    print("valid\n");
  return verdict.first_fault ? Exit::kNo : Exit::kDone;
}

}  // namespace

void add_check_command(Program& program) {
  auto request = std::make_shared<Request>();
  Command command = program.command("check", "Check that placements are solutions",
                                    {"nqueens solve 1000 | nqueens check -"});
  command.option(
      "FILE", "FILE", "Placements in the columns or the board format; - is standard input",
      [request](const std::string& path) { request->path = path; }, Times::kOnce);
  add_json_flag(command, request->json);
  command.action([request] { return run(*request); });
}

}  // namespace nqueens::cli
