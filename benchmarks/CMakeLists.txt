file(GLOB sources CONFIGURE_DEPENDS worker/*.cpp)
add_executable(hibana_benchmark_worker ${sources})
target_link_libraries(hibana_benchmark_worker PRIVATE hibana::graph hibana::ml fmt::fmt)
