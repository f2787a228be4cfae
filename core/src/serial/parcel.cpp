#include "hibana/serial/parcel.hpp"

#include <atomic>
#include <mutex>

#include "hibana/broadcast.hpp"
#include "hibana/errors.hpp"

namespace hibana {
namespace detail {
namespace {

/// Content that came from another process.
class ArrivedContent final : public ParcelContent {
 public:
  explicit ArrivedContent(Reader bytes) : bytes_(std::move(bytes)) {}

  void write(Writer& out) const override {
    const std::scoped_lock lock(mutex_);
    if (decoded_) {
      decoded_->write(out);
    } else {
      bytes_.copy_rest_to(out);
    }
  }

  Pointer open(const Pointer& /*self*/, Decode decode) override {
    const std::scoped_lock lock(mutex_);
    if (!decoded_) {
      Reader in = bytes_;
      auto decoded = decode(in);
      if (in.remaining() != 0) throw_wrong_parcel();
      decoded_ = std::move(decoded);
      bytes_ = Reader();
    }
    return decoded_;
  }

 private:
  mutable std::mutex mutex_;
  Reader bytes_;
  Pointer decoded_;
};

}  // namespace

void throw_wrong_parcel() {
  throw JobError(
      "a value arrived with another type than was expected; all partitions of a loop must make "
      "the same calls in the same order, and a Codec must read exactly what it wrote");
}

BroadcastValue make_broadcast(Parcel parcel) {
  static std::atomic<std::uint64_t> last_id = 0;
  return {.id = ++last_id, .parcel = std::move(parcel)};
}

// Only the driver's orders have attachments. Anywhere else the value goes in place, under id 0.
void encode_broadcast(Writer& out, const BroadcastValue& value) {
  const std::uint64_t id = out.attachments() != nullptr ? value.id : 0;
  encode(out, id);
  if (id == 0) {
    encode(out, value.parcel);
  } else {
    out.attachments()->emplace(id, value.parcel.content());
  }
}

BroadcastValue decode_broadcast(Reader& in) {
  const auto id = decode<std::uint64_t>(in);
  return {.id = id, .parcel = id == 0 ? decode<Parcel>(in) : Parcel(in.attachments()->at(id))};
}

}  // namespace detail

void Codec<detail::Parcel>::encode(Writer& out, const detail::Parcel& parcel) {
  hibana::encode(out, static_cast<bool>(parcel));
  if (!parcel) return;
  std::uint64_t size = 0;
  const std::size_t size_at = out.size();
  hibana::encode(out, size);
  parcel.content()->write(out);
  size = out.size() - size_at - sizeof size;
  out.overwrite(size_at, &size, sizeof size);
}

detail::Parcel Codec<detail::Parcel>::decode(Reader& in) {
  if (!hibana::decode<bool>(in)) return {};
  const auto size = hibana::decode<std::uint64_t>(in);
  return detail::Parcel(std::make_shared<detail::ArrivedContent>(in.split_off(size)));
}

}  // namespace hibana
