package dev.skipstone.sql.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.Skipstone;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchTest {
  /** Both as a constant and as a column, which take different paths. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'from 10.1.1.1:80'                                  | 10.1.1.1   | ['']
          '10.1.1.15 or 110.1.1.1'                            | 10.1.1.1   | []
          '10.1.1.15 or 10.1.1.1'                             | 10.1.1.1   | ['']
          'C:\\Windows\\WhoAmI.exe'                            | whoami.EXE | ['']
          'a_b'                                               | b          | ['']
          'ÉTÉ à Köln'                                        | été        | ['']
          'éte 東京都'                                         | te         | []
          '東京都'                                             | 東京       | []
          'a-b'                                               | -b         | []
          'anything'                                          | ``         | []
          -45                                                 | 45         | ['']
          4.5                                                 | 4          | []
          DATE '2025-01-01'                                   | 2025       | []
          12345678901234567890123::DECIMAL(30)                | 12345678901234567890123 | ['']
          '00000000-0000-4000-8000-00000000000a'::UUID        | 00000000000A | ['']
          {'key': 'x', 'in': {'odd one': ['y', NULL, 'key']}} | key        | [in['odd one'][3]]
          MAP {'a': 'b', 'b': 'a b'}                          | b          | [a, b]
          MAP {'a': 'b'}                                      | a          | []
          parse_json('{"a": [7, 7.5, true], "7": {"b": "7"}}') | 7         | [['7'].b, a[1]]
          parse_json('{"a": true, "b": null}')                | true       | []
          {'a': NULL::VARCHAR}                                | a          | []
          """)
  void findsWholeWordsInValues(String value, String text, String paths) {
    try (Skipstone db = Skipstone.open()) {
      for (String from : new String[] {"(SELECT %s AS x)", "(SELECT unnest([%s]) AS x)"}) {
        var row =
            db.query(
                    "SELECT search(x, ?), search(x, ? || substr('' || random(), 1, 0)), search_paths(x, ?) FROM "
                        + from.formatted(value),
                    text,
                    text,
                    text)
                .toList()
                .get(0);
        assertThat(row.get(0)).isEqualTo(row.get(1)).isEqualTo(!paths.equals("[]"));
        assertThat(String.valueOf(row.get(2))).isEqualTo(paths.replace("['']", "[]"));
      }
    }
  }
}
