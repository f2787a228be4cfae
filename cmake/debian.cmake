# What `cpack` makes: Debian packages of the command and of the library.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL command library)
set(CPACK_PACKAGE_CONTACT "Hibana's developers" CACHE STRING "The maintainer of the Debian packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)

set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME hibana)
set(CPACK_DEBIAN_COMMAND_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMMAND_DESCRIPTION "The hibana command: routes, traffic and recommenders.")
set(CPACK_DEBIAN_COMMAND_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_COMMAND_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_COMMAND_PACKAGE_SUGGESTS "bash-completion, man-db")
# Nothing links these, so dpkg-shlibdeps misses them. debian_owners.cmake adds their packages.
set(CPACK_HIBANA_LOADED libcurl.so libxlsxwriter.so)
set(CPACK_HIBANA_COMPILER ${CMAKE_CXX_COMPILER})
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/debian_owners.cmake)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libhibana-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "Headers, static libraries and CMake files, for GCC 16.")
# The command's package has the Arrow modules. The rest are what dependencies.cmake looks for.
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
       "hibana (= ${PROJECT_VERSION})" "libboost-dev (>= 1.81) | libboost1.81-dev" libeigen3-dev
       libexpat1-dev libfmt-dev libgrpc++-dev libhwy-dev libisal-dev libprotobuf-dev libssl-dev
       libutf8proc-dev libxxhash-dev libzstd-dev pkg-config)

include(CPack)
