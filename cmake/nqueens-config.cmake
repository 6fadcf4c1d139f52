include(${CMAKE_CURRENT_LIST_DIR}/nqueens-c-targets.cmake OPTIONAL)
if(nqueens_FIND_COMPONENTS STREQUAL "c")
  if(NOT TARGET nqueens::c)
    set(nqueens_FOUND FALSE)
    set(nqueens_NOT_FOUND_MESSAGE "it was built without NQUEENS_BUILD_C")
  endif()
  return()
endif()

# The C++ libraries are static, so what they use must be linked too. Their headers need none of it.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(TBB CONFIG)
find_dependency(hwy CONFIG)
find_dependency(fmt CONFIG)

include(${CMAKE_CURRENT_LIST_DIR}/nqueens-targets.cmake)
