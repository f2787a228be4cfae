add_library(hibana_benchmark_serving OBJECT worker/serve.cpp worker/engine_requests.cpp)
target_include_directories(hibana_benchmark_serving PUBLIC worker)
target_link_libraries(hibana_benchmark_serving PUBLIC hibana::core fmt::fmt)

# Each folder of worker/ is a program, so that one family of rows rebuilds quickly.
add_custom_target(benchmark_workers)
file(GLOB entries CONFIGURE_DEPENDS worker/*)
foreach(entry ${entries})
  file(GLOB sources CONFIGURE_DEPENDS ${entry}/*.cpp)
  if(sources)
    cmake_path(GET entry FILENAME name)
    add_executable(hibana_${name}_worker ${sources})
    hibana_compile_by_folder(hibana_${name}_worker)
    target_link_libraries(hibana_${name}_worker
      PRIVATE hibana_benchmark_serving hibana::graph hibana::ml)
    add_dependencies(benchmark_workers hibana_${name}_worker)
  endif()
endforeach()
