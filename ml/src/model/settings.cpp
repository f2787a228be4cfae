#include "model/settings.hpp"

#include <fmt/format.h>

#include <climits>
#include <nlohmann/json.hpp>

#include "hibana/ml/train.hpp"

namespace hibana::ml {

NLOHMANN_JSON_SERIALIZE_ENUM(Values, {{Values::ratings, "ratings"}, {Values::counts, "counts"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Duplicates, {{Duplicates::last, "last"},
                                          {Duplicates::mean, "mean"},
                                          {Duplicates::sum, "sum"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Confidence,
                             {{Confidence::damped, "damped"}, {Confidence::linear, "linear"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RatingSummary, users, items, ratings, repeats, values,
                                   duplicates, lowest, highest, mean, deviation, mean_log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Learnt, for_a_user, for_a_rating)

namespace detail {

using nlohmann::json;

std::uint64_t whole_number(const json& object, const char* key, std::uint64_t least,
                           std::uint64_t most) {
  const json& number = object.at(key);
  if (number.is_number_unsigned() && number.get<std::uint64_t>() - least <= most - least)
    return number;
  throw BadSetting{fmt::format("\"{}\" is no whole number from {} to {}", key, least, most)};
}

json fit_to_json(const Fit& fit) {
  json object{{"rank", fit.rank},
              {"iterations", fit.iterations},
              {"solver_steps", fit.solver_steps},
              {"lambda", fit.lambda ? json(*fit.lambda) : json()},
              {"lambda_exponent", fit.lambda_exponent},
              {"seed", fit.seed},
              {"nonnegative", fit.nonnegative},
              {"losses", fit.losses}};
  if (!fit.biases) object["biases"] = false;
  if (fit.learnt) object["learnt"] = *fit.learnt;
  if (fit.method == Method::implicit_als) {
    object["alpha"] = fit.alpha;
    object["confidence"] = fit.confidence;
  }
  return object;
}

Fit fit_from_json(const json& object, Part part) {
  const auto count = [&](const char* key, int least = 0, int most = INT_MAX) {
    return static_cast<int>(whole_number(object, key, least, most));
  };
  const json& lambda = object.at("lambda");
  if (part == implicit_part && lambda.is_null()) throw BadSetting{"the implicit fit has no lambda"};
  Fit fit{.method = part == implicit_part ? Method::implicit_als : Method::explicit_als,
          .rank = part == biases_part ? count("rank", 0, 0) : count("rank", 1, largest_rank),
          .iterations = count("iterations"),
          .solver_steps = count("solver_steps"),
          .lambda = lambda.is_null() ? std::nullopt : std::optional(lambda.get<double>()),
          .lambda_exponent = object.at("lambda_exponent"),
          .alpha = object.value("alpha", 0.0),
          .confidence = object.value("confidence", Confidence::damped),
          .seed = whole_number(object, "seed"),
          .nonnegative = object.value("nonnegative", false),
          .losses = object.value("losses", std::vector<double>()),
          .biases = object.value("biases", true)};
  if (object.contains("learnt")) {
    const json& learnt = object.at("learnt");
    fit.learnt = learnt.get<Learnt>();
    for (const json& list : learnt) (void)list.at(fit.rank);  // Throws if it is too short.
  }
  return fit;
}

json summary_to_json(const RatingSummary& summary) { return summary; }

RatingSummary summary_from_json(const json& object) {
  for (const char* key : {"users", "items"}) (void)whole_number(object, key, 1, UINT32_MAX);
  for (const char* key : {"ratings", "repeats"}) (void)whole_number(object, key);
  const RatingSummary summary = object;
  if (summary.lowest > summary.highest) throw BadSetting{"its lowest value is above its highest"};
  return summary;
}

}  // namespace detail
}  // namespace hibana::ml
