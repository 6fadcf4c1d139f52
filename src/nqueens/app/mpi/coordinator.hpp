#pragma once

#include "nqueens/app/mpi/world.hpp"
#include "nqueens/run/job.hpp"

namespace nqueens::mpi {

// Rank 0. Its own threads and the other ranks draw on one queue of units, and all records pass
// through it, so the ledger has a single writer.
class Coordinator final : public Executor {
 public:
  explicit Coordinator(const World& world) : world_(world) {}

  int processes() const override { return world_.size(); }
  CountOptions local_options(const CountOptions& options) override;
  int run(const Job& job, const std::vector<Unit>& units, const RecordSink& sink,
          const std::stop_token& stop, const AdvanceSink& on_advance) override;

  // Lets the other ranks end.
  void dismiss() const;

 private:
  const World& world_;
  CountOptions asked_;
};

}  // namespace nqueens::mpi
