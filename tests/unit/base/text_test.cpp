#include "base/text.h"

#include <gtest/gtest.h>

#include <vector>

namespace frazil {
namespace {

TEST(Text, OnlyAsciiLettersFold) {
  EXPECT_EQ(to_lower("ÑAndú_1"), "Ñandú_1");
  EXPECT_TRUE(equals_ignoring_case("Order_ID", "order_id"));
  EXPECT_FALSE(equals_ignoring_case("order", "orders"));
}

TEST(Text, QuotingDoublesTheMark) {
  EXPECT_EQ(quote_name(R"(a"b'c)"), R"("a""b'c")");
  EXPECT_EQ(quote_literal(R"(a"b'c)"), R"('a"b''c')");
}

TEST(Text, HexHasTwoDigitsForEachByte) { EXPECT_EQ(to_hex(std::string_view("\x00\x0A\xFF", 3)), "000aff"); }

TEST(Text, JoiningKeepsThePlaceOfAnEmptyItem) {
  const std::vector<std::string> items{"", "a", ""};
  EXPECT_EQ(join(items, ","), ",a,");
  EXPECT_EQ(join(items, " ", quote_literal), "'' 'a' ''");
  EXPECT_EQ(join(std::vector<std::string>{}, ","), "");
}

}  // namespace
}  // namespace frazil
