# Finds CUDA if there is one, and Thrust either way, and sets the warnings for all targets.

set(TUMBLE_HAS_CUDA OFF)
if(TUMBLE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(TUMBLE_HAS_CUDA ON)
  endif()
endif()

if(TUMBLE_HAS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    # Each architecture adds to the build time: take the local cards, or else Hopper and PTX.
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE cards ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
    list(TRANSFORM cards REPLACE "\\." "")
    list(FILTER cards INCLUDE REGEX "^(75|[89].|...)$") # CUDA 13 starts at Turing.
    list(REMOVE_DUPLICATES cards)
    if(NOT cards)
      set(cards 90-real 75-virtual)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${cards}" CACHE STRING "CUDA architectures")
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  # Another toolkit's Thrust would not match this nvcc.
  find_package(Thrust REQUIRED CONFIG NO_DEFAULT_PATH
               PATHS ${CUDAToolkit_TARGET_DIR}/lib/cmake ${CUDAToolkit_LIBRARY_DIR}/cmake)
else()
  message(STATUS "No CUDA compiler: building the CPU back end only")
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND /targets/x86_64-linux OUTPUT_VARIABLE conda_targets)
  find_package(Thrust REQUIRED CONFIG HINTS ${conda_targets} $ENV{CONDA_PREFIX}/targets/x86_64-linux)
endif()
get_target_property(TUMBLE_THRUST_INCLUDES _Thrust_Thrust INTERFACE_INCLUDE_DIRECTORIES)

if(MSVC)
  set(warnings /W3 /utf-8)
else()
  set(warnings -Wall -Wextra -Wshadow -Wnon-virtual-dtor)
  # Neither changes a result. They let loops with roots and choices be vectorised.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")
# GLM's operators call std::plus and the like. Without relaxed constexpr nvcc drops those calls from
# device code, and says nothing because GLM is a system header. 20012 is noise about GLM's defaulted
# constructors.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-lineinfo;--diag-suppress=20012>")

if(TUMBLE_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -D_GLIBCXX_ASSERTIONS")
  # ASan finds null and stray pointers too, and Thrust binds a null one on purpose. Each of the
  # checks left out pins small vectors in memory, which makes the physics several times slower.
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                 -fno-sanitize=null,alignment,object-size,pointer-overflow
                 -fno-sanitize-address-use-after-scope)
  add_compile_options(${sanitizers})
  add_link_options(${sanitizers})
endif()

# Library templates take most of the time of a small file, so each folder compiles as one unit. The
# physics stays apart, where nothing else competes for the compiler's inlining.
function(tumble_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "_cpu\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TUMBLE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()
