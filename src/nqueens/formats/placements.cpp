// A line is a row of a grid, a row of numbers, lists, a header or a title. Any other is refused.
//
//   numbers = [label] number {separator number}
//   lists   = [label] list {[label] list} [remark]
//   list    = "[" numbers | squares | rows of squares | pairs | lists "]"  |  "{" key: value... "}"
//
// Labels, remarks and titles are passed over, so they must be unable to hold a placement.
#include "nqueens/formats/placements.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <tuple>
#include <utility>

#include "nqueens/formats/grid.hpp"
#include "nqueens/formats/judge.hpp"
#include "nqueens/formats/tokens.hpp"
#include "nqueens/solutions.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace {

using namespace placements;
using support::has_any;
using support::has_only;

// Past size 1, no solution has fewer queens.
constexpr std::size_t kFewestQueens = 4;

// Of any script. In UTF-8, symbols and pictures start with the bytes that are left out here.
bool is_letter(char c) {
  const auto byte = static_cast<unsigned char>(support::to_lower(c));
  return ('a' <= byte && byte <= 'z') || (byte >= 0xc3 && byte < 0xf0 && byte != 0xe2);
}

// Calls `visit(gap, run)` for each run of such characters, and the text ahead of it.
void for_each_run(std::string_view text, bool (*belongs)(char), auto visit) {
  for (auto end = text.begin();;) {
    const auto start = std::find_if(end, text.end(), belongs);
    if (start == text.end()) return;
    const std::string_view gap(end, start);
    end = std::find_if_not(start, text.end(), belongs);
    visit(gap, std::string_view(start, end));
  }
}

// What tells whether some text could hold a placement, or a damaged one.
struct Prose {
  explicit Prose(std::string_view text) {
    int dots = 0;
    for_each_run(text, is_digit, [&](std::string_view gap, std::string_view digits) {
      dots = gap == "." ? dots + 1 : 0;
      const bool goes_on = dots == 1 || gap == "x" || (gap == "," && digits.size() == 3) ||
                           (gap == ":" && digits.size() == 2);
      if (numbers > 0 && goes_on) return;  // 0.25, 8x8, 14,200 and 10:30 are one each
      has_neighbours |= numbers++ > 0 && (dots == 3 || has_only(gap, " \t,;|\""));
    });
    for_each_run(text, is_letter, [&](std::string_view /*gap*/, std::string_view run) {
      std::string word(run.substr(0, run.size() - 1));
      word += support::first_character({run.end() - 1, text.end()});
      for (char& c : word) c = support::to_lower(c);
      for (const char* gap : {"nan", "nil", "none", "null", "undefined"}) has_gap |= word == gap;
      has_queen |= word == "q" && !has_any(trimmed({run.end(), text.end()}).substr(0, 1), "(=");
      has_word |= word.size() > 1 && !has_only(word, "qxo");
      letters += word;
    });
  }

  bool may_be_label() const { return numbers < kFewestQueens && !has_gap; }
  bool may_be_remark() const { return may_be_label() && !has_neighbours && !has_queen; }

  std::size_t numbers = 0;
  std::string letters;
  bool has_neighbours = false, has_gap = false, has_queen = false, has_word = false;
};

// How many columns a line numbers, as do "0,1,2,3", "id,q1,q2,q3,q4" and R's "[,1] [,2]...".
struct Numbering {
  explicit Numbering(std::string_view line) {
    std::string_view tail;
    int next = 0;
    bool is_regular = true;
    for_each_run(line, is_digit, [&](std::string_view gap, std::string_view digits) {
      tail = trimmed({digits.end(), line.end()});
      if (columns > 0 && (gap == "." || gap == "e+") && has_only(digits, "0")) return;
      const int number = whole_number(digits).value_or(-1);
      if (columns == 0) std::tie(corner, next) = std::pair(gap, number == 1);
      if (columns == 1) name = trimmed(gap);
      is_regular &= number == next++ && (columns == 0 || trimmed(gap) == name);
      ++columns;
    });
    if (!is_regular || columns < kFewestQueens || !name.starts_with(tail)) columns = 0;
  }

  std::size_t columns = 0;
  std::string_view corner, name;  // the text ahead of the first number, and of each other
};

// Counted from 0 or from 1.
bool solves(std::span<const int> numbers) {
  if (numbers.size() < kFewestQueens) return false;
  std::vector<int> columns(numbers.begin(), numbers.end());
  if (std::ranges::min(columns) == 1)
    for (int& column : columns) --column;
  return is_solution(columns);
}

// Numbers that stand side by side.
struct Numbers {
  void clear() {
    values.clear();
    separator = gap = '\0';
    is_even = true;
    has_truth = false;
  }

  void separate(char mark) { gap = gap ? '?' : mark; }

  void add(const Token& number, const Origin& place) {
    if (values.empty()) origin = place;
    if (values.size() == 1) separator = gap;
    if (values.size() == kMaxQueens) place.refuse("the limit is {} queens", kMaxQueens);
    is_even &= values.empty() || (gap == separator && gap != '?');
    has_truth |= is_letter(number.text.back()) && !is_digit(number.text.front());
    values.push_back(number.value);
    gap = '\0';
  }

  std::vector<int> values = {};
  Origin origin = {};
  char separator = '\0', gap = '\0';  // between the first two, and since the last
  bool is_even = true, has_truth = false;
};

struct Text {
  std::string text;
  Origin origin;
};

[[noreturn]] void refuse_packed(const Text& digits) {
  digits.origin.refuse("{} may be a placement; put spaces between columns, or # ahead of a title",
                       digits.text);
}

class Reader {
 public:
  Reader(std::istream& input, std::string_view name, Judge& judge)
      : tokens_(input, name), judge_(judge) {}

  void read() {
    try {
      while (tokens_.next_line())
        if (!tokens_.has_whole_line() || !(read_header() || read_drawing())) read_line();
      judge_.end_board();
      settle_lone_numbers();
    } catch (const BadFile&) {
      refuse_index();  // it is the likelier cause
      throw;
    }
    refuse_index();
    if (columns_) refuse_header();  // no row came to show that it was one
    if (result_.placements == 0)
      refuse_form(origin(), "the file ends, and holds no placement to check");
    for (const auto& [size, packed] : packed_)
      if (result_.smallest <= size && size <= result_.largest) refuse_packed(packed);
    if (short_line_) doubt(*short_line_, "has fewer columns than the one before; is it cut short?");
    if (skipped_ == 1) result_.notes.push_back("skipped " + first_skipped_);
    if (skipped_ > 1)
      result_.notes.push_back(fmt::format("skipped {} lines without a placement; the first is {}",
                                          skipped_, first_skipped_));
  }

 private:
  const Origin& origin() const { return tokens_.origin(); }

  // Grids

  bool read_drawing() {
    const std::string_view line = tokens_.line(), bare = trimmed(line);
    if (bare.size() >= kFewestQueens && has_only(bare, "01") && lone_.size() < 2) {
      judge_.add_squares(bare, origin());
      return true;
    }
    if (!bare.empty() && is_digit(bare.front())) return false;
    return read_squares(line) || has_only(bare, "-_=+*|:`# \t");
  }

  bool read_squares(std::string_view line) {
    const char tab = has_any(line, "\t") ? '\t' : '\0';
    const char separator = has_any(line, ",;|") ? line[line.find_first_of(",;|")] : tab;
    std::string_view content = without_comment(line, std::string{separator, '"'});
    GridRow row = read_grid_row(content, separator);
    if (!row.stray.empty() || (separator && !has_any(content, kSeparators)))
      row = read_grid_row(content = without_comment(line));
    std::string& marks = row.marks;
    if (!row.stray.empty() || marks.empty() || has_any(marks, "01")) return false;
    // A lone Q may be all that shows of a row whose other squares are blank, or cut off.
    if (marks.size() == 1 && (!has_any(line.substr(0, 1), "Qq.") || has_any(line, ";")))
      return false;
    if (has_any(marks, ".-")) std::erase(marks, ' ');

    // Empty cells or dashes alone are a row only if they look like the row beside them.
    const std::size_t length = trimmed(content).size();
    const char filler = has_any(marks, "- ") ? marks[marks.find_first_of("- ")] : '.';
    const auto look = std::tuple(filler, marks.size(), filler == ' ' ? 0 : length);
    if (look != last_look_) dashes_.clear();
    const bool goes_on = look == std::exchange(last_look_, look) && judge_.is_inside_board();
    const bool is_dashes = has_only(marks, "-");
    if (is_dashes) dashes_.push_back(origin());
    if (!goes_on && (is_dashes ? dashes_.size() < marks.size() : has_only(marks, " "))) return true;
    refuse_header();
    for (const Origin& row_of_dashes : std::exchange(dashes_, {})) {
      if (length == marks.size())
        row_of_dashes.refuse(
            "this may be a rule or a row without a queen; draw a rule with =, a row with .");
      judge_.add_squares(std::string(marks.size(), '.'), row_of_dashes);
    }
    if (!is_dashes) judge_.add_squares(marks, origin());
    return true;
  }

  // Lines of text and numbers

  void read_line() {
    std::size_t text_start = 0, label_end = 0;
    bool has_list = false, has_label_mark = false;
    const auto text_here = [&] {
      return tokens_.line().substr(text_start, tokens_.start() - text_start);
    };
    row_.clear();
    for (Token token = tokens_.next(); token.kind != Kind::kEnd; token = tokens_.next()) {
      if (token.kind == Kind::kNumber) {
        row_.add(token, origin());
      } else if (token.kind == Kind::kSeparator) {
        row_.separate(token.text.front());
      } else if (token.kind == Kind::kOpen) {
        read_label(text_here());
        read_brackets(token, false);
        has_list = true;
        is_plain_ = false;
        text_start = tokens_.end();
      } else {
        row_.clear();
        label_end = tokens_.end();
        has_label_mark = token.kind == Kind::kLabelEnd;
      }
    }
    const std::string_view text = text_here();
    if (!trimmed(text).empty()) dashes_.clear();
    if (has_list) {
      if (!Prose(text).may_be_remark()) refuse_text(origin(), text);
      watch_for_packed_columns(text);
    } else if (label_end == 0) {
      read_numbers(false);
    } else if (!read_title(text, has_label_mark && row_.values.empty())) {
      if (row_.values.size() < 2 || !(has_label_mark || columns_)) refuse_text(origin(), text);
      read_label(text.substr(0, label_end));
      read_numbers(true);
    }
  }

  void read_label(std::string_view text) {
    Prose prose(text);
    if (!prose.may_be_label()) refuse_text(origin(), text);
    label_ = {std::move(prose.letters), origin()};
    refuse_label_alone();
  }

  bool read_title(std::string_view text, bool is_label) {
    const Prose prose(text);
    // Single letters could be squares or columns, but on top they are names: "a,b,c,d".
    const bool are_names = (result_.placements == 0 || columns_ > 0) &&
                           !has_only(prose.letters, "qxo") && !has_any(text, ".*_-");
    const bool is_equation = has_any(text, "=") && !prose.letters.empty();
    if (!prose.may_be_remark() || !(prose.has_word || is_label || are_names || is_equation))
      return false;
    judge_.end_board();
    watch_for_packed_columns(text);
    title_ = {Prose(text.substr(0, text.find_first_of(":="))).letters, origin()};
    refuse_label_alone();
    // A header that names its columns leaves the cell of the index empty.
    const std::size_t names = std::ranges::count(text, ',') + std::ranges::count(text, ';');
    if (names >= kFewestQueens && has_only(text.substr(0, text.find_first_of(",;")), "\"") &&
        !has_any(text.substr(text.size() - 1), ",;"))
      start_table(names);
    skip(text);
    return true;
  }

  // Beside "Solution 1: 1 3 0 2", the line "Solution 2: 2" is no title.
  void refuse_label_alone() const {
    if (!label_.text.empty() && label_.text == title_.text)
      title_.origin.refuse("this starts as line {} does, but holds no placement; is it cut short?",
                           label_.origin.line);
  }

  // Unless they number the placements, digits such as "0123" may be columns. So may "1122" at the
  // end of a line, if the file has placements of that size.
  void watch_for_packed_columns(std::string_view text) {
    for_each_run(text, is_digit, [&](std::string_view gap, std::string_view digits) {
      const std::size_t size = digits.size();
      const bool is_count =
          digits.front() != '0' && whole_number(digits).value_or(0) - result_.placements <= 1;
      if (gap == "." || size < kFewestQueens || is_count) return;
      std::bitset<11> seen;
      for (const char digit : digits) seen.set(digit - '0');
      if (size < 10 && ((seen >> (size + 1)).any() || (seen[0] && seen[size]))) return;
      const Text packed{std::string(digits), origin()};
      if (seen.count() == std::min<std::size_t>(size, 10)) refuse_packed(packed);
      if (size <= 10 && has_only({digits.end(), text.end()}, " \t.,;\""))
        packed_.try_emplace(static_cast<int>(size), packed);
    });
  }

  void skip(std::string_view text) {
    is_plain_ = false;
    if (skipped_++ == 0)
      first_skipped_ = fmt::format("line {}, {}", origin().line, support::quote(trimmed(text)));
  }

  // Tables

  bool read_header() {
    if ((result_.placements > 0 && columns_ == 0) || judge_.is_inside_board()) return false;
    // So pandas names an index that it has read back.
    constexpr std::string_view kOldIndex = "Unnamed: 0";
    const std::size_t index = tokens_.line().rfind(kOldIndex);
    const Numbering line(tokens_.line().substr(index == kNone ? 0 : index + kOldIndex.size()));
    const bool has_names = std::ranges::any_of(line.name, is_letter) || line.name.ends_with("[,");
    if (line.columns == 0 || has_any(line.corner, has_names ? "#%/$" : "#%/$:=([{")) return false;
    const bool has_corner = has_any(line.corner, kSeparators) || line.corner.starts_with("  ");
    if (!has_names && (!has_corner || line.columns == cells_)) {
      if (columns_ == 0) maybe_header_ = origin();
      return false;
    }
    start_table(line.columns);
    if (!has_names) maybe_header_ = origin();
    skip(tokens_.line());
    return true;
  }

  void start_table(std::size_t columns) {
    columns_ = columns;
    cells_ = 0;
  }

  void refuse_header() const {
    if (maybe_header_)
      maybe_header_->refuse(
          "this may be a header or a placement; remove a header (in pandas, header=False), or put "
          "a label such as 1: ahead of a placement");
  }

  void read_numbers(bool has_label) {
    std::vector<int>& numbers = row_.values;
    if (numbers.empty()) return;
    if (numbers.size() == 1) {
      judge_.end_board();
      if (lone_.size() == kMaxQueens) origin().refuse("the limit is {} queens", kMaxQueens);
      if (lone_.empty()) first_lone_ = origin();
      lone_.push_back(numbers.front());
      return;
    }
    // The row below "0,1,2,3" shows by an index that it was a header. Below "0 1 2 3", a row that
    // clashes too shows a list of attempts.
    if (maybe_header_ && maybe_header_->line != origin().line) {
      const bool is_attempt = !row_.separator && numbers.size() <= last_length_ &&
                              !solves(numbers) && std::ranges::max(numbers) != 1;
      if (columns_ ? numbers.size() <= columns_ : !is_attempt) refuse_header();
      maybe_header_.reset();
    }
    if (columns_) {
      constexpr std::size_t kMostIndexColumns = 2;
      if (cells_ == 0) cells_ = std::clamp(numbers.size(), columns_, columns_ + kMostIndexColumns);
      if (numbers.size() != cells_)
        origin().refuse("this row has {} numbers, but its table has {}", numbers.size(), cells_);
      numbers.erase(numbers.begin(), numbers.end() - columns_);
    } else if (!has_label) {
      watch_for_index();
    }
    short_line_ = numbers.size() < last_length_ ? std::optional(origin()) : std::nullopt;
    last_length_ = numbers.size();
    is_plain_ &= !has_label && !row_.separator;
    add_numbers();
  }

  // Without a header, an index shows in a row that makes sense only without its first number, if
  // the first numbers rise or all rows are such. One line in our own format is no table.
  void watch_for_index() {
    if (!firsts_rise_ && !rests_solve_) return;
    const int first = row_.values.front();
    const auto rest = std::span(row_.values).subspan(1);
    const bool is_matrix_row = rest.size() >= kFewestQueens && std::ranges::max(rest) == 1;
    const bool rest_solves = solves(rest);
    is_table_ = last_first_ >= 0 || row_.separator || !is_plain_ || has_any(tokens_.line(), "\t") ||
                std::cmp_greater(first, rest.size() + 1);
    firsts_rise_ &= first > std::exchange(last_first_, first);
    rests_solve_ &= rest_solves;
    if (!indexed_row_ && (rest_solves ? !solves(row_.values) : is_matrix_row && first > 1))
      indexed_row_ = origin();
  }

  void refuse_index() const {
    if (indexed_row_ && is_table_ && (firsts_rise_ || rests_solve_))
      indexed_row_->refuse(
          "the first number seems to be an index column, not a queen; remove that column (in "
          "pandas, index=False)");
  }

  void add_numbers() {
    if (!row_.is_even)
      row_.origin.refuse("a number is missing here, or the numbers are set apart in two ways");
    if (row_.has_truth && std::ranges::max(row_.values) > 1)
      row_.origin.refuse("this mixes columns with true or false");
    judge_.add_numbers(row_.values, row_.origin);
    row_.clear();
  }

  // Numbers that stand alone on their lines are one placement, or zeros of size 1, or a total.
  void settle_lone_numbers() {
    if (lone_.empty()) return;
    if (result_.placements == 0 && lone_.size() >= kFewestQueens) {
      if (lone_.front() == 0 && !solves(lone_) && solves(std::span(lone_).subspan(1)))
        first_lone_.refuse("this 0 may be a header or a queen; remove a header");
      judge_.add_numbers(lone_, first_lone_);
      judge_.end_board();
    } else if (const int most = std::ranges::max(lone_); most == 0) {
      doubt(first_lone_, "has a 0, which may be a total and not a placement of size 1");
      for (const int& zero : lone_) judge_.add_numbers({&zero, 1}, first_lone_);
    } else if (lone_.size() > 1 || std::cmp_not_equal(most, result_.placements) ||
               (last_length_ > 0 && most <= result_.largest)) {
      first_lone_.refuse(
          "a lone number may be a placement or a part of one; put 'Total:' ahead of a total, and "
          "spaces between columns");
    }
  }

  // Our own formats may mix any sizes. Elsewhere these are more likely signs of damage.
  void doubt(const Origin& place, std::string_view text) {
    const std::string note = fmt::format("line {} {}", place.line, text);
    if (!is_plain_ || judge_.counts_from_one()) support::refuse("{}: {}", place.name, note);
    result_.notes.push_back(note);
  }

  // Lists

  // Returns a pair of numbers within another list, which may be a square, unread.
  std::optional<Square> read_brackets(const Token& open, bool is_inner) {
    if (open.text != "{") return read_list(is_inner);
    read_object();
    return std::nullopt;
  }

  std::optional<Square> read_list(bool is_inner) {
    enum class Item { kNone, kNumber, kSquare, kRow, kPair, kList } kind = Item::kNone;
    const Origin start = origin();
    std::size_t items = 0;
    const auto count = [&](Item item) {
      if (items++ > 0 && kind != item) refuse_form(origin(), "this list mixes two kinds of items");
      kind = item;
    };
    std::string squares;
    std::vector<Square> pairs;
    row_.clear();
    for (Token token = tokens_.next(); token.kind != Kind::kClose; token = tokens_.next()) {
      if (token.kind == Kind::kNumber) {
        count(Item::kNumber);
        // MiniZinc and Matlab end the rows of a matrix so.
        if ((row_.gap == '|' || row_.gap == ';') && row_.values.size() > 1 &&
            row_.gap != row_.separator)
          add_numbers();
        row_.add(token, items == 1 ? start : origin());
      } else if (token.kind == Kind::kSeparator) {
        row_.separate(token.text.front());
      } else if (token.kind == Kind::kOpen) {
        const std::optional<Square> pair = read_brackets(token, true);
        count(pair ? Item::kPair : Item::kList);
        if (pair) pairs.push_back(*pair);
        if (pairs.size() > kMaxQueens) origin().refuse("the limit is {} queens", kMaxQueens);
      } else if (token.text == "dtype") {
        if (tokens_.next().kind != Kind::kLabelEnd || tokens_.next().kind != Kind::kWord)
          refuse_text(origin(), "dtype");
      } else if (token.text == "..." && kind != Item::kRow && items > 0) {
        origin().refuse("the list is shortened with ...; print all of it, or use numpy.savetxt");
      } else {
        const std::string marks = squares_in(token.text);
        count(marks.size() > 1 ? Item::kRow : Item::kSquare);
        if (kind == Item::kRow) judge_.add_squares(marks, origin());
        if (kind == Item::kSquare) squares += marks;
      }
    }
    if (kind == Item::kNone && is_inner) start.refuse("an empty list stands among the placements");
    if (kind == Item::kNumber && items == 2 && is_inner && row_.is_even)
      return Square{row_.values[0], row_.values[1]};
    const bool holds_rows =
        kind == Item::kNumber ? items > row_.values.size() : kind != Item::kSquare && items > 1;
    if (kind == Item::kNumber) add_numbers();
    if (kind == Item::kSquare && items == 1 && !is_inner)
      refuse_form(start, "a list has one square");
    if (kind == Item::kSquare) judge_.add_squares(squares, start);
    if (kind == Item::kPair) judge_.add_pairs(pairs, start);
    if (holds_rows) judge_.end_board();
    return std::nullopt;
  }

  // Spaces are free squares, unless those have another mark.
  std::string squares_in(std::string_view word) const {
    std::string text(word.empty() ? " " : word);
    if (!has_any(text, ".0_-")) std::ranges::replace(text, ' ', '.');
    const GridRow row = read_grid_row(text);
    if (!row.stray.empty() || row.marks.empty() || (has_any(word, "01") && !has_only(word, "01 ")))
      refuse_text(origin(), word);
    return row.marks;
  }

  // It has one list or object. Other values, such as a time, say nothing about the queens.
  void read_object() {
    judge_.end_board();
    const Origin start = origin();
    const int smallest = std::exchange(result_.smallest, kMaxQueens);
    const int largest = std::exchange(result_.largest, 0);
    std::optional<int> size;
    bool is_filled = false, needs_placement = false;
    for (Token token = tokens_.next(); token.kind != Kind::kClose; token = tokens_.next()) {
      if (token.kind == Kind::kSeparator) continue;
      const std::string key(token.text);
      if (token.kind == Kind::kOpen || tokens_.next().kind != Kind::kLabelEnd)
        refuse_text(origin(), "{" + key);
      const Token value = tokens_.next();
      const bool is_ours = key == "columns";
      if ((value.kind == Kind::kOpen || is_ours) && std::exchange(is_filled, true))
        origin().refuse("this object has two lists or objects; keep only that of the placements");
      if (value.kind == Kind::kOpen) {
        if (is_ours) judge_.count_from(0, origin());
        needs_placement = is_ours;
        read_brackets(value, false);
        judge_.end_board();
      } else if (is_ours && value.text == "null") {
        skip(R"("columns":null)");
      } else if ((key == "n" || key == "N") && value.kind == Kind::kNumber) {
        size = value.value;
      } else if (is_ours || key == "n" || key == "N" ||
                 (value.kind != Kind::kWord && value.kind != Kind::kNumber)) {
        refuse_text(origin(), value.text);
      }
    }
    if (!is_filled) start.refuse(R"(this object has no "columns", nor any list)");
    if (size > 0 && (needs_placement || result_.largest > 0) &&
        (result_.smallest != size || result_.largest != size))
      start.refuse(R"("n" is {}, but the placement has another size)", *size);
    result_.smallest = std::min(result_.smallest, smallest);
    result_.largest = std::max(result_.largest, largest);
  }

  Tokenizer tokens_;
  Judge& judge_;
  Inspection& result_ = judge_.inspection();
  Numbers row_;

  std::tuple<char, std::size_t, std::size_t> last_look_;  // of a row: free mark, squares, length
  std::vector<Origin> dashes_;  // the lines just above that may be rules or rows

  std::size_t columns_ = 0, cells_ = 0;  // that the header names, and the numbers in each row
  std::optional<Origin> maybe_header_, indexed_row_;
  int last_first_ = -1;
  bool firsts_rise_ = true, rests_solve_ = true, is_table_ = false;

  // What can be told only from other lines.
  Text label_, title_;  // the letters of the last of each
  std::vector<int> lone_;
  Origin first_lone_;
  std::size_t last_length_ = 0;
  std::optional<Origin> short_line_;
  std::map<int, Text> packed_;  // the first of each length
  bool is_plain_ = true;        // only the formats `columns` and `board` so far

  std::uint64_t skipped_ = 0;
  std::string first_skipped_;
};

}  // namespace

Inspection check_placements(std::istream& input, std::string_view name, const Puzzle& demands,
                            const std::function<void(std::uint64_t)>& on_progress) {
  Judge judge(demands, on_progress);
  Reader(input, name, judge).read();
  return std::move(judge.inspection());
}

}  // namespace nqueens
