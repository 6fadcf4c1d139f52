// `inarow verify`: holds the detectors, engines and policies against each other and known values.
#include <fmt/format.h>

#include <unordered_set>

#include "inarow/app/commands.hpp"
#include "inarow/detect/fast_board.hpp"
#include "inarow/detector.hpp"
#include "inarow/engines/engines.hpp"
#include "inarow/engines/enumerate.hpp"
#include "inarow/engines/selfplay.hpp"
#include "inarow/game/board.hpp"
#include "inarow/game/random.hpp"
#include "inarow/game/settings.hpp"

namespace inarow::app {
namespace {

struct KnownCounts {
  Rules rules;
  Outcomes games;
  std::uint64_t positions;
  std::string_view first_wins_odds = {};  // under random play
};

// The 3x3 figures are published, and the totals of games on 3x3 and 4x4 are OEIS A061526. The
// rest were computed by a separate program.
constexpr std::array<KnownCounts, 5> kKnownCounts = {{
    {{3, 3, 3}, {131184, 77904, 46080}, 5478},
    {{4, 3, 3}, {79797600, 56875968, 14515200}, 111973},
    {{4, 4, 4}, {3225291101568, 3106180802304, 8707262054400}, 9722011},
    {{4, 3, 3, Rule::kFreestyle, true}, {68976, 49088, 15592}, 7157, "89249977/143327232"},
    {{4, 4, 4, Rule::kFreestyle, true},
     {8768620, 8543744, 30670176},
     161029,
     "17385627083/61917364224"},
}};

struct KnownOdds {
  Policy first, second;
  std::string_view odds;
};

// On 3x3. The first row is published, and the rest were computed by a separate program.
constexpr std::array<KnownOdds, 4> kKnownOdds = {{
    {Policy::kRandom, Policy::kRandom, "737/1260 121/420 8/63"},
    {Policy::kRandom, Policy::kBlock, "184/945 287/810 2557/5670"},
    {Policy::kBlock, Policy::kBlock, "787/3780 95/756 1259/1890"},
    {Policy::kGreedy, Policy::kGreedy, "1177/3780 73/420 139/270"},
}};

bool matches(const Enumeration& found, const KnownCounts& known) {
  return found.games == known.games && found.positions == known.positions &&
         (known.first_wins_odds.empty() ||
          known.first_wins_odds == format_fraction(found.odds.first, found.odds.total()));
}

bool has_odds(const KnownOdds& known) {
  const Outcomes odds = exact_odds({}, known.first, known.second);
  return known.odds == fmt::format("{} {} {}", format_fraction(odds.first, odds.total()),
                                   format_fraction(odds.second, odds.total()),
                                   format_fraction(odds.draw, odds.total()));
}

// Makes every move from every position once, on both boards.
bool agree_from(const ReferenceBoard& reference, const FastBoard& fast, int player,
                std::uint32_t position, std::unordered_set<std::uint32_t>& seen) {
  if (!seen.insert(position).second) return true;
  const std::vector<Cell> moves = legal_moves(reference);
  if (moves != legal_moves(fast)) return false;
  for (const Cell cell : moves) {
    const int index = index_of(fast.rules(), cell);
    ReferenceBoard next_reference = reference;
    FastBoard next_fast = fast;
    const Result result = next_reference.place(cell, player);
    if (next_fast.place(cell, player) != result) return false;
    if (result == Result::kUnfinished && !agree_from(next_reference, next_fast, 1 - player,
                                                     position | 1U << (2 * index + player), seen))
      return false;
  }
  return true;
}

bool detectors_agree(Rules rules, const support::Isa& isa) {
  return std::ranges::all_of(std::array{Rule::kFreestyle, Rule::kExact}, [&](Rule rule) {
    rules.rule = rule;
    std::unordered_set<std::uint32_t> seen;
    return agree_from(ReferenceBoard(rules), FastBoard(rules, isa), 0, 0, seen);
  });
}

// The fast engine must play the reference's games, and the batch detector find their endings.
bool engines_agree(const Match& match, const support::Isa& isa) {
  const std::size_t games = is_all_random(match) ? 128 : 8;
  GameStore expected(match.rules, games), found = expected;
  Batch slow(match, 0, games, expected.buffers()), fast(match, 0, games, found.buffers());
  play_reference(match, slow);
  play_fast(match, isa, fast);
  std::vector<Ending> endings(games);
  judge_games(match.rules, expected.moves, endings, std::string(isa.family));
  for (std::size_t game = 0; game < games; ++game)
    if (endings[game] != Ending{result_of(expected.buffers(), game), expected.lengths[game]})
      return false;
  return found == expected && std::ranges::equal(fast.endings(), slow.endings());
}

bool engines_agree_on_samples(const support::Isa& isa, bool gravity) {
  for (Rules rules : {Rules{3, 3, 3}, Rules{7, 6, 4}, Rules{15, 15, 5}, Rules{19, 19, 5}}) {
    rules.gravity = gravity;
    for (const Rule rule : {Rule::kFreestyle, Rule::kExact}) {
      rules.rule = rule;
      for (const KnownOdds& pair : kKnownOdds) {
        Match match = {rules, pair.first, pair.second, 1};
        if (!engines_agree(match, isa)) return false;
        match.from = {{rules.height - 1, 1}};
        if (rule == Rule::kExact && !engines_agree(match, isa)) return false;
      }
    }
  }
  return true;
}

std::string size_of(const Rules& rules) {
  return fmt::format("{}x{}{}", rules.width, rules.height, rules.gravity ? " with gravity" : "");
}

struct Check {
  std::string subject;  // the detector, engine or policies under test
  std::string claim;
  std::function<bool()> holds;
};

std::vector<Check> list_checks(const std::vector<support::Isa>& isas) {
  std::vector<Check> checks;
  for (const KnownCounts& known : kKnownCounts) {
    const std::string claim = "known counts of " + size_of(known.rules);
    checks.push_back({"reference detector", claim,
                      [known] { return matches(enumerate(ReferenceBoard(known.rules)), known); }});
    checks.push_back(
        {fmt::format("fast detector, {}", isas.front().kernel), claim, [known, isa = isas.front()] {
           return matches(enumerate(FastBoard(known.rules, isa)), known);
         }});
  }
  for (const KnownOdds& known : kKnownOdds)
    checks.push_back({fmt::format("{} against {}", name_of(known.first), name_of(known.second)),
                      "known odds of 3x3", [known] { return has_odds(known); }});
  for (const support::Isa& isa : isas) {
    for (const Rules& rules : {Rules{3, 3, 3}, Rules{4, 3, 3}})
      checks.push_back({fmt::format("fast detector, {}", isa.kernel),
                        "as reference on every position of " + size_of(rules),
                        [rules, isa] { return detectors_agree(rules, isa); }});
    for (const bool gravity : {false, true})
      checks.push_back(
          {fmt::format("fast engine, {}", isa.kernel),
           gravity ? "same games as reference, with gravity" : "same games as reference",
           [isa, gravity] { return engines_agree_on_samples(isa, gravity); }});
  }
  return checks;
}

struct VerifyCommand {
  std::string isa;  // empty: all of them
  bool json = false;
};

Exit run_verify(const VerifyCommand& given) {
  const std::vector<Check> checks = list_checks(
      given.isa.empty() ? support::supported_isas() : std::vector{support::choose_isa(given.isa)});
  ProgressBar bar("verifying", "checks");
  double done = 0;
  int failures = 0;
  for (const Check& check : checks) {
    const bool holds = check.holds();
    failures += holds ? 0 : 1;
    if (given.json) {
      Json().set("subject", check.subject).set("check", check.claim).set("ok", holds).print();
    } else {
      print("{:<6} {:<31} {}\n", holds ? "ok" : "FAILED", check.subject, check.claim);
    }
    flush();
    ++done;
    bar.update(done / static_cast<double>(checks.size()), done);
  }
  if (failures == 0) return Exit::kDone;
  error("{} of {} checks failed; do not trust this build on this machine", failures, checks.size());
  return Exit::kNo;
}

}  // namespace

void add_verify_command(Program& program) {
  const auto given = std::make_shared<VerifyCommand>();
  Command command = program.command(
      "verify", "Check the detectors and engines against each other and the known counts",
      {"inarow verify"});
  add_isa_option(command, given->isa,
                 "Check only this instruction set (default: all that the CPU has)");
  add_json_flag(command, given->json);
  command.action([given] { return run_verify(*given); });
}

}  // namespace inarow::app
