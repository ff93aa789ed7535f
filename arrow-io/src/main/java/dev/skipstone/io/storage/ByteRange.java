package dev.skipstone.io.storage;

/** A run of bytes in a file. */
public record ByteRange(long offset, long length) {
  public long end() {
    return offset + length;
  }
}
