// ThreadSanitizer cannot see the locks inside gRPC and reports false races. So in its build the
// linker puts this in place of `make_process_launcher`, and any test that asks for executor
// processes is skipped from there on.

#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>

#include <optional>
#include <stdexcept>

namespace {

/// Drops what the rest of a skipped test reports, such as an exception that it did not expect.
class Silencer : public testing::EmptyTestEventListener {
 public:
  void begin() {
    using Reporter = testing::ScopedFakeTestPartResultReporter;
    if (!reporter_) reporter_.emplace(Reporter::INTERCEPT_ALL_THREADS, &dropped_);
  }

 private:
  void OnTestEnd(const testing::TestInfo& /*test*/) override { reporter_.reset(); }

  testing::TestPartResultArray dropped_;
  std::optional<testing::ScopedFakeTestPartResultReporter> reporter_;
};

Silencer* const silencer = [] {
  auto* listener = new Silencer;  // GoogleTest owns it.
  testing::UnitTest::GetInstance()->listeners().Append(listener);
  return listener;
}();

}  // namespace

extern "C" [[noreturn]] void hibana_skip_executors() asm(
    "__wrap__ZN6hibana6detail21make_process_launcherEv");

void hibana_skip_executors() {
  constexpr const char* reason = "ThreadSanitizer cannot follow executor processes' gRPC";
  [&] { GTEST_SKIP() << reason; }();
  silencer->begin();
  throw std::runtime_error(reason);
}
