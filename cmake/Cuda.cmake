# Chooses the GPUs to build for, and nvcc. One command compiles the one file, so CMake needs no CUDA
# language, and GCC's flags never reach nvcc.
if(NQUEENS_CUDA STREQUAL auto)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE found ERROR_QUIET RESULT_VARIABLE failed)
  if(failed)
    set(found)  # its complaint may hold the version of a driver
  endif()
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" wanted_gpus "${found}")
  string(REPLACE . "" wanted_gpus "${wanted_gpus}")
elseif(NQUEENS_CUDA MATCHES "^(all|ON)$")
  set(wanted_gpus 75 80 86 89 90 100 120)
elseif(NQUEENS_CUDA)
  set(wanted_gpus ${NQUEENS_CUDA})
endif()

set(cuda_flags)
if(wanted_gpus)
  file(GLOB own_toolkit ${PROJECT_SOURCE_DIR}/build-cuda/lib/*/site-packages/nvidia/cu13/bin)
  find_program(NQUEENS_NVCC nvcc HINTS ${own_toolkit} PATHS ENV CUDA_HOME /usr/local/cuda
               PATH_SUFFIXES bin)
  execute_process(COMMAND ${NQUEENS_NVCC} --list-gpu-code OUTPUT_VARIABLE codes ERROR_QUIET)
  execute_process(COMMAND ${NQUEENS_NVCC} --version OUTPUT_VARIABLE version ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" codes "${codes}")
  list(SORT codes COMPARE NATURAL ORDER DESCENDING)
  # A GPU that is newer than the toolkit gets the nearest code, which its driver compiles again.
  foreach(gpu IN LISTS wanted_gpus)
    foreach(code IN LISTS codes)
      if(code GREATER_EQUAL 75 AND code LESS_EQUAL gpu AND version MATCHES "release (1[2-9]|[2-9][0-9])")
        list(APPEND cuda_flags -gencode=arch=compute_${code},code=sm_${code}
             -gencode=arch=compute_${code},code=compute_${code})
        break()
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES cuda_flags)
  if(NOT cuda_flags AND NOT NQUEENS_CUDA STREQUAL auto)
    message(FATAL_ERROR "NQUEENS_CUDA needs GPUs from 75 on, and the nvcc of CUDA 12 or later on the "
                        "PATH, or as NQUEENS_NVCC.")
  endif()
endif()

# Compiles FOLDER/channel.cu into TARGET, or else what stands in for it.
function(nqueens_add_gpu_code target folder)
  if(NOT cuda_flags)
    target_sources(${target} PRIVATE ${folder}/no_cuda.cpp)
    return()
  endif()
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/channel.cu)
  add_custom_command(OUTPUT channel.cu.o DEPENDS ${source} DEPFILE channel.cu.d VERBATIM
    COMMAND ${NQUEENS_NVCC} -std=c++17 -O2 ${cuda_flags} -Xcompiler=-fPIC,-fvisibility=hidden
            $<$<BOOL:${NQUEENS_WERROR}>:--Werror=all-warnings> -I${PROJECT_SOURCE_DIR}/src
            -I${PROJECT_SOURCE_DIR}/include -MD -MF channel.cu.d -c ${source}
            -o ${CMAKE_CURRENT_BINARY_DIR}/channel.cu.o
    COMMAND_EXPAND_LISTS)
  target_sources(${target} PRIVATE channel.cu.o)

  file(REAL_PATH ${NQUEENS_NVCC} nvcc)
  cmake_path(GET nvcc PARENT_PATH toolkit)
  find_library(NQUEENS_CUDART cudart_static HINTS ${toolkit}/../lib64 ${toolkit}/../lib REQUIRED)
  target_link_libraries(${target} PRIVATE ${NQUEENS_CUDART} ${CMAKE_DL_LIBS} rt)
  set_property(GLOBAL PROPERTY nqueens_cuda_libraries " ${NQUEENS_CUDART} -ldl -lrt")
endfunction()
