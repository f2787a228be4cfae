#include "executor/deep_stack.hpp"

#include <pthread.h>

#include <exception>
#include <system_error>

#include "hibana/errors.hpp"

namespace hibana::detail {

void call_on_deep_stack(std::size_t bytes, FunctionRef<void()> work) {
  struct Call {
    FunctionRef<void()> work;
    std::exception_ptr thrown;
  } call{work, nullptr};
  const auto run = [](void* pointer) -> void* {
    auto& pending = *static_cast<Call*>(pointer);
    try {
      pending.work();
    } catch (...) {
      pending.thrown = std::current_exception();
    }
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  std::size_t usual = 0;
  pthread_attr_getstacksize(&attributes, &usual);
  pthread_attr_setstacksize(&attributes, usual + bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run, &call);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw JobError("cannot make a stack for so long a chain of operators (" +
                   std::generic_category().message(error) + "); checkpoint it now and then");
  }
  pthread_join(thread, nullptr);
  if (call.thrown) std::rethrow_exception(call.thrown);
}

}  // namespace hibana::detail
