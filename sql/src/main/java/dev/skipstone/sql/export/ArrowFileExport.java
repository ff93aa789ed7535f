package dev.skipstone.sql.export;

import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.arrow.BatchArrowReader;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.type.Field;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowReader;

/** The Arrow IPC file format. */
public final class ArrowFileExport {
  private ArrowFileExport() {}

  /** Writes all the rows and counts them. Closes the rows, and leaves the file open. */
  public static long write(List<Field> columns, BatchReader rows, OutputFile file)
      throws IOException {
    if (!ByteBuffer.class.getModule().isOpen("java.nio", ArrowReader.class.getModule())) {
      throw ErrorCode.UNSUPPORTED.error(
          "Arrow cannot write files in this JVM. Start it with --add-opens=java.base/java.nio=ALL-UNNAMED, or choose another format.");
    }
    long count = 0;
    try (ArrowReader reader = new BatchArrowReader(columns, rows);
        var writer = new ArrowFileWriter(reader.getVectorSchemaRoot(), null, new Channel(file))) {
      writer.start();
      while (reader.loadNextBatch()) {
        writer.writeBatch();
        count += reader.getVectorSchemaRoot().getRowCount();
      }
      writer.end();
    }
    return count;
  }

  private record Channel(OutputFile file) implements WritableByteChannel {
    @Override
    public int write(ByteBuffer bytes) {
      int length = bytes.remaining();
      file.write(bytes);
      return length;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }
}
