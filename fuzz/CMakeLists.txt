file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(fuzz_targets OBJECT ${sources} atlas_uses.cpp bundle.cpp packing.cpp streams.cpp
            target.cpp ../python/src/engine/csv_rows.cpp)
target_include_directories(fuzz_targets PRIVATE . ../tests ../core/src ../graph/src ../ml/src
                           ../python/src)
set_source_files_properties(target.cpp PROPERTIES
                            COMPILE_DEFINITIONS HIBANA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PUBLIC hibana::graph hibana::ml Eigen3::Eigen fmt::fmt
                      PkgConfig::hibana_isal PkgConfig::hibana_zstd)

# Every build compiles the fuzzer's `main`, but only Clang's can link it.
add_library(fuzzer_main OBJECT fuzzer.cpp)
target_link_libraries(fuzzer_main PRIVATE hibana::core)

if(NOT HIBANA_FUZZ)
  target_compile_options(fuzz_targets PRIVATE -O0) # Quick to build, and the inputs are tiny.
  hibana_tests(fuzz core replay_test.cpp)
  target_link_libraries(fuzz_tests PRIVATE fuzz_targets)
  return()
endif()

# Sources that read no input and are slow to compile.
set(unfuzzed algorithms/[^r] components/ drawing/ "network/(breadth|pagerank|structure|survey)"
             "routes/(d|m|remarks)" traffic/ "als/(train|tune|rehearse)" files/export
             "query/(batch|evaluate|histories)" "split/(copying|fates|split)")
list(JOIN unfuzzed | unfuzzed)
foreach(library core graph ml)
  get_target_property(sources hibana_${library} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/${library}/src/(${unfuzzed})")
  set_target_properties(hibana_${library} PROPERTIES SOURCES "${sources}")
  target_compile_options(hibana_${library} PRIVATE
                         -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/unguided.txt)
  target_precompile_headers(hibana_${library} PRIVATE
                            <cmath> <filesystem> <map> <ranges> <fmt/format.h> <hibana/context.hpp>)
endforeach()
set_source_files_properties(../graph/src/index/dissection.cpp TARGET_DIRECTORY hibana_graph
                            PROPERTIES SKIP_PRECOMPILE_HEADERS ON) # It alone has OpenMP's flags.

execute_process(COMMAND ${CMAKE_CXX_COMPILER} --print-runtime-dir
                OUTPUT_VARIABLE runtime_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(LIBFUZZER clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR} REQUIRED
             PATHS ${runtime_folder})
add_executable(hibana_fuzzer)
target_link_libraries(hibana_fuzzer PRIVATE fuzzer_main fuzz_targets ${LIBFUZZER})
