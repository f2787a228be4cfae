// GML: keys, each followed by a word, a "string" or a [ list ] of more keys.
//
//     graph [ directed 1  node [ id 0 label "Oslo" ]  edge [ source 0 target 0 cost 2 ] ]

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <iterator>

#include "formats/whole/attributed_graph.hpp"
#include "formats/whole/readers.hpp"

namespace hibana::graph {
namespace {

/// The character that `&name;` stands for, or 0.
std::uint32_t entity(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, char>, 5> named = {
      {{"quot", '"'}, {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"apos", '\''}}};
  for (const auto& [word, character] : named) {
    if (name == word) return static_cast<std::uint32_t>(character);
  }
  if (!name.starts_with('#')) return 0;
  const bool hex = name.starts_with("#x");
  std::uint32_t code = 0;
  const auto* stop =
      std::from_chars(name.begin() + (hex ? 2 : 1), name.end(), code, hex ? 16 : 10).ptr;
  return stop == name.end() && boost::locale::utf::is_valid_codepoint(code) ? code : 0;
}

std::string unescape(std::string_view text) {
  constexpr std::size_t longest_entity = 10;
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t length = text[at] == '&' ? text.substr(at + 1, longest_entity).find(';') : 0;
    const std::uint32_t code = length < longest_entity ? entity(text.substr(at + 1, length)) : 0;
    if (code == 0) {
      plain += text[at];
    } else {
      boost::locale::utf::utf_traits<char>::encode(code, std::back_inserter(plain));
      at += length + 1;
    }
  }
  return plain;
}

struct Entry {
  Place place;
  std::string_view key;
  std::string_view token;

  [[nodiscard]] bool is_list() const { return token == "["; }
  [[nodiscard]] std::string value() const {
    return unescape(token.starts_with('"') ? token.substr(1, token.size() - 2) : token);
  }
};

class Parser {
 public:
  Parser(std::string_view text, std::string_view file) : rest_(text), place_{file, 1} {}

  /// The next entry of `list`, or of the whole file. A list must be read or skipped in its turn.
  std::optional<Entry> next(const Entry* list) {
    const std::string_view key = token();
    if (key.empty() && list != nullptr) {
      list->place.fail("the list " + excerpt(list->key) +
                       " has no closing \"]\"; the file may be cut off");
    }
    if (key.empty() || (key == "]" && list != nullptr)) return std::nullopt;
    Entry entry{place_, key, {}};
    if (std::string_view("[]\"+-.0123456789").contains(key[0]))
      place_.fail("expected a key, not " + excerpt(key));
    entry.token = token();
    if (entry.token.empty() || entry.token == "]") entry.place.fail(excerpt(key) + " has no value");
    return entry;
  }

  void skip(const Entry& entry) {
    for (std::size_t depth = entry.is_list() ? 1 : 0; depth > 0;) {
      const auto inner = next(&entry);
      if (!inner) --depth;
      if (inner && inner->is_list()) ++depth;
    }
  }

  /// The entries of a list that are no lists themselves.
  Attributes attributes(const Entry& list) {
    Attributes found;
    while (const auto entry = next(&list)) {
      if (!entry->is_list()) found.emplace_back(entry->key, entry->value());
      skip(*entry);
    }
    return found;
  }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    place_.line += std::ranges::count(taken, '\n');
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// Empty at the end.
  std::string_view token() {
    take(rest_.find_first_not_of(" \t\n"));
    while (rest_.starts_with('#')) {
      take(rest_.find('\n'));
      take(rest_.find_first_not_of(" \t\n"));
    }
    if (!rest_.starts_with('"')) return take(std::max(1UZ, rest_.find_first_of(" \t\n[]\"")));
    const std::size_t end = rest_.find('"', 1);
    if (end == std::string_view::npos) place_.fail("the string has no closing quote");
    return take(end + 1);
  }

  std::string_view rest_;
  Place place_;
};

std::string take_attribute(Attributes& attributes, const Entry& list, std::string_view key) {
  const auto has_key = [&](const auto& attribute) { return attribute.first == key; };
  if (std::ranges::count_if(attributes, has_key) != 1) {
    list.place.fail("the " + std::string(list.key) + " needs exactly one " + excerpt(key));
  }
  std::string value = std::ranges::find_if(attributes, has_key)->second;
  std::erase_if(attributes, has_key);
  return value;
}

void read_graph(Parser& parser, const Entry& list, NetworkFile& file) {
  AttributedGraph graph(file);
  file.direction = file.options.direction.value_or(Direction::undirected);
  while (const auto entry = parser.next(&list)) {
    if (entry->key == "node" && entry->is_list()) {
      Attributes attributes = parser.attributes(*entry);
      const std::string id = take_attribute(attributes, *entry, "id");
      graph.add_vertex(entry->place, id, attributes);
    } else if (entry->key == "edge" && entry->is_list()) {
      Attributes attributes = parser.attributes(*entry);
      const std::string from = take_attribute(attributes, *entry, "source");
      const std::string to = take_attribute(attributes, *entry, "target");
      graph.add_link(entry->place, from, to, std::move(attributes));
    } else if (entry->key == "directed") {
      const bool directed = entry->place.count(entry->value(), "directed") != 0;
      file.direction = directed ? Direction::directed : Direction::undirected;
    } else {
      parser.skip(*entry);
    }
  }
  graph.finish();
}

}  // namespace

void read_gml(NetworkFile& file) {
  file.format = "GML";
  const std::string text = whole_text(file.text);
  Parser parser(text, file.place().file);
  bool found = false;
  while (const auto entry = parser.next(nullptr)) {
    if (entry->key != "graph" || !entry->is_list()) {
      parser.skip(*entry);
      continue;
    }
    if (std::exchange(found, true)) entry->place.fail("this is a second graph; keep one in a file");
    read_graph(parser, *entry, file);
  }
}

}  // namespace hibana::graph
