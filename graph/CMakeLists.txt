hibana_library(graph)
target_link_libraries(hibana_graph PUBLIC hibana::core PRIVATE fmt::fmt)
