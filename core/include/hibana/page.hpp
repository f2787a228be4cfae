#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hibana/overview.hpp"

namespace hibana {

/// A tab of a page, drawn by one of the views in `web/`.
struct PageSection {
  std::string view;   ///< The name that the view was defined with.
  std::string title;  ///< On its tab.
  std::string json;   ///< What the view is given. It must be valid JSON.
};

struct PageContent {
  std::string title;
  std::string subtitle;
  std::vector<PageSection> sections;
  const Overview* run = nullptr;  ///< If given, its tabs follow the sections.
  bool bare = false;              ///< Without the heading and margins, for a notebook's frame.
};

/// One HTML file that needs nothing else, and that may load nothing else.
std::string self_contained_page(const PageContent& content);

/// The page that a server gives, with its scripts and styles inside it. It makes one kind of
/// request, again and again: for `data.json` beside it, with its own query and a `revision`. The
/// answer is `Overview::json(revision)`, or `runs_json`, whose links add `run=ID` to the query.
std::string_view served_page();

/// The page's Content-Security-Policy, which it also carries itself.
std::string_view page_policy();

struct ListedRun {
  std::string id;
  RunTotals totals;
  std::string problem;  ///< Why its log cannot be read, if it cannot.
};

/// The list of runs in a `place`, such as a folder of event logs, in the order given.
std::string runs_json(std::string_view place, std::span<const ListedRun> runs);

}  // namespace hibana
