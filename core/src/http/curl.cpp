#include "http/curl.hpp"

#include "hibana/errors.hpp"
#include "hibana/shared_library.hpp"

namespace hibana::detail::http {
namespace {

CurlLibrary load() {
  const SharedLibrary library("libcurl.so.4", "HDFS, YARN and Kubernetes need libcurl",
                              "install libcurl4");
  const decltype(&curl_global_init) start = library["curl_global_init"];
  if (start(CURL_GLOBAL_DEFAULT) != CURLE_OK) throw JobError("libcurl could not start");
  return {.create = library["curl_easy_init"],
          .destroy = library["curl_easy_cleanup"],
          .reset = library["curl_easy_reset"],
          .set = library["curl_easy_setopt"],
          .perform = library["curl_easy_perform"],
          .get = library["curl_easy_getinfo"],
          .explain = library["curl_easy_strerror"],
          .append = library["curl_slist_append"],
          .free_list = library["curl_slist_free_all"]};
}

}  // namespace

const CurlLibrary& curl() {
  static const CurlLibrary library = load();
  return library;
}

}  // namespace hibana::detail::http
