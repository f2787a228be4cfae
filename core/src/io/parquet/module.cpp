#include "io/parquet/module.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <mutex>

#include "hibana/errors.hpp"
#include "io/arrow_module.hpp"
#include "nodes/node_files.hpp"

namespace hibana {
namespace detail {
namespace {

/// As it is loaded, Arrow starts a thread for an allocator that nothing here uses, unless the
/// environment says not to. `setenv` could free the list under another thread's `getenv`, so a
/// longer list stands in for the moment, and is never freed.
void* open_with_no_thread(const char* name) {
  static std::string setting = "JE_ARROW_MALLOC_CONF=background_thread:false";
  static std::vector<char*> longer;
  char** const original = environ;
  if (longer.empty()) {
    for (char* const* entry = original; entry != nullptr && *entry != nullptr; ++entry) {
      longer.push_back(*entry);
    }
    longer.insert(longer.end(), {setting.data(), nullptr});
  }
  environ = longer.data();
  // Local, because libparquet holds an OpenSSL whose symbols must not reach gRPC.
  void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  if (environ == longer.data()) environ = original;
  return library;
}

}  // namespace

const void* load_arrow_module(const std::string& feature, const char* file, const char* symbol) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  // The loader finds it on the run path that parquet/CMakeLists.txt gives whatever links core.
  void* library = open_with_no_thread(file);
  if (library == nullptr && fetch_library(file)) library = open_with_no_thread(file);
  const void* module = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (module != nullptr) return module;
  const std::string cause = dlerror();  // NOLINT(concurrency-mt-unsafe): it is per thread.
  throw InputError(feature + " needs Hibana's " + feature + " module, which did not load (" +
                   cause + "); build with -DHIBANA_PARQUET=ON, as scripts/run does, or add the " +
                   "module's folder to LD_LIBRARY_PATH");
}

const ParquetModule& parquet_module() {
  static const void* const module =
      load_arrow_module("Parquet", "libhibana_parquet.so", "hibana_parquet_2");
  return *static_cast<const ParquetModule*>(module);
}

}  // namespace detail

void require_parquet() { detail::parquet_module(); }

}  // namespace hibana
