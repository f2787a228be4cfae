#include "library.hpp"

#include "hibana/shared_library.hpp"

namespace hibana::cli {
namespace {

XlsxLibrary load() {
  const hibana::detail::SharedLibrary library(
      "libxlsxwriter.so." LXW_SOVERSION, "--output: a workbook needs libxlsxwriter",
      "install libxlsxwriter" LXW_SOVERSION ", or write a .csv file");
  return {.new_workbook = library["workbook_new_opt"],
          .add_sheet = library["workbook_add_worksheet"],
          .add_format = library["workbook_add_format"],
          .close = library["workbook_close"],
          .free = library["lxw_workbook_free"],
          .set_bold = library["format_set_bold"],
          .set_align = library["format_set_align"],
          .set_number_format = library["format_set_num_format"],
          .write_string = library["worksheet_write_string"],
          .write_runs = library["worksheet_write_rich_string"],
          .write_number = library["worksheet_write_number"],
          .set_column = library["worksheet_set_column"],
          .freeze_panes = library["worksheet_freeze_panes"],
          .ignore_errors = library["worksheet_ignore_errors"],
          .explain = library["lxw_strerror"]};
}

}  // namespace

const XlsxLibrary& xlsx() {
  static const XlsxLibrary library = load();
  return library;
}

}  // namespace hibana::cli
