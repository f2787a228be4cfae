// The entry to `hibana._native.ml`, and the plain structs of options and results.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "hibana/ml/evaluate.hpp"
#include "hibana/ml/tune.hpp"
#include "ml/parts.hpp"

namespace hibana::python {
namespace {

namespace nb = nanobind;
using namespace ml;

void bind_choices(nb::module_& module) {
  nb::enum_<Method>(module, "Method")
      .value("implicit", Method::implicit_als)
      .value("explicit", Method::explicit_als);
  nb::enum_<Confidence>(module, "Confidence")
      .value("damped", Confidence::damped)
      .value("linear", Confidence::linear);
  nb::enum_<Values>(module, "Values")
      .value("ratings", Values::ratings)
      .value("counts", Values::counts);
  nb::enum_<Duplicates>(module, "Duplicates")
      .value("last", Duplicates::last)
      .value("mean", Duplicates::mean)
      .value("sum", Duplicates::sum);
}

template <auto Field, class Value>
void set_table_option(RatingColumns& columns, const Value& value) {
  columns.table.*Field = value;
}

void bind_options(nb::module_& module) {
  nb::class_<RatingColumns>(module, "RatingColumns")
      .def(nb::init<>())
      .def_rw("user_column", &RatingColumns::user)
      .def_rw("item_column", &RatingColumns::item)
      .def_rw("value_column", &RatingColumns::value)
      .def("set_encoding", set_table_option<&TableOptions::encoding, std::string>, nb::arg("name"))
      .def("set_rejects", set_table_option<&TableOptions::rejects, std::string>, nb::arg("path"))
      .def("set_header", set_table_option<&TableOptions::header, bool>, nb::arg("present"))
      .def("set_backslash_escapes", set_table_option<&TableOptions::backslash_escapes, bool>,
           nb::arg("escapes"))
      .def(
          "set_separator",
          [](RatingColumns& self, const std::string& mark) {
            self.table.separator = separator_named(mark);
          },
          nb::arg("mark"))
      .def(
          "set_decimal",
          [](RatingColumns& self, const std::string& mark) {
            self.table.decimal = decimal_mark_named(mark);
          },
          nb::arg("mark"));
  nb::class_<RatingOptions>(module, "RatingOptions")
      .def(nb::init<>())
      .def_rw("values", &RatingOptions::values)
      .def_rw("duplicates", &RatingOptions::duplicates)
      .def_rw("columns", &RatingOptions::columns);
  nb::class_<TrainOptions>(module, "TrainOptions")
      .def(nb::init<>())
      .def_rw("only", &TrainOptions::only)
      .def_rw("rank", &TrainOptions::rank)
      .def_rw("iterations", &TrainOptions::iterations)
      .def_rw("lambda_", &TrainOptions::lambda)
      .def_rw("lambda_exponent", &TrainOptions::lambda_exponent)
      .def_rw("alpha", &TrainOptions::alpha)
      .def_rw("confidence", &TrainOptions::confidence)
      .def_rw("solver_steps", &TrainOptions::solver_steps)
      .def_rw("seed", &TrainOptions::seed)
      .def_rw("overwrite", &TrainOptions::overwrite)
      .def_rw("nonnegative", &TrainOptions::nonnegative)
      .def_rw("validation", &TrainOptions::validation)
      .def(
          "set_warm_start",
          [](TrainOptions& self, const std::string& folder) { self.warm_start = folder; },
          nb::arg("folder"))
      .def_rw("resume", &TrainOptions::resume)
      .def_rw("biases", &TrainOptions::biases);
  nb::class_<TuneOptions>(module, "TuneOptions")
      .def(nb::init<>())
      .def_rw("train", &TuneOptions::train)
      .def_rw("rank", &TuneOptions::ranks)
      .def_rw("lambda_", &TuneOptions::lambdas)
      .def_rw("alpha", &TuneOptions::alphas);
}

void bind_results(nb::module_& module) {
  nb::class_<RatingSummary>(module, "Summary")
      .def_ro("users", &RatingSummary::users)
      .def_ro("items", &RatingSummary::items)
      .def_ro("ratings", &RatingSummary::ratings)
      .def_ro("repeats", &RatingSummary::repeats)
      .def_ro("values", &RatingSummary::values)
      .def_ro("duplicates", &RatingSummary::duplicates)
      .def_ro("lowest", &RatingSummary::lowest)
      .def_ro("highest", &RatingSummary::highest)
      .def_ro("mean", &RatingSummary::mean)
      .def_ro("deviation", &RatingSummary::deviation);
  nb::class_<Fit>(module, "Fit")
      .def_ro("method", &Fit::method)
      .def_ro("rank", &Fit::rank)
      .def_ro("iterations", &Fit::iterations)
      .def_ro("solver_steps", &Fit::solver_steps)
      .def_ro("lambda_", &Fit::lambda)
      .def_ro("lambda_exponent", &Fit::lambda_exponent)
      .def_ro("alpha", &Fit::alpha)
      .def_ro("confidence", &Fit::confidence)
      .def_ro("seed", &Fit::seed)
      .def_ro("nonnegative", &Fit::nonnegative)
      .def_ro("biases", &Fit::biases)
      .def_ro("losses", &Fit::losses);
  nb::class_<Trial>(module, "Trial")
      .def_ro("fit", &Trial::fit)
      .def_prop_ro("metric", [](const Trial& trial) { return metric_of(trial.fit.method); })
      .def_ro("score", &Trial::score)
      .def_ro("chosen", &Trial::chosen);
  nb::class_<Metric>(module, "Metric")
      .def_ro("value", &Metric::value)
      .def_ro("baseline", &Metric::baseline);
  nb::class_<RatingErrors>(module, "RatingErrors")
      .def_ro("rmse", &RatingErrors::rmse)
      .def_ro("mae", &RatingErrors::mae);
  nb::class_<RankingQuality>(module, "RankingQuality")
      .def_ro("precision", &RankingQuality::precision)
      .def_ro("recall", &RankingQuality::recall)
      .def_ro("ndcg", &RankingQuality::ndcg)
      .def_ro("map", &RankingQuality::map)
      .def_ro("coverage", &RankingQuality::coverage);
  nb::class_<Evaluation>(module, "Evaluation")
      .def_ro("rows", &Evaluation::rows)
      .def_ro("cold_rows", &Evaluation::cold_rows)
      .def_ro("errors", &Evaluation::errors)
      .def_ro("ranking", &Evaluation::ranking);
}

}  // namespace

void bind_ml(nb::module_ module) {
  bind_choices(module);
  bind_options(module);
  bind_results(module);
  bind_lists(module);
  bind_model(module);
  bind_ml_jobs(module);
}

}  // namespace hibana::python
