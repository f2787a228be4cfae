// `export` and `check`: a model's files as a whole.
#include "hibana/ml/export.hpp"

#include <string>

#include "commands.hpp"
#include "invocation.hpp"

namespace hibana::cli {
namespace {

class Export : public Command {
 public:
  Description describe() override {
    using enum ml::ExportFormat;
    return {.name = "export",
            .summary = "Write a model's ids and factors for other programs",
            .example = "hibana export films --output factors --format npy",
            .arguments = {
                positional("MODEL", folder_, "A folder that `train` made"),
                required(option("--output", "DIR", output_, "The folder to make")),
                choice("--format", options_.format,
                       {{"csv", csv}, {"npy", npy}, {"parquet", parquet}}, "Of the files (csv)"),
                flag("--overwrite", options_.overwrite, "Replace an earlier export")}};
  }

  void run(Invocation& invocation) override {
    const ml::Model model = ml::Model::open(folder_);
    invocation.stopwatch().begin(Phase::write);
    RowWriter rows(invocation.table({"file", counts("rows")}));
    for (const auto& file : ml::export_model(invocation.context(), model, output_, options_)) {
      rows.text(file.name).integer(file.rows);
    }
    invocation.write(rows);
  }

 private:
  std::string folder_;
  std::string output_;
  ml::ExportOptions options_;
};

class Check : public Command {
 public:
  Description describe() override {
    return {.name = "check",
            .summary = "Check every byte of a model against its checksums",
            .example = "hibana check films",
            .arguments = {positional("MODEL", folder_, "A folder that `train` made")}};
  }

  void run(Invocation& invocation) override {
    const ml::Model model = ml::Model::open(folder_);
    const std::uint64_t bytes = model.verify();
    RowWriter rows(
        invocation.table({counts("users"), counts("items"), counts("ratings"), counts("bytes")}));
    const ml::RatingSummary& summary = model.summary();
    invocation.write(
        rows.integer(summary.users).integer(summary.items).integer(summary.ratings).integer(bytes));
  }

 private:
  std::string folder_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }
std::unique_ptr<Command> check_command() { return std::make_unique<Check>(); }

}  // namespace hibana::cli
