package dev.skipstone.expr.function.text;

import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An expression rewritten for the JDK's matcher, which is several times as fast as RE2J but
 * backtracks. It is given a number of reads in proportion to the text, after which RE2J takes over,
 * so time stays linear. It serves one thread.
 */
final class JdkRegex {
  private static final int READS_PER_CHARACTER = 48;

  /** Thrown instead of a read too many. */
  static final class OutOfReads extends RuntimeException {
    private OutOfReads() {
      super(null, null, false, false);
    }
  }

  private final RegexTree tree;
  private final MeteredText text = new MeteredText();
  private final Matcher ofAscii;
  private @Nullable Matcher ofAnyText;

  JdkRegex(RegexTree tree) {
    this.tree = tree;
    this.ofAscii = Pattern.compile(write(tree.branches(), true)).matcher("");
  }

  /**
   * Whether the groups of a match can be trusted: the JDK may keep those of a repeat that it gave
   * up.
   */
  boolean findsGroups() {
    return !tree.repeatsGroups();
  }

  /** A matcher of ASCII text, valid until the next. It may throw {@link OutOfReads}. */
  Matcher matcher(byte[] data, int start, int end) {
    return ofAscii.reset(text.reset(data, start, null, end - start));
  }

  /** The same for any text, or null if the expression does not suit that. */
  @Nullable Matcher matcher(String decoded) {
    if (ofAnyText == null && tree.knowsAllCharacters()) {
      ofAnyText = Pattern.compile(write(tree.branches(), false)).matcher("");
    }
    return ofAnyText == null
        ? null
        : ofAnyText.reset(text.reset(text.data, 0, decoded, decoded.length()));
  }

  private static String write(List<List<RegexTree.Part>> branches, boolean isAscii) {
    return branches.stream()
        .map(
            branch ->
                branch.stream().map(part -> write(part, isAscii)).collect(Collectors.joining()))
        .collect(Collectors.joining("|"));
  }

  private static String write(RegexTree.Part part, boolean isAscii) {
    if (part instanceof RegexTree.Anchor anchor) {
      // The JDK's $ also matches before a last line break.
      return anchor.kind() == '^' ? "^" : anchor.kind() == '$' ? "\\z" : "\\" + anchor.kind();
    }
    if (part instanceof RegexTree.Group group) {
      return (group.captures() ? "(" : "(?:") + write(group.branches(), isAscii) + ")";
    }
    if (part instanceof RegexTree.Repeat repeat) {
      // The JDK has quicker loops for * and + than for the same counts in braces.
      String times =
          repeat.most() != RegexTree.UNBOUNDED
              ? (repeat.fewest() == 0 && repeat.most() == 1
                  ? "?"
                  : "{" + repeat.fewest() + "," + repeat.most() + "}")
              : repeat.fewest() == 0
                  ? "*"
                  : repeat.fewest() == 1 ? "+" : "{" + repeat.fewest() + ",}";
      return write(repeat.part(), isAscii) + times + (repeat.isLazy() ? "?" : "");
    }
    RegexTree.Characters characters = (RegexTree.Characters) part;
    BitSet members =
        isAscii
            ? characters.listed().get(0, RegexTree.ASCII)
            : (BitSet) characters.listed().clone();
    if (characters.others() && !isAscii) {
      members.flip(0, RegexTree.ASCII);
      RegexTree.FOLDING_TO_ASCII.forEach(members::flip);
      return members.isEmpty() ? "[\\s\\S]" : "[^" + list(members) + "]";
    }
    // A class cannot be empty, so one that no ASCII character is in gets another.
    return members.cardinality() == 1
        ? list(members)
        : members.isEmpty() && !isAscii
            ? "[^\\s\\S]"
            : "[" + list(members) + (isAscii ? "\\x80]" : "]");
  }

  private static String list(BitSet members) {
    return members.stream()
        .mapToObj(c -> "\\x{" + Integer.toHexString(c) + "}")
        .collect(Collectors.joining());
  }

  /** Either ASCII bytes or a string. */
  private static final class MeteredText implements CharSequence {
    private byte[] data = {};
    private int start;
    private @Nullable String decoded;
    private int length;
    private long readsLeft;

    MeteredText reset(byte[] data, int start, @Nullable String decoded, int length) {
      this.data = data;
      this.start = start;
      this.decoded = decoded;
      this.length = length;
      this.readsLeft = (length + 1L) * READS_PER_CHARACTER;
      return this;
    }

    @Override
    public char charAt(int index) {
      if (--readsLeft < 0) {
        throw new OutOfReads();
      }
      return decoded == null ? (char) data[start + index] : decoded.charAt(index);
    }

    @Override
    public int length() {
      return length;
    }

    @Override
    public String subSequence(int from, int to) {
      return decoded == null
          ? new String(data, start + from, to - from, StandardCharsets.ISO_8859_1)
          : decoded.substring(from, to);
    }

    @Override
    public String toString() {
      return subSequence(0, length);
    }
  }
}
