// bottega with a clock that skips ahead instead of sleeping. If $SKIPPING_CLOCK names a socket's
// descriptor, each skip writes its seconds there as a line, and goes on when a byte comes back.
#include <fcntl.h>
#include <unistd.h>

#include <atomic>

#include "cli/program.hpp"
#include "core/system/environment.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

class SkippingClock : public SystemClock {
 public:
  SkippingClock() : test_(std::stoi(GetVariable("SKIPPING_CLOCK").value_or("-1"))) {
    ::unsetenv("SKIPPING_CLOCK");
    ::fcntl(test_, F_SETFD, FD_CLOEXEC);
  }

  EpochSeconds Now() const override { return SystemClock::Now() + skipped_; }

  bool SleepUntil(EpochSeconds time) override {
    const EpochSeconds seconds = std::max<EpochSeconds>(time - Now(), 0);
    skipped_ += seconds;
    std::string line = std::to_string(seconds) + "\n";
    if (::write(test_, line.data(), line.size()) > 0) std::ignore = ::read(test_, line.data(), 1);
    return !Interrupted();
  }

 private:
  int test_;
  std::atomic<EpochSeconds> skipped_ = 0;
};

}  // namespace
}  // namespace bottega

int main(int argc, char** argv) {
  bottega::SkippingClock clock;
  return bottega::cli::Main(argc, argv, clock);
}
