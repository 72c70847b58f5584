# Runs at install time, when the libraries came from a conda environment: copies those that the
# installed programs need into lib/, with their licences, and points the programs at them.

cmake_minimum_required(VERSION 3.25)
if(NOT EXISTS "${library_folder}/../conda-meta")
  return()
endif()
set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")

file(GLOB programs "${root}/bin/tumble" "${root}/bin/tumble_tests")
foreach(program IN LISTS programs)
  file(RPATH_SET FILE "${program}" NEW_RPATH "$ORIGIN/../lib")
endforeach()

# ImGui's library and GLFW open these by name, so no file lists them as needed.
set(opened SDL3.so.0 X11.so.6 X11-xcb.so.1 Xcursor.so.1 Xext.so.6 Xi.so.6 Xinerama.so.1 Xrandr.so.2
           Xrender.so.1 Xxf86vm.so.1 GLX.so.0 OpenGL.so.0)
list(TRANSFORM opened PREPEND "${library_folder}/lib")
find_program(objdump NAMES $ENV{OBJDUMP} objdump REQUIRED)

set(bundled "")
foreach(program IN LISTS programs)
  # By name from the environment only: the system's copies may be older than the build needs.
  set(pending "${program}" ${opened})
  while(pending)
    list(POP_FRONT pending file)
    get_filename_component(name "${file}" NAME)
    if(NOT file STREQUAL program)
      if(NOT EXISTS "${file}" OR "lib/${name}" IN_LIST bundled)
        continue()
      endif()
      file(REAL_PATH "${file}" real)
      file(MAKE_DIRECTORY "${root}/lib")
      file(COPY_FILE "${real}" "${root}/lib/${name}")
      list(APPEND bundled "lib/${name}")
    endif()
    execute_process(COMMAND ${objdump} -p "${file}"
                    OUTPUT_VARIABLE header COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "NEEDED +[^\n]+" needed "${header}")
    list(TRANSFORM needed REPLACE "NEEDED +" "${library_folder}/")
    list(APPEND pending ${needed})
  endwhile()
endforeach()

file(COPY "${library_folder}/../share/X11/locale/" DESTINATION "${root}/share/tumble/x11-locale")

# The packages that own those files, and the ones that are compiled in.
set(compiled_in "cli11|cuda-cccl|cuda-cudart-static|font-ttf-ubuntu|glm|indicators|nlohmann_json|tomlplusplus|xxhash")
list(JOIN bundled "\"|\"" owned)
string(REPLACE "+" "\\+" owned "${owned}")
file(GLOB records "${library_folder}/../conda-meta/*.json")
foreach(record IN LISTS records)
  file(READ "${record}" text)
  get_filename_component(package "${record}" NAME_WLE)
  if(package MATCHES "^(${compiled_in})" OR text MATCHES "\"${owned}\"")
    string(JSON folder GET "${text}" extracted_package_dir)
    file(GLOB licences "${folder}/info/licenses/*")
    file(COPY ${licences} DESTINATION "${root}/share/licences/${package}")
  endif()
endforeach()
