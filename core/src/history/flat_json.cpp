#include "history/flat_json.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "hibana/errors.hpp"

namespace hibana::detail {

/// For nlohmann's event parser.
class FlatJson::Handler {
 public:
  explicit Handler(FlatJson& json) : json_(json) {}

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(std::int64_t value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& /*spelling*/) { return add(value); }
  bool string(const std::string& text) { return add(keep(text)); }
  static bool binary(const nlohmann::json::binary_t& /*never*/) { return false; }

  bool key(const std::string& name) {
    key_ = keep(name);
    return true;
  }

  bool start_object(std::size_t /*size*/) { return open(Object{}); }
  bool start_array(std::size_t /*size*/) { return open(List{}); }
  bool end_object() { return end_array(); }
  bool end_array() {
    const std::size_t opened = open_[--depth_];
    json_.values_[opened].extent = json_.values_.size() - opened;
    return true;
  }

  static bool parse_error(std::size_t position, const std::string& /*token*/,
                          const nlohmann::json::exception& /*error*/) {
    throw InputError("this is not JSON, near byte " + std::to_string(position));
  }

 private:
  std::string_view keep(const std::string& text) {
    return std::string_view(json_.texts_ += text).substr(json_.texts_.size() - text.size());
  }

  bool add(auto content) {
    json_.values_.push_back({std::exchange(key_, {}), content});
    return true;
  }

  bool open(auto content) {
    if (depth_ == open_.size()) throw InputError("lists and objects are nested over 16 deep");
    open_[depth_++] = json_.values_.size();
    return add(content);
  }

  FlatJson& json_;
  std::string_view key_;
  std::array<std::size_t, 16> open_{};
  std::size_t depth_ = 0;
};

const FlatJson::Value& FlatJson::parse(std::string_view text) {
  // The parser would take a NUL for the end, and drop what follows.
  if (text.contains('\0')) throw InputError("this is not JSON, as it holds a zero byte");
  values_.clear();
  texts_.clear();
  texts_.reserve(text.size());  // So that it never moves: no text outgrows its spelling.
  Handler handler(*this);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &handler);
  return values_.front();
}

}  // namespace hibana::detail
