#include "io/parquet/module.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include "hibana/errors.hpp"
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

const ParquetModule& load() {
  // The loader finds it on the run path that parquet/CMakeLists.txt gives whatever links core.
  constexpr const char* name = "libhibana_parquet.so";
  void* library = open_with_no_thread(name);
  if (library == nullptr && fetch_library(name)) library = open_with_no_thread(name);
  const void* module = library != nullptr ? dlsym(library, "hibana_parquet_1") : nullptr;
  if (module != nullptr) return *static_cast<const ParquetModule*>(module);
  const std::string cause = dlerror();  // NOLINT(concurrency-mt-unsafe): it is per thread.
  throw InputError("Parquet needs Hibana's Parquet module, which did not load (" + cause +
                   "); build with -DHIBANA_PARQUET=ON, as scripts/run does, or add the " +
                   "module's folder to LD_LIBRARY_PATH");
}

}  // namespace

const ParquetModule& parquet_module() {
  static const ParquetModule& module = load();
  return module;
}

}  // namespace detail

void require_parquet() { detail::parquet_module(); }

}  // namespace hibana
