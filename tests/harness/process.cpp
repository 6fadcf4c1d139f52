#include "harness/process.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace harness {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "nqueens-test-XXXXXX";
  if (!mkdtemp(name.data())) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::string fixture(const std::string& relative_path) { return TEST_FOLDER "/" + relative_path; }

Process::Process(const std::string& command, const std::string& input) {
  std::string shell = "bash", flag = "-c";
  std::string script =
      fmt::format("PATH='{}':$PATH; exec <'{}' >'{}' 2>'{}'; {}", PROGRAM_FOLDER,
                  files_.write("in", input), files_.path("out"), files_.path("err"), command);
  const std::array<char*, 4> arguments = {shell.data(), flag.data(), script.data(), nullptr};
  // The programs keep ignoring a signal that whoever started the tests may have ignored.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigdefault(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int failure = posix_spawnp(&id_, "bash", nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (failure) throw std::runtime_error("cannot start bash");
}

Process::~Process() {
  if (id_ == 0) return;
  send(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::send(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

bool Process::await_message(const std::string& text) const {
  for (int tries = 0; tries < 6000; ++tries) {
    if (read_file(files_.path("err")).find(text) != std::string::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

Outcome Process::wait() {
  int status = 0;
  waitpid(id_, &status, 0);
  id_ = 0;
  return {.exit = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = read_file(files_.path("out")),
          .err = read_file(files_.path("err"))};
}

Outcome run(const std::string& command, const std::string& input) {
  return Process(command, input).wait();
}

std::string output_of(const std::string& command) {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.exit, 0) << command << '\n' << outcome.err;
  EXPECT_NE(outcome.out, "") << command;
  return outcome.out;
}

void expect_refused(const std::string& command, const std::string& cause) {
  SCOPED_TRACE(command);
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.exit, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

}  // namespace harness
