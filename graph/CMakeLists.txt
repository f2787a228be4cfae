find_package(nlohmann_json REQUIRED CONFIG)

hibana_library(graph)
target_link_libraries(hibana_graph PUBLIC hibana::core PRIVATE fmt::fmt EXPAT::EXPAT
                      $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)

# Only the route index uses these two.
target_link_libraries(hibana_graph PRIVATE $<LINK_ONLY:OpenMP::OpenMP_CXX>
                      $<LINK_ONLY:PkgConfig::hibana_hwy>)
set_source_files_properties(src/index/dissection.cpp PROPERTIES
                            COMPILE_OPTIONS "${OpenMP_CXX_FLAGS}")
set_source_files_properties(src/index/kernels.cpp PROPERTIES
                            COMPILE_OPTIONS "${hibana_hwy_CFLAGS};-Wno-ignored-attributes")
