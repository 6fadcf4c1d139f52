// Each GPU has a few host threads, which take units as the CPU's threads do, and mostly sleep.
#include "nqueens/run/gpus.hpp"

#include <exception>
#include <utility>

#include "support/text.hpp"
#include "support/threads.hpp"

namespace nqueens {
namespace {

// Of a GPU's time, the CPU spends this much on checking it.
constexpr double kCheckedShare = 0.01;

// Calls each task on a thread of its own, the first on this one. They mostly wait, so they take no
// place in a oneTBB arena. The rest is as in run_on_each_thread().
void run_side_by_side(std::size_t tasks,
                      const std::function<void(std::size_t, const std::stop_token&)>& task,
                      const std::stop_token& stop) {
  FirstFailure failure(stop);
  const auto guarded = [&](std::size_t index) {
    failure.guard([&] { task(index, failure.token()); });
  };
  {
    std::vector<std::jthread> threads;
    failure.guard([&] {
      for (std::size_t index = 1; index < tasks; ++index)
        threads.push_back(support::start_thread([&guarded, index] { guarded(index); }));
    });
    guarded(0);
  }
  failure.rethrow();
}

// The one source, behind the units that a retired GPU has left.
class SharedSource {
 public:
  explicit SharedSource(const UnitSource& source) : source_(source) {}

  std::optional<Unit> take() {
    const std::scoped_lock lock(mutex_);
    if (!returned_.empty()) return returned_.extract(returned_.begin()).value();
    const std::optional<Unit> unit = is_dry_ ? std::nullopt : source_();
    is_dry_ = !unit;
    return unit;
  }

  void take_back(std::set<Unit> units) {
    const std::scoped_lock lock(mutex_);
    returned_.merge(units);
  }

  bool is_empty() const { return is_dry_ && returned_.empty(); }

 private:
  const UnitSource& source_;
  std::mutex mutex_;
  std::set<Unit> returned_;
  bool is_dry_ = false;
};

}  // namespace

Device& GpuWorker::tested_device(const std::stop_token& stop) {
  if (devices_.empty()) {
    std::unique_ptr<Device> device = plan_.open_gpu(gpu_.index);
    device->test(stop);
    devices_.push_back(std::move(device));
  }
  return *devices_.front();
}

std::set<Unit> GpuWorker::run(const UnitSource& source, const RecordSink& sink,
                              const std::stop_token& stop) {
  try {
    tested_device(stop);
    while (devices_.size() < kChannels) devices_.push_back(plan_.open_gpu(gpu_.index));
    since_last_unit_ = {};
    run_side_by_side(
        kChannels,
        [&](std::size_t index, const std::stop_token& token) {
          count_on(*devices_[index], source, sink, token);
        },
        stop);
    // After a stop too, which so loses no finished unit.
    std::unique_lock lock(mutex_);
    check_and_record(*devices_.front(), lock, sink);
  } catch (const DeviceFailure& failure) {
    *gpu_.is_retired = true;
    devices_.clear();
    const std::string advice =
        fmt::format("; it has recorded {}, which a campaign can recount as {}:{}",
                    support::format_quantity(recorded_, "unit"), gpu_.host, gpu_.device());
    if (on_warning_)
      on_warning_(fmt::format("{} ({}) is retired: {}{}", gpu_.device(), gpu_.name, failure.what(),
                              recorded_ > 0 ? advice : ""));
  }
  return std::exchange(taken_, {});
}

void GpuWorker::count_on(Device& device, const UnitSource& source, const RecordSink& sink,
                         const std::stop_token& stop) {
  for (std::optional<Unit> unit; !stop.stop_requested() && (unit = source());) {
    std::unique_lock lock(mutex_);
    taken_.insert(*unit);
    const std::uint64_t seed = random_();
    lock.unlock();
    const Unchecked result = device.count(*unit, seed, stop);

    // Units overlap, so each is charged the time since the last ended. Those add up to the GPU's.
    lock.lock();
    const double seconds = std::exchange(since_last_unit_, {}).seconds();
    seconds_ += seconds;
    unrecorded_.records.push_back({result.subtotal, *unit, seconds, &gpu_});
    // Each moment of the work is as likely to be checked as any other.
    if (result.probe) {
      unrecorded_.seconds += seconds;
      if (std::uniform_real_distribution<>(0, unrecorded_.seconds)(random_) <= seconds)
        unrecorded_.probe = result.probe;
    }
    if (!is_checking_ && checking_seconds_ <= kCheckedShare * seconds_)
      check_and_record(device, lock, sink);
  }
}

// After a failed check `is_checking_` stays, so that nothing more is recorded.
void GpuWorker::check_and_record(Device& device, std::unique_lock<std::mutex>& lock,
                                 const RecordSink& sink) {
  const Unrecorded held = std::exchange(unrecorded_, {});
  is_checking_ = true;
  lock.unlock();
  const support::Stopwatch clock;
  if (held.probe && !device.confirms(*held.probe))
    throw DeviceFailure("the CPU's check of its work differs");
  lock.lock();
  is_checking_ = false;
  checking_seconds_ += clock.seconds();
  for (const Record& record : held.records) {
    sink(record);
    taken_.erase(record.unit);
    ++recorded_;
  }
}

void run_on_devices(const Plan& plan, int threads, const GpuWorkers& gpus, const UnitSource& source,
                    const RecordSink& sink, const std::stop_token& stop,
                    const AdvanceSink& on_advance) {
  SharedSource shared(source);
  const UnitSource take = [&shared] { return shared.take(); };
  SerialSinks sinks(sink, on_advance);
  const RecordSink keep = std::ref(sinks);

  // A further round is for the units of a GPU that failed after the others had ended.
  while (!shared.is_empty() && !stop.stop_requested()) {
    std::vector<GpuWorker*> sound;
    for (const auto& worker : gpus)
      if (!*worker->gpu().is_retired) sound.push_back(worker.get());
    if (sound.empty() && threads == 0) throw DeviceFailure(kNoGpuLeft);
    const auto work = [&](std::size_t index, const std::stop_token& token) {
      if (index > 0)
        shared.take_back(sound[index - 1]->run(take, keep, token));
      else if (threads > 0)
        run_units(plan, threads, take, keep, token, std::ref(sinks));
    };
    run_side_by_side(1 + sound.size(), work, stop);
  }
}

}  // namespace nqueens
