#include "engine/errors.hpp"

#include <exception>

#include "hibana/errors.hpp"

namespace nb = nanobind;

namespace hibana::python {
namespace {

void raise(const char* kind, const auto&... arguments) {
  const nb::object type = nb::module_::import_("hibana.errors").attr(kind);
  PyErr_SetObject(type.ptr(), type(arguments...).ptr());
}

}  // namespace

nb::object readable(std::string_view message) {
  return nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "backslashreplace"));
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      raise("InputError", readable(error.what()));
    } catch (const TaskError& error) {
      raise("TaskError", readable(error.what()), readable(error.type_name()), error.partition());
    } catch (const Cancelled& error) {
      raise("CancelledError", readable(error.what()));
    } catch (const JobError& error) {
      raise("JobError", readable(error.what()));
    } catch (const Error& error) {
      raise("HibanaError", readable(error.what()));
    }
  });
}

}  // namespace hibana::python
