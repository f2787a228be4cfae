cmake_minimum_required(VERSION 4.4)
project(hibana VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "In-memory, iterative computation across executors")

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Hibana needs GCC 16 or later; found "
                      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(HIBANA_DEVELOP "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # Its flags stop clang-tidy.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# GCC raises the last warning for the frames of coroutines in headers, where it means nothing.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-subobject-linkage)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)

foreach(part core graph ml datasets cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

if(HIBANA_DEVELOP)
  enable_testing()
  foreach(part examples benchmarks tests)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
      add_subdirectory(${part})
    endif()
  endforeach()
endif()

include(cmake/package.cmake)
