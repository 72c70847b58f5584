# `cmake --install` lays out a folder that runs from anywhere: bin/, and in lib/ everything but glibc
# and the graphics driver. The `tests` component adds the test program and its data.

install(TARGETS tumble RUNTIME DESTINATION bin COMPONENT program)
install(FILES README.md CHANGELOG.md DESTINATION . COMPONENT program OPTIONAL)
install(DIRECTORY docs DESTINATION . COMPONENT program OPTIONAL)
install(DIRECTORY assets/scenes DESTINATION share/tumble COMPONENT program)
if(TUMBLE_TESTS)
  install(TARGETS tumble_tests RUNTIME DESTINATION bin COMPONENT tests EXCLUDE_FROM_ALL)
  install(DIRECTORY tests/golden tests/formats DESTINATION tests COMPONENT tests EXCLUDE_FROM_ALL)
  install(PROGRAMS tests/window_test DESTINATION tests COMPONENT tests EXCLUDE_FROM_ALL)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  get_filename_component(library_folder ${glfw3_DIR}/../.. ABSOLUTE)
  foreach(component IN ITEMS program tests)
    install(CODE "set(library_folder \"${library_folder}\")" COMPONENT ${component})
    install(SCRIPT cmake/bundle.cmake COMPONENT ${component})
  endforeach()
endif()
