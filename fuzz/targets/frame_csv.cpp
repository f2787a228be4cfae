// The row scanner of Python's `read.csv`. The bits of the first byte choose the syntax.

#include <tuple>

#include "engine/csv_rows.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

using python::CsvRows;
using python::CsvSyntax;

CsvSyntax syntax_of(unsigned char bits) {
  const auto has = [&](unsigned bit) { return (bits >> bit & 1U) != 0; };
  CsvSyntax syntax{.separator = has(0) ? '\t' : ',', .trim = has(1)};
  if (has(2)) syntax.comment = '#';
  if (has(3)) syntax.escape = has(4) ? '"' : '\\';
  if (has(5)) syntax.quote = has(7) ? '\0' : '\'';
  return syntax;
}

auto fields_of(const CsvRows& rows) { return std::tie(rows.end, rows.standard, rows.unclosed); }

/// Wherever the text is cut, the scanner must ask for more or say what it says of the whole.
void run(std::string_view input) {
  if (input.empty()) return;
  const CsvSyntax syntax = syntax_of(static_cast<unsigned char>(input[0]));
  const std::string_view text = input.substr(1, 128);
  for (const std::size_t at_least : {std::size_t{0}, text.size() / 2}) {
    const CsvRows whole = take_csv_rows(text, at_least, true, syntax);
    expect(whole.end && *whole.end <= text.size());
    for (std::size_t cut = at_least; cut <= text.size(); ++cut) {
      const CsvRows early = take_csv_rows(text.substr(0, cut), at_least, false, syntax);
      expect(!early.end || fields_of(early) == fields_of(whole));
    }
  }
}

std::vector<std::string> make_seeds() {
  const std::string rows =
      "a,\"b\nc\",d\r\n# \"note\n\"say \\\"hi\\\"\", \"x\"\"y\"\n\"Al\" Y,2\n1,2";
  return {'@' + rows, 'F' + rows, 'H' + rows};
}

}  // namespace

const Target frame_csv{"frame_csv", run, make_seeds};

}  // namespace hibana::fuzz
