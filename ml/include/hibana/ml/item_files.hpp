#pragma once

// The small files that go with a model: lists of items and of users, and titles.

#include <string>
#include <unordered_map>
#include <vector>

#include "hibana/io/table_options.hpp"
#include "hibana/ml/model.hpp"

namespace hibana::ml {

/// For an `ItemFilter`, the items of a file with an id on each line: in the column headed `item` or
/// `id`, or else in the first. Lines that name no item of the model are left out, with a notice.
[[nodiscard]] std::vector<Id> read_items(const Model& model, const std::string& path,
                                         std::vector<std::string>& notices,
                                         const TableOptions& options = {});

/// The users of such a file, in its order. Those whom the model does not know are kept. If a line
/// could be one id or several fields, the model's users and the `newcomers` settle it for the whole
/// file; it is an `InputError` if they cannot.
[[nodiscard]] std::vector<Id> read_users(const Model& model, const std::string& path,
                                         const TableOptions& options = {},
                                         const std::vector<Id>& newcomers = {});

/// By an item's id as written. Always UTF-8.
using Titles = std::unordered_map<std::string, std::string>;

/// The titles of the model's items, from a table of item and title. It takes what real catalogues
/// hold: stray quotes, line breaks inside quotes, unquoted separators in a last column, and
/// Latin-1. `column` is the title's heading or position from 1; if it is empty, usual names are
/// tried.
[[nodiscard]] Titles read_titles(const Model& model, const std::string& path,
                                 std::vector<std::string>& notices, const std::string& column = {},
                                 const TableOptions& options = {});

}  // namespace hibana::ml
