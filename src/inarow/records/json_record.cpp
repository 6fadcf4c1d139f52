#include "inarow/records/json_record.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "inarow/game/settings.hpp"
#include "support/error.hpp"
#include "support/lines.hpp"

namespace inarow {
namespace {

using nlohmann::json;
using support::refuse;

const json& field(const json& record, const char* key) {
  const auto found = record.find(key);
  if (found == record.end()) refuse("the record has no \"{}\"; restore it or delete the line", key);
  return *found;
}

bool is_int(const json& value) {
  return value.is_number_integer() &&
         std::abs(value.get<double>()) <= std::numeric_limits<int>::max();
}

int int_field(const json& record, const char* key) {
  const json& value = field(record, key);
  if (!is_int(value)) refuse("\"{}\" must be a small whole number, without quotes or a point", key);
  return value.get<int>();
}

bool flag_field(const json& record, const char* key) {
  const json& value = field(record, key);
  if (!value.is_boolean()) refuse("\"{}\" must be true or false, without quotes", key);
  return value.get<bool>();
}

std::string text_field(const json& record, const char* key) {
  const json& value = field(record, key);
  if (!value.is_string()) refuse("\"{}\" must be a string", key);
  return std::string(support::trimmed(value.get_ref<const std::string&>()));
}

std::vector<Cell> cells_field(const json& record, const char* key) {
  const json& list = field(record, key);
  if (!list.is_array()) refuse("\"{}\" must be a list of [row, column]", key);
  if (list.size() > kMaxRecordMoves)
    refuse("the record has {} moves; the limit is {}", list.size(), kMaxRecordMoves);
  std::vector<Cell> cells;
  for (const json& cell : list) {
    if (!cell.is_array() || cell.size() != 2 || !is_int(cell[0]) || !is_int(cell[1]))
      refuse("in \"{}\", move {} must be [row, column], in small whole numbers", key,
             cells.size() + 1);
    cells.push_back({cell[0].get<int>(), cell[1].get<int>()});
  }
  return cells;
}

}  // namespace

Record parse_json_record(std::string_view line) {
  const json record = json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!record.is_object())
    refuse("the record is damaged or cut short; each line must be one whole JSON object");
  const int version = int_field(record, "version");
  if (version < 1 || version > kLastRecordVersion)
    refuse("the record has version {}, and this release reads 1 to {}; use a newer one", version,
           kLastRecordVersion);
  const bool names_gravity = version >= 2 || record.contains("gravity");
  const Rules rules = {int_field(record, "width"), int_field(record, "height"),
                       int_field(record, "k"), parse_rule(text_field(record, "rule")),
                       names_gravity && flag_field(record, "gravity")};
  Record parsed = {checked(rules), cells_field(record, "cells")};
  if (record.contains("from")) {
    const std::vector<Cell> from = cells_field(record, "from");
    if (std::ranges::mismatch(from, parsed.cells).in1 != from.end())
      refuse(R"("cells" must hold the whole game, and so start with the moves of "from")");
  }
  if (record.contains("result")) parsed.stated_result = parse_result(text_field(record, "result"));
  return parsed;
}

}  // namespace inarow
