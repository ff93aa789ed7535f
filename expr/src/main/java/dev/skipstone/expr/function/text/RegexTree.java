package dev.skipstone.expr.function.text;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an RE2 expression, from which faster libraries are given the same one. They agree
 * with RE2J because RE2J itself says which characters each class or letter matches, and because no
 * group may match nothing. The latter also makes every choice read, so counting reads bounds work.
 */
final class RegexTree {
  static final int ASCII = 128;
  static final int UNBOUNDED = -1;

  /** The only letters beyond ASCII whose other case is in it: the long s and the Kelvin sign. */
  static final List<Integer> FOLDING_TO_ASCII = List.of(0x17F, 0x212A);

  private static final int LONGEST_SOURCE = 1000;

  /**
   * Written without naming any character beyond ASCII, so that it treats nearly all those alike.
   */
  private static final Pattern PLAIN = Pattern.compile("(?:\\\\[^pPx0-7]|[\\p{ASCII}&&[^\\\\]])++");

  /** Within brackets, this may end a range or start a class such as {@code [:alpha:]}. */
  private static final String RANGE_OR_NAMED_CLASS = "-[:";

  private static final Pattern FLAGS = Pattern.compile("\\(\\?[is]++\\)");
  private static final Pattern REPEAT =
      Pattern.compile("(?:[*+?]|\\{(?:0|[1-9]\\d*+)(?:,(?:0|[1-9]\\d*+)?)?\\})\\??");
  private static final Pattern GROUP = Pattern.compile("\\((?:\\?:|\\?P?<\\w++>|(?!\\?))");

  private static final Pattern ANCHOR = Pattern.compile("[$^]|\\\\[AzbB]");
  private static final Pattern CHARACTER =
      Pattern.compile(
          "\\[\\^?+\\]?+(?:\\[:\\^?\\w++:\\]|\\\\.|[^\\]])*+\\]"
              + "|\\\\(?:[pPx]\\{[^}]*+\\}|x..|[pP].|[^\\dQC])"
              + "|[^\\\\\\[(){*+?]",
          Pattern.DOTALL);

  sealed interface Part {}

  /**
   * One of some characters.
   *
   * @param listed the members among ASCII and {@link #FOLDING_TO_ASCII}, or the one that is written
   * @param others whether all other characters are members
   */
  record Characters(BitSet listed, boolean others) implements Part {}

  /** {@code ^}, {@code $}, {@code b} or {@code B}. */
  record Anchor(char kind) implements Part {}

  record Group(List<List<Part>> branches, boolean captures) implements Part {}

  record Repeat(Part part, int fewest, int most, boolean isLazy) implements Part {}

  private final String source;
  private final int flags;
  private String leadingFlags = "";
  private boolean understood = true;
  private boolean knowsAllCharacters = true;
  private boolean repeatsGroups;
  private int captures;
  private int at;
  private List<List<Part>> branches = List.of();

  private RegexTree(String source, int flags) {
    this.source = source;
    this.flags = flags;
  }

  /** Takes an expression that RE2J has compiled with these flags. Null if it is not understood. */
  static @Nullable RegexTree parse(String source, int flags) {
    if (source.length() > LONGEST_SOURCE) {
      return null;
    }
    RegexTree tree = new RegexTree(source, flags);
    tree.leadingFlags = Objects.requireNonNullElse(tree.accept(FLAGS), "");
    tree.branches = tree.alternatives();
    return tree.understood && tree.at == source.length() ? tree : null;
  }

  List<List<Part>> branches() {
    return branches;
  }

  /** Whether the parts hold for text that is not ASCII. */
  boolean knowsAllCharacters() {
    return knowsAllCharacters;
  }

  boolean repeatsGroups() {
    return repeatsGroups;
  }

  /** What every match starts with, which a search by words finds faster than a matcher does. */
  byte[] prefix() {
    ByteArrayOutputStream prefix = new ByteArrayOutputStream();
    for (Part part : branches.size() == 1 ? branches.get(0) : List.<Part>of()) {
      if (!(part instanceof Characters one)
          || one.others
          || one.listed.cardinality() != 1
          || one.listed.length() > ASCII) {
        break;
      }
      prefix.write(one.listed.nextSetBit(0));
    }
    return prefix.toByteArray();
  }

  private List<List<Part>> alternatives() {
    List<List<Part>> found = new ArrayList<>();
    do {
      List<Part> sequence = new ArrayList<>();
      while (understood && at < source.length() && "|)".indexOf(source.charAt(at)) < 0) {
        sequence.add(part());
      }
      found.add(sequence);
    } while (understood && skip("|"));
    return found;
  }

  private Part part() {
    String anchor = accept(ANCHOR);
    if (anchor != null) {
      char kind = anchor.charAt(anchor.length() - 1);
      knowsAllCharacters &= kind != 'b' && kind != 'B'; // The JDK's words have all letters.
      return new Anchor(kind == 'A' ? '^' : kind == 'z' ? '$' : kind);
    }
    int capturesBefore = captures;
    Part part = source.startsWith("(", at) ? group() : characters();
    String repeat = accept(REPEAT);
    if (repeat == null) {
      return part;
    }
    repeatsGroups |= captures > capturesBefore;
    boolean isLazy = repeat.length() > 1 && repeat.endsWith("?");
    if (!repeat.startsWith("{")) {
      return new Repeat(
          part, repeat.startsWith("+") ? 1 : 0, repeat.startsWith("?") ? 1 : UNBOUNDED, isLazy);
    }
    String[] bounds = repeat.substring(1, repeat.indexOf('}')).split(",", -1);
    String most = bounds[bounds.length - 1];
    return new Repeat(
        part,
        Integer.parseInt(bounds[0]),
        most.isEmpty() ? UNBOUNDED : Integer.parseInt(most),
        isLazy);
  }

  private Part group() {
    String opening = accept(GROUP);
    understood &= opening != null;
    boolean isCapturing = !"(?:".equals(opening);
    captures += isCapturing ? 1 : 0;
    List<List<Part>> inner = alternatives();
    understood &=
        skip(")") && inner.stream().allMatch(branch -> branch.stream().anyMatch(RegexTree::reads));
    return new Group(inner, isCapturing);
  }

  private static boolean reads(Part part) {
    return part instanceof Repeat repeat ? repeat.fewest > 0 : !(part instanceof Anchor);
  }

  private Part characters() {
    BitSet listed = new BitSet();
    String written = accept(CHARACTER);
    com.google.re2j.Pattern one =
        written == null || written.contains(RANGE_OR_NAMED_CLASS) ? null : compile(written);
    if (written == null || one == null) {
      understood = false;
      return new Characters(listed, false);
    }
    int first = written.codePointAt(0);
    boolean ignoresCase =
        leadingFlags.contains("i") || (flags & com.google.re2j.Pattern.CASE_INSENSITIVE) != 0;
    if (first >= ASCII && !ignoresCase) {
      listed.set(first);
      return new Characters(listed, false);
    }
    IntStream.concat(IntStream.range(0, ASCII), FOLDING_TO_ASCII.stream().mapToInt(c -> c))
        .filter(c -> one.matches(Character.toString(c)))
        .forEach(listed::set);
    knowsAllCharacters &= PLAIN.matcher(written).matches();
    return new Characters(listed, one.matches(Character.toString(ASCII)));
  }

  private com.google.re2j.@Nullable Pattern compile(String written) {
    try {
      return com.google.re2j.Pattern.compile(leadingFlags + written, flags);
    } catch (com.google.re2j.PatternSyntaxException cutInTheWrongPlace) {
      return null;
    }
  }

  private boolean skip(String text) {
    boolean found = source.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private @Nullable String accept(Pattern token) {
    Matcher found = token.matcher(source).region(at, source.length());
    if (!found.lookingAt()) {
      return null;
    }
    at = found.end();
    return found.group();
  }
}
