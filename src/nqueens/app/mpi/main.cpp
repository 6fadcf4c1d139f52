// Rank 0 is the usual `count` command, on an executor that deals units to the other ranks too.
#include <map>
#include <mutex>

#include "nqueens/app/commands.hpp"
#include "nqueens/app/mpi/world.hpp"
#include "nqueens/run/share.hpp"
#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens::mpi {
namespace {

// The job's queue of units. The units of a batch share tables, so a batch goes to one rank whole,
// until so little is left that another rank might stand idle for it.
class Dealer {
 public:
  Dealer(const Units& plan, const std::vector<Unit>& units, int threads, int ranks,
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

  const Units& plan_;
  std::vector<Unit> order_;
  std::span<const Unit> left_, own_;
  int ranks_;
  double cost_left_ = 0;
  std::mutex mutex_;
};

using GpusByRank = std::map<std::pair<int, int>, Gpu>;  // and by index

// One round of a job. Whatever goes wrong, it hears out every rank before it throws, or they would
// hang.
class Dispatch {
 public:
  Dispatch(const World& world, GpusByRank& gpus, const RecordSink& sink,
           const AdvanceSink& on_advance, const std::stop_token& stop)
      : world_(world), gpus_(gpus), sinks_(sink, on_advance), failure_(stop) {}

  // Returns the threads of the other ranks.
  int enlist(const std::string& order) {
    for (int rank = 1; rank < world_.size(); ++rank) world_.send(rank, Tag::kOrder, order);
    busy_ranks_ = world_.size() - 1;
    int threads = 0;
    for (int rank = 1; rank < world_.size(); ++rank) {
      const Message message = world_.receive(rank);
      if (message.tag != Tag::kReady) {
        take_leave(message);
        continue;
      }
      const std::vector<std::string_view> lines = support::split(message.bytes, '\n');
      threads += std::stoi(std::string(lines.front()));
      for (const std::string_view line : std::span(lines).subspan(1)) {
        const std::vector<std::string_view> fields = support::split(line, '\t');
        const int index = std::stoi(std::string(fields[0]));
        gpus_.try_emplace({rank, index},
                          Gpu{index, std::string(fields[2]), std::string(fields[1])});
      }
    }
    return threads;
  }

  // False after a stop.
  bool work(const Job& job, Dealer& dealer) {
    const auto count_own_share = [&] {
      try {
        job.run([&dealer] { return dealer.take_own(); }, std::ref(sinks_), failure_.token(),
                std::ref(sinks_));
      } catch (const DeviceFailure&) {  // NOLINT(bugprone-empty-catch): the others go on
      }
    };
    {
      std::jthread own_share;
      failure_.guard(
          [&] { own_share = support::start_thread([&] { failure_.guard(count_own_share); }); });
      while (busy_ranks_ > 0) {
        const Message message = world_.receive(World::kAnyRank);
        failure_.guard([&] { serve(message, dealer); });
      }
    }
    failure_.rethrow();
    return !failure_.token().stop_requested();
  }

 private:
  void serve(const Message& message, Dealer& dealer) {
    if (message.tag == Tag::kWant) {
      answer(message.sender, message.values<Unit>().front(), dealer);
    } else if (message.tag == Tag::kAdvances) {
      for (const Advance& advance : message.values<Advance>()) sinks_(advance);
    } else if (message.tag == Tag::kRecords) {
      for (auto [record, gpu] : message.values<SentRecord>()) {
        record.gpu = gpu < 0 ? nullptr : &gpus_.at({message.sender, gpu});
        sinks_(record);
      }
    } else if (message.tag == Tag::kRetired) {
      for (const int gpu : message.values<int>())
        *gpus_.at({message.sender, gpu}).is_retired = true;
    } else {
      take_leave(message);
    }
  }

  void answer(int rank, Unit wanted, Dealer& dealer) {
    if (failure_.token().stop_requested()) return world_.send(rank, Tag::kStop);
    const std::vector<Unit> units = dealer.deal(wanted);
    world_.send(rank, wanted > 0 && units.empty() ? Tag::kDry : Tag::kUnits, bytes_of(units));
  }

  // A rank that leaves early takes units with it, so the count cannot finish.
  void take_leave(const Message& message) {
    --busy_ranks_;
    if (message.tag == Tag::kInterrupted) failure_.halt();
    if (message.tag == Tag::kFailed)
      failure_.guard([&] {
        support::refuse<std::runtime_error>("rank {}: {}", message.sender, message.bytes);
      });
  }

  const World& world_;
  GpusByRank& gpus_;
  SerialSinks sinks_;
  FirstFailure failure_;
  int busy_ranks_ = 0;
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
  GpusByRank gpus;
  std::vector<bool> is_done(job.plan->units());
  const RecordSink keep = [&](const Record& record) {
    sink(record);
    is_done[record.unit] = true;
  };
  // A further round is for the units of a rank that has lost all its devices.
  for (std::vector<Unit> left = units;;) {
    Dispatch dispatch(world_, gpus, keep, on_advance, stop);
    const int threads = job.threads + dispatch.enlist(write_order(job, asked_));
    const int at_once =
        threads + GpuWorker::kChannels * static_cast<int>(job.gpus.size() + gpus.size());
    Dealer dealer(*job.plan, left, at_once, world_.size(), stop);
    const bool goes_on = dispatch.work(job, dealer);
    const std::size_t done = std::erase_if(left, [&is_done](Unit unit) { return is_done[unit]; });
    if (!goes_on || left.empty()) return threads;
    const auto is_sound = [](const Gpu& gpu) { return !*gpu.is_retired; };
    if (done == 0 && std::ranges::none_of(gpus, is_sound, &GpusByRank::value_type::second) &&
        std::ranges::none_of(job.gpus, is_sound, &GpuWorker::gpu))
      throw DeviceFailure(kNoGpuLeft);
  }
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
  add_info_command(program, "nqueens-mpi", nqueens::gpu_names);
  const int exit = program.run(argc, argv);
  coordinator.dismiss();
  return exit;
}
