package dev.skipstone.expr.function.text;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.skipstone.core.memory.Heap;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A regular expression in RE2's syntax, which is matched in linear time. RE2J can match any. One
 * that is used often goes to a {@link JdkRegex} and a {@link RegexAutomaton} wherever they suit. It
 * serves one thread.
 */
public final class Regex implements TextPattern {
  /** Rewriting for the JDK costs about as much as so many matches. */
  static final int USES_BEFORE_REWRITING = 200;

  /** Likewise for building an automaton. */
  static final int USES_BEFORE_AUTOMATON = 20_000;

  private static final int MOST_STEPS_IN_AUTOMATON = 500;
  private static final int LONGEST_STREAK = 64;
  private static final int BYTES_PER_STEP = 200;

  private final String source;

  private final Pattern pattern;
  private final boolean whole;
  private final RegexShape shape;
  private final byte[][] required;
  private @Nullable RegexTree tree;
  private byte[] prefix = {};
  private @Nullable JdkRegex quick;
  private @Nullable RegexAutomaton automaton;
  private long uses;

  /** While nearly every text matches, {@link #mayMatch} only looks at a few. */
  private int matchStreak;

  private Regex(String source, Pattern pattern, boolean whole, RegexShape shape) {
    this.source = source;
    this.pattern = pattern;
    this.whole = whole;
    this.shape = shape;
    this.required =
        shape.required().stream()
            .filter(choices -> choices.size() == 1)
            .map(choices -> choices.get(0).array())
            .toArray(byte[][]::new);
  }

  /**
   * Compiles an expression.
   *
   * @param options letters: i ignores case, l takes the pattern literally, s lets a dot match
   *     newlines
   * @param whole whether {@link #matches} asks for the whole string to match
   */
  public static Regex compile(String expression, String options, boolean whole) {
    int flags = 0;
    for (int i = 0; i < options.length(); i++) {
      flags =
          switch (options.charAt(i)) {
            case 'i' -> flags | Pattern.CASE_INSENSITIVE;
            case 'c' -> flags & ~Pattern.CASE_INSENSITIVE;
            case 's' -> flags | Pattern.DOTALL;
            case 'm', 'n', 'p' -> flags & ~Pattern.DOTALL;
            case 'g', 'l', ' ' -> flags;
            default ->
                throw ErrorCode.INVALID_ARGUMENT.error(
                    "Unknown regular expression option '%s'. The options are c, g, i, l, m, n, p and s.",
                    options.charAt(i));
          };
    }
    String source = options.contains("l") ? Pattern.quote(expression) : expression;
    // Parse the shape first, which refuses expressions that would exhaust the compiler.
    RegexShape shape = new RegexShape(source, (flags & Pattern.CASE_INSENSITIVE) != 0);
    if (shape.ignoresCase()) {
      UnfoldableLetters.refuseIn(source);
    }
    Heap.requireRoom(shape.steps() * BYTES_PER_STEP, "a regular expression");
    try {
      Pattern written = Pattern.compile(source, flags); // Errors speak of what the user wrote.
      String apart = shape.withBranchesApart();
      return new Regex(
          source, apart.equals(source) ? written : Pattern.compile(apart, flags), whole, shape);
    } catch (StackOverflowError e) {
      throw tooIntricate(source);
    } catch (PatternSyntaxException e) {
      throw ErrorCode.INVALID_ARGUMENT
          .error(
              "Cannot read the regular expression '%s': %s at '%s'. The syntax is RE2's, which has no lookaround or backreferences.",
              ValueText.abbreviate(expression),
              e.getDescription(),
              ValueText.abbreviate(e.getPattern()))
          .causedBy(e);
    }
  }

  @Override
  public List<List<Bytes>> requiredSubstrings() {
    return shape.required();
  }

  @Override
  public boolean ignoresCase() {
    return shape.ignoresCase();
  }

  @Override
  public boolean matches(byte[] data, int start, int end) {
    if ((automaton == null || !automaton.skipsAhead())
        && !ignoresCase()
        && !hasRequired(data, start, end)) {
      return false;
    }
    RegexAutomaton.Verdict verdict =
        automaton == null ? RegexAutomaton.Verdict.UNKNOWN : automaton.test(data, start, end);
    if (verdict != RegexAutomaton.Verdict.UNKNOWN) {
      return verdict == RegexAutomaton.Verdict.MATCH;
    }
    RegexMatches matches = search(data, start, end, false);
    return whole ? matches.matchesWhole() : matches.findFrom(0);
  }

  /** The matches in a string, before the first of them. They are valid until the next call. */
  public RegexMatches matchesIn(byte[] data, int start, int end) {
    return search(data, start, end, true);
  }

  /** False if there is surely no match, which costs far less to learn than where one is. */
  public boolean mayMatch(byte[] data, int start, int end) {
    if (matchStreak >= LONGEST_STREAK && uses % LONGEST_STREAK != 0) {
      return true;
    }
    boolean may =
        (ignoresCase() || hasRequired(data, start, end))
            && (automaton == null
                || automaton.test(data, start, end) != RegexAutomaton.Verdict.NO_MATCH);
    matchStreak = may ? Math.min(LONGEST_STREAK, matchStreak + 1) : 0;
    return may;
  }

  /** As {@link #mayMatch}, for text that is in lower case if the expression ignores case. */
  boolean hasRequired(byte[] data, int start, int end) {
    for (byte[] substring : required) {
      if (Utf8.indexOf(data, start, end, substring) < 0) {
        return false;
      }
    }
    return true;
  }

  public int groupCount() {
    return pattern.groupCount();
  }

  /** Each state that the matcher is in at once has its own copy of every group's bounds. */
  void requireRoomForGroups() {
    Heap.requireRoom(
        shape.steps() * groupCount() * 2 * Integer.BYTES, "the groups of a regular expression");
  }

  /** RE2J recurses along steps that may match nothing, and along alternatives. */
  SkipstoneException tooIntricate() {
    return tooIntricate(source);
  }

  private static SkipstoneException tooIntricate(String source) {
    return ErrorCode.LIMIT_EXCEEDED.error(
        "The regular expression '%s' has too many optional parts or alternatives in a row. Simplify it, or join several tests with OR.",
        ValueText.abbreviate(source));
  }

  Matcher matcher(String text) {
    return pattern.matcher(text);
  }

  private RegexMatches search(byte[] data, int start, int end, boolean needsGroups) {
    if (++uses == USES_BEFORE_REWRITING || uses == USES_BEFORE_AUTOMATON) {
      speedUp();
    }
    boolean suits = quick != null && (!needsGroups || quick.findsGroups());
    return new RegexMatches(this, suits ? quick : null, prefix, data, start, end);
  }

  private void speedUp() {
    tree = uses == USES_BEFORE_REWRITING ? RegexTree.parse(source, pattern.flags()) : tree;
    if (tree != null && quick == null) {
      quick = new JdkRegex(tree);
      prefix = tree.prefix();
    } else if (tree != null && shape.steps() <= MOST_STEPS_IN_AUTOMATON) {
      automaton = RegexAutomaton.of(tree, whole);
    }
  }
}
