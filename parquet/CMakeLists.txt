# The modules that hold Arrow, for Parquet and for S3. Core loads each by name on first use, so
# whatever links core has their folder on its run path. Arrow's headers and libraries are those of
# the pyarrow wheel.
execute_process(
  COMMAND ${Python_EXECUTABLE} -c
          "from importlib.util import find_spec; print(find_spec('pyarrow').origin, end='')"
  OUTPUT_VARIABLE pyarrow RESULT_VARIABLE failed ERROR_QUIET)
if(failed)
  message(FATAL_ERROR "HIBANA_PARQUET needs pyarrow: ${Python_EXECUTABLE} -m pip install pyarrow")
endif()
cmake_path(GET pyarrow PARENT_PATH pyarrow)

set(installed ${CMAKE_INSTALL_LIBDIR}/hibana)
file(RELATIVE_PATH from_command /${CMAKE_INSTALL_BINDIR} /${installed})
cmake_path(SET built NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${from_command})

# Makes the module `target` from the sources in `folder`, on Arrow and one more of its libraries.
function(arrow_module target folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  file(GLOB arrow CONFIGURE_DEPENDS ${pyarrow}/lib${library}.so.* ${pyarrow}/libarrow.so.*)
  add_library(${target} MODULE ${sources})
  hibana_compile_by_folder(${target})
  set_target_properties(${target} PROPERTIES
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                        INSTALL_RPATH $ORIGIN LIBRARY_OUTPUT_DIRECTORY ${built})
  target_include_directories(${target} PRIVATE ../core/include ../core/src)
  target_include_directories(${target} SYSTEM PRIVATE ${pyarrow}/include)
  target_link_libraries(${target} PRIVATE ${arrow})
  # Arrow is not instrumented, and a program may hold its sanitizers' runtime privately.
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all LINKER:--no-undefined)
  add_dependencies(hibana_core ${target})
  install(TARGETS ${target} DESTINATION ${installed} COMPONENT command)
  install(FILES ${arrow} DESTINATION ${installed} COMPONENT command)
endfunction()

find_package(nlohmann_json REQUIRED CONFIG)
find_package(Snappy REQUIRED CONFIG)
arrow_module(hibana_parquet src parquet)
target_link_libraries(hibana_parquet PRIVATE nlohmann_json::nlohmann_json Snappy::snappy)
arrow_module(hibana_s3 s3 arrow_s3)

target_link_directories(hibana_core INTERFACE $<BUILD_INTERFACE:${built}>)
target_link_options(hibana_core INTERFACE
                    $<INSTALL_INTERFACE:LINKER:-rpath=$<INSTALL_PREFIX>/${installed}>)
set_property(TARGET hibana_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${from_command})

file(GLOB notices ${pyarrow}-*.dist-info/licenses/*)
install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DOCDIR}/arrow COMPONENT command)
