// A folder of `save_as_binary_file`, with an element that has every shape.

#include <Eigen/Core>
#include <map>

#include "hibana/files/binary_types.hpp"
#include "streams.hpp"
#include "target.hpp"

namespace hibana::fuzz {
namespace {

using namespace detail;

struct Nothing {};

struct Element {
  std::string text;
  Id id;
  bool flag;
  std::optional<std::int16_t> maybe;
  std::variant<double, std::vector<std::uint64_t>, Nothing> choice;
  std::array<float, 2> array;
  std::map<std::string, std::vector<Nothing>> map;
  Eigen::MatrixXf matrix;
  Eigen::Vector2i vector;
};

std::string stored(std::span<const Element> elements, std::uint64_t part, std::uint64_t parts) {
  std::string file;
  const auto append = [&](std::string_view bytes) { file += bytes; };
  BinaryWriter out({shape_of<Element>(), part, parts}, append);
  for (const Element& element : elements) write_binary(out, element);
  out.finish();
  return file;
}

std::vector<Element> read_all(const std::string& folder) {
  static const std::string shape = shape_of<Element>();
  std::vector<Element> elements;
  for (const BinaryFile& file : plan_binary(folder, shape)) {
    for (BinaryReader in(file, shape); in.more();) elements.push_back(read_binary<Element>(in));
  }
  return elements;
}

void run(std::string_view input) {
  const std::string again = stored(read_all(lay_out(seal_streams(unpack(input)))), 0, 1);
  expect(stored(read_all(lay_out({{"part-00000", again}})), 0, 1) == again);
}

std::vector<std::string> make_seeds() {
  std::vector<Element> elements(3, {"tea", 7, true, -2, 0.5, {1, 2}, {}, {}, {3, 4}});
  elements[1].choice = std::vector<std::uint64_t>{5, 6};
  elements[1].matrix.setOnes(2, 3);
  elements[2].choice = Nothing{};
  elements[2].map["cups"].resize(2);
  const Bundle parts{{"part-00000", stored(elements, 0, 2)}, {"part-00001", stored({}, 1, 2)}};
  return {pack(parts), bare_streams(lay_out(parts))};
}

}  // namespace

const Target binary{"binary", run, make_seeds};

}  // namespace hibana::fuzz
