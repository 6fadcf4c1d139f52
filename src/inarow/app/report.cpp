#include "inarow/app/report.hpp"

#include <algorithm>
#include <cmath>

#include "inarow/app/display.hpp"
#include "inarow/detect/reference_board.hpp"
#include "inarow/engines/statistics.hpp"

namespace inarow::app {
namespace {

template <class Whole>
double ratio(std::uint64_t amount, Whole whole) {
  return whole > 0 ? static_cast<double>(amount) / static_cast<double>(whole) : 0;
}

// Enough to tell the ends of an interval apart, in percent.
int decimals_for(std::uint64_t games) { return static_cast<int>(std::to_string(games).size() / 2); }

// "51.0%  (95%: 50.9% to 51.1%)"
std::string format_share(std::uint64_t count, std::uint64_t games, std::string_view lead) {
  const int decimals = decimals_for(games);
  const Share share = round_outwards(share_of(count, games), decimals + 2);
  const auto percent = [&](double value) { return fmt::format("{:.{}f}%", 100 * value, decimals); };
  return fmt::format("{:>{}}{}{} to {})", percent(share.value), decimals + 5, lead,
                     percent(share.low), percent(share.high));
}

void print_outcome(std::string_view name, std::uint64_t count, std::uint64_t games) {
  print("{:<12} {:>{}}  {}\n", name, count, std::to_string(games).size(),
        format_share(count, games, "  (95%: "));
}

void print_heading(const Match& match) {
  print("{}; {} against {}; seed {}\n\n", describe(match.rules, match.from), name_of(match.first),
        name_of(match.second), match.seed);
}

void print_histogram(const SelfplayResult& result) {
  constexpr int kMostBins = 20, kLongestBar = 40;
  const std::vector<Bin> bins = histogram(result.lengths, kMostBins);
  if (bins.empty()) return;
  const std::uint64_t tallest = std::ranges::max(bins, {}, &Bin::games).games;
  const std::size_t digits = std::max<std::size_t>(std::to_string(tallest).size(), 5);
  print("\n{:>9}  {:>{}}\n", "moves", "games", digits);
  for (const Bin& bin : bins) {
    std::string moves = std::to_string(bin.shortest);
    if (bin.longest > bin.shortest) moves += fmt::format("-{}", bin.longest);
    const std::string bar(std::lround(kLongestBar * ratio(bin.games, tallest)), '#');
    print("{:>9}  {:>{}}{}{}\n", moves, bin.games, digits, bar.empty() ? "" : "  ", bar);
  }
}

Json interval(const Share& share) { return std::vector<Json>{share.low, share.high}; }

Json& add_outcomes(Json& json, const SelfplayResult& result) {
  return json.set("first_wins", std::to_string(result.first_wins))
      .set("second_wins", std::to_string(result.second_wins))
      .set("draws", std::to_string(result.draws))
      .set("first_wins_interval", interval(share_of(result.first_wins, result.games)))
      .set("second_wins_interval", interval(share_of(result.second_wins, result.games)))
      .set("draws_interval", interval(share_of(result.draws, result.games)));
}

}  // namespace

void print_report(const Match& match, const SelfplayResult& result) {
  print_heading(match);
  print("{:<12} {}\n", "games", result.games);
  print_outcome("first wins", result.first_wins, result.games);
  print_outcome("second wins", result.second_wins, result.games);
  print_outcome("draws", result.draws, result.games);
  print("{:<12} {}  ({:.2f} a game)\n", "moves", result.moves, ratio(result.moves, result.games));
  print_histogram(result);
}

void print_by_move(const Match& match, std::vector<MoveOutcomes> moves) {
  print_heading(match);
  if (moves.empty()) return;
  const std::size_t player = match.from.size() % 2;
  const auto score = [&](const MoveOutcomes& move) { return score_of(move.result, player); };
  std::ranges::sort(moves, {}, [&](const MoveOutcomes& move) {
    return std::pair(-score(move).value, index_of(match.rules, move.cell));
  });
  std::vector<Label> labels;
  labels.reserve(moves.size());
  for (const MoveOutcomes& move : moves)
    labels.push_back({move.cell, fmt::format("{:.0f}", 100 * score(move).value),
                      score(move).high >= score(moves.front()).low});
  print(
      "{} moves, and scores so much in a hundred games: 1 for a win, and a half for a draw.\n"
      "Brackets mark the best, within the intervals.\n\n{}\n",
      ReferenceBoard::kStones[player], draw_labelled(match.rules, match.from, labels));

  const int decimals = decimals_for(moves.front().result.games), width = 3 * decimals + 23;
  print("{:<5}  {:<{}}  {:<{}}  {:<{}}  {:>{}}\n", "move", "first wins (95%)", width,
        "second wins (95%)", width, "draws (95%)", width, "score", decimals + 5);
  for (const auto& [cell, result] : moves)
    print("{:<5}  {:<{}}  {:<{}}  {:<{}}  {:>{}.{}f}%\n", describe(std::vector{cell}),
          format_share(result.first_wins, result.games, " ("), width,
          format_share(result.second_wins, result.games, " ("), width,
          format_share(result.draws, result.games, " ("), width,
          100 * score_of(result, player).value, decimals + 4, decimals);
}

void note_speed(const SelfplayResult& result) {
  flush();
  note("{} games/s, {} moves/s ({}, {}, {})",
       support::format_magnitude(ratio(result.games, result.seconds)),
       support::format_magnitude(ratio(result.moves, result.seconds)),
       support::format_duration(result.seconds), support::format_quantity(result.threads, "thread"),
       result.isa);
}

Json json_report(const Match& match, const SelfplayResult& result, const std::string& engine,
                 bool complete) {
  std::vector<Json> lengths;
  lengths.reserve(result.lengths.size());
  for (const std::uint64_t games : result.lengths) lengths.emplace_back(std::to_string(games));
  Json json = to_json(match).set("games", std::to_string(result.games)).set("complete", complete);
  return add_outcomes(json, result)
      .set("moves", std::to_string(result.moves))
      .set("lengths", lengths)
      .set("games_per_second", ratio(result.games, result.seconds))
      .set("moves_per_second", ratio(result.moves, result.seconds))
      .set("engine", engine)
      .set("isa", result.isa)
      .set("threads", result.threads)
      .set("seconds", result.seconds);
}

Json to_json(const Match& match, const std::vector<MoveOutcomes>& moves) {
  std::vector<Json> list;
  for (const auto& [cell, result] : moves) {
    Json& json = list.emplace_back().set("cell", std::vector<Json>{cell.row, cell.column});
    add_outcomes(json.set("games", std::to_string(result.games)), result);
    const Share score = score_of(result, match.from.size() % 2);
    json.set("score", score.value).set("score_interval", interval(score));
  }
  return list;
}

}  // namespace inarow::app
