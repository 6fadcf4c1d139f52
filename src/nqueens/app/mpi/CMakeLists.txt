set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(NOT MPI_FOUND)
  return()
endif()

add_library(nqueens_mpi_code OBJECT main.cpp)
nqueens_sources(nqueens_mpi_code . OPTIMISE -O1)
target_link_libraries(nqueens_mpi_code PUBLIC nqueens_app MPI::MPI_CXX)

add_executable(nqueens_mpi)
set_target_properties(nqueens_mpi PROPERTIES OUTPUT_NAME nqueens-mpi)
target_link_libraries(nqueens_mpi PRIVATE nqueens_mpi_code)
