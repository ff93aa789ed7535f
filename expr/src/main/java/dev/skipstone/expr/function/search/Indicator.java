package dev.skipstone.expr.function.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.expr.function.text.CaseFold;
import dev.skipstone.expr.function.text.Network;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A sign of compromise to look for.
 *
 * @param value as it was written, but refanged
 * @param host the domain, address or network in it, or the hash, folded to one case
 * @param rest of a URL, its port and path; of a mail address, what is before the {@code @}
 */
public record Indicator(String value, Kind kind, String host, String rest) {
  private static final int MOST_CHARACTERS = 8192;
  private static final Set<Integer> HASH_LENGTHS = Set.of(32, 40, 56, 64, 96, 128);
  private static final Pattern DOMAIN =
      Pattern.compile("(?:[\\p{L}\\p{Nd}_-]{1,63}+\\.){1,126}+\\p{L}[\\p{L}\\p{Nd}-]{0,62}+(?<!-)");
  private static final Pattern IPV6 = Pattern.compile("\\p{XDigit}{0,4}+:\\p{XDigit}{0,4}+:.*");
  private static final Pattern NETWORK =
      Pattern.compile("([\\p{XDigit}:.]++)/(?:(\\d{1,3})|(\\d++\\.[\\d.]++))");
  private static final Pattern MAIL =
      Pattern.compile("(?i)(?:mailto:)?(?![.'])([\\p{L}\\p{Nd}_.%+'-]++)@([^@/]+)");
  private static final Pattern URL =
      Pattern.compile(
          "(?<scheme>[a-zA-Z][\\w+.-]*://)?(?<user>[^/?#@]*@)?(?<host>\\[[^]]*]|[^:/?#]+)(?<port>:\\d{1,5})?(?<path>[/?][^#]*)?(?<fragment>#.*)?");

  private static final Pattern NEEDLESS =
      Pattern.compile("^(?:\\.(?=/|:\\d))?(?::(?:80|443)(?!\\d))?(:\\d++)?(?:/(?=\\?))?");

  private static final Pattern LAST_SLASH = Pattern.compile("/\\*?$");

  /** Text that is copied from a report brings these along, and nobody sees them. */
  private static final Pattern UNSEEN = Pattern.compile("\\p{Cf}|^\\p{Z}++|\\p{Z}$");

  /** What it is, which decides how it matches. */
  public enum Kind {
    IP,
    NETWORK,
    DOMAIN,
    URL,
    EMAIL,
    HASH;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Null if the text, defanged or not, is none of the kinds. */
  public static @Nullable Indicator parse(String text) {
    String value = text.length() > MOST_CHARACTERS ? "" : Refang.of(visible(text).strip());
    if (value.isEmpty() || hasSpace(value)) {
      return null;
    }
    if (!value.equals(text) && !value.equals(Refang.of(value))) {
      return null; // It would not be the same indicator when its value is parsed.
    }
    if (isAddress(value)) {
      return new Indicator(value, Kind.IP, fold(value), "");
    }
    if (HASH_LENGTHS.contains(value.length()) && isHexadecimal(value)) {
      return new Indicator(value, Kind.HASH, fold(value), "");
    }
    String name = domain(value);
    if (name != null) {
      return new Indicator(value, Kind.DOMAIN, name, "");
    }
    Matcher network = NETWORK.matcher(value);
    if (value.indexOf('/') > 0 && network.matches() && isAddress(network.group(1))) {
      String address = network.group(1);
      int bits =
          network.group(2) == null ? bitsOf(network.group(3)) : Integer.parseInt(network.group(2));
      return bits < 0 || bits > (address.contains(":") ? 128 : 32)
          ? null
          : new Indicator(value, Kind.NETWORK, address + "/" + bits, "");
    }
    Matcher mail = MAIL.matcher(value);
    if (value.indexOf('@') > 0 && mail.matches()) {
      String domain = domain(mail.group(2));
      return domain == null ? null : new Indicator(value, Kind.EMAIL, domain, fold(mail.group(1)));
    }
    return located(value);
  }

  // A feed is parsed before the JVM is warm, where loops cost a fraction of what streams do.
  static boolean isAscii(String text) {
    return text.getBytes(UTF_8).length == text.length();
  }

  private static boolean hasSpace(String text) {
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter <= ' ' || (letter >= 128 && Character.isSpaceChar(letter))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isHexadecimal(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!HexFormat.isHexDigit(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static String visible(String text) {
    return isAscii(text) ? text : UNSEEN.matcher(text).replaceAll("");
  }

  /** The length of a mask such as 255.255.0.0, or -1. */
  private static int bitsOf(String mask) {
    byte[] bytes = mask.getBytes(UTF_8);
    long number = Network.dottedQuad(bytes, 0, bytes.length);
    int bits = Long.bitCount(number);
    return bits > 0 && bits + Long.numberOfTrailingZeros(number) == Integer.SIZE ? bits : -1;
  }

  /** A URL, or a host with perhaps a port, which does not count. */
  private static @Nullable Indicator located(String value) {
    Matcher url = URL.matcher(value);
    if (!url.matches()) {
      return null;
    }
    String written = url.group("host").replace("[", "").replace("]", "");
    boolean isAddress = isAddress(written);
    String host = isAddress ? fold(written) : domain(written);
    boolean isUrl = url.group("scheme") != null || url.group("path") != null;
    // An odd mail address must not come to stand for its whole domain.
    boolean isOnlyHost =
        url.group("fragment") == null
            && Set.of("@", "*@").contains(Objects.toString(url.group("user"), "@"));
    if (host == null || !(isUrl || isOnlyHost)) {
      return null;
    }
    // A URL on an IPv6 address has no one spelling, so it stands for that address.
    if (!isUrl || host.contains(":")) {
      return new Indicator(value, isAddress ? Kind.IP : Kind.DOMAIN, host, "");
    }
    String rest = Objects.toString(url.group("port"), "") + Objects.toString(url.group("path"), "");
    return new Indicator(
        value, Kind.URL, host, LAST_SLASH.matcher(plainRest(fold(rest))).replaceFirst(""));
  }

  /** What follows a URL's host, without the root's dot, a usual port, or a slash before a query. */
  static String plainRest(String afterHost) {
    return afterHost.startsWith("/") && !afterHost.startsWith("/?")
        ? afterHost
        : NEEDLESS.matcher(afterHost).replaceFirst("$1");
  }

  private static @Nullable String domain(String text) {
    int from = text.startsWith("*.") ? 2 : text.startsWith(".") ? 1 : 0;
    String name =
        text.substring(from, Math.max(from, text.length() - (text.endsWith(".") ? 1 : 0)));
    return name.indexOf('/') < 0 && DOMAIN.matcher(name).matches() ? fold(name) : null;
  }

  private static boolean isAddress(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return Network.dottedQuad(bytes, 0, bytes.length) >= 0
        || (text.indexOf(':') >= 0
            && IPV6.matcher(text).matches()
            && Network.address(bytes, 0, bytes.length) != null);
  }

  /** The same for texts that differ only in case. */
  public static String fold(String text) {
    if (isAscii(text)) {
      return text.toLowerCase(Locale.ROOT);
    }
    CaseFold fold = new CaseFold();
    byte[] bytes = text.getBytes(UTF_8);
    int length = fold.fold(bytes, 0, bytes.length);
    return new String(fold.bytes(), 0, length, UTF_8);
  }
}
