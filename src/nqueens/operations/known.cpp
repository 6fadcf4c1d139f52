// The table of published counts. Only operations may read it, so no solver can.
#include "nqueens/known.hpp"

#include <array>
#include <string_view>

#include "nqueens/core/decimal.hpp"

namespace nqueens {
namespace {

// As text, since no integer literal holds Q(29).
struct Row {
  std::string_view all, unique, half_turn, quarter_turn;
};

// Q(28) is from peterallenwebb/pnqueens and SergeyChere/colorsplit-nqueens, Q(29) from the former.
// Their unique counts are derived: (all + half_turn + 2 * quarter_turn) / 8.
constexpr std::array<Row, 33> kRows = {{
    {"1", "1", "1", "1"},                                                    // 0
    {"1", "1", "1", "1"},                                                    // 1
    {"0", "0", "0", "0"},                                                    // 2
    {"0", "0", "0", "0"},                                                    // 3
    {"2", "1", "2", "2"},                                                    // 4
    {"10", "2", "2", "2"},                                                   // 5
    {"4", "1", "4", "0"},                                                    // 6
    {"40", "6", "8", "0"},                                                   // 7
    {"92", "12", "4", "0"},                                                  // 8
    {"352", "46", "16", "0"},                                                // 9
    {"724", "92", "12", "0"},                                                // 10
    {"2680", "341", "48", "0"},                                              // 11
    {"14200", "1787", "80", "8"},                                            // 12
    {"73712", "9233", "136", "8"},                                           // 13
    {"365596", "45752", "420", "0"},                                         // 14
    {"2279184", "285053", "1240", "0"},                                      // 15
    {"14772512", "1846955", "3000", "64"},                                   // 16
    {"95815104", "11977939", "8152", "128"},                                 // 17
    {"666090624", "83263591", "18104", "0"},                                 // 18
    {"4968057848", "621012754", "44184", "0"},                               // 19
    {"39029188884", "4878666808", "144620", "480"},                          // 20
    {"314666222712", "39333324973", "375664", "704"},                        // 21
    {"2691008701644", "336376244042", "1250692", "0"},                       // 22
    {"24233937684440", "3029242658210", "3581240", "0"},                     // 23
    {"227514171973736", "28439272956934", "11675080", "3328"},               // 24
    {"2207893435808352", "275986683743434", "34132592", "3264"},             // 25
    {"22317699616364044", "2789712466510289", "115718268", "0"},             // 26
    {"234907967154122528", "29363495934315694", "320403024", "0"},           // 27
    {"2564269152506723832", "320533644219711383", "1250901440", "32896"},    // 28
    {"28898919943828158328", "3612364993428540121", "3600075088", "43776"},  // 29
    {"", "", "14589438024", "0"},                                            // 30
    {"", "", "43266334696", "0"},                                            // 31
    {"", "", "181254386312", "406784"},                                      // 32
}};

}  // namespace

KnownCounts known_counts(int size) {
  if (size < 0 || size >= std::ssize(kRows)) return {};
  const Row& row = kRows[size];
  return {.all = read_count(row.all),
          .unique = read_count(row.unique),
          .half_turn = read_count(row.half_turn),
          .quarter_turn = read_count(row.quarter_turn)};
}

}  // namespace nqueens
