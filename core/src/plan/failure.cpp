#include "plan/failure.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <boost/core/demangle.hpp>
#include <new>
#include <typeinfo>
#include <utility>

namespace hibana::detail {
namespace {

Failure failure_of(const TaskError& error) {
  return {.kind = Failure::Kind::task,
          .message = error.what(),
          .partition = error.partition(),
          .type_name = error.type_name(),
          .own_message = error.message(),
          .stage = error.stage()};
}

Failure users_exception(std::string message, std::string_view stage, int partition) {
  const std::type_info* type = abi::__cxa_current_exception_type();
  return failure_of({type != nullptr ? boost::core::demangle(type->name()) : "an exception",
                     std::move(message), std::string(stage), partition});
}

}  // namespace

Failure Failure::current(std::string_view stage, int partition) {
  const auto place = fmt::format("partition {} of {}", partition, stage);
  try {
    throw;
  } catch (const Unreachable& lost) {
    return {.kind = Kind::unreachable,
            .message = fmt::format("{} could not reach executor {}", place, lost.executor),
            .executor = lost.executor};
  } catch (const Evicted& missed) {
    return {.kind = Kind::evicted,
            .message = fmt::format("{} needed a cached partition that was evicted", place),
            .executor = missed.executor,
            .node = missed.node,
            .partition = missed.partition};
  } catch (const Aborted&) {
    return {.kind = Kind::aborted, .message = fmt::format("{} was called off", place)};
  } catch (const InputError& error) {
    return {.kind = Kind::input, .message = error.what(), .partition = partition};
  } catch (const TooLarge& error) {
    return {.kind = Kind::too_large, .message = error.what(), .partition = partition};
  } catch (const TaskError& error) {  // From the executor that a page was fetched from.
    return failure_of(error);
  } catch (const Error& error) {
    return {.message = error.what(), .partition = partition};
  } catch (const std::bad_alloc&) {
    return {.message = fmt::format("{} ran out of memory", place), .partition = partition};
  } catch (const std::exception& error) {
    return users_exception(error.what(), stage, partition);
  } catch (...) {
    return users_exception("", stage, partition);
  }
}

ResultTooLarge::ResultTooLarge(std::uint64_t limit)
    : TooLarge(fmt::format(
          "the result is larger than the {} MB that a job may bring to the driver; save it, take a "
          "part, iterate over more partitions, or raise hibana.result.limit",
          limit >> 20U)) {}

void Failure::raise() const {
  if (kind == Kind::input) throw InputError(message);
  if (kind == Kind::task) throw TaskError(type_name, own_message, stage, partition);
  if (kind == Kind::cancelled) throw Cancelled(message);
  throw JobError(message);
}

}  // namespace hibana::detail
