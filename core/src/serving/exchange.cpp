// The only file that includes Boost.Beast, which is slow to compile.

#include "serving/exchange.hpp"

#include <fmt/format.h>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <charconv>
#include <ranges>

namespace hibana::detail {
namespace {

namespace web = boost::beast::http;

/// A browser adds the cookies of every other server on the host.
constexpr std::size_t longest_head = std::size_t{32} << 10U;

std::string_view view_of(boost::beast::string_view text) { return {text.data(), text.size()}; }

std::string unescaped(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char byte = 0;
    if (text[at] == '%' &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() == 2) {
      bytes += static_cast<char>(byte);
      at += 2;
    } else {
      bytes += text[at] == '+' ? ' ' : text[at];
    }
  }
  return bytes;
}

WebRequest request_in(const web::request<web::empty_body>& head) {
  const std::string_view target = view_of(head.target());
  WebRequest request{
      .only_reads = head.method() == web::verb::get || head.method() == web::verb::head,
      .path = std::string(target.substr(0, target.find('?'))),
      .host = std::string(view_of(head[web::field::host])),
      .authorization = std::string(view_of(head[web::field::authorization]))};
  if (request.path == target) return request;
  for (const auto part : target.substr(request.path.size() + 1) | std::views::split('&')) {
    const std::string_view pair(part);
    if (const std::size_t equals = pair.find('='); equals != pair.npos) {
      request.query[unescaped(pair.substr(0, equals))] = unescaped(pair.substr(equals + 1));
    }
  }
  return request;
}

std::string bytes_of(const WebAnswer& answer, bool with_body = true) {
  return fmt::format(
      "HTTP/1.1 {} {}\r\n"
      "Content-Type: {}\r\n"
      "Content-Length: {}\r\n"
      "Content-Security-Policy: {}\r\n"
      "Cache-Control: no-store\r\n"
      "Cross-Origin-Resource-Policy: same-origin\r\n"
      "Referrer-Policy: no-referrer\r\n"
      "X-Content-Type-Options: nosniff\r\n"
      "X-Frame-Options: DENY\r\n"
      "{}"
      "Connection: close\r\n\r\n{}",
      answer.status, view_of(web::obsolete_reason(web::int_to_status(answer.status))), answer.type,
      answer.body.size(), answer.policy,
      answer.status == 401 ? "WWW-Authenticate: Bearer\r\n" : "Allow: GET, HEAD\r\n",
      with_body ? std::string_view(answer.body) : "");
}

}  // namespace

std::optional<std::string> respond(std::string_view received,
                                   FunctionRef<WebAnswer(const WebRequest&)> answer) {
  web::request_parser<web::empty_body> parser;
  parser.header_limit(longest_head);
  parser.skip(true);
  boost::beast::error_code error;
  parser.put(boost::asio::const_buffer(received.data(), received.size()), error);
  if (error == web::error::need_more && received.size() < longest_head) return std::nullopt;
  if (error == web::error::need_more || error == web::error::header_limit) {
    return bytes_of(refusal(431, "the request is past the limit of 32 KiB"));
  }
  if (error) return bytes_of(refusal(400, "this is no request of plain HTTP"));
  return bytes_of(answer(request_in(parser.get())), parser.get().method() != web::verb::head);
}

}  // namespace hibana::detail
