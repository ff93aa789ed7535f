package dev.skipstone.expr.function.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of indicator matches. */
class IndicatorTest {
  private static final String MD5 = "0123456789abcdef0123456789abcdef";

  /** The indicator, its kind, texts that have it, and texts that do not. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          10.1.1.1 | ip | 10.1.1.1 ; from 10.1.1.1:80 ; (10.1.1.1). ; ::ffff:10.1.1.1 ; 9.9.9.9-10.1.1.1 ; ip_10.1.1.1 | 10.1.1.15 ; 110.1.1.1 ; 10.1.1.1.5 ; 5.10.1.1.1 ; v10.1.1.1 ; 10.1.1.1a ; 10.01.1.1
          10[.]1[.]1[.]1:8080 | ip | 10.1.1.1 ; 10.1.1.1:22 | 10.1.1.2:8080
          2001:DB8::1 | ip | 2001:db8::1 ; 2001:0DB8:0:0:0:0:0:0001 ; [2001:db8::1]:443 ; src:2001:db8::1. ; 2001:db8::0.0.0.1 ; 2001:db8::1%eth0 | 2001:db8::11 ; 2001:db8::1:2 ; 12001:db8::1 ; 02001:db8::1 ; 2001:db8::1x
          [2001:db8::1]:443 | ip | 2001:db8::1.443 ; 2001:db8::1:51234 ; 2001:db8:0:0:0:0:0:1:443 ; 2001:db8::1:error | 2001:db8::2.443
          ::1 | ip | ::1 ; to ::1 ; 0:0:0:0:0:0:0:1 | a::1 ; std::1
          ::ffff:a01:101 | ip | 10.1.1.1 ; ::ffff:10.1.1.1 ; ::FFFF:a01:101 | ::a01:101
          10.1.1.77/26 | network | 10.1.1.64 ; to 10.1.1.127:1 | 10.1.1.63 ; 10.1.1.128 ; 10.1.1.64.1
          10.1.0.0/255.255.0.0 | network | 10.1.255.255 | 10.2.0.0
          0.0.0.0/0 | network | 0.0.0.0 ; 255.255.255.255 | 256.1.1.1 ; 1.2.3 ; ::1
          2001:db8::/33 | network | 2001:db8:7fff::1 ; 2001:0db8:: | 2001:db8:8000::1 ; 32.1.13.184
          Evil[.]example | domain | EVIL.example ; a.b.evil.example. ; https://evil.example:8/x ; bob@evil.example ; --evil.example-- | notevil.example ; not-evil.example ; evil.example.org ; evil.examples ; evil-example ; éevil.example
          *.evil.example. | domain | evil.example ; a.evil.example | example
          evil.example:4444 | domain | evil.example | evil.example4444
          _c2.evil.example | domain | _c2.evil.example ; ask a._c2.evil.example | c2.evil.example ; a_c2.evil.example
          bücher.example | domain | BÜCHER.example ; www.xn--bcher-kva.example | bucher.example
          XN--bcher-kva.example | domain | bücher.example ; xn--bcher-kva.example | bcher.example
          hxxps[://]evil[.]example/A.php | url | http://evil.example/a.php ; evil.example:443/a.php?x ; GET ftp://u:p@evil.example./a.php/b ; see evil.example/a.php. ; evil.example/a.php#top | evil.example ; evil.example/a.php5 ; evil.example/a.php.bak ; a.evil.example/a.php ; evil.example:8080/a.php ; evil.example/b/a.php
          http://evil.example:80/?id=1 | url | evil.example/?id=1&x=2 ; https://evil.example?id=1 | evil.example/?id=12
          http://evil.example/ | url | https://evil.example ; evil.example/any | evil.example ; http://evil.example:81/ ; http://evil.example.org/
          evil.example/a/* | url | evil.example/a/b | evil.example/ab
          http://10.1.1.1:8080/i | url | wget 10.1.1.1:8080/i | 10.1.1.1/i ; 110.1.1.1:8080/i
          Bob[at]evil[.]example | email | <BOB@evil.example> ; mailto:bob@evil.example. ; to='bob@evil.example' | jim.bob@evil.example ; bob@a.evil.example ; bob@evil.example.org ; evil.example
          josé@evil.example | email | JOSÉ@evil.example | jose@evil.example ; evil.example
          0123456789ABCDEF0123456789abcdef | hash | # ; MD5=#,SHA1=0 ; c:/tmp/#.exe | #0 ; 0# ; x# ; ##
          """)
  void matchesAsItsKind(String written, String kind, String having, String lacking) {
    assertThat(Indicator.parse(written).kind()).hasToString(kind);
    IndicatorSet set = IndicatorSet.of(List.of(written));
    String hash = kind.equals("hash") ? MD5 : "#";
    for (String text : having.replace("#", hash).split(" ; ", -1)) {
      assertThat(found(set, text)).as(text).containsExactly(Refang.of(written));
      assertThat(IndicatorScannerTest.hasTerm(set, text)).as("a term in " + text).isTrue();
    }
    for (String text : lacking.replace("#", hash).split(" ; ", -1)) {
      assertThat(found(set, text)).as(text).isEmpty();
    }
  }

  static List<String> found(IndicatorSet set, String text) {
    IndicatorScanner scanner = new IndicatorScanner(set);
    byte[] bytes = text.getBytes(UTF_8);
    scanner.visit(bytes, 0, bytes.length);
    return scanner.found().stream().map(Indicator::value).toList();
  }

  @Test
  void allThatMatchAlikeAreFoundUnlessTheyDifferOnlyInCase() {
    List<String> alike =
        List.of(
            "10.1.1.1:80",
            "10.1.1.1:443",
            "10.1.1.1/32",
            "http://a.example/x",
            "https://a.example/x",
            "a.example");
    assertThat(found(IndicatorSet.of(alike), "10.1.1.1 a.example/x"))
        .containsExactlyInAnyOrderElementsOf(alike);
    assertThat(found(IndicatorSet.of(List.of("A.example", "a[.]example")), "a.example"))
        .containsExactly("A.example");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost",
        "two words.example",
        "1.2.3",
        "1.2.3.256",
        "010.1.1.1",
        "1.2.3.4/33",
        "1.2.3.4/255.0.255.0",
        "1.2.3.4-1.2.3.9",
        "::1/129",
        "12:30:45",
        "abc123",
        "odd!name@mail.example",
        "user:secret@mail.example",
        "1.2.3.4#4#2",
        "http://",
        "a..example",
        "evil[[[[.]]]]example"
      })
  void refusesWhatIsOfNoKind(String text) {
    assertThat(Indicator.parse(text)).isNull();
    assertThatThrownBy(() -> IndicatorSet.of(List.of(text))).hasMessageContaining("is no address");
  }

  @Test
  void whatNobodySeesDoesNotCount() {
    assertThat(Indicator.parse("\uFEFFhttp://evil\u200B.example/a\u00A0").value())
        .isEqualTo("http://evil.example/a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hXXps[:]//evil(.)example[/]a       | https://evil.example/a
          hxxp[s]://evil[[.]]example         | https://evil.example
          fxp://evil{dot}example             | ftp://evil.example
          bob [at] evil [DOT] example        | bob@evil.example
          1\\.2\\.3\\.4 and 2001[:]db8[:][:]1 | 1.2.3.4 and 2001:db8::1
          see f(x) [1] at hxxp, c:\\a\\..\\b  | see f(x) [1] at hxxp, c:\\a\\..\\b
          """)
  void refangs(String defanged, String plain) {
    assertThat(Refang.of(defanged)).isEqualTo(plain);
  }
}
