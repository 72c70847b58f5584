cmake_minimum_required(VERSION 3.25)
project(bounce LANGUAGES CXX)

find_package(tumble REQUIRED)
add_executable(bounce main.cpp)
target_link_libraries(bounce PRIVATE tumble::sim)
