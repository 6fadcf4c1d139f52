# Downloads a library's release, and builds it as a static part of this project.

# For each: its repository, its tag, and the SHA-256 of that tag's archive.
set(release_of_TBB uxlfoundation/oneTBB v2022.1.0
    ed067603ece0dc832d2881ba5c516625ac2522c665d95f767ef6304e34f961b5)
set(release_of_hwy google/highway 1.2.0
    7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343)
set(release_of_fmt fmtlib/fmt 11.2.0
    bc23066d87ab3168f27cef3e97d545fa63314f5c79df5ea444d41d56f962c6af)
set(release_of_nlohmann_json nlohmann/json v3.11.3
    0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
set(release_of_CLI11 CLIUtils/CLI11 v2.4.2 # later ones reflow the examples in the help
    f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)

set(NQUEENS_MIRROR https://github.com CACHE STRING "Where NQUEENS_FETCH downloads from")

# Sets PACKAGE_FETCHED if it succeeds. FetchContent would end the build at a failure, and the
# system's library could not stand in.
function(nqueens_fetch package)
  list(POP_FRONT release_of_${package} repository tag expected_hash)
  set(url ${NQUEENS_MIRROR}/${repository}/archive/refs/tags/${tag}.tar.gz)
  set(folder ${PROJECT_BINARY_DIR}/fetched/${package}-${tag})
  if(NOT EXISTS ${folder}/whole)
    if(mirror_is_out_of_reach) # each try may take minutes
      return()
    endif()
    message(STATUS "Downloading ${url}")
    file(DOWNLOAD ${url} ${folder}.tar.gz STATUS status TLS_VERIFY ON INACTIVITY_TIMEOUT 60)
    list(POP_FRONT status failure reason)
    if(failure)
      message(WARNING "Cannot download ${url}: ${reason}")
      set(mirror_is_out_of_reach TRUE PARENT_SCOPE)
      return()
    endif()
    file(SHA256 ${folder}.tar.gz hash)
    if(NOT hash STREQUAL expected_hash)
      message(WARNING "The checksum of ${url} is wrong, so it is not used")
      return()
    endif()
    file(ARCHIVE_EXTRACT INPUT ${folder}.tar.gz DESTINATION ${folder}/source)
    file(TOUCH ${folder}/whole)
  endif()

  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # these variables then stand for the libraries' options
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH ON)
  foreach(unwanted BUILD_SHARED_LIBS BUILD_TESTING TBB_TEST TBB_STRICT TBB_ENABLE_IPO TBBMALLOC_BUILD
          HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES HWY_ENABLE_TESTS)
    set(${unwanted} OFF)
  endforeach()
  file(GLOB source ${folder}/source/*)
  add_subdirectory(${source} ${folder}/build EXCLUDE_FROM_ALL)
  if(package STREQUAL hwy)
    add_library(hwy::hwy ALIAS hwy)
  endif()
  set(${package}_FETCHED TRUE PARENT_SCOPE)
endfunction()
