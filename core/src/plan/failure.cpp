#include "plan/failure.hpp"

#include <fmt/format.h>

#include <boost/core/demangle.hpp>
#include <new>
#include <typeinfo>

namespace hibana::detail {

Failure Failure::current(std::string_view stage, int partition) {
  const auto place = fmt::format("partition {} of {}", partition, stage);
  try {
    throw;
  } catch (const Unreachable& lost) {
    return {.kind = Kind::unreachable,
            .message = fmt::format("{} could not reach it", place),
            .executor = lost.executor};
  } catch (const Evicted& missed) {
    return {.kind = Kind::evicted,
            .message = fmt::format("{} needed a cached partition that was evicted", place),
            .executor = missed.executor,
            .node = missed.node,
            .partition = missed.partition};
  } catch (const Aborted&) {
    return {.kind = Kind::aborted};
  } catch (const InputError& error) {
    return {.kind = Kind::input, .message = error.what()};
  } catch (const Error& error) {
    return {.message = error.what()};
  } catch (const std::bad_alloc&) {
    return {.message = fmt::format("{} ran out of memory", place)};
  } catch (const std::exception& error) {
    const auto type = boost::core::demangle(typeid(error).name());
    return {.message = fmt::format("{} threw {}: {}", place, type, error.what())};
  } catch (...) {
    return {.message = fmt::format("{} threw something that is no std::exception", place)};
  }
}

std::string result_too_large(std::uint64_t limit) {
  return fmt::format(
      "the result is larger than the {} MB that a job may bring to the driver; save it, take a "
      "part, iterate over more partitions, or raise hibana.result.limit",
      limit >> 20U);
}

void Failure::raise() const {
  if (kind == Kind::input) throw InputError(message);
  throw JobError(message);
}

}  // namespace hibana::detail
