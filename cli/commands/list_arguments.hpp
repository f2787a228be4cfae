// What the commands that list a model's items or users have in common.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hibana/ml/item_files.hpp"
#include "invocation.hpp"

namespace hibana::cli {

/// Empty without --titles.
using OptionalTitles = std::optional<Broadcast<ml::Titles>>;

/// Adds the cell of an item's title, if there are titles.
void add_title(RowWriter& rows, const OptionalTitles& titles, const Id& item);

/// The flags that name a model's items.
class TitleArguments {
 public:
  std::vector<Argument> after(std::vector<Argument> others, std::string help);
  /// The same for a command whose table has no titles.
  std::vector<Argument> for_report(std::vector<Argument> others);
  /// Refuses titles that such a command could not use, before it does any work.
  void check_for_report(const Invocation& invocation) const;

  [[nodiscard]] bool given() const { return path_.has_value(); }
  [[nodiscard]] OptionalTitles read(Invocation& invocation, const ml::Model& model) const;

 private:
  std::optional<std::string> path_;
  std::string column_;
};

class ListArguments {
 public:
  /// MODEL and -n, followed by `own`.
  std::vector<Argument> with(std::vector<Argument> own);
  /// The same, and the flags that filter and name the items listed.
  std::vector<Argument> with_item_flags(std::vector<Argument> own);

  [[nodiscard]] ml::Model open() const;
  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] ml::ItemFilter filter(Invocation& invocation, const ml::Model& model) const;
  [[nodiscard]] OptionalTitles titles(Invocation& invocation, const ml::Model& model) const {
    return titles_.read(invocation, model);
  }

  /// Starts the table. Its last columns are `of_titles`, if there are titles.
  const RowFormat& table(Invocation& invocation, std::vector<Heading> columns,
                         const std::vector<Heading>& of_titles = {"title"}) const;

 private:
  std::string folder_;
  std::uint32_t count_ = 10;
  std::optional<std::string> allow_;
  std::optional<std::string> deny_;
  TitleArguments titles_;
};

}  // namespace hibana::cli
