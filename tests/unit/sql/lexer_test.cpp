#include "sql/syntax/lexer.h"

#include <gmock/gmock.h>

#include "sql/run/like.h"
#include "sql/splitter.h"
#include "support/matchers.h"

namespace frazil::sql {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

std::vector<std::string> values(std::string_view text) {
  std::vector<std::string> found;
  for (const std::vector<Token>& statement : tokenize(text)) {
    for (const Token& token : statement) found.push_back(token.kind == TokenKind::End ? ";" : token.value);
  }
  return found;
}

TEST(Lexer, FoldsNamesQuotedOrNotButNoStrings) {
  EXPECT_THAT(values(R"(SELECT "A ""b""", 'It''S', #Stage, Ünï$1)"),
              ElementsAre("select", "a \"b\"", ",", "It'S", ",", "#stage", ",", "Ünï$1", ";"));
}

TEST(Lexer, PassesCommentsLineEndsAndAByteOrderMark) {
  EXPECT_THAT(values("\xEF\xBB\xBF"
                     "a -- ';\r\nb /* ; /* ' */ ; */ c;;\r\n -- end"),
              ElementsAre("a", "b", "c", ";"));
  EXPECT_THAT(values(" ; /**/ "), IsEmpty());
}

TEST(Lexer, ReadsEachKindOfString) {
  EXPECT_THAT(values(R"('a\' $$b;'$$ $x$c$$d$x$ E'\'''\n\x41\101\u00e9\ud83d\ude00\q')"),
              ElementsAre("a\\", "b;'", "c$$d", "''\nAAé😀q", ";"));
}

TEST(Lexer, ReadsNumbersParametersAndCasts) {
  EXPECT_THAT(values("1.5e-3 .5 1e $12::int"), ElementsAre("1.5e-3", ".5", "1", "e", "$12", "::", "int", ";"));
}

TEST(Lexer, NamesWhatIsMalformed) {
  for (const char* text : {"'a", "E'a\\'", "$x$a$y$", "\"a", "/* /* */"}) {
    EXPECT_THAT([&] { tokenize(text); }, fails_with(ErrorKind::Syntax, "unterminated")) << text;
  }
  EXPECT_THAT([] { tokenize("\"\""); }, fails_with(ErrorKind::Syntax, "empty"));
  EXPECT_THAT([] { tokenize(R"(E'\ud83d')"); }, fails_with(ErrorKind::Syntax, "Unicode"));
  for (const char* text : {"'\xff'", R"(E'\xff')", R"(E'\0')"}) {
    EXPECT_THAT([&] { tokenize(text); }, fails_with(ErrorKind::InvalidEncoding, "UTF8")) << text;
  }
}

std::vector<std::pair<std::string, std::size_t>> split_in_pieces(std::string_view script, std::size_t size) {
  Splitter splitter;
  std::vector<std::pair<std::string, std::size_t>> statements;
  for (std::size_t at = 0; !splitter.is_closed(); at += size) {
    if (at < script.size()) {
      splitter.append(script.substr(at, size));
    } else {
      splitter.close();
    }
    while (const auto statement = splitter.next()) statements.emplace_back(statement->text, statement->line);
  }
  return statements;
}

TEST(Splitter, FindsTheSameStatementsHoweverTheScriptIsCut) {
  const std::string_view script = "\xEF\xBB\xBF-- a;\nselect ';''';;\n/* ;\n*/ select $tag$;$tag$,\nE'\\';'; last -- ;";
  for (std::size_t size = 1; size <= script.size(); ++size) {
    EXPECT_THAT(split_in_pieces(script, size),
                ElementsAre(Pair("select ';''';", 2), Pair("select $tag$;$tag$,\nE'\\';';", 4), Pair("last -- ;", 5)))
        << size;
  }
}

TEST(Splitter, WaitsForTheExponentOfANumber) {
  EXPECT_THAT(split_in_pieces("1e5$$;$$;1E+5_$$;", 1), ElementsAre(Pair("1e5$$;$$;", 1), Pair("1E+5_$$;", 1)));
}

TEST(Splitter, LeavesWhatIsUnterminatedToTheParser) {
  EXPECT_THAT(split_in_pieces("a; /* b", 100), ElementsAre(Pair("a;", 1), Pair("/* b", 1)));
}

TEST(Splitter, KnowsWhetherAStatementHasBegun) {
  for (const auto& [text, midway] : {std::pair{"a; -- b\n", false}, {"a; b\n", true}, {"/* b\n", true}}) {
    Splitter splitter;
    splitter.append(text);
    while (splitter.next()) {
    }
    EXPECT_EQ(splitter.is_midway(), midway) << text;
  }
}

TEST(Like, MatchesWildcardsByCharacter) {
  EXPECT_TRUE(matches_like("añb", "a_b"));
  EXPECT_TRUE(matches_like("abab_c", "%ab\\_%"));
  EXPECT_TRUE(matches_like("", "%%"));
  EXPECT_FALSE(matches_like("axb", "a\\_b"));
  EXPECT_FALSE(matches_like("ab", "a"));
  EXPECT_FALSE(matches_like("a", "a_"));
}

}  // namespace
}  // namespace frazil::sql
