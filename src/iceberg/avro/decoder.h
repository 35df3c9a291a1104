#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "iceberg/avro/schema.h"

namespace frazil::iceberg::avro {

// Reads Avro's binary encoding from bytes that outlive it. Each read is told the type that the file's schema gives,
// and throws Corrupt if that is not what the caller wants, or if the bytes run out.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) fail_short();
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::int64_t varint() {
    std::uint64_t zigzag = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1).front());
      zigzag |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return static_cast<std::int64_t>((zigzag >> 1) ^ -(zigzag & 1));
    }
    fail("a number is too long");
  }

  // A length, and that many bytes.
  std::string_view sized() { return take(static_cast<std::size_t>(varint())); }

  // The type of the value that comes next: for a union, the branch that this value takes.
  const Node& resolve(const Node& type) {
    if (type.kind != Kind::Union) return type;
    const auto branch = static_cast<std::size_t>(varint());
    if (branch >= type.members.size()) fail("a union has no such branch");
    return *type.members[branch].type;
  }

  std::int64_t read_long(const Node& type) {
    expect(type.kind == Kind::Long || type.kind == Kind::Int);
    return varint();
  }

  int read_int(const Node& type) {
    const std::int64_t value = read_long(type);
    if (!std::in_range<int>(value)) fail("an int is out of range");
    return static_cast<int>(value);
  }

  bool read_boolean(const Node& type);
  // Of a float or a double.
  double read_double(const Node& type);

  // Of a string, bytes or a fixed.
  std::string_view read_bytes(const Node& type) {
    if (type.kind == Kind::Fixed) return take(type.size);
    expect(type.kind == Kind::Bytes || type.kind == Kind::String);
    return sized();
  }

  // Calls `read(id, type)` for each field that is not null, which reads or skips it.
  void read_record(const Node& type, const auto& read) {
    expect(type.kind == Kind::Record);
    for (const Member& field : type.members) {
      const Node& value = resolve(*field.type);
      if (value.kind != Kind::Null) read(field.id, value);
    }
  }

  // Calls `read(type)` for each item.
  void read_array(const Node& type, const auto& read) {
    expect(type.kind == Kind::Array);
    read_items([&] { read(resolve(*type.members.front().type)); });
  }

  // Calls `read()` for each item in the blocks of an array or a map.
  void read_items(const auto& read) {
    while (std::size_t count = block_count()) {
      for (; count > 0; --count) read();
    }
  }

  void skip(const Node& type);

  static void expect(bool is_wanted_type) {
    if (!is_wanted_type) fail("a field has the wrong type");
  }

 private:
  [[noreturn]] static void fail(const char* reason);
  [[noreturn]] static void fail_short();

  void skip_items(const Node& type);
  std::size_t block_count();

  std::string_view rest_;
};

}  // namespace frazil::iceberg::avro
