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
  target_compile_options(${name} PRIVATE -O1) # optimising a test takes longer than it saves
  add_dependencies(${name} sensedrift)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 1200)
endfunction()

add_tests(module_tests modules hwy::hwy)
add_tests(program_tests program)
add_tests(reference_tests reference)

foreach(name invent_run invent_uses)
  add_executable(${name} bench/${name}.cpp)
  target_link_libraries(${name} PRIVATE sensedrift_core)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endforeach()

find_package(Boost CONFIG QUIET COMPONENTS context)
if(TARGET torch_backend AND TARGET Boost::context)
  # The CUDA kernels as C++, against the headers in simulated_gpu/.
  set_source_files_properties(${cuda_kernel_sources} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -Wno-unknown-pragmas)
  add_library(simulated_gpu STATIC simulated_gpu/libraries.cpp simulated_gpu/warps.cpp ${cuda_kernel_sources})
  target_include_directories(simulated_gpu BEFORE PUBLIC simulated_gpu)
  target_link_libraries(simulated_gpu PUBLIC torch_backend Boost::context)
  add_tests(torch_tests torch simulated_gpu)

  # Beside the program, so that it finds the same data.
  add_executable(tag_with bench/tag_with.cpp)
  target_link_libraries(tag_with PRIVATE simulated_gpu)
  set_target_properties(tag_with PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(tag_with sensedrift)
endif()

# What a CPU without AVX-512 and VNNI would run.
add_test(NAME Encoder.UnderAvx2 COMMAND module_tests --gtest_filter=*Encoder*)
set_tests_properties(Encoder.UnderAvx2 PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)
