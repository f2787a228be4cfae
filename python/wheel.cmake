# What the wheel holds beside the Python sources: the extension, its stubs, the Arrow modules, the
# command, and the libraries that these need. Arrow's come from pyarrow, and the C and C++ runtimes
# from the system, as with any wheel.

set(binaries hibana_python hibana_parquet hibana_s3 hibana_cli)
foreach(binary ${binaries})
  # The system's libstdc++ may be older than the compiler's, and loaded first by another package.
  # Unlike a RUNPATH, an RPATH also serves the libraries' own dependencies.
  target_link_options(${binary} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL
                      LINKER:--disable-new-dtags)
endforeach()
set_target_properties(hibana_python PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/lib")
set_target_properties(hibana_parquet hibana_s3 PROPERTIES
                      INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../pyarrow")
set_target_properties(hibana_cli PROPERTIES INSTALL_RPATH "$ORIGIN/..;$ORIGIN/../lib")

install(TARGETS ${binaries} RUNTIME_DEPENDENCY_SET needed
        LIBRARY DESTINATION hibana COMPONENT wheel
        RUNTIME DESTINATION hibana/bin COMPONENT wheel)
# The command loads this one on demand, so no binary lists it.
find_library(HIBANA_XLSXWRITER xlsxwriter REQUIRED)
file(REAL_PATH ${HIBANA_XLSXWRITER} xlsxwriter)
add_library(xlsxwriter MODULE IMPORTED)
set_target_properties(xlsxwriter PROPERTIES IMPORTED_LOCATION ${xlsxwriter})
install(IMPORTED_RUNTIME_ARTIFACTS xlsxwriter RUNTIME_DEPENDENCY_SET needed
        LIBRARY DESTINATION hibana/lib COMPONENT wheel)
install(RUNTIME_DEPENDENCY_SET needed DESTINATION hibana/lib COMPONENT wheel
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so"
                            "^lib(arrow|parquet)")
install(SCRIPT private_names.cmake COMPONENT wheel)

install(DIRECTORY ${package}/_native DESTINATION hibana COMPONENT wheel)
install(PROGRAMS command.py RENAME hibana DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
