# What takes longest to compile comes first, so that the cores finish together.
nqueens_library(nqueens run ledger operations OPTIMISE -O1)
nqueens_sources(nqueens core solvers/rows solvers/vector solvers/tightest solutions formats)
nqueens_sources(nqueens solvers/split solvers/split/units solvers/split/kernels
                solvers/split/counting solvers/split/gpu APART walker.cpp)
nqueens_add_gpu_code(nqueens solvers/split/gpu)
add_library(nqueens::nqueens ALIAS nqueens)
target_link_libraries(nqueens PRIVATE nqueens_support)

if(NQUEENS_BUILD_PROGRAMS)
  add_library(nqueens_app STATIC)
  nqueens_sources(nqueens_app app OPTIMISE -O0)
  target_link_libraries(nqueens_app PUBLIC nqueens nqueens_support_cli
                        PRIVATE nlohmann_json::nlohmann_json)

  add_executable(nqueens_program app/main.cpp)
  nqueens_sources(nqueens_program)
  set_target_properties(nqueens_program PROPERTIES OUTPUT_NAME nqueens)
  target_link_libraries(nqueens_program PRIVATE nqueens_app)
  nqueens_link_first(nqueens_program nqueens_support nqueens)
  add_subdirectory(app/mpi)
endif()
