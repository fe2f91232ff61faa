cmake_minimum_required(VERSION 3.25)
project({{name}} LANGUAGES CXX)

find_package(BottegaSDK REQUIRED)
bottega_add_plugin({{name}} plugin.cpp)

enable_testing()
add_test(NAME conformance COMMAND Bottega::bottega plugin check $<TARGET_FILE:{{name}}_plugin>)
