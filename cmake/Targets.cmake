# Gives TARGET the project's warnings and private headers, and every .cpp file directly inside
# the folders that follow but for a main.cpp.
function(nqueens_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/main.cpp$")
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror=switch
                         $<$<BOOL:${NQUEENS_WERROR}>:-Werror>)
endfunction()

# Precompiles for TARGET the headers that most files include, and any that follow. Reading them
# anew for each file is half of a build's time.
function(nqueens_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <chrono> <functional> <memory>
                            <mutex> <optional> <span> <stop_token> <string> <thread> <vector>
                            <fmt/format.h> ${ARGN})
  # The kernels go without: after a precompiled header, GCC 12 mishandles Highway's target pragmas.
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} is_kernel REGEX "hwy/foreach_target.h")
    if(is_kernel)
      set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

# Makes TARGET a library that others will link.
function(nqueens_publish target)
  # It is shared or may go into a shared library, whose users should not meet our internal names.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  # A parent project with no build type would leave the kernels a hundred times slower.
  target_compile_options(${target} PRIVATE "$<$<CONFIG:>:-O3;-DNDEBUG>")
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# Makes TARGET, from the folders that follow, a static C++ library that others will link.
function(nqueens_library target)
  add_library(${target} STATIC)
  nqueens_sources(${target} ${ARGN})
  nqueens_precompile(${target})
  nqueens_publish(${target})
  target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()
