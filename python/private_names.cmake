# Gives the libraries in a wheel names of their own. A process loads one library of each name, so
# under the usual names they would stand in for those that Python needs, such as a newer OpenSSL.

find_program(patchelf patchelf REQUIRED)
set(package ${CMAKE_INSTALL_PREFIX}/hibana)

# A wheel cannot hold links, so each library first takes the name that it is asked for by.
file(GLOB libraries ${package}/lib/*)
foreach(library ${libraries})
  if(IS_SYMLINK ${library})
    file(REAL_PATH ${library} file)
    file(RENAME ${file} ${library})
  endif()
endforeach()

file(GLOB names RELATIVE ${package}/lib ${package}/lib/*)
list(FILTER names EXCLUDE REGEX xlsxwriter) # The command loads it by name, and holds no Python.
foreach(name ${names})
  set(library ${package}/lib/hibana-${name})
  file(RENAME ${package}/lib/${name} ${library})
  execute_process(COMMAND ${patchelf} --set-soname hibana-${name} ${library}
                  COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND replacements --replace-needed ${name} hibana-${name})
endforeach()

file(GLOB binaries ${package}/*.so ${package}/bin/* ${package}/lib/*)
foreach(binary ${binaries})
  execute_process(COMMAND ${patchelf} ${replacements} ${binary} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
