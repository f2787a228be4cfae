execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind REQUIRED CONFIG)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(hibana_python NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS ${sources})
hibana_compile_by_folder(hibana_python)
target_include_directories(hibana_python PRIVATE src)
set_source_files_properties(src/engine/bind.cpp PROPERTIES
                            COMPILE_DEFINITIONS HIBANA_VERSION="${PROJECT_VERSION}")
# These start processes and keep folders as core does.
set_source_files_properties(src/engine/folders.cpp src/engine/executor/worker_pool.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/core/src)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import numpy; print(numpy.get_include())"
                OUTPUT_VARIABLE numpy_headers OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
set_source_files_properties(src/ml/lists.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${numpy_headers}")
target_link_libraries(hibana_python PRIVATE hibana::graph hibana::ml fmt::fmt)
target_link_options(hibana_python PRIVATE LINKER:--exclude-libs,ALL)
# A RUNPATH, as some linkers write, would hide the RPATH of a Python with its own OpenSSL from this
# module but not from gRPC, and so mix two versions of it.
target_link_options(hibana_python PRIVATE LINKER:--disable-new-dtags)

# With `site` on Python's path, the package runs from the build tree and follows its sources.
set(package ${CMAKE_CURRENT_BINARY_DIR}/site/hibana)
set_target_properties(hibana_python PROPERTIES OUTPUT_NAME _native
                                               LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/hibana hibana/*)
foreach(entry ${entries})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/hibana/${entry} ${package}/${entry} SYMBOLIC)
endforeach()
file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hibana-python
     CONTENT "#!/bin/sh
export PYTHONPATH='${CMAKE_CURRENT_BINARY_DIR}/site'\${PYTHONPATH:+:$PYTHONPATH}
exec '${Python_EXECUTABLE}' \"$@\"
"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                      WORLD_EXECUTE)

nanobind_add_stub(hibana_python_stubs MODULE hibana._native RECURSIVE INCLUDE_PRIVATE
                  PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR}/site OUTPUT_PATH ${package}
                  OUTPUT ${package}/_native/__init__.pyi DEPENDS hibana_python)

if(SKBUILD)
  include(wheel.cmake)
endif()
