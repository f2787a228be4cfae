// The mean rating of each item, from a CSV file to a folder of JSON lines.
#include <hibana/hibana.hpp>

struct Rating {
  hibana::Id item;
  double stars;
};

struct Total {
  double stars;
  long ratings;
};

int main(int argc, char** argv) {
  return hibana::run(argc, argv, [](hibana::Context& context) {
    const auto& arguments = context.arguments();
    if (arguments.size() != 2) throw hibana::InputError("usage: mean_ratings RATINGS.csv FOLDER");
    context.csv_file<Rating>(arguments[0], {"item", "rating"})
        .map([](Rating r) { return std::pair{r.item, Total{r.stars, 1}}; })
        .reduce_by_key(
            [](Total a, Total b) { return Total{a.stars + b.stars, a.ratings + b.ratings}; })
        .map([](const std::pair<hibana::Id, Total>& entry) {
          const auto& [item, total] = entry;
          return std::tuple{item, total.stars / total.ratings, total.ratings};
        })
        .save_as_json_lines_file(arguments[1], {"item", "mean", "ratings"});
  });
}
