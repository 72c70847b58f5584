find_package(glm REQUIRED CONFIG)
find_package(TBB REQUIRED CONFIG)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tumble_sim STATIC ${sources})
tumble_compile_by_folder(tumble_sim)
target_include_directories(tumble_sim PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                             $<INSTALL_INTERFACE:include/tumble>)
target_compile_features(tumble_sim PUBLIC cxx_std_20)
target_include_directories(tumble_sim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR} ${TUMBLE_THRUST_INCLUDES})
target_link_libraries(tumble_sim PUBLIC glm::glm-header-only TBB::tbb)
target_compile_definitions(
  tumble_sim PRIVATE $<$<COMPILE_LANGUAGE:CXX>:THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB>)

if(TUMBLE_HAS_CUDA)
  file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS *.cu)
  target_sources(tumble_sim PRIVATE ${cuda_sources})
  target_compile_definitions(tumble_sim PUBLIC TUMBLE_HAS_CUDA)
  target_link_libraries(tumble_sim PUBLIC CUDA::cudart_static)
endif()

# The `library` component is the CMake package `tumble`, with the target `tumble::sim`.
set(library COMPONENT library EXCLUDE_FROM_ALL)
set_target_properties(tumble_sim PROPERTIES EXPORT_NAME sim)
configure_file(${PROJECT_SOURCE_DIR}/cmake/tumble-config.cmake.in tumble-config.cmake @ONLY)
install(TARGETS tumble_sim EXPORT tumble-targets ARCHIVE DESTINATION lib ${library})
install(DIRECTORY ./ DESTINATION include/tumble/sim ${library} FILES_MATCHING PATTERN *.hpp)
install(EXPORT tumble-targets NAMESPACE tumble:: DESTINATION lib/cmake/tumble ${library})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tumble-config.cmake DESTINATION lib/cmake/tumble ${library})
