# Installs the command, with what it prints for `man` and the shells, and the docs.

set(printed ${CMAKE_CURRENT_BINARY_DIR}/printed)
file(MAKE_DIRECTORY ${printed})
add_custom_command(TARGET hibana_cli POST_BUILD
                   COMMAND hibana_cli manual > hibana.1
                   COMMAND hibana_cli completion bash > hibana
                   COMMAND hibana_cli completion zsh > _hibana
                   COMMAND hibana_cli completion fish > hibana.fish
                   WORKING_DIRECTORY ${printed})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)
set(share ${CMAKE_INSTALL_DATADIR})
install(TARGETS hibana_cli)
install(FILES ${printed}/hibana.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${printed}/hibana DESTINATION ${share}/bash-completion/completions)
install(FILES ${printed}/hibana.fish DESTINATION ${share}/fish/vendor_completions.d)
# Debian's zsh looks in the first under /usr, and every zsh in the second under /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES ${printed}/_hibana DESTINATION ${share}/zsh/${folder})
endforeach()
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC)
install(DIRECTORY ../datasets/samples DESTINATION ${CMAKE_INSTALL_DOCDIR}/datasets)

# A GCC that is not the system's has a newer runtime than the system, so the command takes it along.
# The folder is on no other program's run path, since those may be built by a still newer GCC.
set(runtime ${CMAKE_INSTALL_LIBDIR}/hibana/gcc)
foreach(name libstdc++.so.6 libgcc_s.so.1 libgomp.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
                  OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH ${library} library)
  if(EXISTS ${library} AND NOT library MATCHES "^(/usr)?/lib")
    install(FILES ${library} RENAME ${name} DESTINATION ${runtime})
  endif()
endforeach()

# The command has one run path in both trees. One that CMake is to rewrite gets an empty entry,
# which makes the loader look for libraries in the working folder.
file(RELATIVE_PATH from_command /${CMAKE_INSTALL_BINDIR} /${runtime})
set_property(TARGET hibana_cli PROPERTY BUILD_WITH_INSTALL_RPATH ON)
set_property(TARGET hibana_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN/${from_command})
