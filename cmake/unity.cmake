# Compiles each folder of a target's sources as one file. That halves the time of a whole build,
# most of which goes on instantiating the same templates. So private names must differ in a folder.
function(hibana_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HIBANA_UNITY} UNITY_BUILD_MODE GROUP
                                             UNITY_BUILD_RELOCATABLE ON)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    # Macros and pragmas would reach the sources that follow, and a library's function that a source
    # replaces must not meet its declaration.
    file(STRINGS ${source} directives REGEX "^(#define|#pragma|extern \"C\")")
    if(NOT directives)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder)
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
