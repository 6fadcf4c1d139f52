// Writes a solution as a grid, as columns, as JSON or as SVG.
#include "nqueens/formats/render.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace nqueens {
namespace {

// `list` calls this millions of times a second, so it writes straight into the string.
void append_joined(std::string& text, std::span<const int> columns, char separator) {
  if (columns.empty()) return;
  std::size_t widest = 2;  // with its separator
  for (std::size_t rest = columns.size() - 1; rest >= 10; rest /= 10) ++widest;

  const std::size_t start = text.size();
  text.resize(start + widest * columns.size());
  char* out = text.data() + start;
  for (const int column : columns) {
    out = std::to_chars(out, out + widest - 1, static_cast<unsigned>(column)).ptr;
    *out++ = separator;
  }
  text.resize(out - 1 - text.data());
}

void append_board(std::string& text, std::span<const int> columns) {
  const std::size_t size = columns.size();
  std::size_t row_start = text.size();
  text.append(size * (size + 1), '.');
  for (const int column : columns) {
    text[row_start + column] = 'Q';
    text[row_start + size] = '\n';
    row_start += size + 1;
  }
  if (columns.empty()) text += '\n';
}

void append_columns(std::string& text, std::span<const int> columns) {
  append_joined(text, columns, ' ');
  text += '\n';
}

void append_jsonl(std::string& text, std::span<const int> columns) {
  text += "{\"n\":";
  text += std::to_string(columns.size());
  text += ",\"columns\":[";
  append_joined(text, columns, ',');
  text += "]}\n";
}

constexpr int kLargestLabelled = 64;

// The unit of length is one square. Queens are paths, since a font may lack the chess symbols.
constexpr std::string_view kDefinitions = R"(<defs>
<g id="queen" stroke="#1d1a17" stroke-width=".025" stroke-linejoin="round">
<path d="M.29 .71L.16 .32L.33 .54L.33 .24L.445 .52L.5 .2L.555 .52L.67 .24L.67 .54L.84 .32L.71 .71Z"/>
<rect x="0.25" y="0.76" width=".5" height=".09" rx=".03"/>
<circle cx=".16" cy=".3" r=".045"/><circle cx=".33" cy=".22" r=".045"/>
<circle cx=".5" cy=".18" r=".045"/><circle cx=".67" cy=".22" r=".045"/>
<circle cx=".84" cy=".3" r=".045"/>
</g>
<g id="placed"><rect width="1" height="1" fill="#2f7fc1" fill-opacity=".8"/></g>
<g id="blocked"><rect width="1" height="1" fill="#40342c" fill-opacity=".3"/>
<path d="M.32 .32L.68 .68M.68 .32L.32 .68" stroke="#9c1f1f" stroke-width=".07" stroke-linecap="round"/>
</g>
</defs>
)";

// Stripes over the odd rows and the odd columns cancel where they cross, which leaves the dark
// squares. The top left square is light, as on a chessboard.
std::string squares(int size) {
  std::string stripes;
  for (int line = 1; line < size; line += 2)
    stripes += fmt::format("M0 {0}h{1}v1H0zM{0} 0h1v{1}h-1z", line, size);
  return fmt::format(R"(<rect width="{0}" height="{0}" fill="#f0d9b5"/>
<path d="{1}" fill="#b58863" fill-rule="evenodd"/>
)",
                     size, stripes);
}

std::string labels(int size) {
  std::string text =
      R"(<g font-family="sans-serif" font-size="32" text-anchor="middle" fill="#f0d9b5")"
      " transform=\"scale(.01)\">\n";  // some viewers round tiny fonts
  for (int line = 0; line < size; ++line)
    text += fmt::format(R"(<text x="{1}" y="-14">{0}</text><text x="-25" y="{2}">{0}</text>)"
                        "\n",
                        line, 100 * line + 50, 100 * line + 61);
  return text + "</g>\n";
}

std::string use(std::string_view shape, Square square, std::string_view attributes = "") {
  return fmt::format("<use xlink:href=\"#{}\" x=\"{}\" y=\"{}\"{}/>\n", shape, square.column,
                     square.row, attributes);
}

}  // namespace

void append_solution(std::string& text, Format format, std::span<const int> columns) {
  if (format == Format::kBoard)
    append_board(text, columns);
  else if (format == Format::kColumns)
    append_columns(text, columns);
  else
    append_jsonl(text, columns);
}

std::string draw_svg(const Puzzle& puzzle, std::span<const int> columns) {
  const int size = puzzle.size, side = size + 1;  // with a frame of half a square
  const int pixels = side * std::clamp(1280 / side, 8, 64);
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
      R"(width="{0}" height="{0}" viewBox="-.5 -.5 {1} {1}" role="img">
<title>{2} queens on a {2} by {2} board</title>
{3}<rect x="-.5" y="-.5" width="{1}" height="{1}" fill="#40342c"/>
)",
      pixels, side, size, kDefinitions);
  svg += squares(size);
  if (size <= kLargestLabelled) svg += labels(size);

  const std::set<Square> placed(puzzle.queens.begin(), puzzle.queens.end());
  for (const Square square : std::set<Square>(puzzle.blocked.begin(), puzzle.blocked.end()))
    svg += use("blocked", square);
  for (const Square square : placed) svg += use("placed", square);
  for (int row = 0; row < size; ++row) {
    const Square square{row, columns[row]};
    svg += use("queen", square, placed.contains(square) ? R"( fill="#fff")" : R"( fill="#1d1a17")");
  }
  return svg + "</svg>\n";
}

}  // namespace nqueens
