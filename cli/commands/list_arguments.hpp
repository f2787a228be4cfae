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

class ListArguments {
 public:
  /// MODEL and -n, followed by `own`.
  std::vector<Argument> with(std::vector<Argument> own);
  /// The same, and the flags that filter and name the items listed.
  std::vector<Argument> with_item_flags(std::vector<Argument> own);

  [[nodiscard]] ml::Model open() const;
  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] ml::ItemFilter filter(Invocation& invocation, const ml::Model& model) const;
  [[nodiscard]] OptionalTitles titles(Invocation& invocation, const ml::Model& model) const;

  /// Starts the table. Its last columns are `of_titles`, if there are titles.
  const RowFormat& table(Invocation& invocation, std::vector<Heading> columns,
                         const std::vector<Heading>& of_titles = {"title"}) const;

 private:
  std::string folder_;
  std::uint32_t count_ = 10;
  std::optional<std::string> allow_;
  std::optional<std::string> deny_;
  std::optional<std::string> titles_;
  std::string title_column_;
};

}  // namespace hibana::cli
