// Each user's best items: a product with the items, fused with a heap.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "kernels/products.hpp"
#include "kernels/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/selection.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>

#include "kernels/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace hibana::ml::kernels::HWY_NAMESPACE {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

constexpr auto better = [](const Candidate& a, const Candidate& b) {
  return a.score > b.score || (a.score == b.score && a.item < b.item);
};

// A binary search with no branch to mispredict.
bool holds(std::span<const std::uint32_t> ascending, std::uint32_t item) {
  const std::uint32_t* at = ascending.data();
  for (std::size_t left = ascending.size(); left > 1; left -= left / 2) {
    at += at[left / 2] <= item ? left / 2 : 0;
  }
  return !ascending.empty() && *at == item;
}

// What all the users of a call look through.
struct Search {
  Rows items;
  std::size_t count;
  const Catalogue& catalogue;

  [[nodiscard]] std::size_t size() const {
    return catalogue.order ? catalogue.order->size() : items.count;
  }
  // A place past the end stands for the last.
  [[nodiscard]] std::uint32_t item_at(std::size_t place) const {
    place = std::min(place, size() - 1);
    return catalogue.order ? (*catalogue.order)[place] : static_cast<std::uint32_t>(place);
  }
  [[nodiscard]] float scale(std::uint32_t item) const {
    return catalogue.scales.empty() ? 1 : catalogue.scales[item];
  }
  HWY_INLINE void fetch(std::size_t place) const {
    const float* row = items[item_at(place)];
    for (std::size_t k = 0; k < items.width; k += line) __builtin_prefetch(row + k);
  }

  // More than two orders of summing a product can differ by, as a share of |x| |y|.
  [[nodiscard]] float rounding() const { return static_cast<float>(items.width + 8) * 0x1p-22F; }

  // No product exceeds |x| |y|, so the search ends where the items become too short.
  [[nodiscard]] bool ends_at(std::size_t place, float user_length, float bar) const {
    return catalogue.order && !catalogue.lengths.empty() && catalogue.scales.empty() &&
           bar > 1e-20F && user_length * (1 + rounding()) * catalogue.lengths[item_at(place)] < bar;
  }

  [[nodiscard]] bool admits(const Selection& user, std::uint32_t item) const {
    return !holds(user.excluded, item) && !holds(catalogue.denied, item) &&
           (!user.refuses || !user.refuses(item));
  }

  // `best` is a heap with the worst on top, whose score becomes the bar once the heap is full.
  void offer(std::vector<Candidate>& best, Candidate candidate, float& bar) const {
    if (best.size() == count) {
      if (!better(candidate, best.front())) return;
      std::ranges::pop_heap(best, better);
      best.pop_back();
    }
    best.push_back(candidate);
    std::ranges::push_heap(best, better);
    if (best.size() == count) bar = best.front().score;
  }
};

// A block of users across the lanes, so that the items are read in place and the test against each
// user's bar is one comparison of vectors.
class Panel {
 public:
  Panel(const Search& search, std::span<Selection> users)
      : search_(search),
        factors_(hwy::AllocateAligned<float>(search.items.width * selection_block)),
        seated_(users.size()) {
    std::fill_n(factors_.get(), search.items.width * selection_block, 0.0F);
    bars_.fill(vacant);
    for (std::size_t lane = 0; lane < seated_; ++lane) {
      seat(lane, &users[lane], length_of({users[lane].factors, search.items.width}), -infinity);
    }
  }

  // Gives the lanes of those whose search ends at `place` to the others. False if nobody is left.
  bool dismiss(std::size_t place) {
    for (std::size_t lane = seated_; lane-- > 0;) {
      if (!search_.ends_at(place, lengths_[lane], bars_[lane])) continue;
      --seated_;
      seat(lane, users_[seated_], lengths_[seated_], bars_[seated_]);
      bars_[seated_] = vacant;
    }
    return seated_ > 0;
  }

  // Scores `height` items from `place` on.
  HWY_INLINE void score(std::size_t place) {
    constexpr std::size_t vectors = 2;
    std::array<const float*, height> left;
    std::array<float, height> scales;
    for (std::size_t i = 0; i < height; ++i) {
      search_.fetch(place + (2 * height) + i);
      left[i] = search_.items[search_.item_at(place + i)];
      scales[i] = search_.scale(search_.item_at(place + i));
    }
    for (std::size_t first = 0; first < seated_; first += vectors * lanes) {
      const auto tile = product_tile<vectors>(
          left, 1,
          {.data = &factors_[first], .count = search_.items.width, .stride = selection_block});
      for (std::size_t i = 0; i < height; ++i) {
        for (std::size_t j = 0; j < vectors; ++j) {
          const std::size_t lane = first + (j * lanes);
          const Vector scores = hn::Mul(tile[i][j], hn::Set(tag, scales[i]));
          if (HWY_UNLIKELY(!hn::AllFalse(tag, hn::Ge(scores, hn::Load(tag, &bars_[lane]))))) {
            offer(scores, place + i, lane);
          }
        }
      }
    }
  }

 private:
  static constexpr float vacant = std::numeric_limits<float>::quiet_NaN();  // No score reaches it.

  void seat(std::size_t lane, Selection* user, float length, float bar) {
    users_[lane] = user;
    lengths_[lane] = length;
    bars_[lane] = bar;
    for (std::size_t k = 0; k < search_.items.width; ++k) {
      factors_[(k * selection_block) + lane] = user->factors[k];
    }
  }

  HWY_NOINLINE void offer(Vector scores, std::size_t place, std::size_t first) {
    if (place >= search_.size()) return;
    const std::uint32_t item = search_.item_at(place);
    HWY_ALIGN std::array<float, lanes> score;
    hn::Store(scores, tag, score.data());
    std::uint64_t reached = 0;
    hn::StoreMaskBits(tag, hn::Ge(scores, hn::Load(tag, &bars_[first])),
                      reinterpret_cast<std::uint8_t*>(&reached));
    for (; reached != 0; reached &= reached - 1) {
      const std::size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero64(reached);
      Selection& user = *users_[first + lane];
      if (!search_.admits(user, item)) continue;
      search_.offer(user.best, {.score = score[lane], .item = item}, bars_[first + lane]);
    }
  }

  HWY_ALIGN std::array<float, selection_block> bars_;
  const Search& search_;
  hwy::AlignedFreeUniquePtr<float[]> factors_;
  std::size_t seated_;
  std::array<Selection*, selection_block> users_{};
  std::array<float, selection_block> lengths_{};
};

void select_for_block(const Search& search, std::span<Selection> users) {
  constexpr std::size_t stretch = 16 * height;
  Panel panel(search, users);
  for (std::size_t place = 0; place < search.size(); place += height) {
    if (place % stretch == 0 && !panel.dismiss(place)) return;
    panel.score(place);
  }
}

// One user would fill one lane of a tile. So each product is first estimated along the row, and the
// few that may reach the bar are summed again in the tile's order.
void select_for_one(const Search& search, Selection& user) {
  constexpr std::size_t ahead = 8;
  const std::size_t width = search.items.width;
  const float* x = user.factors;
  const float length = length_of({x, width});
  const float slack = length * search.rounding();
  float bar = -infinity;
  for (std::size_t place = 0; place < search.size(); ++place) {
    if (place % ahead == 0 && search.ends_at(place, length, bar)) return;
    search.fetch(place + ahead);
    const std::uint32_t item = search.item_at(place);
    const float* y = search.items[item];
    Vector sum = hn::Zero(tag);
    for (std::size_t k = 0; k < width; k += line) {
      for (std::size_t at = k; at < k + line; at += lanes) {
        sum = hn::MulAdd(hn::Load(tag, y + at), hn::LoadU(tag, x + at), sum);
      }
    }
    const float most = hn::GetLane(hn::SumOfLanes(tag, sum)) +
                       (slack * search.catalogue.lengths[item]) + std::numeric_limits<float>::min();
    if (HWY_LIKELY(most * search.scale(item) < bar) || !search.admits(user, item)) continue;
    sum = hn::Zero(tag);
    for (std::size_t k = 0; k < width; ++k) {
      sum = hn::MulAdd(hn::Set(tag, y[k]), hn::Set(tag, x[k]), sum);
    }
    search.offer(user.best, {.score = hn::GetLane(sum) * search.scale(item), .item = item}, bar);
  }
}

}  // namespace

void select_best(Rows items, std::size_t count, std::span<Selection> users,
                 const Catalogue& catalogue) {
  constexpr std::size_t few = 3;
  const Search search{items, count, catalogue};
  for (std::size_t first = 0; count > 0 && first < users.size(); first += selection_block) {
    const auto block = users.subspan(first, std::min(selection_block, users.size() - first));
    if (block.size() > few || catalogue.lengths.empty()) {
      select_for_block(search, block);
    } else {
      for (Selection& user : block) select_for_one(search, user);
    }
    for (Selection& user : block) std::ranges::sort_heap(user.best, better);
  }
}

}  // namespace hibana::ml::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hibana::ml::kernels {

HWY_EXPORT(select_best);

void select_best(Rows items, std::size_t count, std::span<Selection> users,
                 const Catalogue& catalogue) {
  HWY_DYNAMIC_DISPATCH(select_best)(items, count, users, catalogue);
}

float length_of(std::span<const float> row) {
  const float* entries = row.data();
  double squares = 0;
#pragma omp simd reduction(+ : squares)
  for (std::size_t k = 0; k < row.size(); ++k) squares += double{entries[k]} * entries[k];
  return static_cast<float>(std::sqrt(squares));
}

}  // namespace hibana::ml::kernels
#endif
