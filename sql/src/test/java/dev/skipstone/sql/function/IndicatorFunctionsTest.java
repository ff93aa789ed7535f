package dev.skipstone.sql.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.Skipstone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndicatorFunctionsTest {
  /** Both with a constant and with a column as x. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          refang(x)            | 'hxxps://evil[.]example/a' | https://evil.example/a
          refang(x)            | NULL::VARCHAR              | null
          registered_domain(x) | 'a.b.Example.CO.uk.'       | example.co.uk
          registered_domain(x) | '_dmarc.example.com'       | example.com
          registered_domain(x) | '*.example.com'            | example.com
          registered_domain(x) | 'a.me.github.io'           | me.github.io
          registered_domain(x) | 'a.b.c.ck'                 | b.c.ck
          registered_domain(x) | 'a.www.ck'                 | www.ck
          registered_domain(x) | 'cdn.evil.example'         | evil.example
          registered_domain(x) | 'www.163.com'              | 163.com
          registered_domain(x) | 'www.食狮.公司.cn'          | 食狮.公司.cn
          registered_domain(x) | 'a.b.xn--55qx5d.cn'        | b.xn--55qx5d.cn
          registered_domain(x) | 'co.uk'                    | null
          registered_domain(x) | 'localhost'                | null
          registered_domain(x) | '10.1.1.1'                 | null
          registered_domain(x) | '::1'                      | null
          registered_domain(x) | 'a..com'                   | null
          registered_domain(x) | 'https://evil.com'         | null
          registered_domain(x) | 'bob@evil.com'             | null
          registered_domain(x) | 'not a host.com'           | null
          registered_domain(x) | ''                         | null
          in_domain(x, 'Evil.example')  | 'EVIL.example.'    | true
          in_domain(x, '.evil.example') | 'a.b.evil.example' | true
          in_domain(x, 'evil.example')  | 'notevil.example'  | false
          in_domain(x, 'evil.example')  | 'evil.example.org' | false
          in_domain(x, 'e_il.example')  | 'a.evil.example'   | false
          in_domain(x, '')              | 'evil.example.'    | false
          in_domain(x, 'evil.example')  | NULL::VARCHAR      | null
          has_indicator(x, ['a.example', NULL]) | ['b', NULL, 'x.a.example'] | true
          has_indicator(x, ['a.example'])       | MAP {'a.example': 'b'}     | false
          has_indicator(x, ['a.example'])       | NULL::VARCHAR              | false
          has_indicator(x, ['a.example'])       | 7                          | false
          has_indicator(x, []::VARCHAR[])       | 'a.example'                | false
          find_indicators(x, ['10.0.0.0/8'])    | parse_json('{"a": ["10.1.1.1 10.2.2.2"]}') | [{indicator=10.0.0.0/8, kind=network, field=a[1]}]
          """)
  void gives(String call, String x, String expected) {
    try (Skipstone db = Skipstone.open()) {
      for (String from : new String[] {"(SELECT %s AS x)", "(SELECT unnest([%s]) AS x)"}) {
        Object value =
            db.query("SELECT " + call + " FROM " + from.formatted(x)).toList().get(0).get(0);
        assertThat(String.valueOf(value)).isEqualTo(expected);
      }
    }
  }

  @Test
  void theListIsAConstantOfIndicators() {
    try (Skipstone db = Skipstone.open()) {
      assertThatThrownBy(() -> db.query("SELECT has_indicator('a', ['whoami'])"))
          .hasMessageContainingAll("'whoami'", "search");
      assertThatThrownBy(
              () -> db.query("SELECT has_indicator('a', [n::VARCHAR]) FROM range(2) r(n)"))
          .hasMessageContaining("constant");
      assertThatThrownBy(() -> db.query("SELECT has_indicator('a', NULL)"))
          .hasMessageContaining("has_indicator");
    }
  }
}
