#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tuple>

#include "hibana/ml/by_row.hpp"
#include "hibana/ml/item_files.hpp"
#include "hibana/ml/saving.hpp"
#include "ml/parts.hpp"

namespace hibana::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using namespace ml;

using View = nb::ndarray<nb::numpy, const float>;

std::span<const std::uint32_t> span_of(const ModelRows& rows) { return {rows.data(), rows.size()}; }

/// Read-only views of the mapping, which keep the model alive.
std::tuple<View, View, float> factors(const Model& model, Method method) {
  const Factors found = without_gil([&] { return model.factors(method).value(); });
  const auto view = [&](const FactorMatrix& matrix) {
    return View(matrix.data_handle(), {matrix.extent(0), matrix.extent(1)}, nb::find(model),
                {static_cast<std::int64_t>(matrix.stride(0)), 1});
  };
  return {view(found.users), view(found.items), found.offset};
}

nb::object ids(const Model& model, Axis axis) {
  return ids_to_python(without_gil([&] {
    IdList list;
    const bool users = axis == Axis::users;
    const std::uint32_t count = users ? model.summary().users : model.summary().items;
    for (std::uint32_t row = 0; row < count; ++row) {
      list.push_back(users ? model.user(row) : model.item(row));
    }
    return list;
  }));
}

NumpyArray<std::uint32_t> rows(const Model& model, Axis axis, const IdColumn& column) {
  return to_numpy(without_gil([&] {
    const RowFinder find(model, axis, column.size());
    Array<std::uint32_t> found;
    found.reserve(column.size());
    column.for_each([&](IdView id) { found.push_back(find(id)); });
    return found;
  }));
}

template <auto Predict>
NumpyArray<float> for_pairs(const Model& model, const ModelRows& users, const ModelRows& items) {
  return to_numpy(without_gil([&] { return Predict(model, span_of(users), span_of(items)); }));
}

RankedLists recommend_one(const Model& model, const std::string& user, std::size_t count,
                          const ItemFilter& filter) {
  const std::uint32_t row = model.find_user(IdView(user)).value_or(unknown_row);
  return rank(model, ListKind::recommend, {&row, 1}, count, filter);
}

using Reasons =
    std::tuple<float, float, std::vector<std::uint32_t>, std::vector<float>, std::vector<float>>;

Reasons explain(const Model& model, const History& history, const std::string& item,
                std::optional<std::size_t> count) {
  const Explanation found = model.explain(history, item, count.value_or(Model::all));
  Reasons reasons{found.score, found.base, {}, {}, {}};
  auto& [score, base, items, values, contributions] = reasons;
  for (const Reason& reason : found.reasons) {
    items.push_back(model.find_item(reason.item.view()).value());
    values.push_back(reason.value);
    contributions.push_back(reason.contribution);
  }
  return reasons;
}

void bind_questions(nb::module_& module) {
  nb::enum_<Axis>(module, "Axis").value("users", Axis::users).value("items", Axis::items);
  nb::enum_<ListKind>(module, "ListKind")
      .value("recommend", ListKind::recommend)
      .value("similar", ListKind::similar)
      .value("audience", ListKind::audience)
      .value("top_items", ListKind::top_items)
      .value("top_users", ListKind::top_users);
  nb::class_<ItemFilter>(module, "ItemFilter")
      .def(nb::init<>())
      .def(
          "allow", [](ItemFilter& filter, const IdColumn& ids) { filter.allow = spelled_ids(ids); },
          "items"_a)
      .def(
          "deny", [](ItemFilter& filter, const IdColumn& ids) { filter.deny = spelled_ids(ids); },
          "items"_a);
  nb::class_<History>(module, "History")
      .def(
          "__init__", [](History* self, const std::string& user) { new (self) History{user, {}}; },
          "user"_a);
}

/// The ids of a file that the model knows, and the notices.
auto items_in(const Model& model, const std::string& path) {
  std::pair<std::vector<std::string>, std::vector<std::string>> found;
  for (const Id& item : read_items(model, path, found.second)) found.first.push_back(item.str());
  return found;
}

}  // namespace

std::vector<Id> spelled_ids(const IdColumn& column) {
  std::vector<Id> ids;
  ids.reserve(column.size());
  column.for_each([&](IdView id) { ids.emplace_back(id); });
  return ids;
}

void bind_model(nb::module_& module) {
  bind_questions(module);
  module.attr("unknown_row") = unknown_row;
  module.def("is_model_file", is_model_file, "name"_a);
  nb::class_<Model>(module, "Model")
      .def_static("open", &Model::open, "folder"_a, ReleaseGil())
      .def("save", save_model, "folder"_a, "overwrite"_a, ReleaseGil())
      .def("verify", &Model::verify, ReleaseGil())
      .def_prop_ro("identity", identity_of)
      .def_prop_ro("summary", &Model::summary)
      .def("fit", &Model::fit, "method"_a)
      .def("factors", factors, "method"_a)
      .def("ids", ids, "axis"_a)
      .def("rows", rows, "axis"_a, "ids"_a)
      .def("read_items", items_in, "path"_a, ReleaseGil())
      .def("predict", for_pairs<predict_rows>, "users"_a, "items"_a)
      .def("score", for_pairs<score_rows>, "users"_a, "items"_a)
      .def(
          "predict_one",
          [](const Model& model, std::string user, std::string item) {
            return model.predict(std::move(user), std::move(item)).value;
          },
          "user"_a, "item"_a)
      .def("recommend_one", recommend_one, "user"_a, "count"_a, "filter"_a, ReleaseGil())
      .def(
          "rank",
          [](const Model& model, ListKind kind, const ModelRows& rows, std::size_t count,
             const ItemFilter& filter) { return rank(model, kind, span_of(rows), count, filter); },
          "kind"_a, "rows"_a, "count"_a, "filter"_a, ReleaseGil())
      .def("explain", explain, "history"_a, "item"_a, "count"_a.none(), ReleaseGil());
}

}  // namespace hibana::python
