#include "hibana/ml/rating_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <thread>

#include "hibana/io/table_reader.hpp"
#include "query/chosen_histories.hpp"
#include "ratings/sparse_rows.hpp"
#include "ratings/table.hpp"

namespace hibana::ml {
namespace {

IdView decode(const IdList& names, std::uint32_t code) {
  return code < IdEncoder::first_interned ? IdView::of_number(code)
                                          : names[code - IdEncoder::first_interned];
}

}  // namespace

RatingBatch RatingBatch::of(const RatingArrays& arrays, std::size_t first, std::size_t count) {
  RatingBatch batch;
  const auto read_ids = [&](const RatingArrays::Ids& read, Array<std::uint32_t>& codes) {
    IdEncoder encoder;
    codes.resize(count);
    read(first, encoder, codes);
    return encoder.take_interned();
  };
  batch.user_names = read_ids(arrays.users, batch.users);
  batch.item_names = read_ids(arrays.items, batch.items);
  batch.values.resize(count);
  arrays.values ? arrays.values(first, batch.values) : void(std::ranges::fill(batch.values, 1.0F));
  const auto bad = std::ranges::find_if_not(
      batch.values, [](float value) { return std::abs(value) < largest_table_number; });
  if (bad != batch.values.end()) detail::check_value(batch[bad - batch.values.begin()]);
  return batch;
}

Rating RatingBatch::operator[](std::size_t row) const {
  return {decode(user_names, users[row]), decode(item_names, items[row]), values[row]};
}

RatingTable RatingTable::of(Context& context, const RatingArrays& arrays) {
  constexpr std::size_t worth_a_thread = 1 << 16;
  // Each batch interns its own names, so there are no more of them than cores.
  const int parts = static_cast<int>(
      std::clamp<std::size_t>(arrays.rows / worth_a_thread, 1, std::max(context.cores(), 1)));
  const int threads = std::min<int>(parts, std::max(std::thread::hardware_concurrency(), 1U));
  std::vector<std::shared_ptr<const RatingBatch>> batches(parts);
  detail::for_each_share(threads, parts, 1, [&](detail::Share part) {
    const auto [first, end] = detail::nth_run(arrays.rows, part.begin, parts);
    batches[part.begin] =
        std::make_shared<const RatingBatch>(RatingBatch::of(arrays, first, end - first));
  });
  return {context.parallelize(std::move(batches), parts),
          arrays.values ? std::optional(arrays.value_heading) : std::nullopt};
}

std::vector<History> histories_in(const RatingArrays& arrays,
                                  const std::optional<std::vector<Id>>& users) {
  const RatingBatch batch = RatingBatch::of(arrays, 0, arrays.rows);
  std::map<IdView, std::vector<Rated>> by_user;
  for (std::size_t row = 0; row < arrays.rows; ++row) {
    by_user[decode(batch.user_names, batch.users[row])].push_back(
        {decode(batch.item_names, batch.items[row]),
         arrays.values ? std::optional(batch.values[row]) : std::nullopt});
  }
  std::vector<History> histories;
  for (auto& [user, items] : by_user) histories.push_back({user, std::move(items)});
  if (users) return detail::chosen_histories(histories, *users);
  return histories;
}

}  // namespace hibana::ml
