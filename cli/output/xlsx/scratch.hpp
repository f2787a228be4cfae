// The temporary files of a workbook. libxlsxwriter ignores failed writes to its own, and would
// pack a sheet that a full disk has cut short, so it is given files that remember a failure.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

namespace hibana::cli {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using ScratchFile = std::unique_ptr<std::FILE, CloseFile>;

/// A file with no name in `TMPDIR`, or null after a failure that `check_scratch_files` reports.
ScratchFile open_scratch_file();

/// Throws `JobError` if any temporary file has failed. `output` is the file that they are for.
void check_scratch_files(const std::string& output);

}  // namespace hibana::cli
