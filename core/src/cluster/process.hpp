#pragma once

// Other programs, run from a list of words and never through a shell's parser. A shell script is
// fixed text, and whatever a user wrote reaches it as an argument.

#include <sys/types.h>
#include <unistd.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hibana::detail {

using Words = std::vector<std::string>;

/// This process's variables, each as `NAME=VALUE`.
Words current_environment();
void set_variable(Words& environment, std::string_view name, std::string_view value);
/// Empty if it is not set.
std::string variable(const char* name);
/// What `exec` takes. It points into `words`.
std::vector<char*> pointers_to(const Words& words);

/// The words that run `script`, in which `arguments` are `$1` and so on.
Words shell_script(std::string_view script, const Words& arguments);

/// As a stream of a `Execution`, it stands for /dev/null.
inline constexpr int no_stream = -1;

struct Execution {
  Words words;
  std::string program = words.front();  ///< Looked for on the `PATH`.
  Words environment = current_environment();
  int input = no_stream;
  int output = STDOUT_FILENO;
  int errors = STDERR_FILENO;
  bool detached = false;       ///< Whether it gets a session of its own, with no terminal.
  bool inherits_files = true;  ///< Beyond those three, whichever are not closed on `exec`.
};

/// Starts it in a group of its own, so that Ctrl-C reaches the caller alone. Throws `JobError`.
pid_t spawn(const Execution& command);

/// As a shell gives it: 128 more than the signal, if one ended the process.
int exit_status_of(int wait_status);

struct Captured {
  int status = 0;
  std::string output;
  std::string errors;  ///< On one line, for a message.
};

/// Runs it to its end.
Captured capture(Execution command);

/// A program's lines of errors, as part of one message.
std::string on_one_line(std::string_view lines);

/// A process whose standard input is a socket of which only this object holds the other end. So it
/// reads the end of its input when it is dismissed or its parent ends, however that happens.
class Child {
 public:
  explicit Child(Execution command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Dismisses it, and kills it if it lingers.
  ~Child();

  /// One message, which a dead child misses.
  void tell(std::string_view bytes) const;
  void dismiss();
  void kill();
  /// As `waitpid` gives it, once the process has ended.
  std::optional<int> status();

 private:
  pid_t process_ = 0;
  int lifeline_ = -1;
  std::optional<int> status_;
};

}  // namespace hibana::detail
