# A script that builds YARN's application master in FOLDER, and writes its jar into the C++ source
# OUTPUT. So every program that can be a driver has it. With no MAVEN, the source holds no bytes.
set(bytes "")
if(MAVEN)
  file(REMOVE_RECURSE ${FOLDER})
  execute_process(
    COMMAND ${MAVEN} --batch-mode --quiet --file ${CMAKE_CURRENT_LIST_DIR}/../yarn
            -Doutput=${FOLDER}
    RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(status EQUAL 0)
    file(READ ${FOLDER}/hibana-yarn.jar bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  else()
    message(WARNING "Maven failed, so --master yarn will need hibana.yarn.jar. "
                    "To try again, remove ${OUTPUT}.\n${log}")
  endif()
endif()
file(WRITE ${OUTPUT} "#include \"yarn/jar.hpp\"

std::string_view hibana::detail::yarn::built_in_jar() {
  using namespace std::string_view_literals;
  return \"${bytes}\"sv;
}
")
