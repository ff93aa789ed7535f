package dev.skipstone.text.arrow;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.FileInfo;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageChannelReader;
import org.apache.arrow.vector.ipc.message.MessageResult;
import org.jspecify.annotations.Nullable;

/** Opens Arrow's readers of IPC files and streams, after checking what they would take on trust. */
final class IpcReaders {
  private static final ByteBuffer FILE_MAGIC = StandardCharsets.US_ASCII.encode("ARROW1");
  private static final int CONTINUATION = -1;
  private static final int MOST_DEPTH = 100;
  private static final long MOST_METADATA_BYTES =
      Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);

  /** Roughly the heap that a field and its empty vector take. */
  private static final int FIELD_BYTES = 512;

  private final FileInfo file;
  private final FileChannel channel;
  private long metadataBytes;

  private IpcReaders(FileInfo file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static ArrowReader open(FileInfo file, FileChannel channel, BufferAllocator allocator)
      throws IOException {
    return new IpcReaders(file, channel).open(allocator);
  }

  private ArrowReader open(BufferAllocator allocator) throws IOException {
    if (channel.size() >= Long.BYTES && read(0, FILE_MAGIC.remaining()).equals(FILE_MAGIC)) {
      checkFooter();
      return new ArrowFileReader(channel, allocator, CommonsCompressionFactory.INSTANCE) {
        @Override
        protected void loadRecordBatch(ArrowRecordBatch batch) {
          load(batch, super::loadRecordBatch, this);
        }

        @Override
        protected void loadDictionary(ArrowDictionaryBatch batch) {
          BatchLengths.checkBeforeLoading(batch.getDictionary());
          super.loadDictionary(batch);
        }
      };
    }
    if (channel.size() >= Long.BYTES && read(0, Integer.BYTES).getInt() == CONTINUATION) {
      return new ArrowStreamReader(
          checkedMessages(allocator), allocator, CommonsCompressionFactory.INSTANCE) {
        @Override
        protected void loadRecordBatch(ArrowRecordBatch batch) {
          load(batch, super::loadRecordBatch, this);
        }

        @Override
        protected void loadDictionary(ArrowDictionaryBatch batch) {
          BatchLengths.checkBeforeLoading(batch.getDictionary());
          super.loadDictionary(batch);
        }
      };
    }
    throw new IOException("it is neither an Arrow file nor an Arrow stream");
  }

  private static void load(
      ArrowRecordBatch batch, Consumer<ArrowRecordBatch> loader, ArrowReader into) {
    BatchLengths.checkBeforeLoading(batch);
    loader.accept(batch);
    try {
      BatchLengths.checkLoaded(into.getVectorSchemaRoot(), batch.getNodes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void checkFooter() throws IOException {
    long magicAt = channel.size() - FILE_MAGIC.remaining();
    if (!read(magicAt, FILE_MAGIC.remaining()).equals(FILE_MAGIC)) {
      throw new IOException("it does not end with ARROW1, so it was cut");
    }
    long lengthAt = magicAt - Integer.BYTES;
    int length = read(lengthAt, Integer.BYTES).getInt();
    checkMetadata(lengthAt - length, length);
    Footer footer = Footer.getRootAsFooter(read(lengthAt - length, length));
    check(footer.schema());
    count(footer.customMetadataLength(), footer::customMetadata);
  }

  /**
   * Arrow takes the end of the bytes for the end of the stream, so a cut one would give fewer rows.
   */
  private MessageChannelReader checkedMessages(BufferAllocator allocator) {
    return new MessageChannelReader(new ReadChannel(channel), allocator) {
      @Override
      public @Nullable MessageResult readNext() throws IOException {
        ByteBuffer prefix = read(channel.position(), Long.BYTES);
        if (prefix.getInt() != CONTINUATION) {
          throw new IOException("no message starts at byte " + channel.position());
        }
        int length = prefix.getInt();
        checkMetadata(channel.position() + Long.BYTES, length);
        if (length == 0 && channel.position() + Long.BYTES < channel.size()) {
          throw new IOException(
              "more follows the end of its stream, at byte " + channel.position());
        }
        MessageResult next = super.readNext();
        if (next != null && next.getMessage().headerType() == MessageHeader.Schema) {
          check((Schema) next.getMessage().header(new Schema()));
        }
        return next;
      }
    };
  }

  private void checkMetadata(long offset, int length) throws IOException {
    checkRange(offset, length);
    if (length > MOST_METADATA_BYTES) {
      throw tooLarge();
    }
  }

  /** A schema's parts may refer to one another, so a small one can stand for a huge tree. */
  private void check(Schema schema) {
    count(schema.customMetadataLength(), schema::customMetadata);
    for (int i = 0; i < schema.fieldsLength(); i++) {
      check(schema.fields(i), 1);
    }
  }

  private void check(Field field, int depth) {
    if (depth > MOST_DEPTH) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "Cannot read %s: its schema nests deeper than the limit of %d levels. Rewrite it with a flatter one.",
          file.path(), MOST_DEPTH);
    }
    if (field.typeType() == Type.Union) {
      throw ErrorCode.UNSUPPORTED.error(
          "Cannot read column %s of %s: SQL has no type for Arrow's unions. Write it as another type.",
          field.name(), file.path());
    }
    count(field.nameAsByteBuffer());
    count(field.customMetadataLength(), field::customMetadata);
    for (int i = 0; i < field.childrenLength(); i++) {
      check(field.children(i), depth + 1);
    }
  }

  private void count(int pairs, IntFunction<KeyValue> pair) {
    for (int i = 0; i < pairs; i++) {
      count(pair.apply(i).keyAsByteBuffer());
      count(pair.apply(i).valueAsByteBuffer());
    }
  }

  private void count(@Nullable ByteBuffer text) {
    metadataBytes += FIELD_BYTES + (text == null ? 0 : text.remaining());
    if (metadataBytes > MOST_METADATA_BYTES) {
      throw tooLarge();
    }
  }

  private SkipstoneException tooLarge() {
    return ErrorCode.LIMIT_EXCEEDED.error(
        "Cannot read %s: its metadata takes more than %d MB, the limit with this heap. Rewrite it with fewer columns, or raise the JVM's -Xmx.",
        file.path(), MOST_METADATA_BYTES >> 20);
  }

  private void checkRange(long offset, int length) throws IOException {
    if (offset < 0 || length < 0 || offset > channel.size() - length) {
      throw new IOException(
          "it needs " + length + " bytes at byte " + offset + ", but has " + channel.size());
    }
  }

  private ByteBuffer read(long offset, int length) throws IOException {
    checkRange(offset, length);
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes, offset + bytes.position()) < 0) {
        throw new EOFException();
      }
    }
    return bytes.flip();
  }
}
