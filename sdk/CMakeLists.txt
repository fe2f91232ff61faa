add_library(bottega_sdk STATIC src/boost_json.cpp)
add_library(Bottega::SDK ALIAS bottega_sdk)
target_include_directories(bottega_sdk PUBLIC include)
target_link_libraries(bottega_sdk PUBLIC Boost::headers)
target_compile_features(bottega_sdk PUBLIC cxx_std_20)

include(cmake/BottegaPlugin.cmake)
