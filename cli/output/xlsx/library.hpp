#pragma once

#include <xlsxwriter.h>

namespace hibana::cli {

/// The calls of libxlsxwriter, which is loaded only by a run that writes a workbook.
struct XlsxLibrary {
  decltype(&workbook_new_opt) new_workbook;
  decltype(&workbook_add_worksheet) add_sheet;
  decltype(&workbook_add_format) add_format;
  decltype(&workbook_close) close;
  decltype(&lxw_workbook_free) free;
  decltype(&format_set_bold) set_bold;
  decltype(&format_set_align) set_align;
  decltype(&format_set_num_format) set_number_format;
  decltype(&worksheet_write_string) write_string;
  decltype(&worksheet_write_rich_string) write_runs;
  decltype(&worksheet_write_number) write_number;
  decltype(&worksheet_set_column) set_column;
  decltype(&worksheet_freeze_panes) freeze_panes;
  decltype(&worksheet_ignore_errors) ignore_errors;
  decltype(&lxw_strerror) explain;
};

/// Throws `InputError` if the library is not installed.
const XlsxLibrary& xlsx();

}  // namespace hibana::cli
