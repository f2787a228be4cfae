#include "io/backslash_pairs.hpp"

#include "io/row_blocks.hpp"
#include "io/written_fields.hpp"

namespace hibana {

bool BackslashPairs::are_escapes(const Quoting& quoting, std::string_view quoted, bool needed) {
  if (!has_two_readings(quoted)) return false;
  if (!evidence_) evidence_ = weigh_backslashes(*file_, quoting.separator, longest_line_);
  if (!needed || !evidence_->line_in_doubt) return evidence_->escapes;
  std::uint64_t line = 0;
  walk_rows(*file_, longest_line_, quoting, [&](const NumberedRow& row) {
    line = row.line;
    return !row.text.contains(quoted);
  });
  throw InputError(file_->name + ":" + std::to_string(line) + ": in " + excerpt(quoted) +
                   R"(, \\ is one backslash if Spark wrote the file, and otherwise two; )" +
                   std::string(cure_));
}

std::string_view BackslashPairs::in_standard_form(const Quoting& quoting, std::string_view row) {
  if (!row.contains('\\') || !row.contains('"')) return row;
  const bool backslash = quoting.uses_backslash(row);
  respelled_.clear();
  const char* copied = row.data();
  for (const auto& [text, quoted] : written_fields(row, quoting.separator, backslash)) {
    if (!quoted) continue;
    respelled_.append(copied, text.data());
    std::string buffer;
    for (const char c : unescape(quoting, text, backslash, buffer, false)) {
      respelled_.append(c == '"' ? 2 : 1, c);
    }
    copied = text.data() + text.size();
  }
  return respelled_.append(copied, row.data() + row.size());
}

}  // namespace hibana
