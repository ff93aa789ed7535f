package dev.skipstone.sql.parse;

import static dev.skipstone.sql.parse.DialectParserConstants.*;

/**
 * Calcite's lexer, made to skip block comments and never to fail: what it cannot read is a BEL
 * token.
 */
final class Lexer extends DialectParserTokenManager {
  private final String text;
  private final Characters characters;

  Lexer(String text) {
    this(text, new Characters(text));
  }

  private Lexer(String text, Characters characters) {
    super(characters, DQID);
    this.text = text;
    this.characters = characters;
  }

  @Override
  public Token getNextToken() {
    while (true) {
      Token token;
      try {
        token = super.getNextToken();
      } catch (TokenMgrError unreadable) {
        SwitchTo(DQID);
        return unreadable();
      }
      if (token.kind == QUOTE || token.kind == DOUBLE_QUOTE || token.kind == HINT_BEG) {
        return unreadable();
      }
      if (token.kind != BLOCK_COMMENT && token.kind != BLANK) {
        return token;
      }
    }
  }

  private Token unreadable() {
    int start = characters.getBeginColumn() - 1;
    characters.giveUp(opensQuote(text.substring(start, Math.min(text.length(), start + 2))));
    Token token = new Token(BEL, characters.GetImage());
    token.beginColumn = characters.getBeginColumn();
    token.endColumn = characters.getEndColumn();
    return token;
  }

  static boolean opensQuote(String text) {
    return text.startsWith("/*")
        || text.startsWith("'")
        || text.startsWith("\"")
        || text.startsWith("`");
  }
}
