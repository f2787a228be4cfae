// Core's storage, so that a path in Python may be a URL.
#include "engine/storage.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "gil.hpp"
#include "hibana/errors.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/io/paths.hpp"

namespace hibana::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

template <class Byte>
using Bytes = nb::ndarray<Byte, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

struct Reader {
  explicit Reader(const std::string& path) : file(file_system_for(path).open(path)) {}

  std::unique_ptr<FileReader> file;
};

/// Where nothing can be renamed, the draft stays until its folder goes.
void place_draft(const std::string& draft, const std::string& path) {
  FileSystem& storage = file_system_for(path);
  if (!storage.renames()) return storage.copy(draft, path);
  if (!storage.rename(draft, path)) throw JobError(path + ": cannot write: it exists already");
}

void bind_open_files(nb::module_& module) {
  nb::class_<Reader>(module, "Reader")
      .def(nb::init<const std::string&>(), "path"_a, ReleaseGil())
      .def_prop_ro("size", [](const Reader& self) { return self.file->facts().size; })
      .def(
          "read_at",
          [](const Reader& self, std::uint64_t offset, const Bytes<std::uint8_t>& out) {
            return self.file->read_at(offset, {reinterpret_cast<char*>(out.data()), out.size()});
          },
          "offset"_a, "out"_a.noconvert(), ReleaseGil());
  nb::class_<OutputFile>(module, "Writer")
      .def(nb::init<const std::string&>(), "path"_a, ReleaseGil())
      .def(
          "write",
          [](OutputFile& self, const Bytes<const std::uint8_t>& bytes) {
            self.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
          },
          "data"_a, ReleaseGil())
      .def("close", &OutputFile::close, ReleaseGil());
}

}  // namespace

void bind_storage(nb::module_ module) {
  bind_open_files(module);
  nb::class_<FileFacts>(module, "Facts")
      .def_ro("path", &FileFacts::path)
      .def_ro("folder", &FileFacts::folder)
      .def_ro("size", &FileFacts::size)
      .def_ro("version", &FileFacts::version);
  const auto make_folder = [](const std::string& path) { file_system_for(path).make_folder(path); };
  module.def("is_remote", &is_remote, "path"_a)
      .def("absolute", &absolute_path, "path"_a)
      .def("join", &join_path, "folder"_a, "name"_a)
      .def("parent", &parent_of, "path"_a)
      .def("base_name", &base_name, "path"_a)
      .def("canonical", &canonical_path, "path"_a, ReleaseGil())
      .def("look", &look_at, "path"_a, ReleaseGil())
      .def("is_file", &is_file, "path"_a, ReleaseGil())
      .def("is_folder", &is_folder, "path"_a, ReleaseGil())
      .def("entries", &entries_of, "folder"_a, ReleaseGil())
      .def("settled_folder", &settled_folder, "folder"_a, ReleaseGil())
      .def("make_folder", make_folder, "path"_a, ReleaseGil())
      .def("write_text", &write_whole_file, "path"_a, "text"_a, ReleaseGil())
      .def("copy_file", &copy_whole_file, "source"_a, "target"_a, ReleaseGil())
      .def("place_draft", &place_draft, "draft"_a, "path"_a, ReleaseGil())
      .def("try_to_remove", &try_to_remove, "path"_a, ReleaseGil());
}

}  // namespace hibana::python
