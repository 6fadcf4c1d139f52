// Counts units on GPUs, beside the CPU's threads or without them. A GPU is not trusted: it passes a
// self-test first, the CPU checks some of its work before that is recorded, and one fault retires
// it.
#pragma once

#include <mutex>
#include <random>
#include <set>

#include "nqueens/run/runner.hpp"

namespace nqueens {

using OnWarning = std::function<void(const std::string&)>;

// One GPU at work on one plan.
class GpuWorker {
 public:
  // Units at a time, so that one launch fills the GPU while the last blocks of another end.
  static constexpr int kChannels = 3;

  GpuWorker(const Units& plan, Gpu gpu, OnWarning on_warning)
      : plan_(plan), gpu_(std::move(gpu)), on_warning_(std::move(on_warning)) {}

  const Gpu& gpu() const { return gpu_; }

  // After its self-test. Throws DeviceFailure, or Stopped.
  Device& tested_device(const std::stop_token& stop);

  // Until the source is dry, a stop, or its own failure. Several threads call the source and the
  // sink. Returns the units that it took and did not record.
  std::set<Unit> run(const UnitSource& source, const RecordSink& sink, const std::stop_token& stop);

 private:
  // Finished units that wait for a check, and the probe of one of them.
  struct Unrecorded {
    std::vector<Record> records;
    std::optional<Probe> probe;
    double seconds = 0;
  };

  void count_on(Device& device, const UnitSource& source, const RecordSink& sink,
                const std::stop_token& stop);
  void check_and_record(Device& device, std::unique_lock<std::mutex>& lock, const RecordSink& sink);

  const Units& plan_;
  Gpu gpu_;
  OnWarning on_warning_;
  std::vector<std::unique_ptr<Device>> devices_;

  std::mutex mutex_;  // guards all below
  std::mt19937_64 random_{std::random_device()()};
  std::set<Unit> taken_;
  Unrecorded unrecorded_;
  support::Stopwatch since_last_unit_;
  double seconds_ = 0, checking_seconds_ = 0;
  bool is_checking_ = false;
  std::uint64_t recorded_ = 0;
};

using GpuWorkers = std::vector<std::unique_ptr<GpuWorker>>;

constexpr char kNoGpuLeft[] =
    "no GPU is left to count on; a ledger or a campaign keeps what is done";

// As run_units, with all devices drawing on the one source, each at its own pace. `threads` may be
// 0. Throws DeviceFailure if units are left and no device is.
void run_on_devices(const Plan& plan, int threads, const GpuWorkers& gpus, const UnitSource& source,
                    const RecordSink& sink, const std::stop_token& stop,
                    const AdvanceSink& on_advance);

}  // namespace nqueens
