// Every rank but 0: it asks for units, counts them, and sends back their records.
#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <utility>

#include "nqueens/app/mpi/world.hpp"
#include "support/cli/interrupt.hpp"

namespace nqueens::mpi {
namespace {

// A rank reports at least this often, and so hears of a stop.
constexpr std::chrono::milliseconds kReportPause{200};

// Units shorter than this are fetched ahead, to hide the round trip. Longer ones are fetched only
// for an idle thread, so that none waits here while another rank has nothing to do.
constexpr double kSecondsInStock = 0.05;

struct Report {
  std::vector<Advance> advances;
  std::vector<SentRecord> records;
  Unit wanted = 0;
  bool is_last = false;
};

// Stands between the counting threads and the main thread, which does the talking.
class Mailbox {
 public:
  explicit Mailbox(int threads) : threads_(threads) {}

  // The runner asks for one unit at a time.
  std::optional<Unit> take_unit() {
    std::unique_lock lock(mutex_);
    is_asked_ = true;
    if (needs_units()) report_due_.notify_one();
    stocked_.wait(lock, [this] { return !stock_.empty() || closed_; });
    is_asked_ = false;
    if (stock_.empty()) return std::nullopt;
    const Unit unit = stock_.front();
    stock_.pop_front();
    return unit;
  }

  void put_advance(const Advance& advance) {
    const std::scoped_lock lock(mutex_);
    advances_.push_back(advance);
  }

  void put_record(const Record& record) {
    const std::scoped_lock lock(mutex_);
    records_.push_back({record, record.gpu ? record.gpu->index : -1});
    ++units_done_;
    seconds_ += record.seconds;
  }

  void end() {
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    report_due_.notify_one();
  }

  Report await_report() {
    std::unique_lock lock(mutex_);
    report_due_.wait_for(lock, kReportPause, [this] { return ended_ || needs_units(); });
    const std::size_t wanted = needs_units() ? is_asked_ + full_stock() - stock_.size() : 0;
    return {std::exchange(advances_, {}), std::exchange(records_, {}), static_cast<Unit>(wanted),
            ended_};
  }

  void restock(const std::vector<Unit>& units, bool no_more) {
    const std::scoped_lock lock(mutex_);
    stock_.insert(stock_.end(), units.begin(), units.end());
    closed_ |= no_more;
    stocked_.notify_all();
  }

 private:
  // It grows no faster than the evidence, since the first units may be far shorter than the rest.
  std::size_t full_stock() const {
    const double share = std::min(1.0, threads_ * kSecondsInStock / std::max(seconds_, 1e-9));
    return static_cast<std::size_t>(share * static_cast<double>(units_done_));
  }

  bool needs_units() const { return !closed_ && stock_.size() < is_asked_ + full_stock() / 2; }

  int threads_;
  std::mutex mutex_;
  std::condition_variable stocked_, report_due_;
  std::deque<Unit> stock_;
  std::vector<Advance> advances_;
  std::vector<SentRecord> records_;
  std::size_t units_done_ = 0;
  double seconds_ = 0;
  bool is_asked_ = false, closed_ = false, ended_ = false;
};

void work(const World& world, const Job& job, const std::stop_token& stop) {
  std::stop_source halt;
  const std::stop_callback forward(stop, [&halt] { halt.request_stop(); });
  Mailbox mailbox(job.units_at_once());
  std::future<void> counting = std::async(std::launch::async, [&] {
    try {
      job.run([&mailbox] { return mailbox.take_unit(); },
              [&mailbox](const Record& record) { mailbox.put_record(record); }, halt.get_token(),
              [&mailbox](const Advance& advance) { mailbox.put_advance(advance); });
    } catch (const DeviceFailure&) {  // NOLINT(bugprone-empty-catch): rank 0 deals its units again
    } catch (...) {
      mailbox.end();
      throw;
    }
    mailbox.end();
  });

  while (true) {
    const Report report = mailbox.await_report();
    if (!report.advances.empty()) world.send(0, Tag::kAdvances, bytes_of(report.advances));
    if (!report.records.empty()) world.send(0, Tag::kRecords, bytes_of(report.records));
    if (report.is_last) return counting.get();
    world.send(0, Tag::kWant, bytes_of(std::vector{report.wanted}));
    const Message answer = world.receive(0);
    if (answer.tag == Tag::kStop) halt.request_stop();
    mailbox.restock(answer.values<Unit>(), answer.tag != Tag::kUnits);
  }
}

}  // namespace

void serve_orders(const World& world) {
  const support::cli::Interrupt interrupt;
  // The same order again is a further round, in which a retired GPU stays so.
  std::optional<Job> job;
  std::string last_order;
  for (Message order; (order = world.receive(0)).tag == Tag::kOrder; last_order = order.bytes) {
    try {
      if (order.bytes != last_order) job.emplace(read_order(order.bytes, world));
      std::string ready = std::to_string(job->threads);
      for (const auto& worker : job->gpus)
        ready += fmt::format("\n{}\t{}\t{}", worker->gpu().index, worker->gpu().host,
                             worker->gpu().name);
      world.send(0, Tag::kReady, ready);
      work(world, *job, interrupt.token());
      std::vector<int> retired;
      for (const auto& worker : job->gpus)
        if (*worker->gpu().is_retired) retired.push_back(worker->gpu().index);
      world.send(0, Tag::kRetired, bytes_of(retired));
      world.send(0, interrupt.token().stop_requested() ? Tag::kInterrupted : Tag::kDone);
    } catch (const std::exception& failure) {
      world.send(0, Tag::kFailed, failure.what());
    }
  }
}

}  // namespace nqueens::mpi
