#include "hibana/ids/id_list.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <ranges>

#include "hibana/ids/id_directory.hpp"
#include "ids/id_class.hpp"

namespace hibana {
namespace {

/// Settles most comparisons of a sort without following a pointer.
struct SortKey {
  std::uint64_t lead;
  std::uint32_t position;
  IdClass id_class;
};

/// The length of the start that all plain text in `ids` shares, such as `https://` or `user_`.
std::size_t shared_start(const IdList& ids) {
  std::optional<std::string_view> shared;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (shared && shared->empty()) break;
    if (class_of(ids[i]) != IdClass::text) continue;
    const std::string_view text = ids[i].text();
    if (!shared) shared = text;
    shared = std::string_view(shared->begin(), std::ranges::mismatch(*shared, text).in1);
  }
  return shared ? shared->size() : 0;
}

/// Eight bytes from `start`, as a number that sorts as they do.
std::uint64_t leading_bytes(std::string_view text, std::size_t start) {
  std::uint64_t bytes = 0;
  if (start < text.size()) {
    std::memcpy(&bytes, text.data() + start, std::min(sizeof bytes, text.size() - start));
  }
  return std::byteswap(bytes);
}

std::uint64_t lead_of(IdView id, IdClass id_class, std::size_t shared) {
  switch (id_class) {
    case IdClass::number:
      return static_cast<std::uint64_t>(id.number() + IdView::largest_number);
    case IdClass::text:
      return leading_bytes(id.text(), shared);
    case IdClass::long_positive:
      return (std::uint64_t{id.text().size()} << 32) | (leading_bytes(id.text(), 0) >> 32);
    default:
      return 0;
  }
}

}  // namespace

void IdList::push_back_text(std::string_view id) {
  const std::size_t offset = text.size();
  const auto length = static_cast<std::uint32_t>(id.size());
  entries.push_back(static_cast<std::int64_t>((offset * 2) + 1));
  text.resize(offset + sizeof length + length);
  std::memcpy(text.data() + offset, &length, sizeof length);
  std::ranges::copy(id, text.data() + offset + sizeof length);
}

std::optional<std::size_t> IdList::find_sorted(IdView id) const {
  const auto positions = std::views::iota(std::size_t{0}, size());
  const auto found =
      std::ranges::partition_point(positions, [&](std::size_t i) { return (*this)[i] < id; });
  if (found == positions.end() || (*this)[*found] != id) return std::nullopt;
  return *found;
}

Array<std::uint32_t> IdList::natural_order() const {
  const std::size_t shared = shared_start(*this);
  Array<SortKey> keys(size());
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    const IdClass id_class = class_of((*this)[i]);
    keys[i] = {lead_of((*this)[i], id_class, shared), i, id_class};
  }
  boost::sort::pdqsort_branchless(keys.begin(), keys.end(), [](SortKey left, SortKey right) {
    return left.id_class == right.id_class ? left.lead < right.lead
                                           : left.id_class < right.id_class;
  });
  const auto same_lead = [](SortKey left, SortKey right) {
    return left.id_class == right.id_class && left.lead == right.lead;
  };
  for (const auto ties : keys | std::views::chunk_by(same_lead)) {
    if (ties.size() == 1) continue;
    std::ranges::sort(ties, {}, [this](SortKey key) { return (*this)[key.position]; });
  }
  Array<std::uint32_t> order(size());
  std::ranges::transform(keys, order.begin(), &SortKey::position);
  return order;
}

std::optional<std::uint32_t> IdDirectory::find(IdView id) const {
  if (!first_number) {
    return names.find_sorted(id).transform([this](std::size_t position) {
      return first_rank() + static_cast<std::uint32_t>(position);
    });
  }
  const std::int64_t rank = id.number() - *first_number;
  if (!id.is_number() || rank < first_rank() || rank >= end_rank()) return std::nullopt;
  return static_cast<std::uint32_t>(rank);
}

}  // namespace hibana
