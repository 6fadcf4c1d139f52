# The plain programs that every speed is a ratio to. Unlike the product, they get all that the
# compiler can do for this very CPU.
include(CheckCXXCompilerFlag)
include(CheckCXXSourceCompiles)

check_cxx_compiler_flag(-march=native NQUEENS_HAS_MARCH_NATIVE)
set(baseline_flags -O3)
if(NQUEENS_HAS_MARCH_NATIVE)
  list(APPEND baseline_flags -march=native)
endif()

list(JOIN baseline_flags " " CMAKE_REQUIRED_FLAGS)
check_cxx_source_compiles("
  #include <immintrin.h>
  int main(int argc, char**) { return _pext_u32(argc, 5); }" NQUEENS_HAS_PEXT)

set(baselines plain_bitmask plain_selfplay plain_connect_four)
if(NQUEENS_HAS_PEXT)
  list(APPEND baselines scalar_split)
endif()

foreach(baseline IN LISTS baselines)
  add_executable(${baseline} ${baseline}.cpp)
  nqueens_sources(${baseline})
  target_compile_options(${baseline} PRIVATE ${baseline_flags})
endforeach()
