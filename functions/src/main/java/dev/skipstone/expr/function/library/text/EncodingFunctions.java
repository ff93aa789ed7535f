package dev.skipstone.expr.function.library.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.Property;
import dev.skipstone.expr.function.kernel.ArgumentRow;
import dev.skipstone.expr.function.kernel.RowKernel;
import dev.skipstone.io.ErrorCode;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.zip.CRC32;

/** Digests, and bytes as text and back. */
public final class EncodingFunctions {
  private EncodingFunctions() {}

  public static void declare(Declarations in) {
    digests(in);
    encodings(in);
  }

  private static void digests(Declarations in) {
    if (in.declares("md5", "The MD5 digest, in hexadecimal.", "md5('abc')")) {
      digest(in, "MD5");
    }
    if (in.declares("sha1 sha", "The SHA-1 digest, in hexadecimal.", "sha1('abc')")) {
      digest(in, "SHA-1");
    }
    if (in.declares("sha256", "The SHA-256 digest, in hexadecimal.", "sha256('abc')")) {
      digest(in, "SHA-256");
    }
    if (in.declares("sha512", "The SHA-512 digest, in hexadecimal.", "left(sha512('abc'), 16)")) {
      digest(in, "SHA-512");
    }
    if (in.declares("sha2", "The SHA-2 digest of 256 or 512 bits.", "left(sha2('abc', 256), 16)")) {
      in.add("VARCHAR|BLOB, BIGINT -> VARCHAR")
          .binds(
              call ->
                  call.call(
                      call.constant(1).equals(0L) ? "sha256" : "sha" + call.constant(1),
                      call.get(0)));
    }
    if (in.declares("crc32", "The CRC-32 checksum.", "crc32('abc')")) {
      in.add("VARCHAR|BLOB -> BIGINT")
          .longs(
              row -> {
                CRC32 checksum = new CRC32();
                checksum.update(row.data(0), row.start(0), row.length(0));
                return checksum.getValue();
              });
    }
    if (in.declares(
        "hash",
        "A hash of the values that is never negative, for sampling. Other engines give other numbers.",
        "hash('a', 1) >= 0",
        Property.COMPARES)) {
      in.add("TEXT, TEXT... -> BIGINT")
          .seesNulls()
          .longs(
              row -> {
                long hash = 0;
                for (int i = 0; i < row.count(); i++) {
                  hash =
                      31 * hash
                          + (row.isNull(i)
                              ? 1
                              : Hashing.komihash5_0()
                                  .hashBytesToLong(row.data(i), row.start(i), row.length(i)));
                }
                return hash >>> 1;
              });
    }
    if (in.declares("uuid gen_random_uuid uuidv4", "A random UUID.", "length(uuid()::VARCHAR)")) {
      in.add("-> UUID").varies().values(row -> UUID.randomUUID().toString());
    }
  }

  private static void encodings(Declarations in) {
    if (in.declares("hex to_hex", "Bytes or a number in hexadecimal.", "hex('Az')")) {
      in.add("VARCHAR|BLOB -> VARCHAR")
          .values(row -> HexFormat.of().withUpperCase().formatHex(row.bytes(0)));
      in.add("BIGINT -> VARCHAR")
          .values(row -> Long.toHexString(row.integer(0)).toUpperCase(Locale.ROOT));
      in.add("UBIGINT -> VARCHAR")
          .values(row -> row.number(0).toBigInteger().toString(16).toUpperCase(Locale.ROOT));
    }
    if (in.declares("unhex from_hex", "The bytes that hexadecimal text spells.", "unhex('417A')")) {
      decoding(
          in,
          "BLOB",
          "hexadecimal",
          text -> HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text));
    }
    if (in.declares("bin to_binary", "A number or bytes in binary.", "bin(5)")) {
      in.add("BIGINT -> VARCHAR").values(row -> Long.toBinaryString(row.integer(0)));
      in.add("UBIGINT -> VARCHAR").values(row -> row.number(0).toBigInteger().toString(2));
      in.add("VARCHAR -> VARCHAR")
          .values(
              row -> {
                row.checkSize((long) Byte.SIZE * row.length(0));
                StringBuilder bits = new StringBuilder();
                for (byte b : row.bytes(0)) {
                  bits.append(Integer.toBinaryString(0x100 | (b & 0xFF)), 1, 1 + Byte.SIZE);
                }
                return bits.toString();
              });
    }
    if (in.declares(
        "to_base",
        "A number in a base from 2 to 36, perhaps padded to a length.",
        "to_base(255, 16, 4)")) {
      in.add("BIGINT, BIGINT, BIGINT? -> VARCHAR")
          .fails()
          .values(
              row -> {
                int width = row.has(2) ? row.clamped(2) : 0;
                if (row.integer(0) < 0
                    || row.integer(1) < 2
                    || row.integer(1) > 36
                    || width < 0
                    || width > 64) {
                  throw row.invalid(
                      "the number must not be negative, the base is from 2 to 36, and the length up to 64");
                }
                String digits =
                    Long.toString(row.integer(0), row.clamped(1)).toUpperCase(Locale.ROOT);
                return "0".repeat(Math.max(0, width - digits.length())) + digits;
              });
    }
    if (in.declares("from_base", "The number that text spells in a base.", "from_base('ff', 16)")) {
      in.add("VARCHAR, BIGINT -> BIGINT")
          .fails()
          .longs(
              row -> {
                try {
                  return Long.parseLong(row.text(0), row.clamped(1));
                } catch (NumberFormatException e) {
                  throw row.invalid("the text is no BIGINT in that base").causedBy(e);
                }
              });
    }
    if (in.declares("base64 to_base64", "Bytes in Base64.", "base64('hi'::BLOB)")) {
      in.add("BLOB|VARCHAR -> VARCHAR").values(row -> Base64.getEncoder().encode(row.bytes(0)));
    }
    if (in.declares(
        "from_base64 unbase64", "The bytes that Base64 text spells.", "from_base64('aGk=')")) {
      decoding(in, "BLOB", "Base64", text -> Base64.getDecoder().decode(text));
    }
    if (in.declares(
        "encode to_utf8", "Text as bytes, in UTF-8 or a named encoding.", "encode('é')")) {
      in.add("VARCHAR, VARCHAR? -> BLOB")
          .values(row -> row.text(0).getBytes(charset(row)))
          .failsUnlessConstant(1);
    }
    if (in.declares(
        "decode from_utf8",
        "Bytes as text, from UTF-8 or a named encoding such as `UTF-16LE`.",
        "decode(from_base64('aGk='))")) {
      in.add("BLOB, VARCHAR? -> VARCHAR")
          .fails()
          .values(
              row -> {
                try {
                  return charset(row).newDecoder().decode(ByteBuffer.wrap(row.bytes(0))).toString();
                } catch (CharacterCodingException e) {
                  throw row.invalid("the bytes are not text in " + charset(row)).causedBy(e);
                }
              });
    }
    if (in.declares("url_encode", "Text with percent escapes.", "url_encode('a b/c')")) {
      in.add("VARCHAR -> VARCHAR")
          .values(
              row ->
                  URLEncoder.encode(row.text(0), UTF_8)
                      .replace("+", "%20")
                      .replace("*", "%2A")
                      .replace("%7E", "~"));
    }
    if (in.declares(
        "url_decode",
        "Text without percent escapes. A `%` that starts none is kept.",
        "url_decode('a%20b')")) {
      in.add("VARCHAR -> VARCHAR").values(row -> urlDecode(row.text(0).replace("+", "%2B")));
    }
  }

  static String urlDecode(String text) {
    return URLDecoder.decode(
        text.contains("%") ? text.replaceAll("%(?!\\p{XDigit}{2})", "%25") : text, UTF_8);
  }

  private static void digest(Declarations in, String algorithm) {
    in.add("VARCHAR|BLOB -> VARCHAR")
        .kernel(
            (call, context) -> {
              MessageDigest digest = digester(algorithm);
              return RowKernel.ofBoxed(
                  call,
                  context,
                  false,
                  row -> {
                    digest.update(row.data(0), row.start(0), row.length(0));
                    return HexFormat.of().formatHex(digest.digest());
                  });
            });
  }

  private static MessageDigest digester(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw ErrorCode.UNSUPPORTED
          .error("This Java runtime has no %s. Use another digest.", algorithm)
          .causedBy(e);
    }
  }

  private static void decoding(
      Declarations in, String result, String notation, Function<String, Object> decoder) {
    in.add("VARCHAR -> " + result)
        .fails()
        .values(
            row -> {
              try {
                return decoder.apply(row.text(0));
              } catch (IllegalArgumentException e) {
                throw row.invalid(
                        "the text is not "
                            + notation
                            + "; wrap the call in TRY() to get NULL instead")
                    .causedBy(e);
              }
            });
  }

  private static Charset charset(ArgumentRow row) {
    try {
      return row.has(1) ? row.parsed(1, Charset::forName) : UTF_8;
    } catch (IllegalArgumentException e) {
      throw row.invalid("there is no such encoding").causedBy(e);
    }
  }
}
