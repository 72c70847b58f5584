find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(tumble_tests ${sources})
tumble_compile_by_folder(tumble_tests)
# The tests spend their time in the libraries, and optimising them only slows the build.
target_compile_options(tumble_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O1>)
target_compile_definitions(tumble_tests PRIVATE TUMBLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(tumble_tests PRIVATE tumble_app GTest::gtest)
gtest_discover_tests(tumble_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                     PROPERTIES TIMEOUT 600)

if(UNIX)
  add_test(NAME Window.OpensTakesClicksAndQuits
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/window_test $<TARGET_FILE:tumble>)
  set_tests_properties(Window.OpensTakesClicksAndQuits PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endif()
# A sanitizer cannot run under a cap on memory, and its library needs its flags.
if(UNIX AND NOT TUMBLE_SANITIZE)
  add_test(NAME Limits.AreRefusedQuickly
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/limits_test $<TARGET_FILE:tumble>)
  add_test(NAME Docs.TheirScenesAndCommandsRun
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/docs_test $<TARGET_FILE:tumble>)
  add_test(NAME Library.TheExampleBuildsOutsideTheTree
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/library_test ${PROJECT_BINARY_DIR})
endif()
