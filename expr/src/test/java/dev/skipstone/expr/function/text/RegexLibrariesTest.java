package dev.skipstone.expr.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegexLibrariesTest {
  private static final String[] ATOMS =
      "a a b B B [Bb] k . \\. \\d \\w \\W \\s \\S [ab] [^a] [a-c&&b] []a] [[:upper:]x] [a[] \\x61 \\pL é ^ $ \\b \\B } - \\n"
          .split(" ");
  private static final String[] REPEATS = {
    "", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{0,2}", "{1,}", "{0}"
  };
  private static final String LETTERS = "aaabbAB k1.-&]\n\r\u000b";

  private final Random random = new Random(1);
  private int verdicts;

  @Test
  void findsWhatRe2jFinds() {
    int rewritten = 0;
    for (int round = 0; round < 3000; round++) {
      String source = new String[] {"", "", "(?i)", "(?s)"}[random.nextInt(4)] + expression(0);
      Pattern expected;
      try {
        Pattern.compile(source);
        expected = Pattern.compile(new RegexShape(source, false).withBranchesApart());
      } catch (PatternSyntaxException refused) {
        continue;
      }
      RegexTree tree = RegexTree.parse(source, 0);
      if (tree != null) {
        rewritten++;
        JdkRegex regex = new JdkRegex(tree);
        RegexAutomaton part = RegexAutomaton.of(tree, false);
        RegexAutomaton whole = RegexAutomaton.of(tree, true);
        for (int i = 0; i < 30; i++) {
          String text = text(i < 20 ? LETTERS : LETTERS + "éÉK\u212a\u017fs\u0085");
          assertSameMatch(regex, expected, text);
          assertSameVerdict(part, expected.matcher(text).find(), source, text);
          assertSameVerdict(whole, expected.matches(text), source, text);
        }
      }
    }
    assertThat(verdicts).isGreaterThan(10_000);
    assertThat(rewritten).isGreaterThan(500);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(a+)+[bc]", "(a|aa)+[bc]", ".*.*.*.*.*[bc]", "(?:a|b)*[cd]"})
  void backtrackingHandsOverToRe2j(String source) {
    byte[] text = "a".repeat(20_000).getBytes(UTF_8);
    Regex regex = Regex.compile(source, "", false);
    for (int i = 0; i < Regex.USES_BEFORE_REWRITING; i++) {
      assertThat(regex.matches(text, 0, 1)).isFalse();
    }
    assertThat(regex.matches(text, 0, text.length)).isFalse();
    text[text.length - 1] = 'c';
    assertThat(regex.matches(text, 0, text.length)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"(a|)b", "(a*)*", "(?m)^a", "a(?i)b", "\\Qa.\\E", "a{,2}", "^*a", "[+-[:alpha:]]"})
  void whatTheTwoMayReadDifferentlyIsLeftToRe2j(String source) {
    assertThat(RegexTree.parse(source, 0)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "A.|[aA], a, true",
    "[aA]b|A., ac, false",
    "(?i:p)x|P\\d, p1, false",
    "(?:P|p)x|P\\d, p1, false",
    "xP\\d|x[Pp]-, xp-, true",
    "[Pp]\\Qx\\E|P\\d, p1, false",
    "[Pp]x|\\120\\d, p1, false",
    "p|[Pp], P, true",
    "[+-[:alpha:]], a], true",
    "^a.c$, aéc, true",
    "a\\b, aé, true",
    "^b, ab, false"
  })
  void theAnswerIsRightHoweverOftenItIsAsked(String source, String text, boolean matches) {
    Regex regex = Regex.compile(source, "", false);
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < Regex.USES_BEFORE_AUTOMATON + 2; i++) {
      assertThat(regex.matches(bytes, 0, bytes.length)).isEqualTo(matches);
    }
  }

  private void assertSameMatch(JdkRegex regex, Pattern expected, String text) {
    byte[] padded = ("x" + text + "x").getBytes(UTF_8);
    java.util.regex.Matcher actual =
        padded.length == text.length() + 2
            ? regex.matcher(padded, 1, padded.length - 1)
            : regex.matcher(text);
    if (actual == null) {
      return;
    }
    Matcher wanted = expected.matcher(text);
    int from = random.nextInt(4) == 0 ? random.nextInt(text.length() + 1) : 0;
    String both = expected + " in '" + text + "' from " + from;
    try {
      assertThat(actual.matches()).as(both).isEqualTo(wanted.matches());
      boolean found = wanted.find(from);
      assertThat(actual.find(from)).as(both).isEqualTo(found);
      for (int group = 0; found && regex.findsGroups() && group <= wanted.groupCount(); group++) {
        assertThat(List.of(actual.start(group), actual.end(group)))
            .as(both)
            .isEqualTo(List.of(wanted.start(group), wanted.end(group)));
      }
    } catch (JdkRegex.OutOfReads handedOver) {
      // RE2J would have answered.
    }
  }

  private void assertSameVerdict(
      RegexAutomaton automaton, boolean matches, String source, String text) {
    byte[] padded = ("a" + text + "a").getBytes(UTF_8);
    RegexAutomaton.Verdict verdict =
        automaton == null
            ? RegexAutomaton.Verdict.UNKNOWN
            : automaton.test(padded, 1, padded.length - 1);
    if (verdict != RegexAutomaton.Verdict.UNKNOWN) {
      verdicts++;
      assertThat(verdict == RegexAutomaton.Verdict.MATCH)
          .as(source + " in '" + text + "'")
          .isEqualTo(matches);
    }
  }

  @Test
  void anAutomatonOfTooManyStatesIsNotBuilt() {
    assertThat(RegexAutomaton.of(RegexTree.parse("a.{40}b", 0), false)).isNull();
  }

  private String expression(int depth) {
    StringBuilder source = new StringBuilder();
    for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
      source.append(
          depth < 2 && random.nextInt(4) == 0
              ? (random.nextBoolean() ? "(" : "(?:") + expression(depth + 1) + ")"
              : ATOMS[random.nextInt(ATOMS.length)]);
      source.append(random.nextBoolean() ? "" : REPEATS[random.nextInt(REPEATS.length)]);
      source.append(parts > 1 && random.nextInt(5) == 0 ? "|" : "");
    }
    return source.toString();
  }

  private String text(String letters) {
    return random
        .ints(random.nextInt(9), 0, letters.length())
        .mapToObj(i -> letters.substring(i, i + 1))
        .collect(Collectors.joining());
  }
}
