"""A route and a recommender, with Parquet, as each kind of user would run them once installed."""

# A shell script, whose argument is the master. It prints COMMAND_PRINTS.
COMMAND = r"""
set -e
printf 'from,to,cost\na,b,0.1\nb,c,0.2\n' > links.csv
printf 'user,item\nu1,p\nu2,p\nu2,q\n' > seen.csv
hibana route links.csv a c --directed --master "$1" | tail -1
hibana train seen.csv --model model --overwrite --master "$1" > /dev/null
hibana recommend model --user u1 --master "$1" | cut -d, -f3 | tail -1
hibana generate road --size 100 --output roads.parquet --master "$1"
hibana distances roads.parquet --from 0 --master "$1" | wc -l
hibana distances links.csv --from a --directed --output costs.xlsx --master "$1"
head -c2 costs.xlsx
"""
COMMAND_PRINTS = "0.3,2,a > b > c,1 > 2\nq\n101\nPK"

# Its argument is the master. It prints PYTHON_PRINTS.
PYTHON = """
import sys
import numpy, pyarrow as pa, pyarrow.parquet as pq
from hibana import graph, ml
from hibana.sql import SparkSession

with SparkSession.builder.master(sys.argv[1]).getOrCreate() as spark:
    print(spark.sparkContext.parallelize(range(10)).map(lambda x: x * x).sum())
    pq.write_table(pa.table({"from": ["a", "b"], "to": ["b", "c"], "cost": [1, 2]}), "g.parquet")
    print(spark.read.parquet("g.parquet").count())
    print(graph.read("g.parquet", directed=True).route("a", "c").cost)
    print(ml.fit(pa.table({"user": [1, 2, 2], "item": [5, 5, 6]})).recommend(1, n=1).item[0])
"""
PYTHON_PRINTS = "285\n2\n3.0\n6\n"

# The program `mine`, which takes --master. It prints CPP_PRINTS, in an empty folder.
CPP = r"""
#include <cstdio>
#include <fstream>
#include <hibana/datasets/generators.hpp>
#include <hibana/graph/network.hpp>
#include <hibana/hibana.hpp>
#include <hibana/ml/ml.hpp>

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    std::ofstream("links.csv") << "from,to,cost\na,b,0.1\nb,a,0.1\nb,c,0.2\nc,b,0.2\n";
    std::ofstream("seen.csv") << "user,item\nu1,p\nu2,p\nu2,q\n";
    const auto network = hibana::graph::Network::load(context, "links.csv");
    std::puts(network.route("a", "c").cost.str().c_str());
    const auto model = hibana::ml::train(hibana::ml::Ratings::load(context, "seen.csv"), "model");
    std::puts(model.recommend("u1", 1).at(0).item.str().c_str());
    const auto lines = hibana::datasets::text(context, {.size = 500});
    const auto bytes = lines.map([](const std::string& line) { return line.size() + 1; });
    bytes.save_as_parquet_file("sizes", {"bytes"});
    const auto sizes = context.parquet_file<std::size_t>("sizes", {"bytes"});
    std::printf("%zu\n", sizes.reduce(std::plus{}));
  });
}
"""
CPP_PRINTS = "0.3\nq\n500\n"

PROJECT = """
cmake_minimum_required(VERSION 4.4)
project(mine LANGUAGES CXX)
{getting_hibana}
add_executable(mine main.cpp)
target_link_libraries(mine PRIVATE hibana::datasets hibana::graph hibana::ml)
"""


def write_project(folder, getting_hibana="find_package(hibana 0.1 REQUIRED)"):
    (folder / "CMakeLists.txt").write_text(PROJECT.format(getting_hibana=getting_hibana))
    (folder / "main.cpp").write_text(CPP)
