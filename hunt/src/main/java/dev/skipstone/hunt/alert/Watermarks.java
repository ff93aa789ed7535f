package dev.skipstone.hunt.alert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.planner.commit.Transaction;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far each rule and feed has got in one source, as markers in the log of the table of alerts.
 * docs/alerts.md describes their format 1.
 */
final class Watermarks {
  private static final String KIND = Transaction.OWN + "hunt.";
  private static final String SET = KIND + "1.set.";
  private static final String AT = KIND + "1.at.";
  private static final int DIGEST_BYTES = 9;
  private static final int DIGEST_CHARACTERS = DIGEST_BYTES / 3 * 4;
  private static final int MEMBERS_PER_MARKER = 2000;

  private final Map<String, Long> markers;
  private final String prefix;
  private final Map<String, Long> byMember = new HashMap<>();

  /** The {@code source} is any text that tells it from others. */
  Watermarks(Map<String, Long> markers, String source, String table) {
    this.markers = markers;
    this.prefix = AT + digest(source) + ".";
    for (String marker : markers.keySet()) {
      if (marker.startsWith(KIND) && !marker.startsWith(KIND + "1.")) {
        throw ErrorCode.UNSUPPORTED.error(
            "A newer Skipstone has written alerts to %s, and this one cannot tell how far it got. Upgrade to go on.",
            table);
      }
      int members = SET.length() + DIGEST_CHARACTERS + 1;
      Long reached =
          marker.startsWith(SET) && marker.length() > members
              ? markers.get(prefix + marker.substring(SET.length(), members - 1))
              : null;
      for (int at = members;
          reached != null && at + DIGEST_CHARACTERS <= marker.length();
          at += DIGEST_CHARACTERS) {
        byMember.merge(marker.substring(at, at + DIGEST_CHARACTERS), reached - 1, Math::max);
      }
    }
  }

  /** The last version whose events a rule or feed has seen, or null if it has seen none. */
  @Nullable Long of(String definition) {
    return byMember.get(digest(definition));
  }

  /** Records with a commit that all of these have seen the source up to a version. */
  void advance(Collection<String> definitions, long version, Transaction commit) {
    List<String> members =
        definitions.stream().map(Watermarks::digest).sorted().distinct().toList();
    String set = digest(String.join("", members));
    Map<String, Long> changed = new LinkedHashMap<>();
    Lists.partition(members, MEMBERS_PER_MARKER)
        .forEach(some -> changed.put(SET + set + "." + String.join("", some), 1L));
    changed.keySet().removeAll(markers.keySet());
    changed.put(prefix + set, version + 1);
    // Any other hunt may have raised some of the same alerts, even under another source's name.
    commit.mark(changed, marker -> marker.startsWith(KIND));
  }

  static String digest(String text) {
    byte[] hash = Hashing.sha256().hashString(text, UTF_8).asBytes();
    return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(hash, DIGEST_BYTES));
  }
}
