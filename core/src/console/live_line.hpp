#pragma once

#include <optional>
#include <string_view>

namespace hibana::detail {

/// Writes all of the text, unless the descriptor fails. Nothing could be told of that.
void write_fully(int descriptor, std::string_view text);

/// A terminal's last line, which is rewritten. It is left alone while this process is in the
/// background, or while a pager or a prompt is reading keys there.
class LiveLine {
 public:
  explicit LiveLine(int descriptor) : descriptor_(descriptor) {}

  /// Whether the descriptor is a terminal that can erase a line.
  [[nodiscard]] bool possible() const;
  /// Escapes the text and cuts it to the width. It never waits for a terminal that is stopped.
  void draw(std::string_view text, std::optional<double> fraction);
  void erase();

 private:
  [[nodiscard]] bool is_ours() const;

  int descriptor_;
  bool drawn_ = false;
};

}  // namespace hibana::detail
