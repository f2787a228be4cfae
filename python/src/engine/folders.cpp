// Temporary folders, and what executors on other hosts get from them.

#include <nanobind/stl/filesystem.h>
#include <unistd.h>

#include <filesystem>
#include <memory>
#include <tuple>

#include "cluster/shipping.hpp"
#include "cluster/staging.hpp"
#include "engine/bindings.hpp"
#include "hibana/resource_manager.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace hibana::python {
namespace {

using Path = std::filesystem::path;

class SweptFolder {
 public:
  explicit SweptFolder(const Path& path) : folder_(std::make_unique<detail::Staging>(path)) {}
  SweptFolder(const SweptFolder&) = delete;
  SweptFolder& operator=(const SweptFolder&) = delete;
  ~SweptFolder() { remove(); }

  void remove() {
    if (getpid() != owner_) std::ignore = folder_.release();  // A forked child only shares it.
    folder_.reset();
  }

 private:
  pid_t owner_ = getpid();
  std::unique_ptr<detail::Staging> folder_;
};

}  // namespace

void bind_folders(nb::module_& module) {
  using Released = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<SweptFolder>(module, "SweptFolder", "A new private folder that goes with the process.")
      .def(nb::init<const Path&>(), "path"_a)
      .def("remove", &SweptFolder::remove);
  module.def(
      "stage", [](const Path& source, const Path& copy) { detail::stage(source, copy); },
      "source"_a, "copy"_a, Released());
  module.def(
      "local_copy", [](const Path& path) { return Path(local_copy(path)); }, "path"_a, Released());
  module.def(
      "lend", [](const Path& folder, std::uint64_t identity) { lend(folder, identity); },
      "folder"_a, "identity"_a, Released());
}

}  // namespace hibana::python
