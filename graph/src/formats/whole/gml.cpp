// GML: keys, each followed by a word, a "string" or a [ list ] of more keys.
//
//     graph [ directed 1  node [ id 0 label "Oslo" ]  edge [ source 0 target 0 cost 2 ] ]

#include <algorithm>
#include <deque>
#include <ranges>

#include "formats/whole/attributed_graph.hpp"
#include "formats/whole/nesting.hpp"
#include "formats/whole/readers.hpp"
#include "formats/whole/references.hpp"

namespace hibana::graph {
namespace {

constexpr std::size_t longest_string = std::size_t{1} << 24;

struct Word {
  Place place;
  std::string text;
};

/// Calls `visit(place, token)` for each word, bracket and string, which keeps its quotes.
template <class Visit>
void for_each_token(const TextSource& text, Visit visit) {
  std::optional<Word> string;  // One that has not ended yet; it may span lines.
  read_head(text, 0, [&](const NumberedLine& line) {
    const Place place{text.files[0].name, line.number};
    std::string_view rest = line.text;
    const auto take = [&](std::size_t size) {
      const std::string_view taken = rest.substr(0, size);
      rest.remove_prefix(taken.size());
      return taken;
    };
    while (true) {
      if (string) {
        string->text += take(rest.find('"'));
        if (string->text.size() > longest_string) {
          string->place.fail("the string is past the limit of 16 MiB; a quote may be missing");
        }
        const bool ends = !take(1).empty();
        string->text += ends ? '"' : '\n';
        if (!ends) return true;
        visit(string->place, string->text);
        string.reset();
      }
      take(rest.find_first_not_of(" \t"));
      if (rest.empty() || rest[0] == '#') return true;
      if (rest[0] == '"') {
        string.emplace(place, std::string(take(1)));
      } else {
        visit(place, take(rest[0] == '[' || rest[0] == ']' ? 1 : rest.find_first_of(" \t[]\"")));
      }
    }
  });
  if (string) string->place.fail("the string has no closing quote");
}

class Parser {
 public:
  explicit Parser(NetworkFile& file) : file_(file), graph_(file) {}

  void take(const Place& place, std::string_view token) {
    if (key_) {
      if (token == "]") fail_without_value();
      token == "[" ? open_list() : set(token);
      key_.reset();
    } else if (token == "]" && !lists_.empty()) {
      if (in_element()) add_element(lists_.back());
      lists_.pop_back();
    } else if (std::string_view("[]\"+-.0123456789").contains(token[0])) {
      place.fail("expected a key, not " + excerpt(token));
    } else {
      key_.emplace(place, std::string(token));
    }
  }

  void finish() {
    if (key_) fail_without_value();
    if (!lists_.empty()) {
      lists_.back().place.fail("the list " + excerpt(lists_.back().text) +
                               " has no closing \"]\"; the file may be cut off");
    }
    graph_.finish();
  }

 private:
  [[nodiscard]] bool in_graph(std::size_t depth) const {
    return lists_.size() == depth && lists_[0].text == "graph";
  }

  [[nodiscard]] bool in_element() const {
    return in_graph(2) && (lists_[1].text == "node" || lists_[1].text == "edge");
  }

  [[noreturn]] void fail_without_value() const {
    key_->place.fail(excerpt(key_->text) + " has no value");
  }

  void open_list() {
    const Place& place = lists_.emplace_back(std::move(*key_)).place;
    if (lists_.size() > deepest) place.fail("lists are nested past the limit of 100");
    if (in_graph(1) && std::exchange(has_graph_, true)) {
      place.fail("this is a second graph; keep one in a file");
    }
  }

  void set(std::string_view token) {
    if (token.starts_with('"')) token = token.substr(1, token.size() - 2);
    if (in_element()) {
      attributes_.emplace_back(names_.emplace_back(key_->text), decode_references(token));
    } else if (in_graph(1) && key_->text == "directed") {
      file_.direction = direction_if(key_->place, token);
    }
  }

  std::string take_attribute(const Word& list, std::string_view key) {
    const auto has_key = [&](const auto& attribute) { return attribute.first == key; };
    if (std::ranges::count_if(attributes_, has_key) != 1) {
      list.place.fail("the " + list.text + " needs exactly one " + excerpt(key));
    }
    std::string value = std::move(std::ranges::find_if(attributes_, has_key)->second);
    std::erase_if(attributes_, has_key);
    return value;
  }

  void add_element(const Word& list) {
    if (list.text == "node") {
      const std::string id = take_attribute(list, "id");
      graph_.add_vertex(list.place, id, attributes_);
    } else {
      const std::string from = take_attribute(list, "source");
      const std::string to = take_attribute(list, "target");
      const bool says = std::ranges::contains(attributes_ | std::views::keys, "directed");
      const std::string directed = says ? take_attribute(list, "directed") : "";
      graph_.add_link(list.place, from, to, std::move(attributes_), directed);
    }
    attributes_.clear();
    names_.clear();
  }

  NetworkFile& file_;
  AttributedGraph graph_;
  bool has_graph_ = false;
  std::vector<Word> lists_;  // The keys of those that are open.
  std::optional<Word> key_;  // One that waits for its value.
  Attributes attributes_;    // Of the node or edge that is open.
  std::deque<std::string> names_;
};

}  // namespace

void read_gml(NetworkFile& file) {
  file.format = "GML";
  file.direction = file.options.direction.value_or(Direction::undirected);
  Parser parser(file);
  for_each_token(file.text,
                 [&](const Place& place, std::string_view token) { parser.take(place, token); });
  parser.finish();
}

}  // namespace hibana::graph
