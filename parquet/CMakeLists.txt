# The module that holds Arrow. Core loads it by name on first use, so whatever links core has the
# module's folder on its run path. Arrow's headers and libraries are those of the pyarrow wheel.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c
          "from importlib.util import find_spec; print(find_spec('pyarrow').origin, end='')"
  OUTPUT_VARIABLE pyarrow RESULT_VARIABLE failed ERROR_QUIET)
if(failed)
  message(FATAL_ERROR "HIBANA_PARQUET needs pyarrow: ${Python_EXECUTABLE} -m pip install pyarrow")
endif()
cmake_path(GET pyarrow PARENT_PATH pyarrow)
file(GLOB arrow CONFIGURE_DEPENDS ${pyarrow}/libparquet.so.* ${pyarrow}/libarrow.so.*)

find_package(nlohmann_json REQUIRED CONFIG)
find_package(Snappy REQUIRED CONFIG)
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(hibana_parquet MODULE ${sources})
set_target_properties(hibana_parquet PROPERTIES
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                      INSTALL_RPATH $ORIGIN)
target_include_directories(hibana_parquet PRIVATE ../core/include ../core/src)
target_include_directories(hibana_parquet SYSTEM PRIVATE ${pyarrow}/include)
target_link_libraries(hibana_parquet PRIVATE ${arrow} nlohmann_json::nlohmann_json Snappy::snappy)
# Arrow is not instrumented, and a program may hold its sanitizers' runtime privately.
target_compile_options(hibana_parquet PRIVATE -fno-sanitize=all)
target_link_options(hibana_parquet PRIVATE -fno-sanitize=all LINKER:--no-undefined)

set(installed ${CMAKE_INSTALL_LIBDIR}/hibana)
file(RELATIVE_PATH from_command /${CMAKE_INSTALL_BINDIR} /${installed})
cmake_path(SET built NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${from_command})
set_property(TARGET hibana_parquet PROPERTY LIBRARY_OUTPUT_DIRECTORY ${built})
add_dependencies(hibana_core hibana_parquet)
target_link_directories(hibana_core INTERFACE $<BUILD_INTERFACE:${built}>)
target_link_options(hibana_core INTERFACE
                    $<INSTALL_INTERFACE:LINKER:-rpath=$<INSTALL_PREFIX>/${installed}>)
# The command has one run path in both trees. One that CMake is to rewrite gets an empty entry,
# which makes the loader look for libraries in the working folder.
set_property(TARGET hibana_cli PROPERTY BUILD_WITH_INSTALL_RPATH ON)
set_property(TARGET hibana_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${from_command})

file(GLOB notices ${pyarrow}-*.dist-info/licenses/*)
install(TARGETS hibana_parquet DESTINATION ${installed})
install(FILES ${arrow} DESTINATION ${installed})
install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DOCDIR}/arrow)
