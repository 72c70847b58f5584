# tumble_embed(TARGET FUNCTION FILE...) compiles files into a target, so that the program runs from
# any folder. The target declares `std::map<std::string_view, std::string_view> tumble::FUNCTION()`,
# which gives their bytes by file name.

if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(file IN LISTS FILES)
    get_filename_component(name "${file}" NAME)
    file(SIZE "${file}" size)
    file(READ "${file}" hex HEX)
    string(REPEAT "." 64 line)
    string(REGEX REPLACE "(${line})" "\\1\"\n\"" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "{\"${name}\", {\"${escaped}\", ${size}}},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "#include <map>\n#include <string_view>\nnamespace tumble {\n"
       "std::map<std::string_view, std::string_view> ${FUNCTION}() {\nreturn {\n${entries}};\n}\n}\n")
  return()
endif()

function(tumble_embed target function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} "-DFILES=${ARGN}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
