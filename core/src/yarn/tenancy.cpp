#include "yarn/tenancy.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "cluster/secret.hpp"
#include "yarn/application.hpp"

namespace hibana::detail::yarn {
namespace {

class Owner final : public Tenancy {
 public:
  Owner(const Settings& settings, const Master& master, const Bundle& bundle,
        const std::string& invitation)
      : application_(settings, master, std::nullopt),
        bundle_(stage_program(bundle.pack(), application_.where().staging, "executors.tar")) {
    application_.submit_to_call(invitation);
  }

 private:
  [[nodiscard]] const StagedFile& bundle() const override { return bundle_; }

  Standing standing() override try {
    const std::string& id = application_.where().id;
    const Report report = application_.rest().report(id, 0);
    if (report.ended()) return {true, report.how_it_ended(id)};
    return {false, report.what_it_waits_for(id)};
  } catch (const Error& error) {
    return {false, error.what()};
  }

  void await_end() override try { application_.await_end(20); } catch (const Error&) {
    // It is swept in any case.
  }

  NewApplication application_;
  StagedFile bundle_;
};

class Guest final : public Tenancy {
 public:
  /// Only the user can enter `desk`.
  Guest(const std::string& desk, const Bundle& bundle, const std::string& invitation) {
    const std::string name = random_token().substr(0, 16);
    bundle_ = stage_program(bundle.pack(), read_whole_file(desk + "/staging"), name + ".tar");
    const std::string draft = fmt::format("{}/{}", desk, name);
    write_whole_file(draft, invitation);
    std::filesystem::rename(draft, draft + ".invitation");
  }

  ~Guest() override { try_to_remove(bundle_.url); }

 private:
  [[nodiscard]] const StagedFile& bundle() const override { return bundle_; }

  StagedFile bundle_;
};

}  // namespace

std::unique_ptr<Tenancy> make_tenancy(const Settings& settings, const Master& master,
                                      const Bundle& bundle, const std::string& invitation) {
  const std::string desk = variable(master_variable);
  if (desk.empty()) return std::make_unique<Owner>(settings, master, bundle, invitation);
  return std::make_unique<Guest>(desk, bundle, invitation);
}

}  // namespace hibana::detail::yarn
