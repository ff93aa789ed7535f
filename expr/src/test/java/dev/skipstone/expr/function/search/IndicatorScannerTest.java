package dev.skipstone.expr.function.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.vector.BytesVector;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The scanner against a regular expression for each indicator, on random text. */
class IndicatorScannerTest {
  private static final String MD5 = "0123456789abcdef0123456789abcdef";
  private static final String SHA1 = "f".repeat(40);

  private static final List<String> PIECES =
      List.of(
          "evil.example",
          "EVIL.Example",
          "bücher.example",
          "xn--bcher-kva.example",
          "cdn.",
          "bob@",
          "/a",
          "/A",
          ":80",
          ":8080",
          "10.1.1.1",
          "10.1.2.",
          "7",
          "25",
          MD5,
          SHA1,
          "f",
          "x",
          "é",
          "東",
          "😀",
          "\u0345",
          "\u212A",
          "2001:db8::1",
          "2001:",
          "::",
          "0",
          ".",
          ".",
          "-",
          "_",
          " ",
          " ",
          " ",
          ":",
          "/",
          "?",
          "=",
          "'",
          "+",
          ",");

  /** Each indicator, and its rule. W is a letter or digit, and N may be in a name. */
  private static final Map<String, Pattern> RULES = new TreeMap<>();

  static {
    String start = "(?<!N)(?<!N\\.)[-_.]*";
    String end = "(?:[-_]|\\.(?=[-_]))*+(?!\\.?N)";
    String address = "(?<!W)(?<![0-9]\\.)%s(?!W)(?!\\.[0-9])";
    String url = start + "evil\\.example\\.?%s/a[.:]?+(?![W\\-_~%%+=])";
    Map.of(
            "evil.example",
            "(?:" + start + "|\\.)evil\\.example" + end,
            "bücher.example",
            "(?:" + start + "|\\.)(?:bücher|xn--bcher-kva)\\.example" + end,
            "bob@evil.example",
            "(?<![W._%+'-])[.']*bob@evil\\.example" + end,
            "http://evil.example/a",
            url.formatted("(?::80)?"),
            "evil.example:8080/a",
            url.formatted(":8080"),
            "10.1.1.1",
            address.formatted("10\\.1\\.1\\.1"),
            "10.1.2.0/27",
            address.formatted("10\\.1\\.2\\.(?:[12]?[0-9]|3[01])"),
            MD5,
            "(?<!W)" + MD5 + "(?!W)",
            SHA1,
            "(?<!W)" + SHA1 + "(?!W)")
        .forEach(
            (indicator, rule) ->
                RULES.put(
                    indicator,
                    Pattern.compile(rule.replace("N", "[W_-]").replace("W", "[\\p{L}\\p{Nd}]"))));
  }

  private final Random random = new Random(21);

  private List<String> texts(int count) {
    return Stream.generate(
            () ->
                random
                    .ints(random.nextInt(8), 0, PIECES.size())
                    .mapToObj(i -> (random.nextInt(9) == 0 ? "evil.example" : "") + PIECES.get(i))
                    .collect(Collectors.joining()))
        .limit(count)
        .toList();
  }

  /** The texts touch, so a look past either end of one would show. */
  private static BytesVector packed(List<String> texts) {
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    int[] starts = new int[texts.size()];
    int[] ends = new int[texts.size()];
    for (int i = 0; i < texts.size(); i++) {
      starts[i] = data.size();
      data.writeBytes(texts.get(i).getBytes(UTF_8));
      ends[i] = data.size();
    }
    return new BytesVector(data.toByteArray(), starts, ends, null, texts.size());
  }

  static boolean hasTerm(IndicatorSet set, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return set.terms() == null
        || set.terms().stream()
            .anyMatch(term -> new SearchTerm(term.toString()).visit(bytes, 0, bytes.length));
  }

  @Test
  void agreesWithARuleForEachIndicator() {
    IndicatorScanner scanner = new IndicatorScanner(IndicatorSet.of(List.copyOf(RULES.keySet())));
    List<String> texts = texts(60_000);
    BytesVector vector = packed(texts);
    Set<String> seen = new HashSet<>();
    for (int row = 0; row < texts.size(); row++) {
      String folded = Indicator.fold(texts.get(row));
      List<String> expected =
          RULES.keySet().stream().filter(each -> RULES.get(each).matcher(folded).find()).toList();
      scanner.visit(vector.data(), vector.starts()[row], vector.ends()[row]);
      assertThat(scanner.found().stream().map(Indicator::value).sorted().toList())
          .as(texts.get(row))
          .isEqualTo(expected);
      seen.addAll(expected);
    }
    assertThat(seen).isEqualTo(RULES.keySet());
  }

  @Test
  void neitherTheCandidatesNorTheTermsLoseAMatch() {
    List<String> texts = texts(30_000);
    BytesVector vector = packed(texts);
    List<String> indicators = new ArrayList<>(RULES.keySet());
    indicators.addAll(List.of("2001:db8::1", "2001::/16", "10.0.0.0/9"));
    for (String indicator : indicators) {
      IndicatorSet set = IndicatorSet.of(List.of(indicator));
      IndicatorScanner scanner = new IndicatorScanner(set);
      int[] rows = new int[texts.size()];
      int count = scanner.candidates(vector, rows.length, rows);
      Set<Integer> candidates = IntStream.of(rows).limit(count).boxed().collect(Collectors.toSet());
      assertThat(count).isLessThan(texts.size() * 9 / 10);
      assertThat(set.terms()).isNotNull();
      for (int row = 0; row < texts.size(); row++) {
        if (scanner.visit(vector.data(), vector.starts()[row], vector.ends()[row])) {
          assertThat(candidates.contains(row) && hasTerm(set, texts.get(row)))
              .as("%s in %s", indicator, texts.get(row))
              .isTrue();
        }
      }
    }
  }

  @Test
  void findsAnIpv6AddressInEverySpelling() {
    for (int i = 0; i < 2000; i++) {
      int[] groups =
          random.ints(8, 0, 1 << 16).map(group -> group >> (4 * random.nextInt(6))).toArray();
      IndicatorSet set = IndicatorSet.of(List.of(spell(groups)));
      String frame = List.of("%s", "[%s]:80", "from %s.", "peer:%s,", "%s%%eth0").get(i % 5);
      String text = frame.formatted(spell(groups));
      assertThat(IndicatorTest.found(set, text)).as(text).hasSize(1);
      assertThat(hasTerm(set, text)).as(text).isTrue();
      groups[random.nextInt(8)] ^= 1 << random.nextInt(16);
      assertThat(IndicatorTest.found(set, frame.formatted(spell(groups)))).as(text).isEmpty();
    }
  }

  private String spell(int[] groups) {
    String text =
        IntStream.of(groups)
            .mapToObj(group -> List.of("%x", "%X", "%04x").get(random.nextInt(3)).formatted(group))
            .collect(Collectors.joining(":"));
    return random.nextBoolean() ? text : text.replaceFirst("(^|:)0+(:0+)*(:|$)", "::");
  }

  @Test
  void foldingMovesNoEndOfAWord() {
    assertThat(
            IntStream.range(0, 0x20000)
                .filter(letter -> Character.getType(letter) != Character.SURROGATE)
                .mapToObj(Character::toString)
                .filter(
                    letter ->
                        Words.isLetterOrDigit(letter.getBytes(UTF_8), 0)
                            != Character.isLetterOrDigit(Indicator.fold(letter).codePointAt(0))))
        .isEmpty();
  }
}
