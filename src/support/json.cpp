#include "support/json.hpp"

#include <nlohmann/json.hpp>

namespace nqueens::support {

using Value = nlohmann::ordered_json;

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool value) : value_(std::make_unique<Value>(value)) {}
Json::Json(double value) : value_(std::make_unique<Value>(value)) {}
Json::Json(std::int64_t value) : value_(std::make_unique<Value>(value)) {}
Json::Json(std::uint64_t value) : value_(std::make_unique<Value>(value)) {}
Json::Json(std::string_view text) : value_(std::make_unique<Value>(text)) {}
Json::Json(const Json& other) : value_(std::make_unique<Value>(*other.value_)) {}
Json::~Json() = default;

Json::Json(const std::vector<Json>& items) : value_(std::make_unique<Value>(Value::array())) {
  for (const Json& item : items) value_->push_back(*item.value_);
}

Json& Json::operator=(const Json& other) {
  if (this != &other) *value_ = *other.value_;
  return *this;
}

Json& Json::set(const std::string& key, const Json& value) {
  (*value_)[key] = *value.value_;
  return *this;
}

Json& Json::set_all(const Json& object) {
  value_->update(*object.value_);
  return *this;
}

Json Json::parse(std::string_view text) {
  Json json;
  *json.value_ = Value::parse(text, nullptr, false);
  if (json.value_->is_discarded()) *json.value_ = nullptr;
  return json;
}

Json Json::get(const std::string& key) const {
  Json json;
  const auto found = value_->find(key);
  if (found != value_->end() && found->is_primitive()) *json.value_ = *found;
  return json;
}

std::optional<double> Json::number() const {
  return value_->is_number() ? std::optional(value_->get<double>()) : std::nullopt;
}

std::string Json::plain_text() const {
  return value_->is_string() ? value_->get<std::string>() : value_->is_null() ? "" : text();
}

// A file name need not be UTF-8; JSON must.
std::string Json::text() const {
  return value_->dump(-1, ' ', false, Value::error_handler_t::replace);
}

}  // namespace nqueens::support
