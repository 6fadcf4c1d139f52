#include <memory>

#include "inarow/cli/commands.hpp"
#include "inarow/cli/display.hpp"
#include "inarow/cli/options.hpp"
#include "inarow/settings.hpp"
#include "support/cli/common.hpp"
#include "support/cli/output.hpp"
#include "support/cli/progress.hpp"
#include "support/lines.hpp"

namespace inarow::cli {
namespace {

using namespace support::cli;

struct Request {
  std::vector<std::string> files;
  std::optional<int> k;
  std::optional<Rule> rule;
  bool json = false;
};

class Court {
 public:
  explicit Court(const Request& request) : request_(&request) {}

  Exit run() {
    for (const std::string& path : request_->files) {
      hear_file(path);
      ++files_done_;
    }
    return all_sound_ ? Exit::kDone : Exit::kNo;
  }

 private:
  void hear_file(const std::string& path) {
    const PsqRules psq = {request_->k, request_->rule.value_or(Rule::kFreestyle)};
    support::with_input(path, [&](std::istream& input, const std::string& name) {
      read_records(input, name, psq, [&](const Record& record) {
        hear(path, record);
        if (++games_ % 256 == 0) show_progress(support::share_read(input, path));
      });
    });
  }

  void show_progress(double share_of_file) {
    bar_.update((files_done_ + share_of_file) / static_cast<double>(request_->files.size()),
                static_cast<double>(games_));
  }

  void hear(const std::string& path, const Record& record) {
    note_ignored_options(record.rules);
    const Verdict verdict = judge(record.rules, record.cells);
    const Result stated = record.stated_result.value_or(verdict.result);
    all_sound_ = all_sound_ && verdict.result != Result::kIllegal && stated == verdict.result;
    if (!request_->json) {
      print("{}:{}: {}{}\n", path, record.line, describe(verdict, record.cells),
            stated == verdict.result ? "" : fmt::format("; the record says {}", name_of(stated)));
      return;
    }
    Json json = to_json(record.rules).set("file", path).set("file_line", record.line);
    add_verdict(json, verdict).set("moves_after_win", std::to_string(verdict.moves_after_win));
    if (verdict.result == Result::kIllegal) json.set("fault", verdict.fault);
    if (stated != verdict.result) json.set("stated_result", name_of(stated));
    json.print();
  }

  void note_ignored_options(const Rules& rules) {
    if (noted_ || (request_->k.value_or(rules.k) == rules.k &&
                   request_->rule.value_or(rules.rule) == rules.rule))
      return;
    note("warning: --rule and -k are for .psq files; a JSON record is judged by its own");
    noted_ = true;
  }

  const Request* request_;
  ProgressBar bar_{"judging", "games"};
  int files_done_ = 0;
  std::uint64_t games_ = 0;
  bool all_sound_ = true, noted_ = false;
};

}  // namespace

void add_judge_command(Program& program) {
  const auto request = std::make_shared<Request>();
  Command command =
      program.command("judge", "Replay recorded games and say how each ended",
                      {"inarow judge games.jsonl", "inarow judge --rule exact standard/*.psq"});
  command.option(
      "FILE", "", "JSON Lines from selfplay --record, or Gomocup .psq; - is standard input",
      [request](const std::string& path) { request->files.push_back(path); }, Times::kAtLeastOnce);
  add_k_option(command, request->k);
  add_rule_option(command, request->rule);
  add_json_flag(command, request->json);
  command.action([request] { return Court(*request).run(); });
}

}  // namespace inarow::cli
