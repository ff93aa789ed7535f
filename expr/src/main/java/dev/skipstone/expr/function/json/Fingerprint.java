package dev.skipstone.expr.function.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.value.VariantJson;
import dev.skipstone.core.variant.VariantKeys;
import dev.skipstone.core.variant.VariantKind;
import dev.skipstone.core.variant.VariantValues;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A digest of variants that users store, and so must never change. It leaves out fields that are
 * null or hold only nulls, so that a row keeps it when its table gains a column. For one thread.
 */
public final class Fingerprint {
  private static final int BYTES = 16;

  private final MessageDigest digest;

  public Fingerprint() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e); // Every JVM has it.
    }
  }

  public void addNull() {
    digest.update((byte) 'n');
  }

  /** Adds the variant whose metadata starts at {@code data[keys]}. */
  public void add(byte[] data, int keys) {
    add(data, keys, VariantKeys.end(data, keys));
  }

  /** Of all that was added since the last call. */
  public String finish() {
    return HexFormat.of().formatHex(digest.digest(), 0, BYTES);
  }

  private void add(byte[] data, int keys, int at) {
    VariantKind kind = VariantValues.kind(data, at);
    if (isNothing(data, at)) {
      addNull();
    } else if (kind == VariantKind.ARRAY) {
      digest.update((byte) '[');
      for (int i = 0; i < VariantValues.size(data, at); i++) {
        add(data, keys, VariantValues.member(data, at, i));
      }
      digest.update((byte) ']');
    } else if (kind == VariantKind.OBJECT) {
      SortedMap<String, Integer> fields = new TreeMap<>();
      for (int i = 0; i < VariantValues.size(data, at); i++) {
        fields.put(
            VariantKeys.key(data, keys, VariantValues.keyId(data, at, i)),
            VariantValues.member(data, at, i));
      }
      fields.values().removeIf(member -> isNothing(data, member));
      digest.update((byte) '{');
      fields.forEach(
          (key, member) -> {
            addText('k', key);
            add(data, keys, member);
          });
      digest.update((byte) '}');
    } else {
      addText(
          kind == VariantKind.STRING ? 's' : 'v', VariantJson.scalarText(data, at, ZoneOffset.UTC));
    }
  }

  private static boolean isNothing(byte[] data, int at) {
    VariantKind kind = VariantValues.kind(data, at);
    for (int i = 0; kind == VariantKind.OBJECT && i < VariantValues.size(data, at); i++) {
      if (!isNothing(data, VariantValues.member(data, at, i))) {
        return false;
      }
    }
    return kind == VariantKind.NULL || kind == VariantKind.OBJECT;
  }

  /** No byte of UTF-8 is 0xFF, so that ends a text. */
  private void addText(char mark, String text) {
    digest.update((byte) mark);
    digest.update(text.getBytes(UTF_8));
    digest.update((byte) -1);
  }
}
