file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE hibana::core fmt::fmt
                        $<TARGET_NAME_IF_EXISTS:hibana_graph> $<TARGET_NAME_IF_EXISTS:hibana_ml>)
endforeach()
