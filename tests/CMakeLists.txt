find_package(GTest CONFIG REQUIRED)
include(GoogleTest)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC sensedrift_core GTest::gmock_main nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}" MPIRUN="${MPIEXEC_EXECUTABLE}")

# add_tests(NAME FOLDER [LIBRARY...])
function(add_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_support ${ARGN})
  add_dependencies(${name} sensedrift)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 1200)
endfunction()

add_tests(module_tests modules)
add_tests(program_tests program)
add_tests(reference_tests reference)
if(TARGET torch_backend)
  add_tests(torch_tests torch torch_backend)
endif()

# What a CPU without AVX-512 and VNNI would run.
add_test(NAME Encoder.UnderAvx2 COMMAND module_tests --gtest_filter=*Encoder*)
set_tests_properties(Encoder.UnderAvx2 PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)
