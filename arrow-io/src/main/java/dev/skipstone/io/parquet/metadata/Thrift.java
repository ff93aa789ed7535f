package dev.skipstone.io.parquet.metadata;

import dev.skipstone.io.parquet.decode.MalformedException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TProtocolUtil;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/**
 * Parses Parquet's structures from an array, where no length in them can ask for more than is
 * there.
 */
public final class Thrift {
  /** The bytes ended before the structure did. */
  public static final int INCOMPLETE = -1;

  private Thrift() {}

  /**
   * Fills {@code into} from {@code data[offset..end)}; returns the bytes taken, or {@link
   * #INCOMPLETE}.
   */
  public static int tryRead(TBase<?, ?> into, byte[] data, int offset, int end) {
    return tryRead(into, new CountingProtocol(new ArrayTransport(data, offset, end)), offset);
  }

  /**
   * Reads a footer but for its column chunks, which are most of it and of which a query needs few.
   *
   * @return for each row group, where its chunks start
   */
  static List<int[]> readFooter(FileMetaData into, byte[] data) {
    FooterProtocol protocol = new FooterProtocol(new ArrayTransport(data, 0, data.length));
    requireWhole(into, tryRead(into, protocol, 0));
    return protocol.chunkStarts;
  }

  private static int tryRead(TBase<?, ?> into, CountingProtocol protocol, int offset) {
    try {
      into.read(protocol);
      return protocol.transport.position - offset;
    } catch (MalformedException pastLimit) {
      throw pastLimit;
    } catch (TTransportException e) {
      return INCOMPLETE;
    } catch (TException
        | RuntimeException
        | StackOverflowError e) { // Unknown fields are skipped by recursion.
      throw new MalformedException("its %s cannot be parsed", into.getClass().getSimpleName());
    }
  }

  static <T extends TBase<?, ?>> T read(T into, byte[] data, int offset, int end) {
    requireWhole(into, tryRead(into, data, offset, end));
    return into;
  }

  private static void requireWhole(TBase<?, ?> read, int bytes) {
    if (bytes == INCOMPLETE) {
      throw new MalformedException("its %s ends early", read.getClass().getSimpleName());
    }
  }

  /** Passes over each row group's list of chunks, and presents it as empty. */
  private static final class FooterProtocol extends CountingProtocol {
    /** Thrift's code for the type, whose class Parquet leaves out. */
    private static final byte STRUCT = 12;

    final List<int[]> chunkStarts = new ArrayList<>();
    private int depth;
    private boolean isInRowGroups;
    private boolean isAtChunks;

    FooterProtocol(ArrayTransport transport) {
      super(transport);
    }

    @Override
    public TStruct readStructBegin() throws TException {
      depth++;
      return super.readStructBegin();
    }

    @Override
    public void readStructEnd() throws TException {
      depth--;
      super.readStructEnd();
    }

    @Override
    public TField readFieldBegin() throws TException {
      TField field = super.readFieldBegin();
      if (depth == 1) {
        isInRowGroups = field.id == FileMetaData._Fields.ROW_GROUPS.getThriftFieldId();
      }
      isAtChunks =
          isInRowGroups && depth == 2 && field.id == RowGroup._Fields.COLUMNS.getThriftFieldId();
      return field;
    }

    @Override
    public TList readListBegin() throws TException {
      TList list = super.readListBegin();
      if (!isAtChunks) {
        return list;
      }
      int[] starts = new int[list.size];
      for (int i = 0; i < starts.length; i++) {
        starts[i] = transport.position;
        TProtocolUtil.skip(this, STRUCT);
      }
      chunkStarts.add(starts);
      return new TList(list.elemType, 0);
    }
  }

  /**
   * A structure of three stored bytes can take a hundred on the heap, so size alone is no limit.
   */
  private static class CountingProtocol extends TCompactProtocol {
    private static final long MAX_ITEMS = Runtime.getRuntime().maxMemory() / 256;

    final ArrayTransport transport;
    private long items;

    CountingProtocol(ArrayTransport transport) {
      super(transport, -1, Math.max(transport.getBytesRemainingInBuffer(), 1 << 10));
      this.transport = transport;
    }

    @Override
    public TStruct readStructBegin() throws TException {
      count(1);
      return super.readStructBegin();
    }

    @Override
    public TList readListBegin() throws TException {
      TList list = super.readListBegin();
      count(list.size);
      return list;
    }

    private void count(int more) {
      items += more;
      if (items > MAX_ITEMS) {
        throw MalformedException.pastLimit(
            "it has more than %,d items of metadata, the limit with this heap", MAX_ITEMS);
      }
    }
  }

  private static final class ArrayTransport extends TTransport {
    private final byte[] data;
    private final int end;
    private int position;

    ArrayTransport(byte[] data, int offset, int end) {
      this.data = data;
      this.position = offset;
      this.end = end;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws TTransportException {
      checkReadBytesAvailable(length);
      System.arraycopy(data, position, into, offset, length);
      position += length;
      return length;
    }

    @Override
    public void checkReadBytesAvailable(long length) throws TTransportException {
      if (length < 0 || length > end - position) {
        throw new TTransportException(TTransportException.END_OF_FILE);
      }
    }

    @Override
    public byte[] getBuffer() {
      return data;
    }

    @Override
    public int getBufferPosition() {
      return position;
    }

    @Override
    public int getBytesRemainingInBuffer() {
      return end - position;
    }

    @Override
    public void consumeBuffer(int length) {
      position += length;
    }

    @Override
    public TConfiguration getConfiguration() {
      return TConfiguration.DEFAULT;
    }

    @Override
    public void write(byte[] from, int offset, int length) throws TTransportException {
      throw new TTransportException("read-only");
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void open() {}

    @Override
    public void close() {}

    @Override
    public void updateKnownMessageSize(long size) {}

    @Override
    public void resetMessageSizeAndConsumedBytes(long size) {}
  }
}
