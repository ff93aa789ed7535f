package dev.skipstone.io.parquet.decode;

/**
 * The bytes that a column's decoders read and its string vectors view: first whatever the current
 * batch keeps of earlier pages, then the current page, then whatever is derived from that.
 */
public final class PageBuffer {
  /** Spare bytes after the content, so that decoders may load whole words. */
  public static final int PADDING = 32;

  public static final int MAX_BYTES = 1 << 30;

  private final BufferAllowance allowance;
  private byte[] data = new byte[PADDING];
  private int top;

  public PageBuffer(BufferAllowance allowance) {
    this.allowance = allowance;
  }

  /** Changes whenever {@link #allocate} has to grow it. */
  public byte[] data() {
    return data;
  }

  public int top() {
    return top;
  }

  /** Gives up everything from {@code offset} on. */
  public void truncate(int offset) {
    top = offset;
  }

  /** Adds room at the end, and returns its offset. */
  public int allocate(long bytes) {
    long needed = top + bytes;
    if (needed > data.length - PADDING) {
      if (needed > MAX_BYTES) {
        throw MalformedException.pastLimit(
            "a page, or one batch of its values, would take %d MB when decoded, and the limit is %d MB",
            needed >> 20, MAX_BYTES >> 20);
      }
      int capacity =
          (int) Math.min(MAX_BYTES, Math.max(needed + needed / 8, 3L * top / 2)) + PADDING;
      allowance.grow(capacity - data.length);
      byte[] larger = new byte[capacity];
      System.arraycopy(data, 0, larger, 0, top);
      data = larger;
    }
    int offset = top;
    top = (int) needed;
    return offset;
  }
}
