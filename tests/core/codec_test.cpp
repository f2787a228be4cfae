#include "hibana/serial/codec.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <Eigen/Core>
#include <map>
#include <set>
#include <unordered_set>

#include "cluster/order_stream.hpp"
#include "hibana/serial/hash.hpp"

namespace hibana {
namespace {

using detail::from_chunks;
using detail::is_raw;
using detail::to_chunks;

template <class T>
T round_trip(const T& value) {
  return from_chunks<T>(to_chunks(value));
}

struct Packed {
  int a;
  float b;
};
struct Padded {
  char a;
  int b;
  bool operator==(const Padded&) const = default;
};
struct Nested {
  std::optional<std::string> name;
  std::variant<Padded, std::vector<bool>> choice;
  std::array<std::string, 2> pair;
  bool operator==(const Nested&) const = default;
};

static_assert(is_raw<std::pair<Packed, std::array<int, 2>>>());
static_assert(!is_raw<Padded>() && !is_raw<std::pair<char, int>>());
static_assert(!is_raw<std::pair<long, const char*>>() && !is_raw<std::string_view>());

class Celsius {
 public:
  explicit Celsius(int degrees) : degrees_(degrees) {}
  [[nodiscard]] int degrees() const { return degrees_; }

 private:
  int degrees_;
};

}  // namespace

template <>
struct Codec<Celsius> {
  static void encode(Writer& out, const Celsius& value) { hibana::encode(out, value.degrees()); }
  static Celsius decode(Reader& in) { return Celsius(hibana::decode<int>(in)); }
};

namespace {

TEST(Codec, StandardContainersComeBackEqual) {
  using Value =
      std::tuple<std::map<std::string, std::vector<int>>, std::set<long>, std::vector<bool>>;
  EXPECT_TRUE(rc::check([](const Value& value) { RC_ASSERT(round_trip(value) == value); }));
}

TEST(Codec, PlainStructsNeedNoCode) {
  const std::vector<Nested> values{{"a", Padded{'x', 7}, {"b", "c"}},
                                   {{}, std::vector{true, false}, {}}};
  EXPECT_EQ(round_trip(values), values);
}

TEST(Codec, EigenMatricesNeedNoCode) {
  const Eigen::MatrixXf matrix = Eigen::MatrixXf::Random(3, 5);
  EXPECT_EQ(round_trip(matrix), matrix);
  EXPECT_EQ(round_trip(Eigen::Vector3d(1, 2, 3)), Eigen::Vector3d(1, 2, 3));
}

TEST(Codec, ASpecialisationServesInsideContainers) {
  EXPECT_EQ(round_trip(std::vector{std::pair{1, Celsius(21)}}).at(0).second.degrees(), 21);
}

TEST(Codec, ValuesCrossChunkBoundariesAtEveryOffset) {
  for (std::size_t size = chunk_size - 40; size < chunk_size + 8; ++size) {
    const std::string before(size, 'a');
    const std::string inside(2 * chunk_size - size, 'b');
    auto [first, parcel, last] = round_trip(std::tuple{before, detail::Parcel::of(inside), 5});
    EXPECT_EQ(first, before);
    EXPECT_EQ(round_trip(parcel).take<std::string>(), inside);
    EXPECT_EQ(last, 5);
  }
}

TEST(Codec, TheWrongTypeIsAnError) {
  EXPECT_THROW(from_chunks<long>(to_chunks(1)), JobError);
  EXPECT_THROW(detail::Parcel::of(1).take<float>(), JobError);
  EXPECT_THROW(round_trip(detail::Parcel::of(1L)).take<int>(), JobError);
}

TEST(Hashes, EqualKeysHashAlike) {
  EXPECT_EQ(Hash{}(0.0), Hash{}(-0.0));
  EXPECT_EQ(Hash{}(std::unordered_set{1, 14, 27}), Hash{}(std::unordered_set{27, 14, 1}));
  EXPECT_NE(Hash{}(std::pair{1, 2}), Hash{}(std::pair{2, 1}));
  EXPECT_EQ(Hash{}(std::string()), 0x2d06800538d394c2U);  // XXH3's published value.
}

}  // namespace
}  // namespace hibana
