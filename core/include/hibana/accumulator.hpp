#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "hibana/serial/closure.hpp"
#include "hibana/serial/parcel.hpp"

namespace hibana {

class Context;

namespace detail {

/// The driver's record of what each partition added to one accumulator.
class Ledger;
/// Adds the second value to the first or, if that is empty, copies it there.
using AddParcels = std::function<void(Parcel&, const Parcel&)>;

std::pair<std::uint64_t, std::shared_ptr<Ledger>> open_ledger(Context& context, Parcel start,
                                                              AddParcels add);
/// These two are a `JobError` anywhere but on the driver.
Parcel ledger_total(Ledger* ledger);
void add_to_ledger(Ledger* ledger, const Parcel& value);

/// What the operator that is running on this thread has added so far; null outside a task.
Parcel* running_tally(std::uint64_t accumulator);

}  // namespace detail

/// A total that tasks add to and the driver reads. Make it with `Context::accumulator` and pass it
/// as a trailing argument. Each partition of each operator counts once, however often it runs.
template <class T>
class Accumulator {
 public:
  template <class F>
  Accumulator(Context& context, T start, F combine) : combine_(Combine::bind(combine)) {
    const auto add = [combine](detail::Parcel& total, const detail::Parcel& part) {
      T value = *part.share<T>();
      if (total) value = combine(std::move(total).take<T>(), std::move(value));
      total = detail::Parcel::of(std::move(value));
    };
    std::tie(id_, ledger_) =
        detail::open_ledger(context, detail::Parcel::of(std::move(start)), add);
  }

  void add(T value) const {
    detail::Parcel* tally = detail::running_tally(id_);
    if (tally == nullptr) {
      detail::add_to_ledger(ledger_.get(), detail::Parcel::of(std::move(value)));
    } else if (*tally) {
      T& total = static_cast<detail::HeldValue<T>&>(*tally->content()).value;
      total = combine_(std::move(total), std::move(value));
    } else {
      *tally = detail::Parcel::of(std::move(value));
    }
  }

  /// On the driver, the total so far.
  [[nodiscard]] T value() const { return detail::ledger_total(ledger_.get()).template take<T>(); }

 private:
  friend struct Codec<Accumulator>;
  using Combine = detail::Closure<T(T&&, T&&)>;

  Accumulator(std::uint64_t id, Combine combine) : id_(id), combine_(std::move(combine)) {}

  std::uint64_t id_ = 0;
  Combine combine_;
  std::shared_ptr<detail::Ledger> ledger_;
};

template <class T>
struct Codec<Accumulator<T>> {
  static void encode(Writer& out, const Accumulator<T>& accumulator) {
    hibana::encode(out, accumulator.id_);
    hibana::encode(out, accumulator.combine_);
  }
  static Accumulator<T> decode(Reader& in) {
    return {hibana::decode<std::uint64_t>(in),
            hibana::decode<typename Accumulator<T>::Combine>(in)};
  }
};

}  // namespace hibana
