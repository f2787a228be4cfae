# CPack reads this when it runs. It adds the packages of the libraries that are loaded on demand,
# whose names differ between Debian's releases.
set(packages "")
foreach(name ${CPACK_HIBANA_LOADED})
  execute_process(COMMAND ${CPACK_HIBANA_COMPILER} -print-file-name=${name}
                  OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH ${library} library)
  execute_process(COMMAND dpkg-query --search ${library} OUTPUT_VARIABLE owner
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" owner ${owner})
  list(APPEND packages ${owner})
endforeach()
list(JOIN packages ", " CPACK_DEBIAN_COMMAND_PACKAGE_DEPENDS)
