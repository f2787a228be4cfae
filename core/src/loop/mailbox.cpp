#include "loop/mailbox.hpp"

#include <algorithm>
#include <utility>

namespace hibana::detail {

Mailbox::Mailbox(int partitions) {
  for (auto& frames : frames_) frames.resize(partitions, Frame{.round = -1});
}

void Mailbox::put(Frame frame) {
  const auto slot = frame.round % 2;
  Frame& place = frames_[slot].at(frame.from);
  if (frame.round <= place.round) return;
  place = std::move(frame);
  arrivals_[slot].add();
}

std::uint32_t Mailbox::arrivals_to_end(std::int64_t round) const {
  return static_cast<std::uint32_t>((round / 2 + 1) * frames_[0].size());
}

bool Mailbox::ready(std::int64_t round) const {
  return arrivals_[round % 2].reached(arrivals_to_end(round));
}

std::span<Frame> Mailbox::collect(std::int64_t round, std::chrono::microseconds poll) {
  arrivals_[round % 2].wait_for(arrivals_to_end(round), poll);
  return closed_ ? std::span<Frame>() : frames_[round % 2];
}

void Mailbox::close() {
  if (closed_.exchange(true)) return;
  for (Counter& arrivals : arrivals_) arrivals.add(1U << 30U);  // Past any round that is awaited.
}

std::shared_ptr<Mailbox> PostOffice::open(int epoch, int partitions) {
  const std::scoped_lock lock(mutex_);
  if (epoch <= closed_up_to_) return nullptr;
  auto& mailbox = mailboxes_[epoch];
  if (!mailbox) mailbox = std::make_shared<Mailbox>(partitions);
  return mailbox;
}

void PostOffice::accept(Frame frame) {
  if (const auto mailbox = open(frame.epoch, frame.partitions)) mailbox->put(std::move(frame));
}

void PostOffice::close(int epoch) {
  const std::scoped_lock lock(mutex_);
  closed_up_to_ = std::max(closed_up_to_, epoch);
  while (!mailboxes_.empty() && mailboxes_.begin()->first <= epoch) {
    mailboxes_.begin()->second->close();
    mailboxes_.erase(mailboxes_.begin());
  }
}

}  // namespace hibana::detail
