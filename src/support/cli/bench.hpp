// The driver of both `bench` commands. A command says what its rows do. The driver times them by
// turns, prints their figures as a table, JSON or CSV, and holds them against an earlier file.
#pragma once

#include <map>

#include "support/cli/program.hpp"

namespace nqueens::support::cli {

// The items between commas, each once. The word "all" stands for those of `all`, if there are any.
std::vector<std::string> parse_list(std::string_view text,
                                    const std::vector<std::string_view>& all = {});

// Someone else's program, and the shell command that runs it.
struct External {
  std::string name, command;
};

struct BenchArguments {
  std::vector<int> threads = {0};
  std::vector<std::string> isas = {"auto"};
  std::vector<External> externals = {};
  int repeat = 5;
  std::optional<double> time_limit = {};
  std::optional<std::string> compare = {};
  bool json = false, csv = false;

  // An external command may hold the `blanks`. Its name may not be that of `what`, one of `taken`.
  void add_to(Command& command, std::string_view blanks, std::string_view what,
              const std::vector<std::string_view>& taken);
};

// One way to do some work.
struct BenchRow {
  using Tell = std::function<void(double share_done)>;

  Json keys;  // that tell it from the others, with "threads"
  // Does the work once, and returns its seconds. After a stop it may return anything.
  std::function<double(BenchRow& row, const Tell& tell)> run;
  Json result = {};               // further keys, from a run
  std::string fault = {};         // a message, if a result was wrong or it has failed
  bool has_failed = false;        // to give a result. It then has no runs, and is not tried again
  std::vector<double> runs = {};  // the seconds of each

  // These need at least one run.
  double median() const;
  double spread() const;
};

// Unless a row with the same keys is there.
void add_row(std::vector<BenchRow>& rows, BenchRow row);

// What the external programs are to do.
struct ExternalWork {
  Json keys;
  std::string name_key;                         // which gets the program's name
  std::string where;                            // for a message: "at N = 8"
  std::map<std::string, std::uint64_t> blanks;  // each {key} of a command gets its value
  // Takes the standard output, or at least its last MiB. Returns what is missing there, if
  // anything.
  std::function<std::string(BenchRow& row, std::string_view output)> judge = {};
};

// A stop kills the program's process group.
void add_external_rows(std::vector<BenchRow>& rows, const BenchArguments& given,
                       const ExternalWork& work, const std::stop_token& stop);

// A round to warm up, then `repeat` timed ones. Each round runs every row, so that a slow spell of
// the machine falls on all alike. For the same reason a stop keeps only the whole rounds, whose
// number it returns. If there is none, each row keeps its latest run, be that the warm-up.
int time_by_turns(std::vector<BenchRow>& rows, int repeat, const std::stop_token& stop = {},
                  const std::function<void(double share, int runs)>& on_progress = {});

// "faster", "same" or "slower", for the `ratio` of a new time to an old one.
std::string_view judge_change(double ratio, double old_spread, double new_spread);

// How a command's rows are told apart and shown, by their JSON keys.
struct BenchLayout {
  enum class Style { kText, kNumber, kDuration, kPercent, kFactor, kRate };
  struct Column {
    std::string key, heading;
    Style style = Style::kText;
    std::size_t width = 0;  // at least
  };

  // Rows that agree in these do the same work in the same way, on however many threads.
  std::vector<std::string> names, sizes;  // texts, and whole numbers
  std::string amount;  // of that work in a run, if it may differ. Times are compared for each one
  std::vector<std::string> rates;   // each gets a further key, which ends in "_per_second"
  std::string csv;                  // the first headings
  std::vector<Column> left, right;  // of the table's columns of times
};

// Gives `take` the keys that --compare needs of each row in a --json or a --csv. A row has
// `seconds` and `spread` unless `ok` is false. Refuses a file that has no rows.
void read_bench_file(std::istream& input, const std::string& name, const BenchLayout& layout,
                     const std::function<void(const Json& row)>& take);

class Bench {
 public:
  // Reads the file of --compare, so that a bad one is refused before any work.
  Bench(const BenchArguments& given, BenchLayout layout);

  std::stop_token stop() const { return interrupt_.token(); }

  // Times the rows, prints each with its speed-up over the first, and names their faults. False if
  // a stop has cut that short.
  bool run(const std::string& label, std::vector<BenchRow>& rows);

  // The last word, once all rows are printed.
  Exit finish() const;

 private:
  struct Earlier {
    double pace = 0, spread = 0;
  };

  void read_earlier(std::istream& input, const std::string& name);
  std::string name_of(const Json& row) const;
  double amount_of(const Json& row) const;
  Json with_figures(const BenchRow& row, const std::vector<BenchRow>& rows) const;
  void compare(Json& row);
  void print_csv(const std::vector<Json>& rows) const;
  void print_table(const std::vector<Json>& rows);

  const BenchArguments& given_;
  Interrupt interrupt_;
  BenchLayout layout_;
  std::vector<BenchLayout::Column> columns_;
  std::map<std::pair<std::string, std::string>, Earlier> earlier_;  // by name and threads
  std::size_t printed_ = 0, unmatched_ = 0, last_printed_ = 0;
  int last_rounds_ = 0;
  bool is_right_ = true;
};

}  // namespace nqueens::support::cli
