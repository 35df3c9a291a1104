// What a PostgreSQL client sends: its messages, over a pair of sockets, the values of its parameters, and its login.

#include <sys/socket.h>

#include <array>

#include "engine/parameter_text.h"
#include "fuzzer.h"
#include "server/auth/scram.h"
#include "server/pgwire/binary_form.h"
#include "server/pgwire/binary_numeric.h"
#include "server/pgwire/drivers.h"
#include "server/pgwire/prepared.h"
#include "server/pgwire/requests.h"
#include "server/pgwire/startup.h"

namespace frazil::fuzz {
namespace {

using namespace server;
using namespace server::pgwire;

constexpr unsigned kConnection = 0;
constexpr unsigned kBinaryValue = 1;
constexpr unsigned kTextValue = 2;
constexpr unsigned kLogin = 3;

// Those that are known, but for arrays.
const std::vector<Oid>& known_types() {
  static const std::vector<Oid> kTypes = [] {
    std::vector<Oid> types;
    for (Oid type = 0; type <= kVarbyteOid; ++type) {
      if (to_sql_type(type) != engine::SqlType::Unknown) types.push_back(type);
    }
    return types;
  }();
  return kTypes;
}

constexpr Oid kTextArrayOid = 1009;

void check_numeric(const std::string& text) noexcept {
  if (text.find_first_not_of("-0123456789.") != std::string::npos) return;
  std::string bytes;
  append_binary_numeric(bytes, text);
  FieldReader in(bytes);
  const std::string again = read_binary_numeric(in);
  expect(again == text || '-' + again == text);
}

void read_text_value(Oid type, std::string_view text) noexcept {
  engine::to_duck_text(to_sql_type(type), standard_text(Driver::RedshiftPython, type, type, text));
  engine::parse_array(text);
}

void read_binary_value(Oid type, std::string_view bytes) {
  const std::string text = binary_to_text(type, bytes);
  if (element_type(type)) expect(engine::parse_array(text).has_value());
  if (to_sql_type(type) == engine::SqlType::Numeric) check_numeric(text);
  read_text_value(type, text);
}

void read_parameters(const BindRequest& bind, const std::vector<Oid>& types) {
  for (std::size_t i = 0; i < bind.parameters.size(); ++i) {
    const std::optional<std::string_view>& value = bind.parameters[i];
    const Oid type = i < types.size() ? types[i] : kUnknownOid;
    if (value) (bind.parameter_formats.is_binary(i) ? read_binary_value : read_text_value)(type, *value);
  }
}

void read_messages(Channel& channel) {
  const auto opening = read_startup(channel, std::nullopt);
  if (const auto* parameters = std::get_if<StartupParameters>(&opening)) identify_driver(*parameters);
  ParseRequest prepared;
  // The end of the input breaks the channel, which throws.
  while (true) {
    const auto [type, body] = channel.receive();
    if (type == Request::Query || type == Request::CopyFail) read_text(body);
    if (type == Request::Parse) count_parameters(prepared = read_parse(body), sql::Backslash::Plain);
    if (type == Request::Bind) read_parameters(read_bind(body), prepared.parameter_types);
    if (type == Request::Execute) read_execute(body);
    if (type == Request::Describe || type == Request::Close) read_target(body);
    if (type == Request::Sync) channel.peek(1, 0);
  }
}

void read_connection(std::string_view bytes) {
  std::array<int, 2> ends{};
  expect(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  Socket client(ends[0]);
  Socket served(ends[1]);
  expect(client.write(bytes) && ::shutdown(ends[0], SHUT_WR) == 0);
  Channel channel(served);
  read_messages(channel);
}

// The client's last message gets the server's nonce, which no input could guess.
void log_in(std::string_view mechanism, std::string_view first, std::string_view last) {
  static const ScramSecret kSecret = ScramSecret::of("password", "salt", 1);
  ScramExchange exchange(kSecret, "certificate");
  const std::string challenge = exchange.challenge(mechanism, first);
  expect(!exchange.is_proof(challenge.substr(0, challenge.find(',') + 1).append(last)));
}

std::string integers(std::initializer_list<std::int32_t> values) {
  std::string bytes;
  for (const std::int32_t value : values) append_integer<std::int32_t>(bytes, value);
  return bytes;
}

std::string sized(const std::string& body) { return integers({static_cast<std::int32_t>(body.size()) + 4}) + body; }

}  // namespace

void run(Input& in) {
  const unsigned kind = in.choice(4);
  if (kind == kConnection) return read_connection(in.rest());
  if (kind == kLogin) {
    const std::string_view mechanism = in.part();
    const std::string_view first = in.part();
    return log_in(mechanism, first, in.rest());
  }
  const unsigned index = in.choice(known_types().size() + 1);
  const Oid type = index == 0 ? kTextArrayOid : known_types()[index - 1];
  (kind == kBinaryValue ? read_binary_value : read_text_value)(type, in.rest());
}

std::vector<std::string> seeds() {
  using namespace std::string_literals;
  const std::string connection = sized(integers({80'877'103})) +
                                 sized(integers({3 << 16}) + "user\0u\0_pq_.x\0y\0\0"s) + 'Q' + sized("end\0"s) + 'P' +
                                 sized("s\0select $1, $2\0\0\2"s + integers({23, 1700})) + 'B' +
                                 sized("p\0s\0\0\2\0\1\0\0\0\2"s + integers({4, 7, 3}) + "1e2\0\0"s) + 'S' + sized("") +
                                 'D' + sized("Pp\0"s) + 'E' + sized("p\0"s + integers({1}));
  std::vector<std::string> seeds{
      input_of({kConnection}, {connection}), input_of({kBinaryValue, 0}, {integers({2, 1, 23, 1, 1, 2, 1, 4, 7, -1})}),
      input_of({kLogin}, {"SCRAM-SHA-256", "n,,n=u,r=abc", "c=biws,p=" + std::string(43, 'A') + '='})};
  for (unsigned type = 1; type <= known_types().size(); ++type) {
    for (const std::size_t size : {1, 2, 4, 8, 12, 16})
      seeds.push_back(input_of({kBinaryValue, type}, {std::string(size, '\0')}));
    for (const char* text : {"-1.5e+3", "0044-03-15 12:00:00 BC", R"({{"a\"", NULL}, {b}})"}) {
      seeds.push_back(input_of({kTextValue, type}, {text}));
    }
  }
  return seeds;
}

}  // namespace frazil::fuzz
