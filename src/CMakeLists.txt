# One library has all modules. scripts/check-floors.sh keeps each to the floors below it, and to its own libraries.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp encoder/cpu/*.cpp)
add_library(sensedrift_core SHARED ${sources})
target_include_directories(sensedrift_core PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_link_libraries(sensedrift_core
  PUBLIC Boost::headers Eigen3::Eigen fmt::fmt Threads::Threads
  PRIVATE CURL::libcurl DNNL::dnnl EXPAT::EXPAT HighFive::HighFive hwy::hwy ICU::uc ICU::i18n ICU::data
          indicators::indicators LibArchive::LibArchive nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX OpenSSL::Crypto
          PkgConfig::deflate PkgConfig::xxhash tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
target_compile_options(sensedrift_core PRIVATE -fno-semantic-interposition)
target_compile_definitions(sensedrift_core PUBLIC EIGEN_DONT_PARALLELIZE)
target_link_options(sensedrift_core PRIVATE LINKER:-Bsymbolic-functions)
set_source_files_properties(base/installation.cpp PROPERTIES COMPILE_DEFINITIONS SENSEDRIFT_VERSION="${PROJECT_VERSION}")
# Vectors whose size is known only at run time cannot be kept in arrays; NEON serves those CPUs.
set_source_files_properties(encoder/cpu/attention.cpp encoder/cpu/row_kernels.cpp maths/nearest.cpp maths/sums.cpp
  spaces/steps.cpp PROPERTIES COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_ALL_SVE|HWY_RVV|HWY_SSSE3|HWY_SSE4|HWY_SCALAR)")

add_library(sensedrift_mpi MODULE ranks/mpi/transport.cpp)
target_include_directories(sensedrift_mpi PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(sensedrift_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(sensedrift_mpi PRIVATE MPI::MPI_C)
set(sensedrift_plugins sensedrift_mpi PARENT_SCOPE)
