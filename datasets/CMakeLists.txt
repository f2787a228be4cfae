hibana_library(datasets)
target_link_libraries(hibana_datasets PUBLIC hibana::core)
