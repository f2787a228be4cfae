// A state for each key, as a dict would hold them. Once a dict outgrows the cache, each pair waits
// for memory four times: for the slot, the entry, the key and the state. This table looks ahead
// over a batch of pairs and fetches all of those side by side.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/bindings.hpp"
#include "engine/worker/pair.hpp"
#include "hibana/serial/hash.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace hibana::python {
namespace {

class Combiner {
 public:
  Combiner(nb::object create, nb::object add) : create_(std::move(create)), add_(std::move(add)) {}

  bool absorb(const nb::iterator& pairs, std::size_t most) {
    std::array<Arrival, longest_batch> batch;
    while (most > 0) {
      const bool cached = entries_.size() < most_cached;
      const auto wanted = std::span(batch).first(cached ? 1 : std::min(most, batch.size()));
      const auto [count, ended] = pull(pairs, wanted);
      const auto arrived = wanted.first(count);
      if (!cached) fetch_ahead(arrived);
      for (Arrival& arrival : arrived) add(std::exchange(arrival.pair, {}), arrival.hash);
      if (ended) return false;
      most -= arrived.size();
    }
    return true;
  }

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  [[nodiscard]] nb::list sample(std::size_t most) const {
    nb::list pairs;
    for (std::size_t i = 0; i < entries_.size(); i += entries_.size() / most + 1) {
      pairs.append(nb::make_tuple(entries_[i].key, entries_[i].state));
    }
    return pairs;
  }

  nb::list drain() {
    constexpr std::size_t most = 256;
    constexpr std::size_t ahead = 8;
    nb::list pairs;
    for (const auto end = std::min(drained_ + most, entries_.size()); drained_ < end; ++drained_) {
      fetch_objects(entries_[std::min(drained_ + ahead, entries_.size() - 1)]);
      Entry& entry = entries_[drained_];
      pairs.append(nb::make_tuple(std::exchange(entry.key, {}), std::exchange(entry.state, {})));
    }
    return pairs;
  }

 private:
  static constexpr std::size_t longest_batch = 32;
  static constexpr std::size_t most_cached = 2048;

  struct Entry {
    nb::object key;
    nb::object state;
  };
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t entry = 0;  ///< From 1.
  };
  struct Arrival {
    nb::object pair;
    std::uint32_t hash = 0;
  };

  static bool is_fixed(PyObject* value, int depth = 0) {
    if (PyTuple_CheckExact(value)) {
      const std::span fields(PySequence_Fast_ITEMS(value), PyTuple_GET_SIZE(value));
      return depth < 3 &&
             std::ranges::all_of(fields, [&](PyObject* x) { return is_fixed(x, depth + 1); });
    }
    return PyLong_CheckExact(value) || PyFloat_CheckExact(value) || PyUnicode_CheckExact(value) ||
           PyBytes_CheckExact(value) || value == Py_None || PyBool_Check(value);
  }

  /// How many came, and whether the pairs have ended. It does not look past a value that the
  /// function which makes the next could change.
  std::pair<std::size_t, bool> pull(const nb::iterator& pairs, std::span<Arrival> batch) {
    for (std::size_t count = 0; Arrival& arrival : batch) {
      nb::object element = nb::steal(PyIter_Next(pairs.ptr()));
      if (!element.is_valid()) {
        if (PyErr_Occurred() != nullptr) throw nb::python_error();
        return {count, true};
      }
      arrival.pair = as_pair(std::move(element));
      const Py_hash_t hash = PyObject_Hash(PyTuple_GET_ITEM(arrival.pair.ptr(), 0));
      if (hash == -1) throw nb::python_error();
      arrival.hash = static_cast<std::uint32_t>(mix(hash));
      __builtin_prefetch(&slots_[arrival.hash & mask()]);
      if (++count < batch.size() && !is_fixed(PyTuple_GET_ITEM(arrival.pair.ptr(), 1))) {
        return {count, false};
      }
    }
    return {batch.size(), false};
  }

  [[nodiscard]] std::size_t mask() const { return slots_.size() - 1; }

  /// From `at` on, the first slot that is free or has this hash.
  [[nodiscard]] std::size_t probe(std::size_t at, std::uint32_t hash) const {
    for (at &= mask(); slots_[at].entry != 0 && slots_[at].hash != hash;) at = (at + 1) & mask();
    return at;
  }

  static void fetch_objects(const Entry& entry) {
    __builtin_prefetch(entry.key.ptr());
    __builtin_prefetch(entry.state.ptr());
  }

  void fetch_ahead(std::span<const Arrival> batch) const {
    std::array<const Entry*, longest_batch> likely{};
    std::size_t count = 0;
    for (const Arrival& arrival : batch) {
      const Slot slot = slots_[probe(arrival.hash, arrival.hash)];
      if (slot.entry != 0) __builtin_prefetch(likely[count++] = &entries_[slot.entry - 1]);
    }
    for (const Entry* entry : std::span(likely).first(count)) fetch_objects(*entry);
  }

  void add(const nb::object& pair, std::uint32_t hash) {
    PyObject* key = PyTuple_GET_ITEM(pair.ptr(), 0);
    PyObject* value = PyTuple_GET_ITEM(pair.ptr(), 1);
    std::size_t at = probe(hash, hash);
    for (; slots_[at].entry != 0; at = probe(at + 1, hash)) {
      Entry& entry = entries_[slots_[at].entry - 1];
      const int same = PyObject_RichCompareBool(entry.key.ptr(), key, Py_EQ);
      if (same < 0) throw nb::python_error();
      if (same == 0) continue;
      const std::array arguments{entry.state.ptr(), value};
      entry.state = checked(PyObject_Vectorcall(add_.ptr(), arguments.data(), 2, nullptr));
      return;
    }
    entries_.emplace_back(
        nb::borrow(key),
        create_.is_none() ? nb::borrow(value) : checked(PyObject_CallOneArg(create_.ptr(), value)));
    slots_[at] = {hash, static_cast<std::uint32_t>(entries_.size())};
    if (2 * entries_.size() > slots_.size()) grow();
  }

  void grow() {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.entry == 0) continue;
      std::size_t at = slot.hash & mask();
      while (slots_[at].entry != 0) at = (at + 1) & mask();
      slots_[at] = slot;
    }
  }

  nb::object create_;
  nb::object add_;
  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::vector<Entry> entries_;
  std::size_t drained_ = 0;
};

}  // namespace

void bind_combiner(nb::module_& module) {
  nb::class_<Combiner>(module, "Combiner")
      .def(nb::init<nb::object, nb::object>(), "create"_a.none(), "add"_a,
           "A key's first value becomes `create(value)`, or with None stays as it is.")
      .def("absorb", &Combiner::absorb, "pairs"_a, "most"_a, "False once the pairs have ended.")
      .def("__len__", &Combiner::size)
      .def("sample", &Combiner::sample, "most"_a)
      .def("drain", &Combiner::drain,
           "Gives up some pairs, in order of arrival; at the end, none. No other call may follow.");
}

}  // namespace hibana::python
