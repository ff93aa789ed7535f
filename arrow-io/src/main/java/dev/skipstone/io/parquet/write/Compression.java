package dev.skipstone.io.parquet.write;

import dev.skipstone.io.ErrorCode;
import java.util.Locale;
import org.apache.parquet.format.CompressionCodec;

/** The codecs that pages can be written with. */
public enum Compression {
  SNAPPY(CompressionCodec.SNAPPY),
  ZSTD(CompressionCodec.ZSTD),
  GZIP(CompressionCodec.GZIP),
  LZ4(CompressionCodec.LZ4_RAW),
  NONE(CompressionCodec.UNCOMPRESSED);

  private final CompressionCodec codec;

  Compression(CompressionCodec codec) {
    this.codec = codec;
  }

  /** Takes these names and Parquet's own, in any case. */
  public static Compression named(String name) {
    for (Compression known : values()) {
      if (known.name().equalsIgnoreCase(name) || known.codec.name().equalsIgnoreCase(name)) {
        return known;
      }
    }
    throw ErrorCode.INVALID_ARGUMENT.error(
        "Cannot compress with '%s'. Use snappy, zstd, gzip, lz4 or none.", name);
  }

  /** As Parquet spells it, in lower case. */
  public String parquetName() {
    return codec.name().toLowerCase(Locale.ROOT);
  }

  CompressionCodec codec() {
    return codec;
  }
}
