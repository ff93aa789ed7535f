package dev.skipstone.expr.function.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.memory.LittleEndian;
import dev.skipstone.core.vector.BytesVector;
import dev.skipstone.expr.function.search.Indicator.Kind;
import dev.skipstone.expr.function.text.CaseFold;
import dev.skipstone.expr.function.text.Network;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds all indicators of a set in one pass over a text. It looks only around dots, colons and long
 * runs of hexadecimal digits, and looks up what it finds there. It serves one thread.
 */
public final class IndicatorScanner implements Sought {
  /** Half the shortest hash, so any hash covers one of a row of stretches up to a byte apart. */
  private static final int STRETCH = 16;

  private static final int LONGEST_IPV6 = 45;
  private static final int LONGEST_DOMAIN = 253;
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  private final IndicatorSet set;
  private final CaseFold fold = new CaseFold();
  private final Set<Indicator> found = new LinkedHashSet<>();

  /** The text being searched. */
  private byte[] text = new byte[0];

  private int start;
  private int end;

  public IndicatorScanner(IndicatorSet set) {
    this.set = set;
  }

  /** Those in the text last visited. */
  public Set<Indicator> found() {
    return found;
  }

  @Override
  public boolean wantsNumbers() {
    return false;
  }

  @Override
  public int candidates(BytesVector texts, int size, int[] rows) {
    byte[] data = texts.data();
    int count = 0;
    for (int row = 0; row < size; row++) {
      if (mayHoldAny(data, texts.starts()[row], texts.ends()[row])) {
        rows[count++] = row;
      }
    }
    return count;
  }

  private boolean mayHoldAny(byte[] data, int from, int to) {
    boolean mayHold =
        mayHave('.' * ONES, data, from, to)
            || (!set.ipv6Lengths.isEmpty() && mayHave(':' * ONES, data, from, to));
    for (int at = from + STRETCH; !mayHold && at + STRETCH <= to; at += STRETCH + 1) {
      mayHold = isHexadecimal(data, at);
    }
    return mayHold;
  }

  /** Looks for a byte, which is given eight times over. */
  private static boolean mayHave(long bytes, byte[] data, int from, int to) {
    if (to - from < Long.BYTES) {
      return from + Long.BYTES > data.length
          || (zeros(LittleEndian.getLong(data, from) ^ bytes) & ~(-1L << (Byte.SIZE * (to - from))))
              != 0;
    }
    long marks = zeros(LittleEndian.getLong(data, to - Long.BYTES) ^ bytes);
    for (int at = from; at < to - Long.BYTES; at += Long.BYTES) {
      marks |= zeros(LittleEndian.getLong(data, at) ^ bytes);
    }
    return marks != 0;
  }

  /** Whether the stretch at a position is all hexadecimal digits. */
  private static boolean isHexadecimal(byte[] data, int at) {
    long first = hexadecimal(LittleEndian.getLong(data, at));
    return (first & hexadecimal(LittleEndian.getLong(data, at + Long.BYTES))) == HIGH_BITS;
  }

  /** Sets the high bit of the first zero byte, and perhaps of later bytes. */
  private static long zeros(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }

  /** Sets the high bit of each hexadecimal digit, if all bytes are ASCII. */
  private static long hexadecimal(long word) {
    long lower = word | 0x20 * ONES;
    long digits = (word + (0x80 - '0') * ONES) & ~(word + (0x7F - '9') * ONES);
    long letters = (lower + (0x80 - 'a') * ONES) & ~(lower + (0x7F - 'f') * ONES);
    return (digits | letters) & ~word & HIGH_BITS;
  }

  @Override
  public boolean visit(byte[] data, int from, int to) {
    text = data;
    start = from;
    end = to;
    if (!found.isEmpty()) {
      found.clear();
    }
    long address = Network.dottedQuad(data, from, to);
    if (address >= 0) {
      // The commonest text with a dot, and one that holds no name.
      noteNetworksOf(address);
      return !found.isEmpty();
    }
    for (int at = start; at < end; at++) {
      if (data[at] == '.') {
        at = findAroundDot(at);
      }
    }
    for (int at = start; !set.ipv6Lengths.isEmpty() && at < end; at++) {
      if (data[at] == ':') {
        at = findAroundColon(at);
      }
    }
    for (int at = start; set.hasHashes && at + STRETCH <= end; at += STRETCH) {
      if (isHexadecimal(data, at)) {
        at = findHashAround(at) - STRETCH + 1;
      }
    }
    return !found.isEmpty();
  }

  /** Returns the end of the word. */
  private int findHashAround(int at) {
    int from = at;
    while (isWordBefore(from)) {
      from = Words.before(text, from, start);
    }
    int to = Words.end(text, at, end);
    int length = fold.fold(text, from, Math.min(to, from + LONGEST_DOMAIN));
    Map<String, List<Indicator>> hashes = set.withHost(fold.bytes(), 0, length);
    note(hashes == null ? null : hashes.get(""));
    return to;
  }

  /** Looks at the name or address that has a dot, and returns the last position of that. */
  private int findAroundDot(int dot) {
    int from = dot;
    while (from > start && isInName(Words.before(text, from, start))) {
      from = Words.before(text, from, start);
    }
    int past = dot;
    while (past < end
        && (isInName(past) || (text[past] == '.' && past + 1 < end && isInName(past + 1)))) {
      past += Words.width(text[past]);
    }
    int to = past;
    while (to > from && (text[to - 1] == '-' || text[to - 1] == '_' || text[to - 1] == '.')) {
      to--;
    }
    int first = from;
    while (from < to && (text[from] == '-' || text[from] == '_' || text[from] == '.')) {
      from++;
    }
    if (from < to && !set.ipv4Lengths.isEmpty()) {
      findIpv4(from, to);
    }
    if (from < to && set.hasNames) {
      findNames(from, to);
      // A sign before a name may be a part of it, as in _dmarc.evil.example.
      if (first < from && text[from - 1] != '.') {
        findNames(first, to);
      }
    }
    return Math.max(dot, past - 1);
  }

  /** Four numbers that no letter, digit or further number touches. */
  private void findIpv4(int from, int to) {
    for (int at = from, next; at < to; at = next + 1) {
      next = at;
      while (next < to
          && (isDigit(next) || (text[next] == '.' && next > at && isDigit(next + 1)))) {
        next++;
      }
      long address = next - at < "0.0.0.0".length() ? -1 : Network.dottedQuad(text, at, next);
      if (address >= 0 && !isWordBefore(at) && !isWordAt(next)) {
        noteNetworksOf(address);
      }
    }
  }

  private void noteNetworksOf(long address) {
    for (int length = -1; (length = set.ipv4Lengths.nextSetBit(length + 1)) >= 0; ) {
      note(set.network(address, length));
    }
  }

  private void findNames(int from, int to) {
    int length = fold.fold(text, from, to);
    byte[] name = fold.bytes();
    for (int at = length - 1, labels = 0; at >= Math.max(0, length - 4 * LONGEST_DOMAIN); at--) {
      Map<String, List<Indicator>> known =
          (at == 0 || name[at - 1] == '.') && ++labels > 1 ? set.withHost(name, at, length) : null;
      if (known != null) {
        note(known.get(""));
      }
      if (known != null && at == 0 && known.size() > (known.containsKey("") ? 1 : 0)) {
        findMail(known, from);
        findUrls(known, from, to);
      }
    }
  }

  private void findMail(Map<String, List<Indicator>> known, int domain) {
    if (domain == start || text[domain - 1] != '@') {
      return;
    }
    int from = domain - 1;
    while (from > start && (isWordBefore(from) || "._%+-'".indexOf(text[from - 1]) >= 0)) {
      from--;
    }
    String user = Indicator.fold(new String(text, from, domain - 1 - from, UTF_8));
    note(known.get(IndicatorSet.keyOf(Kind.EMAIL, user.replaceFirst("^[.']+", ""))));
  }

  /** A URL also covers those that go on from it with a slash, a query or another parameter. */
  private void findUrls(Map<String, List<Indicator>> known, int host, int hostEnd) {
    int to = Math.min(end, hostEnd + 4 * set.longestRest + STRETCH);
    String rest =
        Indicator.plainRest(Indicator.fold(new String(text, hostEnd, to - hostEnd, UTF_8)));
    boolean hasScheme = host - start >= 2 && text[host - 1] == '/' && text[host - 2] == '/';
    for (int at = hasScheme || rest.startsWith("/") ? 0 : 1;
        at <= Math.min(rest.length(), set.longestRest);
        at++) {
      if (endsUrl(rest, at)) {
        note(known.get(IndicatorSet.keyOf(Kind.URL, rest.substring(0, at))));
      }
    }
  }

  /** A dot or colon ends it only where it ends a sentence too. */
  private static boolean endsUrl(String rest, int at) {
    int next = at < rest.length() && ".:".indexOf(rest.charAt(at)) >= 0 ? at + 1 : at;
    return next == rest.length()
        || !(Character.isLetterOrDigit(rest.codePointAt(next))
            || "-_~%+=".indexOf(rest.charAt(next)) >= 0);
  }

  /** Looks at the IPv6 address that may have a colon, and returns its last position. */
  private int findAroundColon(int colon) {
    int from = colon;
    while (from > start && Character.digit(text[from - 1], 16) >= 0) {
      from--;
    }
    int past = colon;
    int colons = 0;
    boolean isShortened = false;
    while (past < end
        && (text[past] == ':' || text[past] == '.' || Character.digit(text[past], 16) >= 0)) {
      colons += text[past] == ':' ? 1 : 0;
      isShortened |= past > colon && text[past] == ':' && text[past - 1] == ':';
      past++;
    }
    if (isShortened || colons >= 7) {
      // A label before it, as in source:2001:db8::1, may end in digits too.
      boolean startsShort = from == colon && text[colon + 1] == ':' && !isWordBefore(from);
      findIpv6(startsShort || (from < colon && !isWordBefore(from)) ? from : colon + 1, past);
    }
    return past - 1;
  }

  private void findIpv6(int from, int past) {
    int to = past;
    while (to > from + 2 && (text[to - 1] == '.' || (text[to - 1] == ':' && text[to - 2] != ':'))) {
      to--;
    }
    byte[] address = ipv6(from, to);
    if (address == null) {
      // A port or a word may follow, as in 2001:db8::1.443.
      do {
        to--;
      } while (to > from && text[to] != '.' && text[to] != ':');
      address = ipv6(from, to);
    }
    for (int length = -1;
        address != null && (length = set.ipv6Lengths.nextSetBit(length + 1)) >= 0; ) {
      note(address.length > Integer.BYTES ? set.network(address, length) : null);
    }
  }

  private byte @Nullable [] ipv6(int from, int to) {
    if (to - from < 2 || to - from > LONGEST_IPV6 || isWordAt(to)) {
      return null;
    }
    // The parser would take a group with more zeros before it, which an index has as another word.
    for (int at = from, digits = 0; at < to; at++) {
      digits = text[at] == ':' || text[at] == '.' ? 0 : digits + 1;
      if (digits > 4) {
        return null;
      }
    }
    return Network.address(text, from, to);
  }

  private void note(@Nullable List<Indicator> indicators) {
    if (indicators != null) {
      found.addAll(indicators);
    }
  }

  private boolean isInName(int at) {
    return Words.isLetterOrDigit(text, at) || text[at] == '-' || text[at] == '_';
  }

  private boolean isDigit(int at) {
    return at < end && text[at] >= '0' && text[at] <= '9';
  }

  private boolean isWordAt(int at) {
    return at < end && Words.isLetterOrDigit(text, at);
  }

  private boolean isWordBefore(int at) {
    return at > start && Words.isLetterOrDigit(text, Words.before(text, at, start));
  }
}
