#pragma once

// What the event log calls each event and field. docs/event-log.md describes the format.

#include <array>
#include <boost/pfr/core.hpp>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include "hibana/events.hpp"
#include "history/lines.hpp"

namespace hibana::detail {

template <class... Words>
constexpr auto spelt(Words... words) {
  return std::array{std::string_view(words)...};
}

/// The record's name, and then those of its fields in their order.
template <class Record>
inline constexpr auto names = nullptr;

template <>
inline constexpr auto names<LogHead> =
    spelt("LogStarted", "version", "time", "machine", "process", "birth");
template <>
inline constexpr auto names<Alive> = spelt("Alive");
template <>
inline constexpr auto names<event::ApplicationStarted> =
    spelt("ApplicationStarted", "name", "version", "time", "settings");
template <>
inline constexpr auto names<event::ApplicationEnded> = spelt("ApplicationEnded", "error");
template <>
inline constexpr auto names<event::ExecutorJoined> =
    spelt("ExecutorJoined", "executor", "cores", "process", "host", "memory");
template <>
inline constexpr auto names<event::ExecutorLost> =
    spelt("ExecutorLost", "executor", "reason", "planned");
template <>
inline constexpr auto names<event::MemoryUsed> =
    spelt("MemoryUsed", "executor", "counted", "resident", "spilled");
template <>
inline constexpr auto names<event::JobStarted> = spelt("JobStarted", "job", "action");
template <>
inline constexpr auto names<event::JobEnded> = spelt("JobEnded", "job", "error");
template <>
inline constexpr auto names<event::LineageStep> =
    spelt("LineageStep", "dataset", "name", "kind", "partitions", "parents", "cached", "reused");
template <>
inline constexpr auto names<event::StageStarted> =
    spelt("StageStarted", "job", "stage", "name", "partitions", "steps", "omitted_steps");
template <>
inline constexpr auto names<event::StageEnded> = spelt("StageEnded", "job", "stage");
template <>
inline constexpr auto names<event::TaskStarted> =
    spelt("TaskStarted", "stage", "partition", "executor");
template <>
inline constexpr auto names<event::TaskBytes> =
    spelt("TaskBytes", "input", "shuffle_read", "shuffle_written", "sent");
template <>
inline constexpr auto names<event::StoredPartition> =
    spelt("StoredPartition", "dataset", "partition", "again");
template <>
inline constexpr auto names<event::TaskEnded> =
    spelt("TaskEnded", "stage", "partition", "executor", "seconds", "error", "waiting", "bytes",
          "stored");
template <>
inline constexpr auto names<event::InputRead> =
    spelt("InputRead", "stage", "partition", "bytes", "total");
template <>
inline constexpr auto names<event::LoopStep> =
    spelt("LoopStep", "loop", "step", "values", "last_step", "partition_work", "stage", "computing",
          "waiting");
template <>
inline constexpr auto names<event::CheckpointCommitted> =
    spelt("CheckpointCommitted", "stage", "number");
template <>
inline constexpr auto names<event::Notice> = spelt("Notice", "text");

inline constexpr auto step_kinds = spelt("narrow", "shuffle", "loop", "action");

template <class T>
concept Logged = requires { names<T>.size(); };

/// Calls `visit(name, field)` for each field.
template <class Record, class Visit>
void for_each_field(Record& record, Visit visit) {
  using Plain = std::remove_const_t<Record>;
  static_assert(names<Plain>.size() == boost::pfr::tuple_size_v<Plain> + 1, "name every field");
  if constexpr (!std::is_empty_v<Plain>) {
    std::size_t position = 0;
    boost::pfr::for_each_field(record,
                               [&](auto& field) { visit(names<Plain>[++position], field); });
  }
}

}  // namespace hibana::detail
