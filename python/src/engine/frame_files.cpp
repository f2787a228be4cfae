// What `hibana.sql` needs beside Arrow: core's paths and atomic folders, the places where a CSV
// file may be cut, and a hash of text, for which Arrow has no kernel.
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "engine/csv_rows.hpp"
#include "gil.hpp"
#include "hibana/io/atomic_output.hpp"
#include "hibana/io/backslashes.hpp"
#include "hibana/io/escape.hpp"
#include "hibana/io/paths.hpp"
#include "hibana/io/standard_csv.hpp"
#include "hibana/io/text_source.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

template <class T>
using Vector = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

std::string_view text_of(const Vector<const std::uint8_t>& bytes) {
  return {static_cast<const char*>(static_cast<const void*>(bytes.data())), bytes.size()};
}

/// An `AtomicFolder` that ends when Python says so, not when it is collected.
struct StagedFolder {
  StagedFolder(const std::string& path, bool replace)
      : folder(
            std::make_unique<AtomicFolder>(path, replace ? IfExists::replace : IfExists::refuse)),
        staging(folder->staging()) {}

  std::unique_ptr<AtomicFolder> folder;
  std::string staging;
};

/// A file's bytes of text, Arrow's name for its compression, and its encoding unless that is UTF-8.
std::tuple<std::uint64_t, std::string, std::string> inspect_text(const std::string& path,
                                                                 const std::string& encoding) {
  const TextFile file = plan_text(path, encoding).files.at(0);
  const char* packed = file.packing == Packing::zstd ? "zstd" : "gzip";
  return {file.size, file.packing == Packing::plain ? "" : packed, file.encoding};
}

/// Whether a backslash escapes in a CSV file, and the line that is in doubt if nothing tells.
/// Unless it is `needed`, only the file's name and top are looked at.
std::tuple<bool, std::optional<std::uint64_t>> inspect_escapes(const std::string& path,
                                                               const std::string& encoding,
                                                               const std::string& separator,
                                                               bool needed) {
  TextFile file = plan_text(path, encoding).files.at(0);
  if (needed) {
    const BackslashEvidence evidence = weigh_backslashes(file, separator);
    return {evidence.escapes, evidence.line_in_doubt};
  }
  plan_escapes(file, std::nullopt, separator);
  return {file.backslash_escapes.value_or(false), std::nullopt};
}

/// A `StandardCsv` that gives back what it would pass on.
struct CsvFile {
  explicit CsvFile(const std::string& separator)
      : csv([this](std::string_view rows) { ready.append(nb::bytes(rows.data(), rows.size())); },
            separator) {}

  nb::list ready;
  StandardCsv csv;
};

void bind_files(nb::module_& module) {
  module.def(
      "list_files", [](const std::string& path) { return list_files(path); }, "path"_a,
      ReleaseGil());
  module.def("inspect_text", &inspect_text, "path"_a, "encoding"_a, ReleaseGil());
  module.def("inspect_escapes", &inspect_escapes, "path"_a, "encoding"_a, "separator"_a, "needed"_a,
             ReleaseGil());
  module.def(
      "escape_for_terminal", [](const std::string& text) { return escape_for_terminal(text); },
      "text"_a);
  nb::class_<CsvFile>(module, "StandardCsv")
      .def(nb::init<const std::string&>(), "separator"_a)
      .def(
          "write",
          [](CsvFile& self, const Vector<const std::uint8_t>& rows) {
            self.csv.write(text_of(rows));
            return nb::typed<nb::list, nb::bytes>(std::exchange(self.ready, {}));
          },
          "rows"_a)
      .def("take_held", [](CsvFile& self) {
        const std::string held = self.csv.take_held();
        return nb::bytes(held.data(), held.size());
      });
  nb::class_<StagedFolder>(module, "AtomicFolder")
      .def(nb::init<const std::string&, bool>(), "path"_a, "replace"_a, ReleaseGil())
      .def_ro("staging", &StagedFolder::staging)
      .def("commit",
           [](StagedFolder& self) {
             if (!self.folder) throw nb::value_error("the folder is closed");
             without_gil([&] { self.folder->commit(); });
           })
      .def("close", [](StagedFolder& self) { self.folder.reset(); }, ReleaseGil());
}

std::tuple<std::optional<std::size_t>, std::optional<nb::bytes>, bool> cut_csv(
    const Vector<const std::uint8_t>& text, std::size_t at_least, bool whole, char separator,
    char quote, std::optional<char> escape, char comment, bool trim) {
  const CsvRows rows = take_csv_rows(
      text_of(text), at_least, whole,
      {.separator = separator, .quote = quote, .escape = escape, .comment = comment, .trim = trim});
  std::optional<nb::bytes> standard;
  if (rows.standard) standard.emplace(rows.standard->data(), rows.standard->size());
  return {rows.end, std::move(standard), rows.unclosed};
}

void hash_texts(const Vector<const std::int32_t>& offsets, const Vector<const std::uint8_t>& data,
                const Vector<std::uint64_t>& hashes) {
  if (offsets.size() != hashes.size() + 1) throw nb::value_error("the lengths differ");
  const std::string_view text = text_of(data);
  for (std::size_t row = 0; row < hashes.size(); ++row) {
    const auto begin = static_cast<std::size_t>(offsets(row));
    hashes(row) =
        hash_bytes(text.substr(begin, static_cast<std::size_t>(offsets(row + 1)) - begin));
  }
}

}  // namespace

void bind_frames(nb::module_ module) {
  bind_files(module);
  module.def("cut_csv", &cut_csv, "text"_a, "at_least"_a, "whole"_a, "separator"_a, "quote"_a,
             "escape"_a.none(), "comment"_a, "trim"_a);
  module.def("hash_texts", &hash_texts, "offsets"_a, "data"_a, "hashes"_a.noconvert());
}

}  // namespace hibana::python
