// ThreadSanitizer cannot see the locks inside gRPC and reports false races. So in its build the
// linker puts this in place of `make_process_launcher`, and any test that asks for executor
// processes is skipped from there on.

#include <gtest/gtest.h>

extern "C" [[noreturn]] void hibana_skip_executors() asm(
    "__wrap__ZN6hibana6detail21make_process_launcherEv");

void hibana_skip_executors() {
  constexpr const char* reason = "ThreadSanitizer cannot follow executor processes' gRPC";
  [&] { GTEST_SKIP() << reason; }();
  // GoogleTest takes this for a result that it has already been told.
  throw testing::AssertionException({testing::TestPartResult::kSkip, __FILE__, __LINE__, reason});
}
