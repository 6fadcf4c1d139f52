find_package(benchmark CONFIG REQUIRED)

# Every folder here that has a CMakeLists.txt.
file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# What scripts/results runs.
add_custom_target(results_programs)
foreach(program nqueens_program inarow_program plain_bitmask plain_selfplay scalar_split
                simulate_workers solver_benchmarks split_benchmarks inarow_benchmarks)
  if(TARGET ${program})
    add_dependencies(results_programs ${program})
  endif()
endforeach()
