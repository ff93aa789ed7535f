package dev.skipstone.core.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.value.VariantJson;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.variant.VariantKind;
import dev.skipstone.core.variant.VariantValues;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Adds the texts of a variant's values to a column, as loosely as logs need. */
public final class VariantTexts {
  /** The step of a dotted path that stands for any key. */
  private static final String ANY_KEY = "*";

  private final BytesBuilder out;

  public VariantTexts(BytesBuilder out) {
    this.out = out;
  }

  /** Whether {@code search} looks at a value that is not a container: text, or a whole number. */
  public static boolean isSearched(byte[] data, int at) {
    return switch (VariantValues.kind(data, at)) {
      case STRING, UUID, INTEGER -> true;
      case DECIMAL -> VariantValues.asDecimal(data, at).scale() == 0;
      default -> false;
    };
  }

  /**
   * What is left of a dotted path after a key, which may have dots of its own; null if the path
   * does not start with it. A loose match ignores case, and the key's spaces.
   */
  public static @Nullable String after(String key, String path, boolean isLoose) {
    String step = path.equals(ANY_KEY) || path.startsWith(ANY_KEY + ".") ? ANY_KEY : key;
    if (isLoose && step.indexOf(' ') >= 0 && !path.regionMatches(true, 0, key, 0, key.length())) {
      step = step.replace(" ", "");
    }
    int end = step.length();
    return end > 0
            && path.regionMatches(isLoose, 0, step, 0, end)
            && (path.length() == end || path.charAt(end) == '.')
        ? path.substring(Math.min(path.length(), end + 1))
        : null;
  }

  /** Adds every string, number and boolean. */
  public void addScalars(byte[] data, int at) {
    VariantKind kind = VariantValues.kind(data, at);
    for (int i = 0, size = kind.isContainer() ? VariantValues.size(data, at) : 0; i < size; i++) {
      addScalars(data, VariantValues.member(data, at, i));
    }
    if (!kind.isContainer() && kind != VariantKind.NULL) {
      addScalar(kind, data, at);
    }
  }

  /** Adds those that {@link #isSearched}. */
  public void addSearched(byte[] data, int at, boolean withNumbers) {
    VariantKind kind = VariantValues.kind(data, at);
    for (int i = 0, size = kind.isContainer() ? VariantValues.size(data, at) : 0; i < size; i++) {
      addSearched(data, VariantValues.member(data, at, i), withNumbers);
    }
    if ((withNumbers || !kind.isNumber()) && isSearched(data, at)) {
      addScalar(kind, data, at);
    }
  }

  private void addScalar(VariantKind kind, byte[] data, int at) {
    if (kind == VariantKind.STRING) {
      out.appendBytes(data, VariantValues.contentStart(data, at), VariantValues.end(data, at));
    } else {
      out.appendString(VariantJson.scalarText(data, at, ZoneOffset.UTC));
    }
  }

  /** Adds the values at the first of some paths that has any: as it is spelled, or else loosely. */
  public void addAt(List<String> paths, byte[] keys, int keysAt, byte[] data, int at) {
    int before = out.size();
    for (int i = 0; i < 2 * paths.size() && out.size() == before; i++) {
      addAt(paths.get(i / 2), i % 2 == 1, keys, keysAt, data, at);
    }
  }

  /** Adds the values at a dotted path, which goes through arrays and fields that hold JSON text. */
  public void addAt(String path, boolean isLoose, byte[] keys, int keysAt, byte[] data, int at) {
    VariantKind kind = VariantValues.kind(data, at);
    if (kind == VariantKind.ARRAY) {
      for (int i = 0, size = VariantValues.size(data, at); i < size; i++) {
        int element = VariantValues.member(data, at, i);
        if (path.isEmpty() || VariantValues.kind(data, element).isContainer()) {
          addAt(path, isLoose, keys, keysAt, data, element);
        }
      }
    } else if (kind == VariantKind.OBJECT && path.isEmpty()) {
      out.appendString(VariantJson.format(keys, keysAt, data, at, ZoneOffset.UTC));
    } else if (path.isEmpty()) {
      addScalars(data, at);
    } else if (kind == VariantKind.OBJECT) {
      follow(path, isLoose, keys, keysAt, data, at);
    } else if (kind == VariantKind.STRING) {
      addInJson(
          path, isLoose, data, VariantValues.contentStart(data, at), VariantValues.end(data, at));
    }
  }

  /** Adds the values at a dotted path of the document that a text holds, if it holds one. */
  public void addInJson(String path, boolean isLoose, byte[] text, int start, int end) {
    while (start < end && Character.isWhitespace(text[start])) {
      start++;
    }
    if (start < end && (text[start] == '{' || text[start] == '[')) {
      try {
        byte[] document = VariantJson.parse(new String(text, start, end - start, UTF_8)).array();
        addAt(path, isLoose, document, 0, document, VariantKeys.end(document, 0));
      } catch (IOException notJson) {
        // Then it is plain text, which has no fields.
      }
    }
  }

  private void follow(String path, boolean isLoose, byte[] keys, int keysAt, byte[] data, int at) {
    char wanted = path.charAt(0);
    for (int i = 0, size = VariantValues.size(data, at); i < size; i++) {
      int id = VariantValues.keyId(data, at, i);
      int start = VariantKeys.keyStart(keys, keysAt, id);
      int first = start < keys.length ? keys[start] : -1;
      // Most keys fail on their first letter, before they are decoded.
      boolean mayFit =
          first <= ' ' || wanted == '*' || wanted > '~' || (first | ' ') == (wanted | ' ');
      String rest = mayFit ? after(VariantKeys.key(keys, keysAt, id), path, isLoose) : null;
      if (rest != null) {
        addAt(rest, isLoose, keys, keysAt, data, VariantValues.member(data, at, i));
      }
    }
  }
}
