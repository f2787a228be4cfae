cmake_minimum_required(VERSION 4.4)
project(hibana VERSION 0.6.0 LANGUAGES CXX
        DESCRIPTION "In-memory, iterative computation across executors")

option(HIBANA_FUZZ "Build the fuzzer alone, with Clang, which has libFuzzer" OFF)
if(NOT HIBANA_FUZZ AND
   (NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16))
  message(FATAL_ERROR "Hibana needs GCC 16 or later; found "
                      "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(HIBANA_DEVELOP "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HIBANA_PARQUET "Build the Parquet module, on the Arrow libraries of Python's pyarrow" OFF)
option(HIBANA_UNITY "Compile each folder as one file: quicker in all, slower after one edit" ON)
option(HIBANA_PYTHON "Build the Python package" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# A project that fetches Hibana may have no build type, which to GCC means no optimisation.
add_compile_options($<$<CONFIG:>:-O3>)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # Its flags stop clang-tidy.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# GCC raises the last warning for the frames of coroutines in headers, where it means nothing.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-subobject-linkage)
# Left alone, GCC spends a third of a large source's time collecting its garbage.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)
include(cmake/unity.cmake)

if(HIBANA_PARQUET OR HIBANA_PYTHON)
  find_package(Python 3.15 REQUIRED COMPONENTS Interpreter OPTIONAL_COMPONENTS Development.Module)
endif()

foreach(part core graph ml datasets cli)
  add_subdirectory(${part})
endforeach()
if(HIBANA_PARQUET)
  add_subdirectory(parquet)
endif()
if(HIBANA_PYTHON)
  add_subdirectory(python)
endif()

if(HIBANA_DEVELOP)
  enable_testing()
  foreach(part examples benchmarks tests)
    add_subdirectory(${part})
  endforeach()
endif()
if(HIBANA_DEVELOP OR HIBANA_FUZZ)
  add_subdirectory(fuzz)
endif()

include(cmake/package.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/debian.cmake)
endif()
