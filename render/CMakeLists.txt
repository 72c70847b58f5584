find_package(glad REQUIRED CONFIG)
find_package(glfw3 REQUIRED CONFIG)
find_package(glm REQUIRED CONFIG)
find_package(OpenGL OPTIONAL_COMPONENTS EGL)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*.*)
add_library(tumble_render STATIC ${sources})
tumble_compile_by_folder(tumble_render)
tumble_embed(tumble_render embedded_shaders ${shaders})
target_include_directories(tumble_render PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(tumble_render PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(tumble_render PUBLIC glad::glad glfw glm::glm-header-only)

if(TARGET OpenGL::EGL)
  target_link_libraries(tumble_render PRIVATE OpenGL::EGL)
  target_compile_definitions(tumble_render PRIVATE TUMBLE_HAS_EGL EGL_NO_X11)
  # conda's libEGL does not look for the Mesa that conda installs beside it.
  get_filename_component(egl_folder ${OPENGL_egl_LIBRARY} DIRECTORY)
  if(EXISTS ${egl_folder}/../conda-meta)
    target_compile_definitions(tumble_render PRIVATE
                               TUMBLE_EGL_VENDORS="${egl_folder}/../share/glvnd/egl_vendor.d")
  endif()
endif()
