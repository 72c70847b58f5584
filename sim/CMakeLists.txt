find_package(glm REQUIRED CONFIG)
find_package(TBB REQUIRED CONFIG)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tumble_sim STATIC ${sources})
tumble_precompile(tumble_sim)
target_include_directories(tumble_sim PUBLIC ${PROJECT_SOURCE_DIR})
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
