// `inarow judge`: replays recorded games, and says how each ended.
#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "inarow/app/commands.hpp"
#include "support/lines.hpp"

namespace inarow::app {
namespace {

struct JudgeCommand {
  std::vector<std::string> files;
  PsqRules psq;
  bool gravity = false, json = false;
};

// Whether exact, caro or renju would end the game otherwise than freestyle does.
bool depends_on_rule(const Record& record, const Verdict& freestyle) {
  Rules exact = record.rules;
  exact.rule = Rule::kExact;
  return std::ranges::any_of(
      std::array{Variant::kNone, Variant::kCaro, Variant::kRenju}, [&](Variant variant) {
        if (variant == Variant::kRenju && exact.k != kRenjuK) return false;
        const Verdict other = judge(exact, record.cells, variant);
        return other.result != freestyle.result || other.ply != freestyle.ply;
      });
}

class Judging {
 public:
  explicit Judging(const JudgeCommand& given) : given_(&given) {}

  Exit run() {
    for (const std::string& path : given_->files) {
      judge_file(path);
      ++files_done_;
    }
    if (games_ > 1) note_summary();
    return results_[Result::kIllegal] + misreported_ == 0 ? Exit::kDone : Exit::kNo;
  }

 private:
  void judge_file(const std::string& path) {
    with_input(path, [&](std::istream& input, const std::string& name) {
      read_records(input, name, given_->psq, [&](Record record) {
        record.rules.gravity |= given_->gravity;
        judge_game(path, {name, record.line}, record);
        if (++games_ % 256 == 0) show_progress(share_read(input, path));
      });
    });
  }

  void show_progress(double share_of_file) {
    bar_.update((files_done_ + share_of_file) / static_cast<double>(given_->files.size()),
                static_cast<double>(games_));
  }

  void judge_game(const std::string& path, const support::Origin& origin, const Record& record) {
    note_ignored_options(record);
    const Verdict verdict =
        origin.locate([&] { return judge(record.rules, record.cells, record.variant); });
    if (!record.unknown_league.empty()) mind_unknown_league(origin, record, verdict);
    const Result stated = record.stated_result.value_or(verdict.result);
    ++results_[verdict.result];
    if (stated != verdict.result) ++misreported_;
    if (!given_->json) {
      print("{}:{}: {}{}\n", support::printable(path), record.line, describe(verdict, record.cells),
            stated == verdict.result ? "" : fmt::format("; the record says {}", name_of(stated)));
      return;
    }
    Json json = to_json(record.rules).set("rule", name_of(record.rule()));
    json.set("file", path).set("file_line", record.line);
    add_verdict(json, verdict).set("moves_after_win", std::to_string(verdict.moves_after_win));
    if (!verdict.fault.empty()) json.set("fault", verdict.fault);
    if (stated != verdict.result) json.set("stated_result", name_of(stated));
    json.print();
  }

  void note_ignored_options(const Record& record) {
    const auto& [k, rule] = given_->psq;
    const bool ignored = (k && *k != record.rules.k) || (rule && *rule != record.rule());
    if (ignored && !std::exchange(noted_options_, true))
      note("warning: --rule and -k are for .psq files; a JSON record is judged by its own");
  }

  void mind_unknown_league(const support::Origin& origin, const Record& record,
                           const Verdict& verdict) {
    if (origin.locate([&] { return depends_on_rule(record, verdict); }))
      origin.refuse("the league {} is unknown, and the result depends on the rule; give --rule",
                    support::quote(record.unknown_league));
    if (record.unknown_league == noted_league_) return;
    noted_league_ = record.unknown_league;
    note("warning: {}, line {}: the league {} is unknown and judged as freestyle; give --rule",
         origin.name, origin.line, support::quote(noted_league_));
  }

  void note_summary() {
    flush();
    note("{} games: first won {}, second won {}, {} drawn, {} unfinished, {} illegal{}", games_,
         results_[Result::kFirst], results_[Result::kSecond], results_[Result::kDraw],
         results_[Result::kUnfinished], results_[Result::kIllegal],
         misreported_ == 0 ? "" : fmt::format("; {} with another stated result", misreported_));
  }

  const JudgeCommand* given_;
  ProgressBar bar_{"judging", "games"};
  int files_done_ = 0;
  std::uint64_t games_ = 0, misreported_ = 0;
  std::map<Result, std::uint64_t> results_;
  bool noted_options_ = false;
  std::string noted_league_;
};

}  // namespace

void add_judge_command(Program& program) {
  const auto given = std::make_shared<JudgeCommand>();
  Command command = program.command("judge", "Replay recorded games and say how each ended",
                                    {"inarow judge games.jsonl", "inarow judge Renju/*.psq",
                                     "inarow judge --rule exact 2016/*.psq"});
  command.option(
      "FILE", "", "JSON Lines from selfplay --record, or Gomocup .psq; - is standard input",
      [given](const std::string& path) { given->files.push_back(path); }, Times::kAtLeastOnce);
  add_k_option(command, given->psq.k);
  command
      .option(
          "--rule", "RULE",
          "For .psq: freestyle, exact, caro or renju (default: the file's league, or freestyle)",
          [given](const std::string& text) { given->psq.rule = parse_judged_rule(text); })
      .suggest({"freestyle", "exact", "caro", "renju"});
  add_gravity_flag(command, given->gravity);
  add_json_flag(command, given->json);
  command.action([given] { return Judging(*given).run(); });
}

}  // namespace inarow::app
