// Rank 0 is the usual `count` command, on an executor that deals units to the other ranks too.
#include <mutex>

#include "nqueens/app/commands.hpp"
#include "nqueens/app/mpi/world.hpp"
#include "nqueens/run/share.hpp"
#include "support/threads.hpp"

namespace nqueens::mpi {
namespace {

// The job's queue of units. The units of a batch share tables, so a batch goes to one rank whole,
// until so little is left that another rank might stand idle for it.
class Dealer {
 public:
  Dealer(const Plan& plan, const std::vector<Unit>& units, int threads, int ranks,
         const std::stop_token& stop)
      : plan_(plan), order_(schedule(plan, units, threads, stop)), left_(order_), ranks_(ranks) {
    const UnitCost cost = costs_until(plan, stop);
    for (const Unit unit : units) cost_left_ += cost(unit);
  }

  // For another rank. Fewer than it wants only at the end.
  std::vector<Unit> deal(std::size_t wanted) {
    const std::scoped_lock lock(mutex_);
    const std::span<const Unit> hand = cut(wanted);
    return {hand.begin(), hand.end()};
  }

  // For a thread of rank 0.
  std::optional<Unit> take_own() {
    const std::scoped_lock lock(mutex_);
    if (own_.empty()) own_ = cut(1);
    if (own_.empty()) return std::nullopt;
    const Unit unit = own_.front();
    own_ = own_.subspan(1);
    return unit;
  }

 private:
  // Costs are only expected, so a hand stays well below a rank's share of what is left.
  static constexpr double kMargin = 4;

  std::span<const Unit> cut(std::size_t wanted) {
    const Unit batch = plan_.batch();
    const double most = cost_left_ / (kMargin * ranks_);
    double cost = 0;
    std::size_t size = 0;
    const auto goes_on = [&] {
      return size > 0 && cost < most && left_[size] / batch == left_[size - 1] / batch;
    };
    while (size < left_.size() && (size < wanted || goes_on())) cost += plan_.cost(left_[size++]);
    cost_left_ -= cost;
    const std::span<const Unit> hand = left_.first(size);
    left_ = left_.subspan(size);
    return hand;
  }

  const Plan& plan_;
  std::vector<Unit> order_;
  std::span<const Unit> left_, own_;
  int ranks_;
  double cost_left_ = 0;
  std::mutex mutex_;
};

// One job. Whatever goes wrong, it hears out every rank before it throws, or they would hang.
class Dispatch {
 public:
  Dispatch(const World& world, const RecordSink& sink, const AdvanceSink& on_advance)
      : world_(world), sink_(sink), on_advance_(on_advance) {}

  // Returns the threads of the other ranks.
  int enlist(const std::string& order) {
    for (int rank = 1; rank < world_.size(); ++rank) world_.send(rank, Tag::kOrder, order);
    busy_ranks_ = world_.size() - 1;
    int threads = 0;
    for (int rank = 1; rank < world_.size(); ++rank) {
      const Message message = world_.receive(rank);
      if (message.tag == Tag::kReady)
        threads += message.values<int>().front();
      else
        take_leave(message);
    }
    return threads;
  }

  void work(const Job& job, Dealer& dealer, const std::stop_token& stop) {
    const std::stop_callback forward(stop, [this] { halt_.request_stop(); });
    const auto count_own_share = [&] {
      const auto own_sink = [this](const Record& record) { keep(record); };
      const auto source = [&dealer] { return dealer.take_own(); };
      const auto own_advance = [this](const Advance& advance) { pass_on(advance); };
      run_units(*job.plan, job.threads, source, own_sink, halt_.get_token(), own_advance);
    };
    {
      std::jthread own_share;
      guarded([&] { own_share = support::start_thread([&] { guarded(count_own_share); }); });
      while (busy_ranks_ > 0) serve(world_.receive(World::kAnyRank), dealer);
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void serve(const Message& message, Dealer& dealer) {
    if (message.tag == Tag::kWant) {
      answer(message.sender, message.values<Unit>().front(), dealer);
    } else if (message.tag == Tag::kAdvances) {
      guarded([&] {
        for (const Advance& advance : message.values<Advance>()) pass_on(advance);
      });
    } else if (message.tag == Tag::kRecords) {
      guarded([&] {
        for (const Record& record : message.values<Record>()) keep(record);
      });
    } else {
      take_leave(message);
    }
  }

  void answer(int rank, Unit wanted, Dealer& dealer) {
    if (halt_.stop_requested()) return world_.send(rank, Tag::kStop);
    const std::vector<Unit> units = dealer.deal(wanted);
    world_.send(rank, wanted > 0 && units.empty() ? Tag::kDry : Tag::kUnits, bytes_of(units));
  }

  // A rank that leaves early takes units with it, so the count cannot finish.
  void take_leave(const Message& message) {
    --busy_ranks_;
    if (message.tag == Tag::kInterrupted) halt_.request_stop();
    if (message.tag == Tag::kFailed)
      fail(std::make_exception_ptr(
          std::runtime_error(fmt::format("rank {}: {}", message.sender, message.bytes))));
  }

  void keep(const Record& record) {
    const std::scoped_lock lock(mutex_);
    sink_(record);
  }

  void pass_on(const Advance& advance) {
    const std::scoped_lock lock(mutex_);
    on_advance_(advance);
  }

  void guarded(const std::function<void()>& step) try { step(); } catch (...) {
    fail(std::current_exception());
  }

  void fail(const std::exception_ptr& failure) {
    halt_.request_stop();
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = failure;
  }

  const World& world_;
  const RecordSink& sink_;
  const AdvanceSink& on_advance_;
  int busy_ranks_ = 0;
  std::stop_source halt_;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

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

CountOptions Coordinator::local_options(const CountOptions& options) {
  asked_ = options;
  // Threads that the user chose, and that fit the binding, lose nothing to it.
  const bool wants_more =
      options.threads == 0 || options.threads > world_.local_options({}).threads;
  if (const int idle = world_.cpus_lost_to_binding(); idle > 0 && wants_more)
    support::cli::note(
        "the ranks are bound so that {} of this machine's CPUs stay idle; to use them, pass "
        "--bind-to none to mpirun",
        idle);
  return world_.local_options(options);
}

int Coordinator::run(const Job& job, const std::vector<Unit>& units, const RecordSink& sink,
                     const std::stop_token& stop, const AdvanceSink& on_advance) {
  if (!job.solver->threaded) return Executor::run(job, units, sink, stop, on_advance);
  Dispatch dispatch(world_, sink, on_advance);
  const int threads = job.threads + dispatch.enlist(write_order(job, asked_));
  Dealer dealer(*job.plan, units, threads, world_.size(), stop);
  dispatch.work(job, dealer, stop);
  return threads;
}

void Coordinator::dismiss() const {
  for (int rank = 1; rank < world_.size(); ++rank) world_.send(rank, Tag::kQuit);
}

}  // namespace
}  // namespace nqueens::mpi

int main(int argc, char** argv) {
  using namespace nqueens::app;
  prepare_process("nqueens-mpi");
  const nqueens::mpi::World world(argc, argv);
  if (world.rank() != 0) {
    nqueens::mpi::serve_orders(world);
    return 0;
  }
  nqueens::mpi::Coordinator coordinator(world);
  Program program("nqueens-mpi", "Counts N-queens solutions on the ranks of an MPI job");
  add_count_command(program, coordinator, "mpirun -n 4 --bind-to none nqueens-mpi");
  add_info_command(program, "nqueens-mpi");
  const int exit = program.run(argc, argv);
  coordinator.dismiss();
  return exit;
}
