#pragma once

#include <memory>
#include <typeinfo>
#include <utility>

#include "hibana/serial/codec.hpp"

namespace hibana::detail {

class ParcelContent {
 public:
  using Pointer = std::shared_ptr<ParcelContent>;
  using Decode = Pointer (*)(Reader&);

  virtual ~ParcelContent() = default;
  virtual void write(Writer& out) const = 0;
  /// The content as an object. Bytes that came from another process are decoded, once.
  virtual Pointer open(const Pointer& self, Decode decode) = 0;
  /// The same for a caller that will move from the object, which nothing else may then read.
  virtual Pointer give_up(const Pointer& self, Decode decode) { return open(self, decode); }
};

template <class T>
struct HeldValue final : ParcelContent {
  explicit HeldValue(T&& held) : value(std::move(held)) {}
  void write(Writer& out) const override { hibana::encode(out, value); }
  Pointer open(const Pointer& self, Decode /*decode*/) override { return self; }
  static Pointer read(Reader& in) { return std::make_shared<HeldValue>(hibana::decode<T>(in)); }

  T value;
};

[[noreturn]] void throw_wrong_parcel();

/// A value of any type on its way somewhere: a block, a message or a result. Inside a process it
/// changes hands by pointer. It is encoded only if it leaves, and decoded only if it is opened.
class Parcel {
 public:
  Parcel() = default;
  explicit Parcel(ParcelContent::Pointer content) : content_(std::move(content)) {}

  template <class T>
  static Parcel of(T value) {
    return Parcel(std::make_shared<HeldValue<T>>(std::move(value)));
  }

  template <class T>
  [[nodiscard]] std::shared_ptr<const T> share() const {
    auto held = open<T>(&ParcelContent::open);
    const T* value = &static_cast<HeldValue<T>&>(*held).value;
    return {std::move(held), value};
  }

  /// Moves the value out. Only for a parcel with one addressee.
  template <class T>
  T take() && {
    const auto held = open<T>(&ParcelContent::give_up);
    content_.reset();
    return std::move(static_cast<HeldValue<T>&>(*held).value);
  }

  explicit operator bool() const { return content_ != nullptr; }
  [[nodiscard]] const ParcelContent::Pointer& content() const { return content_; }

 private:
  template <class T>
  [[nodiscard]] ParcelContent::Pointer open(decltype(&ParcelContent::open) how) const {
    if (!content_) throw_wrong_parcel();
    auto held = (*content_.*how)(content_, &HeldValue<T>::read);
    const ParcelContent& content = *held;
    if (typeid(content) != typeid(HeldValue<T>)) throw_wrong_parcel();
    return held;
  }

  ParcelContent::Pointer content_;
};

}  // namespace hibana::detail

template <>
struct hibana::Codec<hibana::detail::Parcel> {
  static void encode(Writer& out, const detail::Parcel& parcel);
  static detail::Parcel decode(Reader& in);
};
