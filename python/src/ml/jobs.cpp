#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "application.hpp"
#include "hibana/ml/ml.hpp"
#include "ml/parts.hpp"

namespace hibana::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using namespace ml;

/// A path, or columns in memory.
using Source = std::variant<std::string, const RatingArrays*>;

/// The fields of the user, the item and perhaps the value; and the notices.
auto find_columns(std::vector<std::string> headings, std::vector<std::vector<std::string>> cells,
                  const RatingColumns& columns) {
  TablePlan plan = plan_ratings({"the table", std::move(headings), std::move(cells)}, columns);
  std::vector<std::uint32_t> fields;
  for (const TableColumn& column : plan.columns) {
    if (column.field && column.kind != CellKind::unread) fields.push_back(*column.field);
  }
  return std::pair(std::move(fields), std::move(plan.notices));
}

void make_arrays(RatingArrays* self, const IdColumn& users, const IdColumn& items,
                 const std::optional<NumberColumn>& values, const std::string& heading) {
  if (items.size() != users.size() || (values && values->size() != users.size())) {
    throw InputError("the columns differ in length");
  }
  new (self) RatingArrays{.rows = users.size(),
                          .users = std::bind_front(&IdColumn::encode, users),
                          .items = std::bind_front(&IdColumn::encode, items),
                          .value_heading = heading};
  if (values) self->values = std::bind_front(&NumberColumn::read<float>, *values);
}

Ratings load(Context& context, const Source& source, const RatingOptions& given,
             const TrainOptions& training) {
  const RatingOptions reading = reading_for(training, given);
  const auto* path = std::get_if<std::string>(&source);
  Ratings ratings = path != nullptr
                        ? Ratings::load(context, *path, reading)
                        : Ratings::from(RatingTable::of(context, *std::get<1>(source)), reading);
  if (!reading.values) context.publish(event::Notice{describe_values(ratings.summary())});
  return ratings;
}

Model fit(Application& application, const Source& source, const RatingOptions& reading,
          const std::string& folder, const TrainOptions& options) {
  return application.run([&](Context& context) {
    return train(load(context, source, reading, options), folder, options);
  });
}

std::pair<Model, std::vector<Trial>> search(Application& application, const Source& source,
                                            const RatingOptions& reading, const std::string& folder,
                                            const TuneOptions& options) {
  auto [model, trials] = application.run([&](Context& context) {
    return tune(load(context, source, reading, options.train), folder, options);
  });
  return {std::move(model), std::move(trials)};
}

Evaluation judge(Application& application, const Model& model, const Source& source,
                 const RatingColumns& columns, std::uint32_t count,
                 std::optional<double> relevant_from) {
  const EvaluateOptions options{count, relevant_from, columns};
  return application.run([&](Context& context) {
    const auto* path = std::get_if<std::string>(&source);
    return path != nullptr
               ? evaluate(context, model, *path, options)
               : evaluate(model, RatingTable::of(context, *std::get<1>(source)), options);
  });
}

float value_of(const Prediction& prediction) { return prediction.value; }

NumpyArray<float> predict_file(Application& application, const Model& model,
                               const std::string& path, const RatingColumns& columns) {
  return to_numpy(application.run([&](Context& context) {
    return predict(context, model, path, columns).map(fn<value_of>).collect();
  }));
}

RankedLists rank_rows(Application& application, const Model& model, ListKind kind,
                      const ModelRows& rows, std::size_t count, const ItemFilter& filter) {
  return application.run([&](Context& context) {
    return rank(context, model, kind, {rows.data(), rows.data() + rows.size()}, count, filter);
  });
}

/// Stays in C++, where a vector would become a list.
struct Histories {
  std::vector<History> all;

  static Histories in_memory(const RatingArrays& arrays, const std::optional<IdColumn>& users) {
    const nb::gil_scoped_release release;
    return {histories_in(arrays, users.transform(spelled_ids))};
  }

  static Histories read(Application& application, const Model& model, const std::string& path,
                        const RatingColumns& columns, const std::optional<IdColumn>& users) {
    return {application.run([&](Context& context) {
      const auto histories = read_histories(context, model, path, columns);
      return users ? histories_of(histories, spelled_ids(*users)) : histories.collect();
    })};
  }

  [[nodiscard]] nb::object users() const {
    IdList ids;
    for (const History& history : all) ids.push_back(history.user.view());
    return ids_to_python(std::move(ids));
  }

  /// With no application, on the calling thread.
  RankedLists recommend(Application* application, const Model& model, std::size_t count,
                        const ItemFilter& filter) const {
    if (application != nullptr) {
      return application->run(
          [&](Context& context) { return rank(context, model, all, count, filter); });
    }
    const nb::gil_scoped_release release;
    return rank(model, all, count, filter);
  }
};

}  // namespace

void bind_ml_jobs(nb::module_& module) {
  nb::class_<RatingArrays>(module, "RatingArrays")
      .def("__init__", make_arrays, "users"_a, "items"_a, "values"_a.none(), "heading"_a);
  nb::class_<Histories>(module, "Histories")
      .def_static("in_memory", &Histories::in_memory, "arrays"_a, "users"_a.none())
      .def_static("read", &Histories::read, "application"_a, "model"_a, "path"_a, "columns"_a,
                  "users"_a.none())
      .def("__len__", [](const Histories& histories) { return histories.all.size(); })
      .def("first", [](const Histories& histories) { return histories.all.at(0); })
      .def("users", &Histories::users)
      .def("recommend", &Histories::recommend, "application"_a.none(), "model"_a, "count"_a,
           "filter"_a);
  module.def("find_columns", find_columns, "headings"_a, "cells"_a, "columns"_a);
  module.def("check_training", check_training, "folder"_a, "options"_a, ReleaseGil());
  module.def("check_tuning", check_tuning, "folder"_a, "options"_a, ReleaseGil());
  module.def("fit", fit, "application"_a, "source"_a, "reading"_a, "folder"_a, "options"_a);
  module.def("tune", search, "application"_a, "source"_a, "reading"_a, "folder"_a, "options"_a);
  module.def("evaluate", judge, "application"_a, "model"_a, "source"_a, "columns"_a, "count"_a,
             "relevant_from"_a.none());
  module.def("predict", predict_file, "application"_a, "model"_a, "path"_a, "columns"_a);
  module.def("rank", rank_rows, "application"_a, "model"_a, "kind"_a, "rows"_a, "count"_a,
             "filter"_a);
}

}  // namespace hibana::python
