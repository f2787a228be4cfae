#pragma once

#include <curl/curl.h>

namespace hibana::detail::http {

/// The calls of libcurl, which is loaded only by a run that makes a request.
struct CurlLibrary {
  decltype(&curl_easy_init) create;
  decltype(&curl_easy_cleanup) destroy;
  decltype(&curl_easy_reset) reset;
  decltype(&curl_easy_setopt) set;
  decltype(&curl_easy_perform) perform;
  decltype(&curl_easy_getinfo) get;
  decltype(&curl_easy_strerror) explain;
  decltype(&curl_slist_append) append;
  decltype(&curl_slist_free_all) free_list;
};

/// Throws `InputError` if the library is not installed.
const CurlLibrary& curl();

}  // namespace hibana::detail::http
