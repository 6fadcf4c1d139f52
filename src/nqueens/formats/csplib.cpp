// Reads the Essence parameter files of CSPLib problems 079 (completion, excluded diagonals) and 080
// (blocked queens).
//
//   file      = { ["letting"] name ("=" | "be") (number | list of pairs) }
//   list of X = "[" [ X {"," X} [","] ] [";" index domain] "]"
#include "nqueens/formats/board_file.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <vector>

#include "support/lines.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using support::Origin;
using support::trimmed;

constexpr std::array<std::string_view, 5> kNames = {"n", "blocks", "init", "numdiags", "diags"};

bool is_name(std::string_view word) { return std::ranges::find(kNames, word) != kNames.end(); }

// The word, number or single character that some text starts with, in lower case.
std::string first_token(std::string_view text) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
  const std::size_t length = std::ranges::find_if_not(text, in_word) - text.begin();
  std::string token(length ? text.substr(0, length) : support::first_character(text));
  for (char& c : token) c = support::to_lower(c);
  return token;
}

struct Token {
  std::string text;  // empty at the end of the file
  Origin origin;

  int number(std::string_view what, int least, int most) const {
    return static_cast<int>(
        origin.locate([&] { return support::parse_number(text, what, least, most); }));
  }
};

std::vector<Token> tokenise(std::span<const std::string> lines, std::string_view name) {
  std::vector<Token> tokens;
  Origin origin{name};
  for (const std::string_view line : lines) {
    ++origin.line;
    if (trimmed(without_comment(line)).empty() && !trimmed(line).starts_with(';')) continue;
    std::string_view rest = trimmed(line.substr(0, std::min(line.find('$'), line.find('#'))));
    if (first_token(rest) == "language") continue;
    for (; !rest.empty(); rest = trimmed(rest.substr(tokens.back().text.size())))
      tokens.push_back({first_token(rest), origin});
  }
  tokens.push_back({"", tokens.empty() ? origin : tokens.back().origin});
  return tokens;
}

// Numbers stay tokens until n, which bounds them, is known: it may come last.
using Pair = std::array<Token, 2>;

struct Parameters {
  std::optional<Token> n, numdiags;
  std::optional<std::vector<Pair>> blocks, init, diags;
};

class Parser {
 public:
  explicit Parser(std::vector<Token> tokens) : tokens_(std::move(tokens)) {}

  Parameters parameters() {
    Parameters result;
    while (!peek().text.empty()) {
      accept("letting");
      if (!is_name(peek().text)) fail("n, blocks, init, numdiags or diags");
      const Token& name = take();
      if (!accept("be")) expect("=");
      const auto set_once = [&name](auto& parameter, auto value) {
        if (parameter) name.origin.refuse("{} is given twice; remove one", name.text);
        parameter = std::move(value);
      };
      if (name.text == "n") set_once(result.n, number());
      if (name.text == "numdiags") set_once(result.numdiags, number());
      if (name.text == "blocks") set_once(result.blocks, pairs());
      if (name.text == "init") set_once(result.init, pairs());
      if (name.text == "diags") set_once(result.diags, pairs());
    }
    return result;
  }

 private:
  const Token& peek() const { return tokens_[next_]; }
  const Token& take() { return tokens_[next_++]; }

  bool accept(std::string_view text) {
    if (peek().text != text) return false;
    take();
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) fail(support::quote(text));
  }

  [[noreturn]] void fail(std::string_view expected) const {
    peek().origin.refuse("expected {}, not {}", expected,
                         peek().text.empty() ? "the end of the file" : support::quote(peek().text));
  }

  Token number() {
    if (peek().text.empty()) fail("a number");
    return take();
  }

  // The index domain, as in [3, 4; int(1..2)], says nothing about the board.
  void end_list() {
    if (accept(";"))
      while (!peek().text.empty() && peek().text != "]" && peek().text != "[") take();
    expect("]");
  }

  std::vector<Pair> pairs() {
    std::vector<Pair> list;
    expect("[");
    while (accept("[")) {
      Token first = number();
      expect(",");
      list.push_back({std::move(first), number()});
      end_list();
      if (!accept(",")) break;
    }
    if (peek().text == "[") fail("','");
    end_list();
    return list;
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
};

std::vector<Square> squares(const std::vector<Pair>& pairs, int size, int first) {
  std::vector<Square> result;
  result.reserve(pairs.size());
  for (const auto& [row, column] : pairs)
    result.push_back({row.number("a row of this board", first, first + size - 1) - first,
                      column.number("a column of this board", first, first + size - 1) - first});
  return result;
}

void block_diagonals(std::span<const Pair> diagonals, Puzzle& puzzle) {
  const int last = puzzle.size - 1;
  std::set<int> rising, falling;
  for (const auto& [index, type] : diagonals)
    (type.number("a diagonal's type", 0, 1) ? rising : falling)
        .insert(index.number("a diagonal of this board", 0, 2 * last));
  for (int row = 0; row <= last; ++row)
    for (int column = 0; column <= last; ++column)
      if (rising.contains(row + column) || falling.contains(row - column + last))
        puzzle.blocked.push_back({row, column});
}

}  // namespace

bool is_csplib(std::span<const std::string> lines) {
  for (const std::string& line : lines) {
    const std::string_view content = trimmed(without_comment(line));
    if (content.empty() || content == "#") continue;
    const std::string word = first_token(content);
    return word == "language" || word == "letting" || is_name(word);
  }
  return false;
}

Puzzle read_csplib(std::span<const std::string> lines, std::string_view name,
                   std::optional<int> size, std::optional<int> diagonals) {
  const auto [n, numdiags, blocks, init, diags] = Parser(tokenise(lines, name)).parameters();
  if (!n) support::refuse<BadFile>("{} gives no size; add a line such as 'letting n = 8'", name);
  if (numdiags && !diags)
    numdiags->origin.refuse("numdiags comes without diags; is the file cut short?");
  if (diagonals && !diags)
    support::refuse("a number of diagonals needs a list of diags, and {} has none", name);

  Puzzle puzzle{n->number("n", 1, Board::kMaxSize)};
  if (size && puzzle.size != *size)
    n->origin.refuse("n is {}, but N is {}; correct N or leave it out", puzzle.size, *size);
  if (blocks) puzzle.blocked = squares(*blocks, puzzle.size, 1);
  if (init) puzzle.queens = squares(*init, puzzle.size, 0);
  if (diags) {
    const int listed = static_cast<int>(diags->size());
    const int used = numdiags ? numdiags->number("numdiags, for this list,", 0, listed) : listed;
    if (diagonals > listed)
      support::refuse("{} diagonals are to apply, but {} lists only {}", *diagonals, name, listed);
    block_diagonals(std::span(*diags).first(diagonals.value_or(used)), puzzle);
  }
  return puzzle;
}

}  // namespace nqueens
