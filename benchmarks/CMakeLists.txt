# The rows on datasets have a worker of their own, which needs only core and so rebuilds quickly.
add_library(hibana_benchmark_serving OBJECT worker/serve.cpp worker/engine_requests.cpp)
target_link_libraries(hibana_benchmark_serving PUBLIC hibana::core fmt::fmt)

add_executable(hibana_benchmark_worker
  worker/main.cpp worker/graph_requests.cpp worker/rating_requests.cpp)
target_link_libraries(hibana_benchmark_worker
  PRIVATE hibana_benchmark_serving hibana::graph hibana::ml)

add_executable(hibana_dataset_worker
  worker/dataset_main.cpp worker/word_requests.cpp worker/pair_requests.cpp)
target_link_libraries(hibana_dataset_worker PRIVATE hibana_benchmark_serving)
