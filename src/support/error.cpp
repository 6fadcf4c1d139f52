#include "support/error.hpp"

namespace nqueens::support {

std::string printable(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    // U+0080 to U+009F are controls too.
    if (byte == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80)
      out += fmt::format("\\xc2\\x{:02x}", static_cast<unsigned char>(text[++i]));
    else
      out += byte < ' ' || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, text[i]);
  }
  return out;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

}  // namespace nqueens::support
