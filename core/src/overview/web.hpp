// What cmake/web.cmake makes of web/ and of the libraries that it uses.
#pragma once

#include <string_view>

namespace hibana::detail::overview {

std::string_view library_script();  ///< With the libraries' licences.
std::string_view page_script();
std::string_view page_style();

}  // namespace hibana::detail::overview
