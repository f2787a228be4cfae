hibana_library(ml)

find_package(nlohmann_json REQUIRED CONFIG)
target_link_libraries(hibana_ml
  PUBLIC hibana::core
  PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX fmt::fmt PkgConfig::hibana_hwy PkgConfig::hibana_hwy_sort
          $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)
# Eigen must not start teams of its own: they would pass the thread budget and reorder its sums.
target_compile_definitions(hibana_ml PRIVATE EIGEN_DONT_PARALLELIZE)
# The kernels keep vectors in std::array, whose argument drops an attribute that they do not need.
target_compile_options(hibana_ml PRIVATE -Wno-ignored-attributes)
