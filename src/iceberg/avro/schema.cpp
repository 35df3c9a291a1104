#include "iceberg/avro/schema.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"

namespace frazil::iceberg::avro {
namespace {

using Json = nlohmann::json;
using NodePtr = std::shared_ptr<const Node>;

constexpr int kMaxDepth = 64;

// In the order of Kind.
constexpr std::array<std::string_view, 8> kPrimitives = {"null",  "boolean", "int",   "long",
                                                         "float", "double",  "bytes", "string"};

[[noreturn]] void fail(const std::string& reason) { throw Error(ErrorKind::Corrupt, "bad Avro schema: " + reason); }

NodePtr finish(Node node) {
  for (const Member& member : node.members) node.height = std::max(node.height, member.type->height + 1);
  if (node.height > kMaxDepth) fail("it nests too deeply");
  node.is_empty = node.kind == Kind::Null || (node.kind == Kind::Fixed && node.size == 0) ||
                  (node.kind == Kind::Record &&
                   std::ranges::all_of(node.members, [](const Member& member) { return member.type->is_empty; }));
  return std::make_shared<const Node>(std::move(node));
}

class Parser {
 public:
  explicit Parser(const IdsByName& fallback) : fallback_(fallback) {}

  // `space` is the namespace of the nearest named type around this one.
  NodePtr parse(const Json& json, const std::string& space, int depth) {
    if (depth > kMaxDepth) fail("it nests too deeply");
    if (json.is_string()) return refer(json.get<std::string>(), space);
    if (json.is_array()) return parse_union(json, space, depth);
    const Json& type = json.at("type");
    if (type == "record" || type == "fixed" || type == "enum") return define(json, space, depth);
    if (type == "array") return finish({Kind::Array, {{.type = parse(json.at("items"), space, depth + 1)}}});
    if (type == "map") return finish({Kind::Map, {{.type = parse(json.at("values"), space, depth + 1)}}});
    return parse(type, space, depth + 1);
  }

 private:
  NodePtr refer(const std::string& name, const std::string& space) const {
    if (const auto* found = std::ranges::find(kPrimitives, name); found != kPrimitives.end()) {
      return finish({static_cast<Kind>(found - kPrimitives.begin())});
    }
    for (const std::string& full_name : {space + "." + name, name, "." + name}) {
      if (const auto found = named_.find(full_name); found != named_.end()) return found->second;
    }
    fail("the type \"" + name + "\" is unknown or contains itself");
  }

  NodePtr parse_union(const Json& branches, const std::string& space, int depth) {
    Node node{Kind::Union};
    for (const Json& branch : branches) {
      node.members.push_back({.type = parse(branch, space, depth + 1)});
      if (node.members.back().type->kind == Kind::Union) fail("a union holds a union");
    }
    return finish(std::move(node));
  }

  NodePtr define(const Json& json, const std::string& space, int depth) {
    std::string name = json.value("name", "");
    if (!name.contains('.')) {
      const auto own = json.find("namespace");
      name = (own != json.end() && own->is_string() ? own->get<std::string>() : space) + "." + name;
    }
    Node node{Kind::Enum};
    if (json.at("type") == "fixed") {
      if (!json.at("size").is_number_unsigned()) fail("the size of a fixed type is not a whole number");
      node = {.kind = Kind::Fixed, .size = json.at("size").get<std::size_t>()};
    } else if (json.at("type") == "record") {
      node.kind = Kind::Record;
      const std::string inner_space = name.substr(0, name.rfind('.'));
      for (const Json& field : json.at("fields")) {
        node.members.push_back({id_of(field), parse(field.at("type"), inner_space, depth + 1)});
      }
    }
    return named_[name] = finish(std::move(node));
  }

  int id_of(const Json& field) const {
    if (const auto id = field.find("field-id"); id != field.end() && id->is_number_integer()) return id->get<int>();
    const auto found = fallback_.find(field.at("name").get<std::string>());
    return found == fallback_.end() ? kNoId : found->second;
  }

  const IdsByName& fallback_;
  std::map<std::string, NodePtr> named_;
};

}  // namespace

const Member* Node::find(int id) const {
  const auto found = std::ranges::find(members, id, &Member::id);
  return found == members.end() ? nullptr : &*found;
}

std::shared_ptr<const Node> parse_schema(std::string_view text, const IdsByName& fallback) {
  try {
    return Parser(fallback).parse(Json::parse(text), "", 0);
  } catch (const Json::exception&) {
    fail("it is not JSON that describes a type");
  }
}

}  // namespace frazil::iceberg::avro
