# A user's project. It takes the library from GIT_URL if that is set, and else from an installation.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(nqueens GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(nqueens)
else()
  find_package(nqueens 1 REQUIRED)
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE nqueens::nqueens nqueens::inarow)
