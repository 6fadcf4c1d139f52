// Writes games as JSON Lines. They are pasted together from ready pieces, which is many times
// faster than building JSON values. No text is the user's.
#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <utility>

#include "inarow/engines/selfplay.hpp"
#include "inarow/game/settings.hpp"
#include "inarow/records/record.hpp"
#include "support/pipeline.hpp"
#include "support/threads.hpp"

namespace inarow {
namespace {

constexpr std::size_t kGamesInPiece = 256;

std::string head_of(const Match& match) {
  const Rules& rules = match.rules;
  std::string from;
  for (const Cell cell : match.from)
    from += fmt::format("{}[{},{}]", from.empty() ? "" : ",", cell.row, cell.column);
  const bool is_plain = !rules.gravity && from.empty();
  return fmt::format(
      R"({{"version":{},"width":{},"height":{},"k":{},"rule":"{}",{}"first":"{}",)"
      R"("second":"{}","seed":"{}","game":")",
      is_plain ? 1 : 2, rules.width, rules.height, rules.k, name_of(rules.rule),
      is_plain ? "" : fmt::format(R"("gravity":{},"from":[{}],)", rules.gravity, from),
      name_of(match.first), name_of(match.second), match.seed);
}

class Formatter {
 public:
  explicit Formatter(const Match& match) : head_(head_of(match)), cells_(cell_count(match.rules)) {
    for (int index = 0; CellText& cell : cells_) {
      const auto [row, column] = cell_at(match.rules, index++);
      cell.size = fmt::format("[{},{}],", row, column).copy(cell.text.data(), cell.text.size());
    }
  }

  void append(fmt::memory_buffer& text, std::uint64_t number, Result result,
              std::span<const std::int16_t> moves) const {
    using namespace std::string_view_literals;
    constexpr std::size_t kRest = 96;  // the number, the result, and what surrounds them
    const std::size_t start = text.size();
    text.resize(start + head_.size() + kRest + sizeof(CellText::text) * moves.size());
    char* end = std::ranges::copy(head_, text.data() + start).out;
    end = std::to_chars(end, end + kRest, number).ptr;
    for (const std::string_view piece : {R"(","result":")"sv, name_of(result), R"(","cells":[)"sv})
      end = std::ranges::copy(piece, end).out;
    const CellText* const cells = cells_.data();
    for (const std::int16_t move : moves) {
      const CellText cell = cells[move];
      std::memcpy(end, cell.text.data(), cell.text.size());
      end += cell.size;
    }
    end = std::ranges::copy("]}\n"sv, end - 1).out;
    text.resize(end - text.data());
  }

 private:
  struct CellText {
    std::array<char, 8> text{};  // as long as "[31,31],"
    std::size_t size = 0;
  };

  std::string head_;
  std::vector<CellText> cells_;
};

}  // namespace

SelfplayResult record_games(const Match& match, std::uint64_t games, const SelfplayOptions& options,
                            const std::function<void(std::string_view)>& write) {
  checked(match.rules);
  check_policies(match);
  const Formatter formatter(match);
  // One for each piece under way. New memory for each would cost as much as all the formatting.
  std::vector<fmt::memory_buffer> texts(
      2 * static_cast<std::size_t>(support::resolve_threads(options.threads)));
  const auto record = [&](std::uint64_t first, const GameBuffers& played) {
    std::size_t next = 0;
    const auto hand_out = [&](tbb::flow_control& flow) {
      if (next >= played.lengths.size()) flow.stop();
      return std::exchange(next, next + kGamesInPiece);
    };
    const auto format = [&](std::size_t start) {
      fmt::memory_buffer& text = texts[start / kGamesInPiece % texts.size()];
      text.clear();
      for (std::size_t i = start; i < std::min(start + kGamesInPiece, played.lengths.size()); ++i)
        formatter.append(text, first + i, result_of(played, i), moves_of(match.rules, played, i));
      return std::string_view(text.data(), text.size());
    };
    using Mode = tbb::filter_mode;
    support::run_pipeline(
        texts.size(),
        tbb::make_filter<void, std::size_t>(Mode::serial_in_order, hand_out) &
            tbb::make_filter<std::size_t, std::string_view>(Mode::parallel, format) &
            tbb::make_filter<std::string_view, void>(Mode::serial_in_order, std::cref(write)));
  };
  return play_in_chunks(match, games, options, record);
}

}  // namespace inarow
