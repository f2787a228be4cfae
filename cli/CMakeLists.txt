find_package(CLI11 REQUIRED CONFIG)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(hibana_cli ${sources})
hibana_compile_by_folder(hibana_cli)
set_target_properties(hibana_cli PROPERTIES OUTPUT_NAME hibana)
target_include_directories(hibana_cli PRIVATE .)
target_link_libraries(hibana_cli PRIVATE hibana::datasets CLI11::CLI11 fmt::fmt Boost::headers
                      hibana::graph hibana::ml)
# Loading gRPC's fifty shared libraries would take half of a small run, so the command holds them.
set(archives ${hibana_grpc_STATIC_LIBRARIES})
list(FILTER archives INCLUDE REGEX "^(grpc|gpr|absl|upb|protobuf|re2|cares|address_sorting)")
list(REMOVE_DUPLICATES archives)
list(TRANSFORM archives REPLACE ".+" "lib\\0.a")
target_link_libraries(hibana_cli PRIVATE hibana::core "$<LINK_GROUP:RESCAN,${archives}>")
# libxlsxwriter is loaded on demand, and then finds this function before its own.
find_path(HIBANA_XLSXWRITER_INCLUDE xlsxwriter.h REQUIRED)
target_include_directories(hibana_cli SYSTEM PRIVATE ${HIBANA_XLSXWRITER_INCLUDE})
target_link_options(hibana_cli PRIVATE LINKER:--export-dynamic-symbol=lxw_tmpfile)
set_source_files_properties(command_line.cpp commands/manual.cpp PROPERTIES
                            COMPILE_DEFINITIONS HIBANA_VERSION="${PROJECT_VERSION}")
include(install.cmake)
