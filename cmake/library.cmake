# Makes hibana::NAME from the current folder's include/ and src/, and installs it.
function(hibana_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(hibana_${name} STATIC ${sources})
  add_library(hibana::${name} ALIAS hibana_${name})
  set_target_properties(hibana_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(hibana_${name} PUBLIC cxx_std_23)
  target_include_directories(hibana_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE src)
  install(TARGETS hibana_${name} EXPORT hibana)
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()
