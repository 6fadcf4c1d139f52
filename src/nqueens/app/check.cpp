// `nqueens check` checks that the placements in a file are solutions.
#include "nqueens/app/options.hpp"
#include "nqueens/formats/placements.hpp"

namespace nqueens::app {
namespace {

struct CheckArguments {
  std::string path;
  BoardOptions board;
  bool json = false;
};

Json to_json(const Inspection& inspection) {
  Json json;
  json.set("valid", !inspection.first_fault)
      .set("placements", std::to_string(inspection.placements));
  if (const auto& fault = inspection.first_fault) {
    std::vector<Json> queens;
    for (const auto [row, column] : fault->queens)
      queens.emplace_back(std::vector<Json>{row, column});
    json.set("line", std::uint64_t{fault->line}).set("reason", fault->reason).set("queens", queens);
  }
  return json;
}

void print_notes(const Inspection& inspection) {
  for (const std::string& text : inspection.notes) note("{}", text);
  note(
      "checked {} of {}", support::format_quantity(inspection.placements, "placement"),
      inspection.smallest == inspection.largest
          ? fmt::format("size {}", inspection.largest)
          : fmt::format("different sizes, from {} to {}", inspection.smallest, inspection.largest));
}

Exit run_check(const CheckArguments& given) {
  if (given.path == "-" && given.board.file == "-")
    support::refuse(
        "the placements and the board cannot both be standard input; put one in a file");
  const Puzzle demands = given.board.demands();
  Inspection inspection;
  with_input(given.path, [&](std::istream& input, const std::string& name) {
    ProgressBar bar("checking", "placements");
    inspection = check_placements(input, name, demands, [&](std::uint64_t placements) {
      bar.update(share_read(input, given.path), static_cast<double>(placements));
    });
  });
  print_notes(inspection);
  if (given.json)
    to_json(inspection).print();
  else if (inspection.first_fault)
    print("line {}: {}\n", inspection.first_fault->line, inspection.first_fault->reason);
  else
    print("valid\n");
  return inspection.first_fault ? Exit::kNo : Exit::kDone;
}

}  // namespace

void add_check_command(Program& program) {
  auto given = std::make_shared<CheckArguments>();
  Command command = program.command(
      "check", "Check that placements are solutions",
      {"nqueens solve 1000 | nqueens check -", "nqueens check answers.json --board puzzle.param"});
  command.text("FILE", "",
               "Placements as columns, lists, grids, 0/1 matrices, JSON or MiniZinc output; - is "
               "standard input",
               given->path, Times::kOnce);
  given->board.add_to(command);
  add_json_flag(command, given->json);
  command.action([given] { return run_check(*given); });
}

}  // namespace nqueens::app
