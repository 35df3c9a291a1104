#include "iceberg/avro/decoder.h"

#include <bit>
#include <cstring>

#include "base/error.h"

namespace frazil::iceberg::avro {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename T>
T load(std::string_view bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

}  // namespace

bool Decoder::read_boolean(const Node& type) {
  expect(type.kind == Kind::Boolean);
  return take(1).front() != 0;
}

double Decoder::read_double(const Node& type) {
  if (type.kind == Kind::Float) return load<float>(take(sizeof(float)));
  expect(type.kind == Kind::Double);
  return load<double>(take(sizeof(double)));
}

void Decoder::skip(const Node& type) {
  if (type.is_empty) return;
  switch (type.kind) {
    case Kind::Null:
      break;
    case Kind::Boolean:
      read_boolean(type);
      break;
    case Kind::Int:
    case Kind::Long:
    case Kind::Enum:
      varint();
      break;
    case Kind::Float:
    case Kind::Double:
      read_double(type);
      break;
    case Kind::Bytes:
    case Kind::String:
    case Kind::Fixed:
      read_bytes(type);
      break;
    case Kind::Record:
      for (const Member& field : type.members) skip(*field.type);
      break;
    case Kind::Array:
    case Kind::Map:
      skip_items(type);
      break;
    case Kind::Union:
      skip(resolve(type));
      break;
  }
}

// Items that take no bytes are not visited, or each few bytes of a file could claim as many as it is long.
void Decoder::skip_items(const Node& type) {
  const Node& item = *type.members.front().type;
  const bool has_keys = type.kind == Kind::Map;
  while (std::size_t count = block_count()) {
    for (; count > 0 && (has_keys || !item.is_empty); --count) {
      if (has_keys) sized();
      skip(item);
    }
  }
}

void Decoder::fail(const char* reason) { throw Error(ErrorKind::Corrupt, std::string("bad Avro data: ") + reason); }

void Decoder::fail_short() { fail("it is cut short, or a length in it is wrong"); }

// A negative count is followed by the block's size in bytes. No item that a manifest holds is empty, so the bytes
// that are left bound the count.
std::size_t Decoder::block_count() {
  const std::int64_t count = varint();
  if (count < 0) varint();
  const std::size_t items = count < 0 ? -static_cast<std::size_t>(count) : static_cast<std::size_t>(count);
  if (items > rest_.size()) fail_short();
  return items;
}

}  // namespace frazil::iceberg::avro
