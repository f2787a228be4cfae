#include "io/decoding.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "hibana/errors.hpp"
#include "io/quoting.hpp"

namespace hibana {
namespace {

using namespace std::string_view_literals;

struct ByteOrderMark {
  std::string_view bytes;
  const char* encoding;
  std::uint64_t unit;  ///< The bytes of an ASCII character.
};

constexpr std::array<ByteOrderMark, 5> marks = {{{byte_order_mark, "", 1},
                                                 {"\xFF\xFE\0\0"sv, "UTF-32LE", 4},
                                                 {"\0\0\xFE\xFF"sv, "UTF-32BE", 4},
                                                 {"\xFF\xFE", "UTF-16LE", 2},
                                                 {"\xFE\xFF", "UTF-16BE", 2}}};

using Converter = std::unique_ptr<void, decltype(&iconv_close)>;

Converter converter_from(const std::string& encoding) {
  // After a slash come iconv's options, which would drop or replace characters.
  if (!encoding.contains('/')) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) != -1) return {opened, iconv_close};
  }
  throw InputError("there is no encoding " + excerpt(encoding) +
                   "; give one that `iconv -l` lists, such as windows-1252");
}

class DecodedStream final : public ByteStream {
 public:
  DecodedStream(std::unique_ptr<ByteStream> bytes, const TextFile& file)
      : bytes_(std::move(bytes)), file_(file), converter_(converter_from(file.encoding)) {}

  std::size_t read(std::span<char> out) override {
    while (ready_.empty() && !at_end_) convert();
    const std::size_t count = ready_.copy(out.data(), out.size());
    ready_.remove_prefix(count);
    return count;
  }

 private:
  void convert() {
    if (invalid_) {
      throw InputError(fmt::format("{}:{}: the text is not {}; name its encoding with --encoding",
                                   file_.name, feeds_ + 1, file_.encoding));
    }
    const std::size_t count = bytes_->read(std::span(input_).subspan(left_));
    left_ += count;
    char* in = input_.data();
    char* out = output_.data();
    std::size_t room = output_.size();
    // With no input, iconv gives up a letter that it held back for an accent.
    const bool done = left_ == 0;
    const bool stopped = iconv(converter_.get(), done ? nullptr : &in, &left_, &out, &room) ==
                         static_cast<std::size_t>(-1);
    invalid_ = stopped && (errno == EILSEQ || (errno == EINVAL && count == 0));
    at_end_ = done;
    std::memmove(input_.data(), in, left_);
    ready_ = {output_.data(), out};
    feeds_ += static_cast<std::uint64_t>(std::ranges::count(ready_, '\n'));
  }

  std::unique_ptr<ByteStream> bytes_;
  const TextFile& file_;
  Converter converter_;
  std::size_t left_ = 0;  ///< Of `input_`, still to convert.
  std::string_view ready_;
  std::uint64_t feeds_ = 0;
  bool invalid_ = false;
  bool at_end_ = false;
  std::array<char, std::size_t{1} << 16> input_;
  std::array<char, std::size_t{1} << 18> output_;
};

}  // namespace

void set_encoding(TextFile& file, std::string_view start, const std::string& named) {
  const auto is_named = [&](const char* name) { return strcasecmp(named.c_str(), name) == 0; };
  if (!is_named("") && !is_named("utf-8") && !is_named("utf8")) {
    converter_from(named);
    file.encoding = named;
  }
  for (const ByteOrderMark& mark : marks) {
    if (!start.starts_with(mark.bytes)) continue;
    file.encoding = mark.encoding;
    file.start = byte_order_mark.size();
    file.size /= mark.unit;
    return;
  }
}

std::unique_ptr<ByteStream> decode(std::unique_ptr<ByteStream> bytes, const TextFile& file) {
  return std::make_unique<DecodedStream>(std::move(bytes), file);
}

}  // namespace hibana
