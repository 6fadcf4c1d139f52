// Builds the JSON that the commands print.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace nqueens::support {

// A JSON value to print. Objects keep their keys in order. It keeps the JSON library, which is
// slow to compile, out of the commands. Counts that can pass 2^53 go in as strings.
class Json {
 public:
  Json();  // null
  Json(bool value);
  Json(double value);
  Json(std::int64_t value);
  Json(std::uint64_t value);
  Json(int value) : Json(std::int64_t{value}) {}
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(const std::vector<Json>& items);
  Json(const Json& other);
  Json& operator=(const Json& other);
  ~Json();

  // Null if the text is no JSON.
  static Json parse(std::string_view text);

  // Makes a null value an object.
  Json& set(const std::string& key, const Json& value);
  Json& set_all(const Json& object);

  // Null unless this is an object, and has a single value under that key.
  Json get(const std::string& key) const;
  std::optional<double> number() const;

  std::string text() const;
  std::string plain_text() const;  // a string without its quotes, and nothing for null

  // Prints it as one line of standard output. For the programs alone: cli/console.cpp defines it.
  void print() const;

 private:
  std::unique_ptr<nlohmann::ordered_json> value_;
};

}  // namespace nqueens::support
