#include "report/recommenders.hpp"

#include <cmath>
#include <ranges>

namespace hibana::cli {
namespace {

constexpr std::array methods{ml::Method::implicit_als, ml::Method::explicit_als};

std::string title_of(const OptionalTitles& titles, const Id& item) {
  if (!titles) return {};
  const auto found = (*titles)->find(item.str());
  return found == (*titles)->end() ? "" : found->second;
}

JsonText settings_of(const ml::Fit& fit) {
  const bool implicit = fit.method == ml::Method::implicit_als;
  return JsonText::object({{"rank", fit.rank},
                           {"lambda", fit.lambda ? JsonText(*fit.lambda) : JsonText()},
                           {"alpha", implicit ? JsonText(fit.alpha) : JsonText()}});
}

}  // namespace

// A trial is one job, in which an iteration may run again after a failure.
void TrialCurves::hear(const Event& event) {
  if (std::holds_alternative<event::JobEnded>(event.body)) open = false;
  const auto* step = std::get_if<event::LoopStep>(&event.body);
  if (step == nullptr || !step->loop.ends_with("ALS trial")) return;
  for (const auto& [name, value] : step->values) {
    const auto method = std::ranges::find(methods, name, ml::metric_of);
    if (method == methods.end()) continue;
    if (!std::exchange(open, true)) curves.push_back({*method, {}});
    curves.back().scores.resize(step->step - 1, std::nan(""));
    curves.back().scores.push_back(value);
  }
}

void add_curves(Report& report, const ml::Model& model, const TrialCurves& heard,
                const std::vector<ml::Trial>& trials) {
  std::vector<JsonText> fits;
  for (const ml::Method method : methods) {
    const auto fit = model.fit(method);
    if (!fit) continue;
    std::vector<JsonText> tried;
    for (std::size_t i = 0; i < heard.curves.size(); ++i) {
      if (heard.curves[i].method != method) continue;
      const ml::Trial trial = trials.empty() ? ml::Trial{*fit, 0, true} : trials.at(i);
      tried.push_back(JsonText::object({{"settings", settings_of(trial.fit)},
                                        {"chosen", trial.chosen},
                                        {"scores", JsonText::each(heard.curves[i].scores)}}));
    }
    fits.push_back(JsonText::object({{"implicit", method == ml::Method::implicit_als},
                                     {"settings", settings_of(*fit)},
                                     {"iterations", fit->iterations},
                                     {"losses", JsonText::each(fit->losses)},
                                     {"metric", ml::metric_of(method)},
                                     {"trials", JsonText::each(tried)}}));
  }
  const ml::RatingSummary& summary = model.summary();
  report.add("curves", "Training",
             JsonText::object({{"users", summary.users},
                               {"items", summary.items},
                               {"ratings", summary.ratings},
                               {"fits", JsonText::each(fits)}}));
}

void add_metrics(Report& report, std::string title, const ml::Evaluation& evaluation,
                 std::size_t list_length, const std::string& caption) {
  const auto row = [](const std::string& name, const ml::Metric& metric) {
    return JsonText::list({name, float(metric.value), float(metric.baseline)});
  };
  std::vector<JsonText> errors;
  std::vector<JsonText> ranking;
  if (const auto& found = evaluation.errors) {
    errors = {row("rmse", found->rmse), row("mae", found->mae)};
  }
  if (const auto& found = evaluation.ranking) {
    const std::string at = '@' + std::to_string(list_length);
    ranking = {row("precision" + at, found->precision), row("recall" + at, found->recall),
               row("ndcg" + at, found->ndcg), row("map" + at, found->map),
               row("coverage", found->coverage)};
  }
  report.add("metrics", std::move(title),
             JsonText::object({{"caption", caption},
                               {"rows", evaluation.rows},
                               {"coldRows", evaluation.cold_rows},
                               {"errors", JsonText::each(errors)},
                               {"ranking", JsonText::each(ranking)}}));
}

void add_sample_lists(Report& report, const ml::Model& model, const OptionalTitles& titles) {
  constexpr std::uint64_t most_users = 6;
  constexpr std::size_t length = 5;
  const std::vector<Heading> headings{"user",  "item",  numbers("score"),
                                      "basis", "title", "because"};
  const std::uint64_t users = std::min<std::uint64_t>(most_users, model.summary().users);
  std::vector<JsonText> cells;
  for (std::uint64_t i = 0; i < users; ++i) {
    const Id user = model.user(static_cast<std::uint32_t>(i * model.summary().users / users));
    for (const auto& [who, rank, item, score, basis] : model.recommend(user, length)) {
      std::string because;
      if (basis == ml::Basis::model) {
        for (const ml::Reason& reason : model.explain(user, item, 1).reasons) {
          because = title_of(titles, reason.item);
          if (because.empty()) because = reason.item.str();
        }
      }
      cells.insert(cells.end(), {user.str(), item.str(), score, ml::name_of(basis),
                                 title_of(titles, item), because});
    }
  }
  const JsonText table = table_json(headings, cells, cells.size() / headings.size());
  report.add("lists", "Sample lists", JsonText::object({{"table", table}}));
}

void add_result_lists(Report& report, const OptionalTitles& titles, const std::vector<Id>& owners) {
  const auto titled = [&](const Id& owner) {
    return JsonText::list({owner.str(), title_of(titles, owner)});
  };
  const auto first = owners | std::views::take(Excerpt::most_rows);
  report.add("lists", "Lists", JsonText::object({{"owners", JsonText::each(first, titled)}}));
}

}  // namespace hibana::cli
