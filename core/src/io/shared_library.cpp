#include "hibana/shared_library.hpp"

#include <dlfcn.h>

#include <utility>

#include "hibana/errors.hpp"

namespace hibana::detail {

SharedLibrary::SharedLibrary(const std::string& file, std::string need, std::string cure)
    : need_(std::move(need)),
      cure_(std::move(cure)),
      handle_(found(dlopen(file.c_str(), RTLD_LAZY))) {}

SharedLibrary::Symbol SharedLibrary::operator[](const char* name) const {
  return {found(dlsym(handle_, name))};
}

void* SharedLibrary::found(void* address) const {
  if (address == nullptr) throw InputError(need_ + " (" + dlerror() + "); " + cure_);
  return address;
}

}  // namespace hibana::detail
