find_package(nlohmann_json REQUIRED CONFIG)

hibana_library(graph)
target_link_libraries(hibana_graph PUBLIC hibana::core PRIVATE fmt::fmt EXPAT::EXPAT
                      $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)
