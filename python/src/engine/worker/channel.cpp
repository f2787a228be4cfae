// A worker's end of its socket. It keeps the GIL from a request to its answer, so that a user's
// threads cannot come between the two.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ranges>
#include <thread>

#include "engine/bindings.hpp"
#include "engine/elements/checked.hpp"
#include "engine/elements/decoder.hpp"
#include "engine/elements/encoder.hpp"
#include "engine/elements/key_hash.hpp"
#include "engine/wire.hpp"
#include "engine/worker/pair.hpp"
#include "hibana/io/file_system.hpp"
#include "hibana/serial/hash.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace hibana::python {
namespace {

using Kind = Message::Kind;

[[noreturn]] void end_this_group() {
  if (getpgrp() == getpid()) kill(0, SIGKILL);
  _exit(0);
}

/// Whatever the user's function is doing, a worker does not outlive its executor. The socket alone
/// would not tell, if a fork of the executor had a copy.
void follow_executor(int socket) {
  const auto parent = static_cast<int>(syscall(SYS_pidfd_open, getppid(), 0));
  std::thread([=] {
    std::array<pollfd, 2> signs{{{socket, POLLRDHUP, 0}, {parent, POLLIN, 0}}};
    TEMP_FAILURE_RETRY(poll(signs.data(), signs.size(), -1));
    end_this_group();
  }).detach();
}

class Channel {
 public:
  Channel(int socket, nb::callable pickle) : wire_(socket), pickle_(std::move(pickle)) {
    follow_executor(socket);
    const auto words = wire_.receive_bytes(wire_.receive()) | std::views::split('\0') |
                       std::ranges::to<std::vector<std::string>>();
    StorageSettings settings;
    for (std::size_t i = 0; i + 1 < words.size(); i += 2) settings[words[i]] = words[i + 1];
    storage_ = use_storage_settings(std::move(settings));
  }

  std::tuple<int, std::int64_t, nb::bytes, std::vector<std::int64_t>> next_task() {
    std::vector<std::int64_t> forgotten;
    Message head;
    std::string program;
    {
      const nb::gil_scoped_release released;
      while ((head = wire_.receive()).kind == Kind::forget) forgotten.push_back(head.value);
      program = wire_.receive_bytes(head);
    }
    pages_ = 0;
    memory_ = head.value;
    return {head.index, head.value, nb::bytes(program.data(), program.size()), forgotten};
  }

  std::optional<nb::iterator> ask(Kind what, std::int64_t value = 0, bool keep = false) {
    wire_.send({.kind = what, .index = keep ? 1 : 0, .value = value});
    const Message head = wire_.receive();
    if (head.kind == Kind::end_of_input) return std::nullopt;
    const auto size = static_cast<Py_ssize_t>(head.size);
    auto chunk = nb::borrow<nb::bytearray>(checked(PyByteArray_FromStringAndSize(nullptr, size)));
    wire_.receive({PyByteArray_AS_STRING(chunk.ptr()), head.size});
    return elements_of(std::move(chunk));
  }

  void write(const nb::iterable& elements, int targets, nb::handle place) {
    deal(elements, targets, place, 0, [&](int target, std::int64_t count, Parts parts) {
      wire_.send({.kind = Kind::output, .index = target, .value = count}, parts);
    });
  }

  std::vector<std::vector<std::int64_t>> store(const nb::iterable& elements, int targets,
                                               std::uint64_t salt) {
    std::vector<std::vector<std::int64_t>> pages(std::max(targets, 1));
    deal(elements, targets, nb::none(), salt, [&](int target, std::int64_t /*count*/, Parts parts) {
      wire_.send({.kind = Kind::store}, parts);
      pages[target].push_back(pages_++);
    });
    return pages;
  }

  void tell(Kind what, const nb::bytes& bytes, std::int64_t value = 0) const {
    wire_.send({.kind = what, .value = value}, std::string_view(bytes.c_str(), bytes.size()));
  }

  [[nodiscard]] nb::bytes ask_for_path(Kind what, const nb::bytes& path,
                                       std::uint64_t identity = 0) const {
    tell(what, path, static_cast<std::int64_t>(identity));
    const std::string here = wire_.receive_bytes(wire_.receive());
    return nb::bytes(here.data(), here.size());
  }

  bool unbatched = false;

 private:
  /// With no `targets`, all elements go one way. With no `place`, they are pairs and go by key.
  void deal(nb::handle elements, int targets, nb::handle place, std::uint64_t salt,
            Encoder::Emit emit) {
    const int ways = std::max(targets, 1);
    const auto most_bytes = std::clamp<std::size_t>(memory_ / 8 / ways, 1024, chunk_bytes);
    Encoder encoder(ways, most_bytes, pickle_, emit);
    if (unbatched) encoder.pickle_singly();
    const nb::iterator iterator = nb::iter(elements);
    while (nb::object element = nb::steal(PyIter_Next(iterator.ptr()))) {
      std::int64_t number = 0;
      if (!place.is_none()) {
        number = PyLong_AsLongLong(checked(PyObject_CallOneArg(place.ptr(), element.ptr())).ptr());
        if (number == -1 && PyErr_Occurred() != nullptr) break;
      } else if (targets > 0) {
        element = as_pair(std::move(element));
        number = portable_hash(PyTuple_GET_ITEM(element.ptr(), 0));
        if (salt != 0) number = static_cast<std::int64_t>(mix(number + mix(salt)));
      }
      const int target = ways == 1 ? 0 : static_cast<int>(number % ways);
      encoder.add(target < 0 ? target + ways : target, element.ptr());
    }
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
    encoder.finish();
  }

  Wire wire_;
  nb::callable pickle_;
  std::shared_ptr<void> storage_;
  std::int64_t pages_ = 0;
  std::size_t memory_ = 0;
};

}  // namespace

void bind_channel(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Hangup&) {
      end_this_group();
    }
  });
  nb::class_<Channel>(module, "Channel")
      .def(nb::init<int, nb::callable>(), "socket"_a, "pickle"_a)
      .def_rw("unbatched", &Channel::unbatched, "Whether each element is pickled as it comes.")
      .def("next_task", &Channel::next_task,
           "The partition, its working memory, the program, and the broadcasts that are gone.")
      .def(
          "read", [](Channel& self) { return self.ask(Kind::read); },
          "The next chunk's elements, or None at the end of each parent.")
      .def(
          "fetch", [](Channel& self, std::int64_t id) { return self.ask(Kind::fetch, id).value(); },
          "broadcast"_a)
      .def(
          "load",
          [](Channel& self, std::int64_t page, bool keep) {
            return self.ask(Kind::load, page, keep).value();
          },
          "page"_a, "keep"_a)
      .def(
          "local_copy",
          [](Channel& self, const nb::bytes& path) { return self.ask_for_path(Kind::copy, path); },
          "path"_a)
      .def(
          "borrow",
          [](Channel& self, const nb::bytes& folder, std::uint64_t identity) {
            return self.ask_for_path(Kind::borrowed, folder, identity);
          },
          "folder"_a, "identity"_a)
      .def("store", &Channel::store, "elements"_a, "targets"_a = 0, "salt"_a = 0,
           "Makes pages, which the executor may move to disk. Gives those of each target.")
      .def("write", &Channel::write, "elements"_a, "targets"_a = 0, "place"_a = nb::none())
      .def(
          "write_bytes",
          [](Channel& self, const nb::bytes& bytes) { self.tell(Kind::output, bytes); }, "data"_a)
      .def(
          "finish",
          [](Channel& self, const nb::bytes& tallies) { self.tell(Kind::finished, tallies); },
          "tallies"_a)
      .def(
          "refuse",
          [](Channel& self, const nb::bytes& message) { self.tell(Kind::refused, message); },
          "message"_a)
      .def(
          "fail",
          [](Channel& self, const nb::bytes& type, const nb::bytes& account) {
            self.tell(Kind::failed, nb::cast<nb::bytes>(type + account),
                      static_cast<std::int64_t>(type.size()));
          },
          "type_name"_a, "account"_a);
  bind_combiner(module);
  bind_decoder(module);
  bind_sorted(module);
  module.def("as_pair", as_pair, "element"_a.none(),
             nb::sig("def as_pair(element: object) -> tuple"));
  module.def("not_a_pair", not_a_pair, "element"_a.none(),
             nb::sig("def not_a_pair(element: object) -> TypeError"));
  module.def("portable_hash", portable_hash, "key"_a.none());
}

}  // namespace hibana::python
