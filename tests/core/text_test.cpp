#include "hibana/text.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

#include "cluster/order_stream.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana {
namespace {

TEST(Words, AreThoseThatAStreamReads) {
  const auto piece = rc::gen::element<std::string>(
      " ", "\t", "\n\v\f\r", "a", "\xC3\xA9", "\x08\x0E\x89\xA0", std::string(1, '\0'),
      "fourteen-bytes", std::string(63, 'x'), std::string(64, ' '), std::string(900, 'y'));
  EXPECT_TRUE(rc::check([&] {
    std::string line;
    for (const auto& next : *rc::gen::container<std::vector<std::string>>(piece)) line += next;
    std::istringstream in(line);
    std::vector<std::string> expected;
    for (std::string word; in >> word;) expected.push_back(word);
    RC_ASSERT(split(line) == expected);
    RC_ASSERT(words(line) == std::vector<Text>(expected.begin(), expected.end()));
  }));
}

TEST(Texts, BehaveAsStringsOnBothSidesOfTheirInlineSize) {
  std::vector<std::string> strings;
  for (const std::size_t size : {0, 1, 7, 8, 9, 14, 15, 16, 17, 300}) {
    for (const char* last : {"", "a", "\xFF"}) strings.push_back(std::string(size, '\0') + last);
  }
  for (const std::string& a : strings) {
    Text copy = "something to overwrite, on the heap";
    copy = detail::from_chunks<Text>(detail::to_chunks(Text(a)));
    const Text text = std::move(copy);
    EXPECT_EQ((std::ostringstream() << text).str(), a);
    EXPECT_TRUE(text == a && std::string_view(a) == text && text != "other");
    for (const std::string& b : strings) {
      EXPECT_EQ(text == Text(b), a == b);
      EXPECT_EQ(text < Text(b), a < b);
      EXPECT_EQ(Hash{}(text) == Hash{}(Text(b)), a == b);
    }
  }
}

}  // namespace
}  // namespace hibana
