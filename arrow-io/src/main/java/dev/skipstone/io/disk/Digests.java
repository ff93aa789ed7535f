package dev.skipstone.io.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.Consumer;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** File names that stand for lists of text: the first 128 bits of a digest, in hexadecimal. */
final class Digests {
  private static final int NAME_BYTES = 16;

  private Digests() {}

  static String of(String... parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      feed(digest::update, parts);
      return HexFormat.of().formatHex(digest.digest(), 0, NAME_BYTES);
    } catch (GeneralSecurityException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }

  /** For parts that hold a secret. */
  static String salted(byte[] salt, String... parts) {
    try {
      Mac digest = Mac.getInstance("HmacSHA256");
      digest.init(new SecretKeySpec(salt, "HmacSHA256"));
      feed(digest::update, parts);
      return HexFormat.of().formatHex(digest.doFinal(), 0, NAME_BYTES);
    } catch (GeneralSecurityException e) {
      throw new AssertionError("Every JVM has HmacSHA256", e);
    }
  }

  private static void feed(Consumer<byte[]> digest, String... parts) {
    for (String part : parts) {
      byte[] bytes = part.getBytes(UTF_8);
      digest.accept(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
      digest.accept(bytes);
    }
  }
}
