#pragma once

// The list of a user's applications is a folder for each, with a small file for each fact. So the
// shell script beside a driver can add one, from any host that shares the folder.

#include <string>
#include <vector>

namespace hibana::detail {

class ApplicationRecord {
 public:
  /// Takes the next free id.
  static ApplicationRecord create();
  /// Throws `InputError` if there is no such application.
  static ApplicationRecord open(const std::string& id);
  /// Those whose drivers were started, oldest first.
  static std::vector<ApplicationRecord> all();

  [[nodiscard]] std::string id() const;
  [[nodiscard]] std::string path(const std::string& fact = {}) const;
  [[nodiscard]] bool has(const std::string& fact) const;
  /// Empty if it is missing.
  [[nodiscard]] std::string get(const std::string& fact) const;
  void put(const std::string& fact, const std::string& value) const;
  void remove() const;

 private:
  explicit ApplicationRecord(int number) : number_(number) {}

  int number_;
};

}  // namespace hibana::detail
