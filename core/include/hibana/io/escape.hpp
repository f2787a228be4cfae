// Makes arbitrary bytes safe for each kind of output.
#pragma once

#include <string>
#include <string_view>

namespace hibana {

/// The text with `\xNN` for each byte of a control character or of invalid UTF-8.
std::string escape_for_terminal(std::string_view text);

/// A CSV field that reads back as the text, in quotes only if it needs them.
std::string escape_for_csv(std::string_view text, char separator = ',');

/// The inside of a JSON string. A byte NN that is not UTF-8 becomes `\udcNN`, as in PEP 383.
std::string escape_for_json(std::string_view text);

}  // namespace hibana
