// Counts the solutions along a walk. docs/split.md has the loop nest:
//
//     walk -> parts -> legs -> steps -> pairs of tiles -> joins
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <optional>

#include "nqueens/solvers/split/joins/joins.hpp"
#include "nqueens/solvers/split/walk/layout.hpp"
#include "nqueens/solvers/split/walk/steps.hpp"

namespace nqueens::split {

// One thread's memory.
struct Workspace {
  // All that a colour's table depends on.
  struct Content {
    int k;
    Area area;
    Shape shape;

    bool operator==(const Content&) const = default;
  };

  explicit Workspace(Shared& shared) : tiles(shared) {}

  Tiles tiles;
  JoinScratch scratch;
  std::array<Table, 2> tables;  // by colour
  std::array<std::optional<Content>, 2> contents;
};

using Workspaces = tbb::enumerable_thread_specific<Workspace>;

// An area of a walk's tables. Several threads may work on it, each in its own workspace.
class Stripe {
 public:
  Stripe(const Shared& shared, const Layout& layout, const Area& area, const std::stop_token& stop);

  // Gives no weight to any lists but these, by column parity. The joins stay as they are.
  void weigh_only(const std::array<std::vector<int>, 2>& lists);

  // The weighted solutions of these steps, in this area.
  Count count(Leg leg, Workspace& workspace) const;

  // Joins densely, unless the workspace still holds that table.
  const Table& table_of(Colour colour, const Shape& shape, Workspace& workspace) const;

 private:
  template <class Streamed, class Sliced, class Action>
  void for_each_join(Colour colour, const Shape& shape, Workspace& workspace, Action action) const;

  const Shared& shared_;
  const Layout& layout_;
  const Area area_;
  Weights weights_;
  const std::stop_token& stop_;
};

// One of the layout's parts of a walk's subtotal. With `as_tasks` it spreads over the oneTBB arena.
Work count_part(const Shared& shared, const Walk& walk, int part, bool as_tasks,
                Workspaces& workspaces, const std::stop_token& stop);

}  // namespace nqueens::split
