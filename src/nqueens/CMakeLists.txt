nqueens_library(nqueens core solvers/rows solvers/vector solvers/tightest solvers/split
                solvers/split/units solvers/split/kernels solvers/split/counting
                run ledger solutions formats operations)
add_library(nqueens::nqueens ALIAS nqueens)
target_link_libraries(nqueens PRIVATE nqueens_support)

if(NQUEENS_BUILD_PROGRAMS)
  add_library(nqueens_app STATIC)
  nqueens_sources(nqueens_app app)
  nqueens_precompile(nqueens_app)
  target_link_libraries(nqueens_app PUBLIC nqueens nqueens_support_cli
                        PRIVATE nlohmann_json::nlohmann_json)

  add_executable(nqueens_program app/main.cpp)
  nqueens_sources(nqueens_program)
  set_target_properties(nqueens_program PROPERTIES OUTPUT_NAME nqueens)
  target_link_libraries(nqueens_program PRIVATE nqueens_app)
  add_subdirectory(app/mpi)
endif()
