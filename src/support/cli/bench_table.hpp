// The figures of a benchmark's rows, as a table, JSON or CSV.
#pragma once

#include <map>

#include "support/cli/bench_options.hpp"

namespace nqueens::support::cli {

struct BenchRow {
  Json keys;  // the command's own, with "threads"
  Timing timing;
  std::string fault = {};   // a message, if its result was wrong or it has failed
  bool has_failed = false;  // to give a result, and so has no times
};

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
  std::vector<std::string> csv;
  std::vector<Column> table;
};

class BenchTable {
 public:
  // Reads the file of --compare, so that a bad one is refused before any work.
  BenchTable(const BenchArguments& given, BenchLayout layout);

  // Prints rows that ran by turns, each with its speed-up over the first, and names their faults.
  // It leaves out those that a stop kept from finishing a run.
  void print(const std::vector<BenchRow>& rows);

  // Whether a stop came before the last rows had all their rounds.
  bool is_cut_short() const { return last_rounds_ < given_.repeat; }

  // The last word, once all rows are printed.
  Exit finish(const Interrupt& interrupt) const;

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
  void print_text(const std::vector<Json>& rows);

  const BenchArguments& given_;
  BenchLayout layout_;
  std::map<std::pair<std::string, std::string>, Earlier> earlier_;  // by name and threads
  std::size_t printed_ = 0, unmatched_ = 0, last_printed_ = 0;
  int last_rounds_ = 0;
  bool is_right_ = true;
};

}  // namespace nqueens::support::cli
