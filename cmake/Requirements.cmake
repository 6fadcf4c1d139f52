# The compiler and the libraries. The oldest versions that serve are those of Debian 12.
set(oldest_GNU 12)
set(oldest_Clang 14)
set(oldest ${oldest_${CMAKE_CXX_COMPILER_ID}})
if(oldest AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest)
  message(FATAL_ERROR "nqueens needs GCC ${oldest_GNU} or Clang ${oldest_Clang}, or newer, but "
                      "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. Set CXX, in a new build folder.")
endif()

if(NQUEENS_FETCH)
  include(${CMAKE_CURRENT_LIST_DIR}/Fetch.cmake)
endif()

set(missing_libraries)
set(missing_packages)
macro(nqueens_require package oldest debian_package)
  if(NQUEENS_FETCH)
    find_package(${package} ${oldest} CONFIG QUIET)
    if(NOT ${package}_FOUND)
      nqueens_fetch(${package})
    endif()
  endif()
  if(NOT ${package}_FETCHED)
    # It is not given the version, since some packages would refuse their next major one.
    find_package(${package} CONFIG QUIET)
    if(NOT ${package}_FOUND)
      list(APPEND missing_libraries "${package} ${oldest}")
      string(APPEND missing_packages " ${debian_package}")
    elseif(${package}_VERSION AND ${package}_VERSION VERSION_LESS ${oldest})
      unset(${package}_DIR CACHE) # so that the next try looks again
      message(FATAL_ERROR "nqueens needs ${package} ${oldest} or newer, but found "
                          "${${package}_VERSION}. Put a newer one on CMAKE_PREFIX_PATH.")
    endif()
  endif()
endmacro()

find_package(Threads REQUIRED)
nqueens_require(TBB 2021.8 libtbb-dev)
nqueens_require(hwy 1.0.3 libhwy-dev)
nqueens_require(fmt 9.1 libfmt-dev)
nqueens_require(nlohmann_json 3.11 nlohmann-json3-dev)
if(NQUEENS_BUILD_PROGRAMS)
  nqueens_require(CLI11 2.1 libcli11-dev)
endif()
if(missing_libraries)
  list(JOIN missing_libraries ", " names)
  message(FATAL_ERROR "nqueens lacks these libraries, or newer ones: ${names}. Put them on "
                      "CMAKE_PREFIX_PATH, or on Debian and Ubuntu run:\n apt-get install${missing_packages}")
endif()
