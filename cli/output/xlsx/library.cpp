#include "library.hpp"

#include <dlfcn.h>

#include <string>

#include "hibana/errors.hpp"

namespace hibana::cli {
namespace {

void* found(void* address) {
  if (address != nullptr) return address;
  throw InputError(std::string("--output: a workbook needs libxlsxwriter (") + dlerror() +
                   "); install libxlsxwriter" LXW_SOVERSION ", or write a .csv file");
}

/// Becomes a pointer to any function.
struct Symbol {
  void* address;

  template <class Function>
  // NOLINTNEXTLINE(google-explicit-constructor)
  operator Function*() const {
    return reinterpret_cast<Function*>(address);
  }
};

XlsxLibrary load() {
  void* library = found(dlopen("libxlsxwriter.so." LXW_SOVERSION, RTLD_LAZY));
  const auto symbol = [&](const char* name) { return Symbol{found(dlsym(library, name))}; };
  return {.new_workbook = symbol("workbook_new_opt"),
          .add_sheet = symbol("workbook_add_worksheet"),
          .add_format = symbol("workbook_add_format"),
          .close = symbol("workbook_close"),
          .free = symbol("lxw_workbook_free"),
          .set_bold = symbol("format_set_bold"),
          .set_align = symbol("format_set_align"),
          .set_number_format = symbol("format_set_num_format"),
          .write_string = symbol("worksheet_write_string"),
          .write_runs = symbol("worksheet_write_rich_string"),
          .write_number = symbol("worksheet_write_number"),
          .set_column = symbol("worksheet_set_column"),
          .freeze_panes = symbol("worksheet_freeze_panes"),
          .ignore_errors = symbol("worksheet_ignore_errors"),
          .explain = symbol("lxw_strerror")};
}

}  // namespace

const XlsxLibrary& xlsx() {
  static const XlsxLibrary library = load();
  return library;
}

}  // namespace hibana::cli
