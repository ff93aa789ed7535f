package dev.skipstone.text.arrow;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.TypeUnion;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.format.FileFormat;
import dev.skipstone.io.format.FileSample;
import dev.skipstone.io.format.FormatOptions;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * {@code read_orc} and {@code read_arrow}: files that carry their own schema, and that Arrow
 * decodes.
 */
public final class ArrowFormat implements FileFormat {
  private final boolean isOrc;
  private final boolean unites;

  public ArrowFormat(FormatOptions options, boolean isOrc) {
    this.isOrc = isOrc;
    this.unites = options.isOn("union_by_name");
  }

  @Override
  public Described describe(List<FileInfo> files, Context context) {
    if (!ByteBuffer.class.getModule().isOpen("java.nio", ArrowReader.class.getModule())) {
      throw ErrorCode.UNSUPPORTED.error(
          "Arrow cannot read %s in this JVM. Start it with --add-opens=java.base/java.nio=ALL-UNNAMED.",
          files.get(0).path());
    }
    // A remote file must be copied whole to show its schema.
    int sampleSize = Storage.of(context).isRemote(files.get(0).path()) ? 1 : FileSample.USUAL_SIZE;
    DataType.Struct united = new DataType.Struct(List.of());
    for (FileInfo file : unites ? files : FileSample.of(files, sampleSize)) {
      try (ArrowInput input = new ArrowInput(file, isOrc, context)) {
        united = TypeUnion.of(united, new DataType.Struct(input.columns()));
      }
    }
    DataType.Struct known = united;
    List<Field> columns = known.children();
    if (columns.isEmpty()) {
      throw ErrorCode.UNSUPPORTED.error(
          "Cannot read %s: it has no columns. Check that it is the right file.",
          files.get(0).path());
    }
    return new Described(
        columns,
        (file, wanted, running) ->
            Parts.single(
                () ->
                    read(
                        file,
                        known,
                        Arrays.stream(wanted).mapToObj(columns::get).toList(),
                        running)));
  }

  private BatchReader read(
      FileInfo file, DataType.Struct known, List<Field> wanted, Context context) {
    ArrowInput input = new ArrowInput(file, isOrc, context);
    return new BatchReader() {
      private int @Nullable [] positions;

      @Override
      public @Nullable Batch next() {
        if (positions == null) {
          positions = locate(wanted, known, new DataType.Struct(input.columns()), file);
        }
        Batch stored =
            input.next(Arrays.stream(positions).filter(position -> position >= 0).toArray());
        if (stored == null) {
          return null;
        }
        List<Vector> columns = new ArrayList<>();
        Iterator<Vector> present = stored.columns().iterator();
        for (int i = 0; i < positions.length; i++) {
          columns.add(
              positions[i] >= 0
                  ? widen(
                      present.next(), input.columns().get(positions[i]), wanted.get(i).type(), file)
                  : Vector.of(
                      wanted.get(i).type(),
                      Collections.<@Nullable Object>nCopies(stored.size(), null)));
        }
        return new Batch(columns, stored.size());
      }

      @Override
      public void close() {
        input.close();
      }
    };
  }

  private static int[] locate(
      List<Field> wanted, DataType.Struct known, DataType.Struct own, FileInfo file) {
    for (Field column : own.children()) {
      if (!wanted.isEmpty() && TypeUnion.match(column, own, known) < 0) {
        throw TypeUnion.unknownColumn(column.name(), file.path());
      }
    }
    return wanted.stream()
        .mapToInt(
            column -> {
              int at = own.indexOf(column.name());
              if (at >= 0) {
                TypeUnion.requireRoom(
                    column.type(), own.children().get(at).type(), column.name(), file.path());
              }
              return at;
            })
        .toArray();
  }

  private static Vector widen(Vector values, Field stored, DataType type, FileInfo file) {
    if (stored.type().equals(type)) {
      return values;
    }
    List<@Nullable Object> widened = new ArrayList<>(values.size());
    try {
      for (int row = 0; row < values.size(); row++) {
        widened.add(TypeUnion.widen(values.get(row), stored.type(), type));
      }
    } catch (ArithmeticException e) {
      throw ErrorCode.TYPE_MISMATCH
          .error(
              "Column %s of %s has a value that would lose digits as %s, its type in other files. Read those files apart and cast the column.",
              stored.name(), file.path(), type)
          .causedBy(e);
    }
    return Vector.of(type, widened);
  }
}
