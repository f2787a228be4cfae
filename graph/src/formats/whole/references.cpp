#include "formats/whole/references.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <cstdint>
#include <iterator>

namespace hibana::graph {
namespace {

constexpr std::uint32_t first_latin = 0xA0;
constexpr std::array<std::string_view, 96> latin_names = {
    "nbsp",   "iexcl",  "cent",   "pound",  "curren", "yen",    "brvbar", "sect",   "uml",
    "copy",   "ordf",   "laquo",  "not",    "shy",    "reg",    "macr",   "deg",    "plusmn",
    "sup2",   "sup3",   "acute",  "micro",  "para",   "middot", "cedil",  "sup1",   "ordm",
    "raquo",  "frac14", "frac12", "frac34", "iquest", "Agrave", "Aacute", "Acirc",  "Atilde",
    "Auml",   "Aring",  "AElig",  "Ccedil", "Egrave", "Eacute", "Ecirc",  "Euml",   "Igrave",
    "Iacute", "Icirc",  "Iuml",   "ETH",    "Ntilde", "Ograve", "Oacute", "Ocirc",  "Otilde",
    "Ouml",   "times",  "Oslash", "Ugrave", "Uacute", "Ucirc",  "Uuml",   "Yacute", "THORN",
    "szlig",  "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",  "aelig",  "ccedil",
    "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc",  "iuml",   "eth",
    "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",   "divide", "oslash", "ugrave",
    "uacute", "ucirc",  "uuml",   "yacute", "thorn",  "yuml"};

/// The character that `&name;` stands for, or 0.
std::uint32_t entity(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, char>, 5> named = {
      {{"quot", '"'}, {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"apos", '\''}}};
  for (const auto& [word, character] : named) {
    if (name == word) return static_cast<std::uint32_t>(character);
  }
  if (const auto* latin = std::ranges::find(latin_names, name); latin != latin_names.end()) {
    return first_latin + static_cast<std::uint32_t>(latin - latin_names.begin());
  }
  if (!name.starts_with('#')) return 0;
  const bool hex = name.starts_with("#x") || name.starts_with("#X");
  std::uint32_t code = 0;
  const auto* stop =
      std::from_chars(name.begin() + (hex ? 2 : 1), name.end(), code, hex ? 16 : 10).ptr;
  return stop == name.end() && boost::locale::utf::is_valid_codepoint(code) ? code : 0;
}

}  // namespace

std::string decode_references(std::string_view text) {
  constexpr std::size_t longest_entity = 10;
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t length = text[at] == '&' ? text.substr(at + 1, longest_entity).find(';') : 0;
    const std::uint32_t code =
        length > 0 && length < longest_entity ? entity(text.substr(at + 1, length)) : 0;
    if (code == 0) {
      plain += text[at];
    } else {
      boost::locale::utf::utf_traits<char>::encode(code, std::back_inserter(plain));
      at += length + 1;
    }
  }
  return plain;
}

}  // namespace hibana::graph
