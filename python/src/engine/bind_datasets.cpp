#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <ranges>

#include "engine/application_state.hpp"
#include "engine/bindings.hpp"
#include "engine/elements/decoder.hpp"
#include "engine/elements/encoder.hpp"
#include "engine/lineage.hpp"
#include "hibana/operators/actions.hpp"
#include "hibana/operators/checkpoint.hpp"
#include "hibana/operators/combining.hpp"
#include "hibana/plan/lineage_steps.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace hibana::python {
namespace {

using namespace detail;
using Engine = std::shared_ptr<Application>;

struct Handle {
  Engine engine;
  NodePointer node;
  std::optional<Tallies> tallies;

  /// The dataset that `make(context)` gives.
  static Handle of(const Engine& engine, auto make) { return {engine, engine->run(make), {}}; }

  auto run(auto work) const {
    return engine->run([&](Context& /*context*/) { return work(); });
  }
  Handle then(auto make) const { return {engine, run(make), {}}; }
};

/// In the form that the page's view of a lineage takes.
nb::list lineage_of(Handle& self) {
  constexpr std::array kinds{"narrow", "shuffle", "loop", "action"};
  nb::list steps;
  for (const event::LineageStep& step : self.run([&] { return lineage_steps(*self.node); })) {
    nb::dict fields;
    fields["dataset"] = step.dataset;
    fields["name"] = step.name;
    fields["kind"] = kinds.at(std::to_underlying(step.kind));
    fields["partitions"] = step.partitions;
    fields["parents"] = step.parents;
    fields["cached"] = step.cached;
    steps.append(fields);
  }
  return steps;
}

/// Outlives its step, without keeping it.
struct TallyReader {
  std::weak_ptr<Node> node;
  Tallies tallies;
};

std::vector<NodePointer> nodes_of(const std::vector<Handle>& datasets) {
  return datasets | std::views::transform(&Handle::node) | std::ranges::to<std::vector>();
}

std::vector<std::string> joined(std::vector<std::string> all, std::vector<std::string> more) {
  all.append_range(more | std::views::as_rvalue);
  return all;
}

Handle from_slices(const Engine& engine, const nb::iterable& slices, const nb::callable& pickle) {
  std::vector<std::vector<Chunk>> partitions;
  for (const nb::handle slice : slices) partitions.push_back(encode_all(slice, pickle));
  return Handle::of(engine,
                    [&](Context& context) { return parallelize(context, std::move(partitions)); });
}

template <auto Read>
Handle from_files(const Engine& engine, const std::string& path, int partitions, bool text) {
  return Handle::of(engine, [&](Context& context) {
    return Read(context, path, partitions, text ? Tag::text : Tag::bytes);
  });
}

Handle from_program(const Engine& engine, std::string name, const nb::bytes& program,
                    int partitions, const std::vector<Handle>& parents, bool product,
                    std::vector<Broadcast<SharedValue>> broadcasts, bool tallied) {
  PythonStep step{.workers = {engine->state().workers},
                  .name = std::move(name),
                  .program = broadcast_of(std::string(program.c_str(), program.size())),
                  .parents = static_cast<int>(parents.size()),
                  .broadcasts = std::move(broadcasts)};
  return engine->run([&](Context& context) {
    if (tallied) step.tallies.emplace(context, std::vector<std::string>(), fn<joined>);
    return Handle{engine, python_node(context, step, partitions, nodes_of(parents), product),
                  step.tallies};
  });
}

nb::list collect(const Handle& self, const std::string& name, const std::vector<int>& partitions) {
  nb::list elements;
  for (Parcel& page : self.run([&] { return gather_chunks(self.node, name, partitions); })) {
    const auto chunks = std::exchange(page, {}).share<Block<Chunk>>();
    for (const Chunk& chunk : *chunks) decode_chunk(chunk.bytes, elements);
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  return elements;
}

void persist(const Handle& self, bool memory, bool disk, bool replicated) {
  StorageLevel level{.replicated = replicated};
  if (!disk) level.medium = StorageLevel::Medium::memory;
  if (!memory) level.medium = StorageLevel::Medium::disk;
  self.run([&] { set_caching(*self.node, Caching{level, chunk_paging()}); });
}

void share(Broadcast<SharedValue>* self, nb::handle value, const nb::callable& pickle) {
  static std::atomic<std::int64_t> last_id = 0;
  auto chunks = encode_all(nb::make_tuple(value), pickle);
  auto bytes = std::make_shared<const std::string>(std::move(chunks.front().bytes));
  new (self) Broadcast<SharedValue>(broadcast_of(SharedValue{++last_id, std::move(bytes)}));
}

void bind_sources(nb::class_<Handle>& dataset) {
  dataset.def_static("of_slices", from_slices, "application"_a, "slices"_a, "pickle"_a)
      .def_static("of_lines", from_files<text_lines>, "application"_a, "path"_a, "partitions"_a,
                  "text"_a)
      .def_static("of_files", from_files<whole_texts>, "application"_a, "path"_a, "partitions"_a,
                  "text"_a)
      .def_static("of_program", from_program, "application"_a, "name"_a, "program"_a,
                  "partitions"_a, "parents"_a, "product"_a, "broadcasts"_a, "tallied"_a)
      .def_static(
          "union",
          [](const std::vector<Handle>& all, bool aligned) {
            return all.at(0).then(
                [&] { return concatenate(nodes_of(all), aligned ? Parcel::of(true) : Parcel()); });
          },
          "datasets"_a, "aligned"_a);
}

void bind_methods(nb::class_<Handle>& dataset) {
  using Name = const std::string&;
  dataset.def_prop_ro("partitions", [](Handle& self) { return partitions_of(*self.node); })
      .def_prop_ro("tallies",
                   [](Handle& self) {
                     return self.tallies.transform(
                         [&](const Tallies& tallies) { return TallyReader{self.node, tallies}; });
                   })
      .def(
          "shuffle",
          [](Handle& self, Name name, int partitions) {
            return self.then([&] { return shuffle_chunks(self.node, name, partitions); });
          },
          "name"_a, "partitions"_a)
      .def(
          "coalesce",
          [](Handle& self, int partitions) {
            return self.then([&] { return coalesce(self.node, partitions); });
          },
          "partitions"_a)
      .def("persist", persist, "memory"_a, "disk"_a, "replicated"_a)
      .def("unpersist",
           [](Handle& self) { self.run([&] { set_caching(*self.node, std::nullopt); }); })
      .def(
          "checkpoint",
          [](Handle& self, Name folder) {
            return self.run([&] { return checkpoint_in(folder, self.node, chunk_paging()); });
          },
          "folder"_a)
      .def(
          "set_name",
          [](Handle& self, Name name) { self.run([&] { set_name(*self.node, name); }); }, "name"_a)
      .def("explain", [](Handle& self) { return self.run([&] { return explain(*self.node); }); })
      .def("lineage", lineage_of)
      .def("collect", collect, "name"_a, "partitions"_a)
      .def("count",
           [](Handle& self) { return self.run([&] { return count_in_chunks(self.node); }); })
      .def(
          "estimate_distinct",
          [](Handle& self, double error) {
            return self.run([&] { return estimate_distinct_hashes(self.node, error); });
          },
          "relative_error"_a)
      .def(
          "save",
          [](Handle& self, Name name, Name folder) {
            self.run([&] { save_chunks(self.node, name, folder); });
          },
          "name"_a, "folder"_a);
}

}  // namespace

void bind_datasets(nb::module_& module) {
  nb::class_<Broadcast<SharedValue>>(module, "SharedValue")
      .def("__init__", share, "value"_a.none(), "pickle"_a)
      .def_prop_ro("id", [](const Broadcast<SharedValue>& self) { return self->id; });
  nb::class_<TallyReader>(module, "Tallies")
      .def_prop_ro("final", [](const TallyReader& self) { return self.node.expired(); })
      .def("read", [](const TallyReader& self) {
        std::vector<nb::bytes> all;
        for (const auto& tally : self.tallies.value()) all.emplace_back(tally.data(), tally.size());
        return all;
      });
  nb::class_<Handle> dataset(module, "Dataset");
  bind_sources(dataset);
  bind_methods(dataset);
}

}  // namespace hibana::python
