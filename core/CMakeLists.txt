hibana_library(core)

find_package(nlohmann_json REQUIRED CONFIG)
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(stubs ${generated}/wire.pb.cc ${generated}/wire.grpc.pb.cc)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${stubs} ${generated}/wire.pb.h ${generated}/wire.grpc.pb.h
  COMMAND ${PROTOC} -I ${CMAKE_CURRENT_SOURCE_DIR}/src/rpc --cpp_out ${generated}
          --grpc_out ${generated} --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN} wire.proto
  DEPENDS src/rpc/wire.proto)
target_sources(hibana_core PRIVATE ${stubs})
target_include_directories(hibana_core SYSTEM PRIVATE ${generated})

find_program(HIBANA_MAVEN mvn DOC "Builds YARN's application master; OFF leaves that out")
file(GLOB_RECURSE java CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/yarn/src/*.java)
set(script ${PROJECT_SOURCE_DIR}/cmake/application_master.cmake)
add_custom_command(
  OUTPUT ${generated}/jar.cpp
  COMMAND ${CMAKE_COMMAND} -DMAVEN=${HIBANA_MAVEN} -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/yarn
          -DOUTPUT=${generated}/jar.cpp -P ${script}
  DEPENDS ${java} ${PROJECT_SOURCE_DIR}/yarn/pom.xml ${script}
  VERBATIM)
target_sources(hibana_core PRIVATE ${generated}/jar.cpp)

# The page's libraries, as Debian installs them, with the licences of all that is in them.
set(libraries "")
foreach(path doc/node-d3/copyright nodejs/d3/dist/d3.min.js
        doc/node-dagre-layout/copyright doc/node-graphlibrary/copyright doc/node-lodash/copyright
        nodejs/dagre/dist/dagre.min.js)
  string(MAKE_C_IDENTIFIER HIBANA_${path} found)
  find_file(${found} share/${path})
  if(NOT ${found})
    message(FATAL_ERROR "The web page needs share/${path}, under /usr or CMAKE_PREFIX_PATH. "
                        "On Debian, install node-d3 and node-dagre-layout.")
  endif()
  list(APPEND libraries ${${found}})
endforeach()
file(GLOB_RECURSE web CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*.js
     ${PROJECT_SOURCE_DIR}/web/*.css)
set(script ${PROJECT_SOURCE_DIR}/cmake/web.cmake)
add_custom_command(
  OUTPUT ${generated}/web.cpp
  COMMAND ${CMAKE_COMMAND} "-DLIBRARIES=${libraries}" -DOUTPUT=${generated}/web.cpp -P ${script}
  DEPENDS ${web} ${libraries} ${script}
  VERBATIM)
target_sources(hibana_core PRIVATE ${generated}/web.cpp)

# The command loads libxlsxwriter by the version in its header, and a bundle takes it along.
find_path(HIBANA_XLSXWRITER_INCLUDE xlsxwriter.h)
set(xlsx_version "")
if(HIBANA_XLSXWRITER_INCLUDE)
  set(header ${HIBANA_XLSXWRITER_INCLUDE}/xlsxwriter.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} xlsx_version REGEX "define LXW_SOVERSION")
  string(REGEX MATCH "[0-9.]+" xlsx_version "${xlsx_version}")
endif()
file(CONFIGURE OUTPUT ${generated}/xlsx_library.hpp
     CONTENT "#define HIBANA_XLSX_LIBRARY \"libxlsxwriter.so.${xlsx_version}\"\n")

set_source_files_properties(src/driver/observers.cpp PROPERTIES
                            COMPILE_DEFINITIONS HIBANA_VERSION="${PROJECT_VERSION}")

# Abseil, which gRPC includes, still asks for <ciso646>.
target_compile_options(hibana_core PRIVATE -Wno-cpp)

# GCC would warn users of the frames of coroutines in our headers.
target_compile_options(hibana_core INTERFACE -Wno-subobject-linkage)

target_link_libraries(hibana_core
  PUBLIC Boost::headers Threads::Threads
  PRIVATE fmt::fmt PkgConfig::hibana_grpc PkgConfig::hibana_hwy PkgConfig::hibana_xxhash
          PkgConfig::hibana_hwy_sort PkgConfig::hibana_isal PkgConfig::hibana_zstd
          PkgConfig::hibana_utf8proc PkgConfig::hibana_crypto
          $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)
# Executors prove by the build id that they are the driver's program. Dropping the libraries that
# gRPC lists and nothing calls shortens every start.
target_link_options(hibana_core INTERFACE LINKER:--build-id LINKER:--as-needed)
