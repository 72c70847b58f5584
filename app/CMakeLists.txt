find_package(assimp REQUIRED CONFIG)
find_package(CLI11 REQUIRED CONFIG)
find_package(FastFloat REQUIRED CONFIG)
find_package(imgui REQUIRED CONFIG)
find_package(implot REQUIRED CONFIG)
find_package(indicators REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED CONFIG)
find_package(PNG REQUIRED)
find_package(reproc++ REQUIRED CONFIG)
find_package(simdutf REQUIRED CONFIG)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED CONFIG)
find_file(TUMBLE_FONT Ubuntu-R.ttf REQUIRED PATH_SUFFIXES fonts share/fonts/truetype/ubuntu
          PATHS ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX} /usr DOC "The TrueType font of the panels")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
if(NOT TUMBLE_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "\\.cu$|/app/interop/")
endif()
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/scenes/*)

add_library(tumble_app STATIC ${sources})
tumble_compile_by_folder(tumble_app)
tumble_embed(tumble_app embedded_scenes ${scenes})
tumble_embed(tumble_app embedded_fonts ${TUMBLE_FONT})
target_include_directories(tumble_app SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(tumble_app PUBLIC TUMBLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  tumble_app
  PUBLIC tumble_sim tumble_render imgui::imgui implot::implot nlohmann_json::nlohmann_json
  PRIVATE assimp::assimp CLI11::CLI11 FastFloat::fast_float indicators::indicators PNG::PNG reproc++
          simdutf::simdutf Threads::Threads tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})

add_executable(tumble main.cpp)
target_link_libraries(tumble PRIVATE tumble_app)
