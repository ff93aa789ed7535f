package dev.skipstone.text.arrow;

import dev.skipstone.core.memory.Heap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/** Checks the lengths that a batch of an IPC file states, which Arrow takes on trust. */
final class BatchLengths {
  /** Arrow's LZ4 decodes into one array on the heap, and then copies it. */
  private static final int LZ4_COPIES = 2;

  private BatchLengths() {}

  /** Checks the lengths from which Arrow sizes heap arrays. */
  static void checkBeforeLoading(ArrowRecordBatch batch) {
    List<ArrowBuf> buffers = batch.getBuffers();
    for (long count :
        Objects.requireNonNullElse(batch.getVariadicBufferCounts(), List.<Long>of())) {
      require(count >= 0 && count <= buffers.size());
    }
    if (batch.getBodyCompression().getCodec() == CompressionType.LZ4_FRAME) {
      for (ArrowBuf buffer : buffers) {
        long decoded = buffer.writerIndex() < Long.BYTES ? 0 : buffer.getLong(0);
        require(decoded >= -1 && decoded <= Integer.MAX_VALUE); // -1: stored as it is
        Heap.requireRoom(LZ4_COPIES * decoded, "a batch of Arrow values");
      }
    }
  }

  /**
   * Arrow cuts or pads each column to the batch's length, and a list's elements to its last offset.
   * So one damaged number would drop rows, or invent millions.
   */
  static void checkLoaded(VectorSchemaRoot root, List<ArrowFieldNode> stated) {
    Iterator<ArrowFieldNode> nodes = stated.iterator();
    for (FieldVector column : root.getFieldVectors()) {
      require(nodes.next().getLength() == root.getRowCount());
      checkChildren(column, nodes);
    }
  }

  private static void checkChildren(FieldVector parent, Iterator<ArrowFieldNode> nodes) {
    for (FieldVector child : parent.getChildrenFromFields()) {
      require(nodes.next().getLength() >= child.getValueCount());
      checkChildren(child, nodes);
    }
  }

  private static void require(boolean isSound) {
    if (!isSound) {
      throw new IllegalArgumentException("the lengths within one of its batches disagree");
    }
  }
}
