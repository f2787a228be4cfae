# Makes hibana::NAME from the current folder's include/ and src/, and installs it.
function(hibana_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(hibana_${name} STATIC ${sources})
  add_library(hibana::${name} ALIAS hibana_${name})
  hibana_compile_by_folder(hibana_${name})
  # The Python module is a shared library that holds these same objects.
  set_target_properties(hibana_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(hibana_${name} PRIVATE -fno-semantic-interposition)
  target_compile_features(hibana_${name} PUBLIC cxx_std_23)
  target_include_directories(hibana_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
  install(TARGETS hibana_${name} EXPORT hibana COMPONENT library)
  install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)
endfunction()
