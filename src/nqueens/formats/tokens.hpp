// Cuts a file of placements into numbers, words and brackets.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "nqueens/formats/grid.hpp"
#include "nqueens/formats/placements.hpp"
#include "support/lines.hpp"

namespace nqueens::placements {

enum class Kind {
  kNumber,     // 3, 3.0e+00, R's 3L, numpy's np.int64(3), or True and False for 1 and 0
  kWord,       // in a list, also all that is in a pair of quotes
  kSeparator,  // , ; |
  kLabelEnd,   // : and =, and outside lists the numbers of lines: #1  1.  1)  [1]  [1,]  [[1]]
  kOpen,
  kClose,
  kEnd,  // of a line, outside lists
};

struct Token {
  Kind kind;
  std::string_view text;  // lasts until the next token
  int value = 0;
};

using support::is_blank;
using support::is_digit;
using support::trimmed;

constexpr std::size_t kNone = std::string_view::npos, kDeepest = 32;
constexpr std::string_view kOpeners = "[({", kClosers = "])}";

constexpr auto kEndsWord = [] {
  std::array<bool, 256> ends{};
  for (int c = 0; c < 128; ++c) ends[c] = is_blank(static_cast<char>(c));
  for (const char c : std::string_view("[](){},;|:=\"'#")) ends[c] = true;
  return ends;
}();

constexpr bool ends_word(char c) { return kEndsWord[static_cast<unsigned char>(c)]; }
constexpr bool is_quote(char c) { return c == '"' || c == '\''; }

// At least one character.
inline std::string_view first_word(std::string_view text) {
  return {text.begin(), std::find_if(text.begin() + 1, text.end(), ends_word)};
}

// Turns the digits and punctuation of other scripts into ASCII, lest they pass for a title's
// letters.
inline std::string narrowed(std::string_view text) {
  struct Range {
    std::string_view first, last;
    char ascii;
  };
  static constexpr std::array<Range, 8> kRanges = {{{"！", "＿", '!'},
                                                    {"｀", "～", '`'},
                                                    {"\u3000", "\u3000", ' '},
                                                    {"、", "、", ','},
                                                    {"\u060c", "\u060c", ','},
                                                    {"\u0660", "\u0669", '0'},
                                                    {"\u06f0", "\u06f9", '0'},
                                                    {"०", "९", '0'}}};
  std::string result;
  for (std::string_view next; !text.empty(); text.remove_prefix(next.size())) {
    next = support::first_character(text);
    const auto* const range = std::ranges::find_if(kRanges, [next](const Range& each) {
      return next.size() == each.first.size() && each.first <= next && next <= each.last;
    });
    if (range == kRanges.end())
      result += next;
    else
      result += static_cast<char>(range->ascii + next.back() - range->first.back());
  }
  return result;
}

inline std::optional<int> number_in(std::string_view word) {
  if (word.ends_with('L')) word.remove_suffix(1);
  if (const auto number = whole_number(word)) return number;
  if (word == "True" || word == "true" || word == "TRUE") return 1;
  if (word == "False" || word == "false" || word == "FALSE") return 0;
  return std::nullopt;
}

// The length of `before`, some digits and `after` at the start of a text, or else 0.
inline std::size_t match(std::string_view text, std::string_view before, std::string_view after) {
  if (!text.starts_with(before)) return 0;
  const std::size_t end =
      std::find_if_not(text.begin() + before.size(), text.end(), is_digit) - text.begin();
  return end > before.size() && text.substr(end).starts_with(after) ? end + after.size() : 0;
}

[[noreturn]] inline void refuse_form(const support::Origin& origin, std::string_view problem) {
  origin.refuse(
      "{}; the forms are columns such as 1 3 0 2, a list of columns or of (row, column) pairs, a "
      "grid of Q and ., a 0/1 matrix, JSON and MiniZinc output",
      problem);
}

[[noreturn]] inline void refuse_text(const support::Origin& origin, std::string_view text) {
  refuse_form(origin, "cannot read " + support::quote(trimmed(text)));
}

// It drops comments, and quotes outside lists. It refuses brackets that do not match.
class Tokenizer {
 public:
  Tokenizer(std::istream& input, std::string_view name)
      : lines_(input, name, kMaxPlacementLineBytes) {}

  // False at the end of the input.
  bool next_line() {
    start_ = end_ = 0;
    after_number_ = false;
    const bool is_read = lines_.next_piece();
    take_line();
    return is_read;
  }

  Token next() {
    if (!reach_token()) return {Kind::kEnd, {}};
    const std::string_view text = rest();
    const char first = text.front();
    if (is_digit(first)) {  // a short cut for nearly all the tokens of a large file
      int value = 0;
      const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
      const std::size_t length = stop - text.data();
      if (error == std::errc{} && (length == text.size() || *stop == ' ' || *stop == ','))
        return take(Kind::kNumber, length, value);
    }
    if (first == ',' || first == ';' || first == '|') return take(Kind::kSeparator, 1);
    if (first == ':' || first == '=') return take(Kind::kLabelEnd, 1);
    if (const std::size_t length = line_number_length()) return take(Kind::kLabelEnd, length);
    if (is_quote(first)) return take_string();
    if (ends_word(first) && first != '#') return take_bracket();

    const std::string_view word = first_word(text), after = text.substr(word.size());
    if (const auto number = number_in(word)) return take(Kind::kNumber, word.size(), *number);
    if (closers_.empty() || !after.starts_with('(')) return take(Kind::kWord, word.size());
    if (word.starts_with("np.") && after.size() > 1) {
      const std::string_view inner = first_word(after.substr(1));
      const auto number = number_in(inner);
      if (number && after.substr(1 + inner.size()).starts_with(')'))
        return take(Kind::kNumber, word.size() + inner.size() + 2, *number);
    }
    start_ += word.size();  // a name such as array
    return take_bracket();
  }

  // A very long line comes in pieces, so that a list of any length needs no memory.
  std::string_view line() const { return line_; }
  bool has_whole_line() const { return lines_.ends_line(); }
  const support::Origin& origin() const { return lines_.origin(); }

  // Where in the line the last token starts and ends.
  std::size_t start() const { return start_; }
  std::size_t end() const { return end_; }

 private:
  std::string_view rest() const { return line().substr(start_); }

  void take_line() {
    line_ = lines_.line();
    char bits = 0;
    for (const char c : line_) bits |= c;
    if (bits & 0x80) line_ = narrowed_ = narrowed(line_);
  }

  void finish_line() {
    lines_.finish_line();
    take_line();
  }

  Token take(Kind kind, std::size_t length, int value = 0) {
    end_ = start_ + length;
    after_number_ = kind == Kind::kNumber;
    return {kind, line().substr(start_, length), value};
  }

  // False at the end of a line outside lists.
  bool reach_token() {
    for (start_ = end_;;) {
      const std::string_view text = line();
      while (start_ < text.size() &&
             (is_blank(text[start_]) || (closers_.empty() && is_quote(text[start_]))))
        ++start_;
      const bool is_comment = start_ < text.size() && starts_comment();
      if (start_ < text.size() && !is_comment) return true;
      if (!lines_.ends_line() && (is_comment || closers_.empty())) {
        finish_line();
      } else if (closers_.empty()) {
        return false;
      } else if (const support::Origin last = origin(); !next_line()) {
        last.refuse("the file ends inside a list; is it cut short?");
      }
    }
  }

  bool starts_comment() const {
    const std::string_view text = rest();
    if (text.front() != '#')
      return text.front() == '%' || text.front() == '$' || text.starts_with("//");
    const std::string_view word = first_word(text);
    const bool is_error_cell =  // of a spreadsheet, such as #REF!
        word == "#N/A" || (word.size() > 3 && (word.ends_with('!') || word.ends_with('?')) &&
                           std::ranges::none_of(word, [](char c) { return 'a' <= c && c <= 'z'; }));
    return !is_error_cell && (after_number_ || !line_number_length());
  }

  // Outside lists, parentheses are also those of prose and of calls: "Q(8) = 92", "array([0])".
  bool starts_list() const {
    const std::string_view inside = trimmed(rest().substr(1));
    if (inside.empty() || ends_word(inside.front()))
      return start_ == 0 || ends_word(line()[start_ - 1]);
    const std::string_view word = first_word(inside), after = trimmed(inside.substr(word.size()));
    if (word.starts_with("np.")) return true;
    return number_in(word) && (after.empty() || after.front() == ',' || is_digit(after.front()));
  }

  std::size_t line_number_length() const {
    if (!closers_.empty()) return 0;
    const std::string_view text = rest();
    if (text.front() == '#') return std::max(match(text, "#", ""), match(text, "# ", ":"));
    if (text.front() == '[') {
      if (const std::size_t length = match(text, "[[", "]]"); length && text[2] != '0')
        return length;
      const std::size_t length = std::max(match(text, "[", "]"), match(text, "[", ",]"));
      const std::string_view after = trimmed(text.substr(length));
      return after.empty() || std::string_view(",;)").find(after.front()) != kNone ? 0 : length;
    }
    if (after_number_ || !is_digit(text.front())) return 0;
    // The first of "1. 3. 0. 2." is a column.
    const std::size_t length = match(text, "", ". ");
    const std::string_view after = trimmed(text.substr(length));
    if (length && !after.empty() && first_word(after).find('.') == kNone) return length;
    return match(text, "", ")");
  }

  Token take_bracket() {
    const char bracket = rest().front();
    if (closers_.empty() && (bracket == ')' || (bracket == '(' && !starts_list())))
      return take(Kind::kWord, 1);
    if (const std::size_t kind = kOpeners.find(bracket); kind != kNone) {
      if (closers_.size() == kDeepest)
        origin().refuse("the limit is {} lists within each other", kDeepest);
      closers_ += kClosers[kind];
      return take(Kind::kOpen, 1);
    }
    if (!closers_.ends_with(bracket))
      origin().refuse("this {} closes no bracket of its kind", bracket);
    closers_.pop_back();
    return take(Kind::kClose, 1);
  }

  Token take_string() {
    std::size_t length = 1;
    for (;; length += rest()[length] == '\\' ? 2 : 1) {
      if (length >= rest().size()) finish_line();
      if (length >= rest().size()) refuse_text(origin(), rest());
      if (rest()[length] == rest().front()) break;
    }
    const std::string_view inside = rest().substr(1, length - 1);
    // Four or more digits 0 and 1 are a row of a matrix.
    const bool is_row = inside.size() >= 4 && inside.find_first_not_of("01") == kNone;
    const auto number = is_row ? std::nullopt : whole_number(inside);
    return {take(number ? Kind::kNumber : Kind::kWord, length + 1).kind, inside,
            number.value_or(0)};
  }

  support::LineReader lines_;
  std::string_view line_;
  std::string narrowed_;  // holds the line, if that is not all ASCII
  std::size_t start_ = 0, end_ = 0;
  std::string closers_;  // of the open lists
  bool after_number_ = false;
};

}  // namespace nqueens::placements
