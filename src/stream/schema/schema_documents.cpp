#include "stream/schema/schema_documents.h"

#include <algorithm>
#include <array>
#include <utility>

#include "storage/http_client.h"
#include "stream/schema/json_characters.h"
#include "stream/schema/uri.h"

namespace frazil::stream {
namespace {

constexpr int kLatestDraft = 2020;
constexpr std::size_t kMaxSchemaFiles = 1000;
constexpr std::size_t kMaxUriBytes = 2048;

// Keywords whose values are data, and those whose keys are names: what looks like a keyword in them is none.
constexpr auto kDataKeywords =
    std::to_array<std::string_view>({"enum", "const", "default", "example", "examples", kBundledFilesKey});
constexpr auto kNamingKeywords = std::to_array<std::string_view>(
    {"properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas"});

std::string_view text_of_member(const JsonNode& object, std::string_view key) {
  const JsonNode* member = object.find(key);
  return member != nullptr && member->is(kJsonString) ? member->text : std::string_view();
}

int draft_of(const JsonNode& schema, int inherited) {
  const std::string_view dialect = text_of_member(schema, "$schema");
  if (dialect.empty()) return inherited;
  if (dialect.contains("draft-04")) return 4;
  return dialect.contains("draft-0") ? 7 : kLatestDraft;
}

std::pair<std::string_view, std::string_view> split_at_fragment(std::string_view uri) {
  const std::size_t mark = uri.find('#');
  return {uri.substr(0, mark), mark == std::string_view::npos ? "" : uri.substr(mark + 1)};
}

const JsonNode* child_named(const JsonNode& parent, std::string token) {
  for (std::size_t i = token.find('~'); i != std::string::npos; i = token.find('~', i + 1)) {
    if (token[i + 1] == '0' || token[i + 1] == '1') token.replace(i, 2, token[i + 1] == '0' ? "~" : "/");
  }
  if (!parent.is(kJsonArray)) return parent.find(token);
  std::size_t index = 0;
  for (const JsonNode& element : parent) {
    if (std::to_string(index++) == token) return &element;
  }
  return nullptr;
}

const JsonNode* follow_pointer(const JsonNode& from, std::string_view pointer) {
  const JsonNode* node = &from;
  while (node != nullptr && !pointer.empty()) {
    const std::string_view token = pointer.substr(1, pointer.find('/', 1) - 1);
    node = child_named(*node, std::string(token));
    pointer.remove_prefix(token.size() + 1);
  }
  return node;
}

}  // namespace

SchemaDocuments::SchemaDocuments(std::string_view text) {
  const JsonNode& schema = parse("", text);
  if (!schema.is(kJsonObject)) throw fault_at(schema, "it must be a JSON object");
  add_resource(schema, "", draft_of(schema, kLatestDraft));
  index(schema);
  if (const JsonNode* files = schema.find(kBundledFilesKey)) {
    for (const JsonNode& file : *files) add_file(file, std::string(file.key));
  }
}

const JsonNode& SchemaDocuments::parse(std::string name, std::string_view text) {
  bytes_ += text.size();
  if (bytes_ > kMaxSchemaBytes || documents_.size() > kMaxSchemaFiles) {
    throw Error(ErrorKind::LimitExceeded, "a JSON Schema may take at most 2 MiB, in at most 1000 files");
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Error(ErrorKind::InvalidDefinition, "the JSON Schema" + name + " is UTF-16", "Save it as UTF-8.");
  }
  text = without_byte_order_mark(text);
  Document& document = documents_.emplace_back();
  document.name = std::move(name);
  const auto root = document.parser.parse(text);
  if (!root) {
    const auto line = std::ranges::count(text.substr(0, root.error().offset), '\n') + 1;
    throw Error(ErrorKind::InvalidDefinition, "the JSON Schema" + document.name + " is not valid JSON: line " +
                                                  std::to_string(line) + ": " + std::string(root.error().reason));
  }
  document.root = *root;
  document.owners.resize(document.root->span);
  return *document.root;
}

void SchemaDocuments::add_file(const JsonNode& file, const std::string& uri) {
  if (file.is(kJsonNull)) {
    by_uri_.emplace(uri, &root());
    return;
  }
  add_resource(file, uri, draft_of(file, resources_.front().draft));
  index(file);
}

void SchemaDocuments::add_resource(const JsonNode& schema, const std::string& base, int draft) {
  Document& document = documents_[document_of(schema)];
  const Resource& resource = resources_.emplace_back(&schema, base, draft);
  std::fill_n(document.owners.begin() + (&schema - document.root), schema.span, &resource);
  by_uri_.emplace(base, &schema);
  if (base.size() > kMaxUriBytes) throw fault_at(schema, "its identifier is too long");
}

void SchemaDocuments::index(const JsonNode& schema) {
  if (schema.is(kJsonObject)) index_identifiers(schema);
  for (const JsonNode& member : schema) {
    if (std::ranges::contains(kNamingKeywords, member.key)) {
      for (const JsonNode& named : member) index(named);
    } else if (!std::ranges::contains(kDataKeywords, member.key)) {
      index(member);
    }
  }
}

void SchemaDocuments::index_identifiers(const JsonNode& schema) {
  const Resource& outer = resource_of(schema);
  const int draft = draft_of(schema, outer.draft);
  std::string_view id = text_of_member(schema, "$id");
  if (id.empty() && draft == 4) id = text_of_member(schema, "id");
  // Generators put both at the top of a file, and mean the identifier.
  if (draft <= 7 && schema.find("$ref") != nullptr && outer.root != &schema) id = {};

  const auto [uri, fragment] = split_at_fragment(id);
  if (!uri.empty()) add_resource(schema, resolve_uri(outer.base, uri), draft);
  for (const auto anchor : {fragment, text_of_member(schema, "$anchor"), text_of_member(schema, "$dynamicAnchor")}) {
    if (!anchor.empty()) by_uri_.emplace(resource_of(schema).base + "#" + std::string(anchor), &schema);
  }
}

const JsonNode& SchemaDocuments::resolve(const JsonNode& reference, const FindFile& find_file) {
  const auto [relative, fragment] = split_at_fragment(reference.text);
  const std::string uri = resolve_uri(resource_of(reference).base, relative);
  if (!by_uri_.contains(uri)) {
    const std::optional path = path_from(resource_of(root()).base, uri);
    const std::optional text = path && find_file ? find_file(uri, *path) : std::nullopt;
    if (!text) {
      throw fault_at(reference, "cannot find " + excerpt(reference.text),
                     "A URL is never fetched. Put that schema under $defs, or give the schema as a file and put "
                     "the other beside it.");
    }
    add_file(parse(" in " + excerpt(relative), *text), uri);
  }
  const JsonNode& resource = *by_uri_.at(uri);
  const std::string place = storage::percent_decoded(std::string(fragment));
  if (place.empty() || place.starts_with('/')) {
    if (const JsonNode* target = follow_pointer(resource, place)) return *target;
  } else if (const auto anchor = by_uri_.find(resource_of(resource).base + "#" + place); anchor != by_uri_.end()) {
    return *anchor->second;
  }
  throw fault_at(reference, excerpt(reference.text) + " points at nothing");
}

Error SchemaDocuments::fault_at(const JsonNode& node, const std::string& message, std::string hint) const {
  const Document& document = documents_[document_of(node)];
  return {ErrorKind::InvalidDefinition,
          "the JSON Schema" + document.name + " at " + path_between(*document.root, node) + ": " + message,
          std::move(hint)};
}

std::size_t SchemaDocuments::document_of(const JsonNode& node) const {
  const auto holds = [&](const Document& document) {
    return !std::less()(&node, document.root) && std::less()(&node, document.root->end().node);
  };
  return static_cast<std::size_t>(std::ranges::find_if(documents_, holds) - documents_.begin());
}

const SchemaDocuments::Resource& SchemaDocuments::resource_of(const JsonNode& node) const {
  const Document& document = documents_[document_of(node)];
  return *document.owners[static_cast<std::size_t>(&node - document.root)];
}

}  // namespace frazil::stream
