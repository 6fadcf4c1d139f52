// Reads the placements in a file, as people and programs write them, and has each one judged.
//
//   line = row of a grid  |  [label] numbers  |  [label] list {[label] list} [remark]
//        | header of a table  |  title
//   list = "[" numbers | squares | rows of squares | pairs | lists "]"  |  "{" key: value... "}"
//
// Labels, remarks and titles are passed over, so they must be unable to hold a placement.
#include "nqueens/formats/placements.hpp"

#include <bitset>
#include <map>
#include <tuple>

#include "nqueens/formats/board_file.hpp"
#include "nqueens/formats/judge.hpp"
#include "nqueens/formats/tokenizer.hpp"
#include "support/text.hpp"

namespace nqueens {
namespace placements {
namespace {

// Of any script. In UTF-8, symbols and pictures start with the bytes that are left out here.
bool is_letter(char c) {
  const auto byte = static_cast<unsigned char>(support::to_lower(c));
  return ('a' <= byte && byte <= 'z') || (byte >= 0xc3 && byte < 0xf0 && byte != 0xe2);
}

// Calls `visit(before, run, after)` for each run of such characters. `before` follows the last run.
void for_each_run(Text text, bool (*belongs)(char), auto visit) {
  for (auto end = text.begin(), start = end;
       (start = std::find_if(end, text.end(), belongs)) != text.end();) {
    const Text before(end, start);
    end = std::find_if_not(start, text.end(), belongs);
    visit(before, Text(start, end), Text(end, text.end()));
  }
}

// Whether some text is unable to hold a placement, even a damaged one.
struct Prose {
  explicit Prose(Text text) {
    std::size_t numbers = 0, dots = 0;
    for_each_run(text, is_digit, [&](Text before, Text digits, Text /*after*/) {
      dots = before == "." ? dots + 1 : 0;
      const bool goes_on = dots == 1 || before == "x" || (before == "," && digits.size() == 3) ||
                           (before == ":" && digits.size() == 2);
      if (numbers > 0 && goes_on) return;  // 0.25, 8x8, 14,200 and 10:30 are one each
      if (numbers++ > 0 && (dots == 3 || has_only(before, " \t,;|\""))) is_remark = false;
    });
    is_label = numbers < kFewestQueens;
    for_each_run(text, is_letter, [&](Text /*before*/, Text run, Text after) {
      std::string word(run.substr(0, run.size() - 1));
      word += support::first_character({run.end() - 1, after.end()});
      for (char& c : word) c = support::to_lower(c);
      for (const Text gap : {"nan", "nil", "none", "null", "undefined"}) is_label &= word != gap;
      is_remark &= word != "q" || has_any(trimmed(after).substr(0, 1), "(=");
      has_word |= word.size() > 1 && !has_only(word, "qxo");
      letters += word;
    });
    is_remark &= is_label;
  }

  bool is_label = true, is_remark = true, has_word = false;
  std::string letters;
};

// Counted from 0 or from 1.
bool solves(std::span<const int> numbers) {
  if (numbers.size() < kFewestQueens) return false;
  std::vector<int> columns(numbers.begin(), numbers.end());
  if (std::ranges::min(columns) == 1)
    for (int& column : columns) --column;
  return is_solution(columns);
}

class Reader {
 public:
  Reader(std::istream& input, Text name, Judge& judge) : in_(input, name), judge_(judge) {}

  void read() {
    try {
      while (in_.next_line())
        if (!in_.has_whole_line() || !(read_header() || read_grid())) read_line();
      judge_.end_board();
      read_lone_numbers();
    } catch (const BadFile&) {
      refuse_index();  // it is the likelier cause
      throw;
    }
    refuse_index();
    if (columns_) refuse_header();  // no row came to show that it was one
    if (result_.placements == 0)
      refuse_form(origin(), "the file ends, and holds no placement to check");
    for (const auto& [size, digits] : packed_)
      if (result_.smallest <= size && size <= result_.largest) refuse_packed(digits);
    if (short_line_) doubt(*short_line_, "has fewer columns than the one before; is it cut short?");
    if (skipped_ == 1) result_.notes.push_back("skipped " + first_skipped_);
    if (skipped_ > 1)
      result_.notes.push_back(fmt::format("skipped {} lines without a placement; the first is {}",
                                          skipped_, first_skipped_));
  }

 private:
  using Remembered = std::pair<std::string, Origin>;

  const Origin& origin() const { return in_.origin(); }

  // Takes a row of squares, a rule or an empty line.
  bool read_grid() {
    const Text line = in_.line, bare = trimmed(line);
    if (!bare.empty() && is_digit(bare.front())) {
      const bool is_row = bare.size() >= kFewestQueens && has_only(bare, "01") && lone_.size() < 2;
      if (is_row) judge_.add_squares(bare, origin());
      return is_row;
    }
    Text content = line;
    GridRow row{std::string(line), {}};
    if (!has_only(line, ".Q")) {  // else it is in our own format, which comes by the million
      const char tab = has_any(line, "\t") ? '\t' : '\0';
      const char separator = has_any(line, ",;|") ? line[line.find_first_of(",;|")] : tab;
      row = read_grid_row(content = without_comment(line, std::string{separator, '"'}), separator);
      if (!row.stray.empty() || (separator && !has_any(content, kSeparators)))
        row = read_grid_row(content = without_comment(line));
    }
    std::string& marks = row.marks;
    // A lone Q may be all that shows of a row whose other squares are blank, or cut off.
    if (!row.stray.empty() || marks.empty() || has_any(marks, "01") ||
        (marks.size() == 1 && (!has_any(line.substr(0, 1), "Qq.") || has_any(line, ";"))))
      return has_only(bare, "-_=+*|:`# \t");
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
    for (const Origin& dashes : std::exchange(dashes_, {})) {
      if (length == marks.size())
        dashes.refuse(
            "this may be a rule or a row without a queen; draw a rule with =, a row with .");
      judge_.add_squares(std::string(marks.size(), '.'), dashes);
    }
    if (!is_dashes) judge_.add_squares(marks, origin());
    return true;
  }

  void read_line() {
    std::size_t after_list = 0, label_end = 0;
    bool has_list = false, is_marked = false;
    const auto text = [&] { return in_.line.substr(after_list, in_.start - after_list); };
    clear_row();
    for (char kind = in_.next(); kind != kEndOfLine; kind = in_.next()) {
      if (kind == kOpen) {
        read_label(text());
        read_list(false);
        is_plain_ = false;
        has_list = true;
        after_list = in_.end;
      } else if (kind == kWord || kind == kLabelEnd) {
        clear_row();
        label_end = in_.end;
        is_marked = kind == kLabelEnd;
      } else {
        add_to_row(kind);
      }
    }
    if (!trimmed(text()).empty()) dashes_.clear();
    if (has_list) {
      if (!Prose(text()).is_remark) refuse_text(origin(), text());
      watch_for_packed_columns(text());
    } else if (label_end == 0) {
      read_row(false);
    } else if (!read_title(text(), is_marked && numbers_.empty())) {
      if (numbers_.size() < 2 || !(is_marked || columns_)) refuse_text(origin(), text());
      read_label(text().substr(0, label_end));
      read_row(true);
    }
  }

  void read_label(Text text) {
    Prose prose(text);
    if (!prose.is_label) refuse_text(origin(), text);
    label_ = {std::move(prose.letters), origin()};
    refuse_label_alone();
  }

  bool read_title(Text text, bool is_label) {
    const Prose prose(text);
    // Single letters could be squares or columns, but on top they are names: "a,b,c,d".
    const bool are_names = (result_.placements == 0 || columns_ > 0) &&
                           !has_only(prose.letters, "qxo") && !has_any(text, ".*_-");
    const bool is_equation = has_any(text, "=") && !prose.letters.empty();
    if (!prose.is_remark || !(prose.has_word || is_label || are_names || is_equation)) return false;
    judge_.end_board();
    watch_for_packed_columns(text);
    title_ = {Prose(text.substr(0, text.find_first_of(":="))).letters, origin()};
    refuse_label_alone();
    // A header that names its columns leaves the cell of the index empty.
    const std::size_t names = std::ranges::count(text, ',') + std::ranges::count(text, ';');
    if (names >= kFewestQueens && has_only(text.substr(0, text.find_first_of(",;")), "\"") &&
        !is_separator(text.back()))
      start_table(names, true);
    return skip(text);
  }

  // Beside "Solution 1: 1 3 0 2", the line "Solution 2: 2" is no title.
  void refuse_label_alone() const {
    if (!label_.first.empty() && label_.first == title_.first)
      title_.second.refuse("this starts as line {} does, but holds no placement; is it cut short?",
                           label_.second.line);
  }

  // Unless they number the placements, digits such as "0123" may be columns. So may "1122" at the
  // end of a line, if the file has placements of that size.
  void watch_for_packed_columns(Text text) {
    for_each_run(text, is_digit, [&](Text before, Text digits, Text after) {
      const std::size_t size = digits.size();
      if (before == "." || size < kFewestQueens ||
          (digits[0] != '0' && whole_number(digits).value_or(0) - result_.placements <= 1))
        return;
      std::bitset<11> seen;
      for (const char digit : digits) seen.set(digit - '0');
      if (size < 10 && ((seen >> (size + 1)).any() || (seen[0] && seen[size]))) return;
      const Remembered packed(digits, origin());
      if (seen.count() == std::min<std::size_t>(size, 10)) refuse_packed(packed);
      if (size <= 10 && has_only(after, " \t.,;\"")) packed_.emplace(size, packed);
    });
  }

  [[noreturn]] static void refuse_packed(const Remembered& digits) {
    digits.second.refuse("{} may be a placement; put spaces between columns, or # ahead of a title",
                         digits.first);
  }

  bool skip(Text text) {
    is_plain_ = false;
    if (skipped_++ == 0)
      first_skipped_ = fmt::format("line {}, {}", origin().line, support::quote(trimmed(text)));
    return true;
  }

  // A header numbers its columns alike: ",0,1,2,3", "id,q1,q2,q3,q4" or R's "[,1] [,2]...".
  bool read_header() {
    if ((result_.placements > 0 && columns_ == 0) || judge_.is_inside_board()) return false;
    constexpr Text kOldIndex = "Unnamed: 0";  // so pandas names an index that it has read back
    const std::size_t old_index = in_.line.rfind(kOldIndex);
    std::size_t columns = 0;
    Text corner, name, tail;
    int next = 0;
    bool is_regular = true;
    const auto add = [&](Text before, Text digits, Text after) {
      tail = after;
      const bool is_fraction = before == "." || before == "e+" || before == "E+";
      if (columns > 0 && is_fraction && has_only(digits, "0")) return;
      if (columns == 0) std::tie(corner, next) = std::pair(before, whole_number(digits) == 1);
      if (columns == 1) name = trimmed(before);
      is_regular &= whole_number(digits) == next++ && (columns == 0 || trimmed(before) == name);
      ++columns;
    };
    for_each_run(in_.line.substr(old_index == Text::npos ? 0 : old_index + kOldIndex.size()),
                 is_digit, add);
    const bool has_names = std::ranges::any_of(name, is_letter) || name.ends_with("[,");
    if (!is_regular || columns < kFewestQueens || !name.starts_with(trimmed(tail)) ||
        has_any(corner, has_names ? "#%/$" : "#%/$:=([{"))
      return false;
    const bool has_corner = has_any(corner, kSeparators) || corner.starts_with("  ");
    const bool is_header = has_names || (has_corner && columns != cells_);
    if (!has_names && (is_header || columns_ == 0)) maybe_header_ = origin();
    if (is_header) start_table(columns, has_any(corner, kSeparators));
    return is_header && skip(in_.line);
  }

  void start_table(std::size_t columns, bool has_index) {
    columns_ = columns;
    has_index_ = has_index;
    cells_ = 0;
  }

  void refuse_header() const {
    if (maybe_header_)
      maybe_header_->refuse(
          "this may be a header or a placement; remove a header (in pandas, header=False), or put "
          "a label such as 1: ahead of a placement");
  }

  // A row is numbers that stand side by side, with any separators.
  void clear_row() {
    numbers_.clear();
    kinds_.clear();
  }

  void add_to_row(char kind) {
    if (kinds_.empty() && is_separator(kind)) return;
    kinds_ += kind;
    if (!is_separator(kind)) numbers_.push_back(in_.value);
    if (numbers_.size() > kMaxQueens || kinds_.size() / 3 > kMaxQueens) refuse_size(origin());
  }

  bool has_separators() const { return kinds_.size() > 1 && is_separator(kinds_[1]); }

  // Its first numbers may be indexes. It must repeat one kind of number and one of separator.
  void judge_row(const Origin& place, std::size_t indexes = 0) {
    while (is_separator(kinds_.back())) kinds_.pop_back();
    const std::size_t step = has_separators() ? 2 : 1;
    for (std::size_t i = 0; i < indexes; ++i) kinds_[i * step] = kinds_.back();
    if (kinds_.size() != (numbers_.size() - 1) * step + 1 ||
        !kinds_.starts_with(Text(kinds_).substr(std::min(step, kinds_.size()))))
      place.refuse("{}",
                   has_any(kinds_, {&kTruth, 1})
                       ? "this mixes numbers with true or false"
                       : "a number is missing here, or the numbers are set apart in two ways");
    judge_.add_numbers(std::span(numbers_).subspan(indexes), place);
    clear_row();
  }

  void read_row(bool has_label) {
    const std::size_t size = numbers_.size();
    if (size == 1) {
      judge_.end_board();
      if (lone_.size() == kMaxQueens) refuse_size(origin());
      if (lone_.empty()) first_lone_ = origin();
      lone_.push_back(numbers_.front());
    }
    if (size <= 1) return;
    // The row below "0,1,2,3" shows by an index that it was a header. Below "0 1 2 3", a row that
    // clashes too shows a list of attempts.
    if (maybe_header_ && maybe_header_->line != origin().line) {
      const bool is_attempt = !has_separators() && size <= last_size_ && !solves(numbers_) &&
                              std::ranges::max(numbers_) != 1;
      if (columns_ ? size <= columns_ : !is_attempt) refuse_header();
      maybe_header_.reset();
    }
    if (columns_ && cells_ == 0) {  // a table has up to two indexes
      const bool starts_with_index =
          has_index_ && !has_label && is_digit(in_.line[in_.line[0] == '"']);
      cells_ = std::clamp(size, columns_ + starts_with_index, columns_ + 2);
    }
    if (columns_ && size != cells_)
      origin().refuse("this row has {} numbers, but its table has {}", size, cells_);
    if (!columns_ && !has_label && (firsts_rise_ || rests_solve_)) watch_for_index();
    const std::size_t queens = columns_ ? columns_ : size;
    short_line_ =
        queens < std::exchange(last_size_, queens) ? std::optional(origin()) : std::nullopt;
    is_plain_ &= !has_label && !has_separators();
    judge_row(origin(), size - queens);
  }

  // Without a header, an index shows in a row that makes sense only without its first number, if
  // the first numbers rise or all rows are such. One line in our own format is no table.
  void watch_for_index() {
    const int first = numbers_.front();
    const auto rest = std::span(numbers_).subspan(1);
    const bool is_matrix_row = rest.size() >= kFewestQueens && std::ranges::max(rest) == 1;
    is_table_ = last_first_ >= 0 || has_separators() || !is_plain_ || has_any(in_.line, "\t") ||
                std::cmp_greater(first, numbers_.size());
    firsts_rise_ &= first > std::exchange(last_first_, first);
    const bool rest_solves = solves(rest);
    rests_solve_ &= rest_solves;
    if (!indexed_row_ && (rest_solves ? !solves(numbers_) : is_matrix_row && first > 1))
      indexed_row_ = origin();
  }

  void refuse_index() const {
    if (indexed_row_ && is_table_ && (firsts_rise_ || rests_solve_))
      indexed_row_->refuse(
          "the first number seems to be an index column, not a queen; remove that column (in "
          "pandas, index=False)");
  }

  // Numbers that stand alone on their lines are one placement, or zeros of size 1, or a total.
  void read_lone_numbers() {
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
               (last_size_ > 0 && most <= result_.largest)) {
      first_lone_.refuse(
          "a lone number may be a placement or a part of one; put 'Total:' ahead of a total, and "
          "spaces between columns");
    }
  }

  // Our own formats may mix any sizes. Elsewhere these are more likely signs of damage.
  void doubt(const Origin& place, Text text) {
    const std::string note = fmt::format("line {} {}", place.line, text);
    if (!is_plain_ || judge_.counts_from_one())
      support::refuse<BadFile>("{}: {}", place.name, note);
    result_.notes.push_back(note);
  }

  // True for two numbers within another list: they may be a square, and are left in the row.
  bool read_list(bool is_inner) {
    if (in_.text() == "{") {
      read_object();
      return false;
    }
    enum Item { kNothing, kNumbers, kSquares, kRows, kPairs, kLists } holds = kNothing;
    const Origin start = origin();
    Origin row_start = start;
    std::size_t items = 0;
    const auto count = [&](Item item) {
      if (items++ > 0 && holds != item) refuse_form(origin(), "this list mixes two kinds of items");
      holds = item;
    };
    std::string squares;
    std::vector<int> pairs;
    clear_row();
    for (char kind = in_.next(); kind != kClose; kind = in_.next()) {
      if (kind == kNumber || kind == kTruth) {
        count(kNumbers);
        // MiniZinc and Matlab end the rows of a matrix with | or ;.
        if (numbers_.size() > 1 && kinds_.back() != ',' && is_separator(kinds_.back()) &&
            kinds_.back() != kinds_[1])
          judge_row(std::exchange(row_start, origin()));
        add_to_row(kind);
      } else if (is_separator(kind)) {
        if (holds == kNumbers) add_to_row(kind);
      } else if (kind == kOpen) {
        count(read_list(true) ? kPairs : kLists);
        if (holds == kPairs) pairs.insert(pairs.end(), numbers_.begin(), numbers_.end());
        if (pairs.size() / 2 > kMaxQueens) refuse_size(origin());
      } else if (in_.text() == "dtype") {
        if (in_.next() != kLabelEnd || in_.next() != kWord) refuse_text(origin(), "dtype");
      } else if (in_.text() == "..." && holds != kRows && items > 0) {
        origin().refuse("the list is shortened with ...; print all of it, or use numpy.savetxt");
      } else {
        const std::string marks = squares_in(in_.unquoted());
        count(marks.size() > 1 ? kRows : kSquares);
        if (holds == kRows) judge_.add_squares(marks, origin());
        if (holds == kSquares) squares += marks;
      }
    }
    if (items == 0 && is_inner) start.refuse("an empty list stands among the placements");
    if (holds == kNumbers && items == 2 && is_inner && !is_separator(kinds_[1 + has_separators()]))
      return true;
    const bool holds_rows =
        holds == kNumbers ? items > numbers_.size() : holds != kSquares && items > 1;
    if (holds == kNumbers) judge_row(row_start);
    if (holds == kSquares && items == 1 && !is_inner) refuse_form(start, "a list has one square");
    if (holds == kSquares) judge_.add_squares(squares, start);
    if (holds == kPairs) judge_.add_pairs(pairs, start);
    if (holds_rows) judge_.end_board();
    return false;
  }

  // Spaces are free squares, unless those have another mark.
  std::string squares_in(Text word) const {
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
    int size = 0;
    bool is_filled = false, needs_placement = false;
    for (char kind = in_.next(); kind != kClose; kind = in_.next()) {
      if (is_separator(kind)) continue;
      const std::string key(in_.unquoted());
      if (kind == kOpen || in_.next() != kLabelEnd) refuse_text(origin(), "{" + key);
      const bool is_ours = key == "columns", is_size = key == "n" || key == "N";
      kind = in_.next();
      if ((kind == kOpen || is_ours) && std::exchange(is_filled, true))
        origin().refuse("this object has two lists or objects; keep only that of the placements");
      if (kind == kOpen) {
        needs_placement = is_ours;
        if (is_ours) judge_.count_from(0, origin());
        read_list(false);
        judge_.end_board();
      } else if (is_ours && in_.text() == "null") {
        skip(R"("columns":null)");
      } else if (is_size && kind == kNumber) {
        size = in_.value;
      } else if (is_ours || is_size || (kind != kWord && kind != kNumber && kind != kTruth)) {
        refuse_text(origin(), in_.text());
      }
    }
    if (!is_filled) start.refuse(R"(this object has no "columns", nor any list)");
    if (size > 0 && (needs_placement || result_.largest > 0) &&
        (result_.smallest != size || result_.largest != size))
      start.refuse(R"("n" is {}, but the placement has another size)", size);
    result_.smallest = std::min(result_.smallest, smallest);
    result_.largest = std::max(result_.largest, largest);
  }

  Tokenizer in_;
  Judge& judge_;
  Inspection& result_ = judge_.result();
  std::vector<int> numbers_;  // of the row at hand
  std::string kinds_;         // of its tokens

  std::tuple<char, std::size_t, std::size_t> last_look_;  // of a row: free mark, squares, length
  std::vector<Origin> dashes_;  // the lines just above that may be rules or rows

  std::size_t columns_ = 0, cells_ = 0;  // that the header names, and the numbers in each row
  std::optional<Origin> maybe_header_, indexed_row_, short_line_;
  int last_first_ = -1;
  bool has_index_ = false, firsts_rise_ = true, rests_solve_ = true, is_table_ = false;

  Remembered label_, title_;          // the letters of the last of each
  std::map<int, Remembered> packed_;  // the first of each length
  std::vector<int> lone_;
  Origin first_lone_;
  std::size_t last_size_ = 0, skipped_ = 0;
  std::string first_skipped_;
  bool is_plain_ = true;  // only the formats `columns` and `board` so far
};

}  // namespace
}  // namespace placements

Inspection check_placements(std::istream& input, std::string_view name, const Puzzle& demands,
                            const std::function<void(std::uint64_t)>& on_progress) {
  placements::Judge judge(demands, on_progress);
  placements::Reader(input, name, judge).read();
  return std::move(judge.result());
}

}  // namespace nqueens
