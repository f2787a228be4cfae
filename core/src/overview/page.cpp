#include "hibana/page.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

#include "hibana/io/escape.hpp"
#include "overview/web.hpp"
#include "text/base64.hpp"

namespace hibana {
namespace {

using namespace detail::overview;

/// How a policy names a script or a style by its text.
std::string source_of(std::string_view text) {
  std::array<char, SHA256_DIGEST_LENGTH> sum{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
         reinterpret_cast<unsigned char*>(sum.data()));
  return "'sha256-" + detail::to_base64({sum.data(), sum.size()}) + "'";
}

const std::string& closed_policy() {
  static const std::string policy = fmt::format(
      "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; "
      "script-src {} {}; style-src {}",
      source_of(library_script()), source_of(page_script()), source_of(page_style()));
  return policy;
}

/// JSON has `<` only in its strings, where it could end the element that holds it.
std::string inert(std::string_view json) {
  std::string out;
  out.reserve(json.size());
  for (const char byte : json) {
    if (byte == '<') {
      out += "\\u003c";
    } else {
      out += byte;
    }
  }
  return out;
}

std::string page(std::string_view policy, std::string_view json) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{}">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Hibana</title>
<link rel="icon" href="data:,">
<style>{}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="content">{}</script>
<script>{}</script>
<script type="module">{}</script>
)",
                     policy, page_style(), inert(json), library_script(), page_script());
}

}  // namespace

std::string self_contained_page(const PageContent& content) {
  std::string sections;
  for (const auto& [view, title, json] : content.sections) {
    sections +=
        fmt::format(R"({}{{"view":"{}","title":"{}","data":{}}})", sections.empty() ? "" : ",",
                    escape_for_json(view), escape_for_json(title), json);
  }
  return page(
      closed_policy(),
      fmt::format(R"({{"title":"{}","subtitle":"{}","bare":{},"sections":[{}],"run":{}}})",
                  escape_for_json(content.title), escape_for_json(content.subtitle), content.bare,
                  sections, content.run != nullptr ? content.run->json() : "null"));
}

std::string_view page_policy() {
  static const std::string policy = closed_policy() + "; connect-src 'self'";
  return policy;
}

std::string_view served_page() {
  static const std::string html = page(page_policy(), "null");
  return html;
}

}  // namespace hibana
