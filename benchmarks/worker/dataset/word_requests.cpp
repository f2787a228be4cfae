// count-words FILE is examples/word_count.cpp, and count-strings FILE the same on std::string.
// count-numerals FILE is count-words for a text whose words are hexadecimal numbers.
#include <boost/crc.hpp>
#include <charconv>

#include "families.hpp"
#include "hibana/text.hpp"
#include "tally.hpp"

namespace hibana::benchmark {
namespace {

auto count_words(Context& ctx, const std::string& path) {
  return ctx.text_file(path)
      .flat_map([](const std::string& line) { return hibana::words(line); })
      .map([](hibana::Text word) { return std::pair{std::move(word), 1L}; })
      .reduce_by_key(std::plus{});
}

auto count_strings(Context& ctx, const std::string& path) {
  return ctx.text_file(path)
      .flat_map([](const std::string& line) { return hibana::split(line); })
      .map([](std::string word) { return std::pair{std::move(word), 1L}; })
      .reduce_by_key(std::plus{});
}

template <class Word>
Tally weigh(const std::pair<Word, long>& entry) {
  const std::string_view word = entry.first;
  const auto count = static_cast<std::uint64_t>(entry.second);
  boost::crc_32_type crc;
  crc.process_bytes(word.data(), word.size());
  return {count, crc.checksum() * count};
}

template <auto Count>
Reply time_count(Context& ctx, const std::string& path) {
  const Stopwatch timer;
  const auto counts = Count(ctx, path);
  const std::int64_t distinct = counts.count();
  const double seconds = timer.seconds();
  const Tally all = counts.map([](const auto& entry) { return weigh(entry); }).reduce(std::plus{});
  return {{"seconds", seconds},
          {"distinct", distinct},
          {"total", all.count},
          {"digest", all.digest % (std::uint64_t{1} << 48U)}};
}

Tally read_numeral(const std::pair<Text, long>& entry) {
  const std::string_view word = entry.first;
  std::uint64_t number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number, 16);
  return Tally::of(number, static_cast<std::uint64_t>(entry.second));
}

Reply count_numerals(Context& ctx, const std::string& path) {
  const Stopwatch timer;
  return count_words(ctx, path).map(fn<read_numeral>).reduce(std::plus{}).reply(timer);
}

}  // namespace

Requests word_requests(Context& ctx) {
  return {
      {"count-words", [&](const Words& w) { return time_count<count_words>(ctx, w.at(0)); }},
      {"count-strings", [&](const Words& w) { return time_count<count_strings>(ctx, w.at(0)); }},
      {"count-numerals", [&](const Words& w) { return count_numerals(ctx, w.at(0)); }},
  };
}

}  // namespace hibana::benchmark
