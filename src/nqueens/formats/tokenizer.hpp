// Cuts a file of placements into numbers, words, separators and brackets.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "nqueens/formats/board_file.hpp"
#include "nqueens/formats/judge.hpp"
#include "support/lines.hpp"
#include "support/text.hpp"

namespace nqueens::placements {

using support::has_any, support::has_only, support::is_blank, support::is_digit, support::trimmed;
using Text = std::string_view;

constexpr std::size_t kFewestQueens = 4;  // of a solution, past size 1

// The kinds of tokens. Each of the separators , ; | is a kind of its own.
constexpr char kNumber = 'n', kTruth = 't', kWord = 'w', kLabelEnd = ':', kOpen = '[', kClose = ']',
               kEndOfLine = '\n';

inline bool is_separator(char c) { return c == ',' || c == ';' || c == '|'; }
inline bool is_quote(char c) { return c == '"' || c == '\''; }
inline bool ends_word(char c) { return is_blank(c) || support::is_one_of(c, "[](){},;|:=\"'#"); }
inline Text first_word(Text text) { return {text.begin(), std::ranges::find_if(text, ends_word)}; }

[[noreturn]] inline void refuse_text(const Origin& origin, Text text) {
  refuse_form(origin, "cannot read " + support::quote(trimmed(text)));
}

// It drops comments, the ends of lines in lists, and the quotes outside them.
class Tokenizer {
 public:
  Tokenizer(std::istream& input, Text name) : lines_(input, name, kMaxPlacementLineBytes) {}

  Text line;  // a very long one comes in pieces, so that a list of any length needs no memory
  std::size_t start = 0, end = 0;  // of the token in the line
  int value = 0;

  Text text() const { return line.substr(start, end - start); }
  Text unquoted() const {
    return is_quote(line[start]) ? text().substr(1, end - start - 2) : text();
  }
  const Origin& origin() const { return lines_.origin(); }
  bool has_whole_line() const { return lines_.ends_line(); }

  bool next_line() {
    const bool is_read = lines_.next_piece();
    line = with_ascii_signs(lines_.line(), ascii_);
    start = end = 0;
    kind_ = kEndOfLine;
    return is_read;
  }

  char next() {
    for (start = end;;) {
      const bool is_outside = closers_.empty();
      while (start < line.size() &&
             (line[start] == ' ' || is_blank(line[start]) || (is_outside && is_quote(line[start]))))
        ++start;
      if (const Text rest = line.substr(start); !rest.empty() && (read_digits(rest) || read(rest)))
        return kind_;
      if (!has_whole_line() && (start < line.size() || is_outside))
        finish_line();
      else if (is_outside)
        return kEndOfLine;
      else if (const Origin last = origin(); !next_line())
        last.refuse("the file ends inside a list; is it cut short?");
    }
  }

 private:
  void finish_line() {
    lines_.finish_line();
    line = with_ascii_signs(lines_.line(), ascii_);
  }

  bool take(char kind, std::size_t length) {
    kind_ = kind;
    end = start + length;
    return true;
  }

  bool take_number(std::optional<int> read, std::size_t length, char kind = kNumber) {
    value = read.value_or(0);
    return take(read ? kind : kWord, length);
  }

  // A short cut for nearly all the tokens of a large file.
  bool read_digits(Text rest) {
    int number = 0;
    std::size_t length = 0;
    for (; length < rest.size() && length < 9 && is_digit(rest[length]); ++length)
      number = 10 * number + (rest[length] - '0');
    return length > 0 && (length == rest.size() || rest[length] == ' ' || rest[length] == ',') &&
           take_number(number, length);
  }

  // False at a comment.
  bool read(Text rest) {
    const char first = rest.front();
    if (is_separator(first)) return take(first, 1);
    if (first == ':' || first == '=') return take(kLabelEnd, 1);
    if (const std::size_t length = serial_number(rest)) return take(kLabelEnd, length);
    if (is_quote(first)) return read_string();
    if (first == '%' || first == '$' || rest.starts_with("//")) return false;
    if (first == '#') {  // a spreadsheet's error is no comment
      for (const Text error : {"#N/A", "#REF!", "#VALUE!", "#NUM!", "#NAME?", "#NULL!", "#DIV/0!"})
        if (rest.starts_with(error)) return take(kWord, error.size());
      return false;
    }
    if (ends_word(first)) return read_bracket(rest);

    const Text word = first_word(rest), after = rest.substr(word.size());
    if (const auto bit = truth(word)) return take_number(bit, word.size(), kTruth);
    if (closers_.empty() || is_digit(first) || !after.starts_with('('))
      return take_number(number(word), word.size());
    if (const Text inner = first_word(after.substr(1));  // np.int64(3)
        word.starts_with("np.") && after.substr(1 + inner.size()).starts_with(')'))
      return take_number(number(inner), word.size() + inner.size() + 2);
    start += word.size();  // a name such as array
    return read_bracket(after);
  }

  static std::optional<int> truth(Text word) {
    if (word == "True" || word == "true" || word == "TRUE") return 1;
    if (word == "False" || word == "false" || word == "FALSE") return 0;
    return std::nullopt;
  }

  // R writes 3L.
  static std::optional<int> number(Text word) {
    return whole_number(word.substr(0, word.size() - word.ends_with('L')));
  }

  // The length of #1, # 1:, 1), 1., or of R's [1], [1,] and [[1]].
  std::size_t serial_number(Text rest) const {
    const std::size_t digits = rest.substr(0, 3).find_first_of("0123456789");
    if (!closers_.empty() || digits == Text::npos) return 0;
    const Text before = rest.substr(0, digits);
    const Text after(std::find_if_not(rest.begin() + digits, rest.end(), is_digit), rest.end());
    if (kind_ == kNumber && !before.starts_with('[')) return 0;
    for (const auto& [opening, closing] :
         std::initializer_list<std::pair<Text, Text>>{{"#", ""},
                                                      {"# ", ":"},
                                                      {"", ")"},
                                                      {"", ". "},
                                                      {"[", "]"},
                                                      {"[", ",]"},
                                                      {"[[", "]]"}}) {
      if (before != opening || !after.starts_with(closing)) continue;
      const Text next = trimmed(after.substr(closing.size()));
      // "1. 3. 0. 2." are columns, and [1] and [[0]] are placements.
      if (closing == ". " && (next.empty() || has_any(first_word(next), "."))) return 0;
      if (opening == "[" ? has_only(next.substr(0, 1), ",;)") : rest.starts_with("[[0")) return 0;
      return rest.size() - after.size() + closing.size();
    }
    return 0;
  }

  bool read_bracket(Text rest) {
    if (closers_.empty() && (rest[0] == ')' || (rest[0] == '(' && !starts_list(rest.substr(1)))))
      return take(kWord, 1);
    if (const std::size_t kind = Text("[({").find(rest[0]); kind != Text::npos) {
      if (closers_.size() == 32) origin().refuse("the limit is 32 lists within each other");
      closers_ += "])}"[kind];
      return take(kOpen, 1);
    }
    if (!closers_.ends_with(rest[0]))
      origin().refuse("this {} closes no bracket of its kind", rest[0]);
    closers_.pop_back();
    return take(kClose, 1);
  }

  // Outside lists, parentheses are also those of prose and of calls: "Q(8) = 92", "array([0])".
  bool starts_list(Text inside) const {
    const Text word = first_word(inside = trimmed(inside));
    if (word.empty()) return start == 0 || ends_word(line[start - 1]);
    return word.starts_with("np.") || truth(word) ||
           (number(word) &&
            has_only(trimmed(inside.substr(word.size())).substr(0, 1), ",0123456789"));
  }

  bool read_string() {
    for (end = start + 1;; end += line[end] == '\\' ? 2 : 1) {
      if (end >= line.size()) finish_line();
      if (end >= line.size()) refuse_text(origin(), line.substr(start));
      if (line[end] == line[start]) break;
    }
    ++end;
    const bool is_row = unquoted().size() >= kFewestQueens && has_only(unquoted(), "01");
    return take_number(is_row ? std::nullopt : whole_number(unquoted()), end - start);
  }

  support::LineReader lines_;
  std::string ascii_, closers_;  // the line, if it had to be changed; and those of the open lists
  char kind_ = kEndOfLine;
};

}  // namespace nqueens::placements
