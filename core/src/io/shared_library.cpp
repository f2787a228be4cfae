#include "hibana/shared_library.hpp"

#include <dlfcn.h>

#include <utility>

#include "hibana/errors.hpp"
#include "nodes/node_files.hpp"

namespace hibana::detail {
namespace {

void* load(const std::string& file) {
  void* library = dlopen(file.c_str(), RTLD_LAZY);
  return library == nullptr && fetch_library(file) ? dlopen(file.c_str(), RTLD_LAZY) : library;
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& file, std::string need, std::string cure)
    : need_(std::move(need)), cure_(std::move(cure)), handle_(found(load(file))) {}

SharedLibrary::Symbol SharedLibrary::operator[](const char* name) const {
  return {found(dlsym(handle_, name))};
}

void* SharedLibrary::found(void* address) const {
  if (address == nullptr) throw InputError(need_ + " (" + dlerror() + "); " + cure_);
  return address;
}

}  // namespace hibana::detail
