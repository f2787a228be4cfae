find_package(GTest REQUIRED CONFIG)
find_library(RAPIDCHECK rapidcheck REQUIRED)

add_library(test_support STATIC support/main.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC hibana::core GTest::gmock fmt::fmt ${RAPIDCHECK})
# Test code is quicker to build than it is slow to run.
target_compile_options(test_support PUBLIC -O1)

if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=thread")
  target_sources(test_support PRIVATE support/no_executors.cpp)
  target_link_options(test_support INTERFACE
                      LINKER:--wrap=_ZN6hibana6detail21make_process_launcherEv
                      LINKER:--undefined=__wrap__ZN6hibana6detail21make_process_launcherEv)
endif()

add_custom_target(test_programs)

# What pytest runs to reach the calls for files that no example makes.
add_executable(convert_pairs support/stores/convert_pairs.cpp)
target_link_libraries(convert_pairs PRIVATE hibana::core)
target_compile_options(convert_pairs PRIVATE -O0)

# A program that tests part of a library, and also sees that library's private headers.
function(hibana_tests name library)
  add_executable(${name}_tests ${ARGN})
  hibana_compile_by_folder(${name}_tests)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/${library}/src)
  target_compile_definitions(${name}_tests PRIVATE HIBANA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE test_support hibana::${library} Eigen3::Eigen)
  add_dependencies(test_programs ${name}_tests)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

foreach(library graph ml)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${library}/*.cpp)
  hibana_tests(${library} ${library} ${sources})
endforeach()

hibana_tests(chaos ml chaos/chaos_test.cpp chaos/workloads.cpp)
target_link_libraries(chaos_tests PRIVATE hibana::graph)

# Core has one more for each sub-folder.
file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
hibana_tests(core core ${sources})
set_source_files_properties(core/same_name_b.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
file(GLOB entries CONFIGURE_DEPENDS core/*)
if(NOT HIBANA_PARQUET)
  list(FILTER entries EXCLUDE REGEX "/parquet$")
endif()
foreach(entry ${entries})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${entry}/*.cpp)
  if(sources)
    cmake_path(GET entry FILENAME name)
    hibana_tests(${name} core ${sources})
  endif()
endforeach()
if(HIBANA_PARQUET)
  target_compile_definitions(parquet_tests PRIVATE HIBANA_PYTHON_PROGRAM="${Python_EXECUTABLE}")
endif()
