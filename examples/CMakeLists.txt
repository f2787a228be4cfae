add_custom_target(lessons)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp lessons/*.cpp)
foreach(source ${sources})
  string(REPLACE "lessons/" "lesson_" name ${source})
  cmake_path(REMOVE_EXTENSION name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE hibana::core fmt::fmt
                        $<TARGET_NAME_IF_EXISTS:hibana_graph> $<TARGET_NAME_IF_EXISTS:hibana_ml>)
  if(name MATCHES "^lesson_")
    add_dependencies(lessons ${name})
    target_compile_options(${name} PRIVATE -O1) # Students change them and build them again.
  endif()
endforeach()
target_link_libraries(lesson_als PRIVATE Eigen3::Eigen)
