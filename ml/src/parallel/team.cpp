#include "parallel/team.hpp"

#include <omp.h>

#include <algorithm>
#include <exception>

namespace hibana::ml::detail {

void for_each_share(int threads, std::size_t count, std::size_t grain,
                    FunctionRef<void(Share)> work) {
  std::exception_ptr error;
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (count > grain)
  for (std::size_t begin = 0; begin < count; begin += grain) {
    try {
      work({.begin = begin,
            .end = std::min(count, begin + grain),
            .thread = static_cast<std::size_t>(omp_get_thread_num())});
    } catch (...) {
#pragma omp critical
      error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace hibana::ml::detail
