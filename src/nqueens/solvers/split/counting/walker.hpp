// Counts the solutions along a walk. docs/split.md has the loop nest:
//
//     walk -> stripes -> legs -> steps -> tables, each by joins or by searches
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <optional>

#include "nqueens/solvers/split/counting/steps.hpp"
#include "nqueens/solvers/split/counting/tiles.hpp"
#include "nqueens/solvers/split/kernels/join.hpp"
#include "nqueens/solvers/split/kernels/search.hpp"

namespace nqueens::split {

// Some even lists and some odd ones, which make a piece of a table.
using Area = std::array<ListRange, 2>;

// How the work of a walk is cut up, and by which kernel each colour is counted. It is the same for
// all walks of one k and key.
struct Layout {
  Layout(const BoardState& shared, int the_k, Half the_key);

  // Some of the even lists, and all the odd ones. It may be empty.
  Area stripe(int index) const {
    return {columns.piece(0, lists[0], stripes, index), ListRange{0, lists[1]}};
  }

  // Those of the walk, mirrored where that pays, with siblings for the colours that are searched.
  std::vector<Step> steps(const BoardState& shared, const Walk& walk) const;

  int k;
  Half key;
  const ColumnSets& columns;
  std::array<int, 2> lists;  // by column parity: the walk wants the first so many
  Colour heavy;              // has more queens
  int sliced, streamed;      // the column parities
  bool is_mirrored;          // each step, from how a count would take it
  int stripes;

  // By colour: whether it is searched or joined, the expected time of a whole table, and the part
  // of that which goes to its share of the tiles.
  std::array<bool, 2> is_searched{};
  std::array<double, 2> table_seconds{}, tile_seconds{};

  // By colour, with no tiles. So they are the same for the other route, which can then mirror just
  // those steps that a count does not.
  std::array<TableCost, 2> costs{};

  // By colour: whether a search takes the placements of its outer queens from tiles.
  std::array<bool, 2> starts_from_tiles{};
};

// The joins that a thread has timed for an estimate.
struct JoinPace {
  Sample timed;
  double expected = 0;                // their seconds by the cost model
  double on_joins = 0, on_draws = 0;  // the seconds spent on them, and on all draws of a line
};

// One thread's memory.
struct Workspace {
  // All that a colour's table depends on.
  struct Content {
    int k;
    Area area;
    Shape shape;

    bool operator==(const Content&) const = default;
  };

  struct Slot {
    Table table;
    std::optional<Content> content;
  };

  explicit Workspace(const BoardState& shared) : tiles(shared) {}

  void forget_tables() {
    for (const Colour colour : {kBlack, kWhite})
      slots[colour].content = siblings[colour].content = {};
  }

  Tiles tiles;
  JoinScratch join_scratch;
  SearchScratch search_scratch;
  std::array<Slot, 2> slots, siblings;  // by colour: the table in use, and that of its sibling
  JoinPace pace;
};

using Workspaces = tbb::enumerable_thread_specific<Workspace>;

// An area of a walk's tables. Several threads may work on it, each in its own workspace.
class Stripe {
 public:
  Stripe(const BoardState& shared, const Layout& layout, const Area& area,
         const std::stop_token& stop);

  // Gives no weight to any lists but these, by column parity. The tables stay as they are.
  void weigh_only(const std::array<std::vector<int>, 2>& lists);

  // The weighted solutions of these steps, in this area.
  Count count(Leg leg, Workspace& workspace) const;

  // Fills the colour's table in the workspace, unless that still holds it.
  void fill(Colour colour, const Step& step, Workspace& workspace) const;

  // Searches the lines that a folding needs, of that table and its sibling. The rest are left 0.
  void search(Colour colour, const Step& step, const Folding& folding, Workspace& workspace) const;

  // The sum of weight * black * white over the workspace's tables.
  Count product(const Workspace& workspace) const;

 private:
  Table& empty_table(Workspace::Slot& slot) const;
  TileName first_tile(TileName::Use use, Colour colour, const Shape& shape, int parity) const;
  void join(Colour colour, const Shape& shape, Workspace& workspace) const;

  const BoardState& shared_;
  const Layout& layout_;
  const Area area_;
  Weights weights_;
  const std::stop_token& stop_;
};

// A walk's subtotal in one stripe. With `as_tasks` it spreads over the oneTBB arena.
Work count_stripe(const BoardState& shared, const Walk& walk, int index, bool as_tasks,
                  Workspaces& workspaces, const std::stop_token& stop);

// The weighted solutions of one step in one even list, by a search of both colours.
Count count_line(const BoardState& shared, const Layout& layout, const Step& step, int list,
                 const std::stop_token& stop);

// Works on a random piece of a walk for about so many seconds, and scales the result up to all of
// it. Each tile is charged as in a run in which so many neighbouring walks can share it.
Sample sample_walk(const BoardState& shared, const Walk& walk, double seconds, int neighbours,
                   std::uint64_t seed, Workspace& workspace, const std::stop_token& stop);

// The weighted solutions of one row set of a walk, in some cells that the seed picks.
SpotCheck spot_check(const BoardState& shared, const Walk& walk, std::uint64_t seed,
                     Workspace& workspace, const std::stop_token& stop);

}  // namespace nqueens::split
