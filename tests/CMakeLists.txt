find_package(GTest REQUIRED CONFIG)
find_library(RAPIDCHECK rapidcheck REQUIRED)

add_library(test_support STATIC support/main.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC hibana::core GTest::gmock fmt::fmt ${RAPIDCHECK})
# Test code is quicker to build than it is slow to run.
target_compile_options(test_support PUBLIC -O1)

# One program for each library, which also sees that library's private headers.
foreach(part core graph ml)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part}/*.cpp)
  if(sources)
    add_executable(${part}_tests ${sources})
    target_include_directories(${part}_tests PRIVATE ${PROJECT_SOURCE_DIR}/${part}/src)
    target_compile_definitions(${part}_tests PRIVATE HIBANA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${part}_tests PRIVATE test_support hibana::${part} Eigen3::Eigen)
    add_test(NAME ${part} COMMAND ${part}_tests --gtest_brief=1)
    set_tests_properties(${part} PROPERTIES TIMEOUT 600)
  endif()
endforeach()
