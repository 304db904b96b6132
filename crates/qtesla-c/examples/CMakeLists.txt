cmake_minimum_required(VERSION 3.16)
project(sign_file C)

find_package(qtesla 0.2 REQUIRED)

add_executable(sign_file sign_file.c)
target_link_libraries(sign_file PRIVATE qtesla::qtesla)

add_executable(sign_file_static sign_file.c)
target_link_libraries(sign_file_static PRIVATE qtesla::qtesla_static)
