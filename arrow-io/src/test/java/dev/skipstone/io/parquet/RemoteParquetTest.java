package dev.skipstone.io.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.parquet.write.Compression;
import dev.skipstone.io.parquet.write.WriteOptions;
import dev.skipstone.io.remote.ObjectStore;
import dev.skipstone.io.remote.RemoteStorage;
import dev.skipstone.io.settings.Setting;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.storage.StorageProvider;
import dev.skipstone.io.type.DataType.Primitive;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What a remote file costs in requests, and what happens when it changes under its cached footer.
 */
class RemoteParquetTest {
  private static final ColumnPath X = TestFiles.x(Primitive.BIGINT);

  /** A store in memory whose every path is the same object. It answers only reads. */
  public static final class OneObject implements StorageProvider {
    private static volatile byte[] bytes = new byte[0];

    @Override
    public Set<String> schemes() {
      return Set.of("one");
    }

    @Override
    public List<Setting<?>> settings() {
      return List.of();
    }

    @Override
    public Storage open(Context context) {
      Object store =
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {ObjectStore.class},
              (self, method, arguments) ->
                  method.getName().equals("get") ? get((ByteRange) arguments[1]) : "one");
      return new RemoteStorage((ObjectStore) store, context);
    }

    private static ObjectStore.Body get(ByteRange range) {
      return new ObjectStore.Body(
          new ByteArrayInputStream(bytes, (int) range.offset(), (int) range.length()),
          bytes.length,
          "v" + Arrays.hashCode(bytes),
          () -> {});
    }
  }

  @TempDir Path directory;

  private FileInfo upload() throws IOException {
    WriteOptions options =
        WriteOptions.DEFAULTS
            .withCompression(Compression.NONE)
            .withDictionaryBytes(0)
            .withPageRows(1000);
    OneObject.bytes =
        Files.readAllBytes(
            TestFiles.ofColumn(
                directory.resolve("f"),
                Primitive.BIGINT,
                LongStream.range(0, 100_000).boxed().toList(),
                options));
    return new FileInfo("one://bucket/" + directory.getFileName(), OneObject.bytes.length, 0, "");
  }

  private static Object readRow(FileInfo info, Context context) {
    RowRanges row = RowRanges.of(5000, 5001);
    try (ReadBuffers buffers = new ReadBuffers();
        ParquetFile file = ParquetFile.open(info, context, buffers);
        ColumnReader reader = file.column(X).reader(0, row)) {
      assertThat(file.column(X).pages(0).bounds().zoneCount()).isEqualTo(100);
      assertThat(file.column(X).ranges(0, row))
          .singleElement()
          .matches(range -> range.length() < 8200);
      return reader.read(5000, Batch.everyRow(1), 1).get(0);
    }
  }

  @Test
  void pageIndexesComeWithTheFooter() throws IOException {
    FileInfo info = upload();
    Context first = Context.withDefaults();
    ParquetFile.open(info, first, new ReadBuffers()).close();
    Context second = Context.withDefaults();
    assertThat(readRow(info, second)).isEqualTo(5000L);
    assertThat(List.of(first.io().requests(), second.io().requests())).containsExactly(1L, 1L);
  }

  @ParameterizedTest
  @CsvSource({"300, 4, 3600", "900, 8, 2400", "100, 1, 3100"})
  void scatteredPagesAreJoinedWhereFewBytesSaveRequests(int gapKb, long requests, long fetchedKb) {
    OneObject.bytes = new byte[16_000_000];
    Context context = Context.withDefaults();
    try (InputFile input =
        Storage.of(context).open(new FileInfo("one://bucket/f", OneObject.bytes.length, 0, ""))) {
      // The gaps widen a little, so that there are narrowest ones.
      input
          .prefetch(
              LongStream.range(0, 8)
                  .mapToObj(i -> new ByteRange(i * (300 + gapKb) * 1000 + i * i, 300_000))
                  .toList())
          .await();
    }
    assertThat(context.io().requests()).isEqualTo(requests);
    assertThat(context.io().bytesRead() / 1000).isEqualTo(fetchedKb);
  }

  @Test
  void anOverwrittenObjectIsNotReadWithItsOldFooter() throws IOException {
    FileInfo info = upload();
    assertThat(readRow(info, Context.withDefaults())).isEqualTo(5000L);
    OneObject.bytes[0]++; // A new version of the same size, which a log would describe alike.
    assertThatThrownBy(() -> readRow(info, Context.withDefaults()))
        .isInstanceOf(SkipstoneException.class)
        .hasMessageContaining(info.path());
    assertThat(readRow(info, Context.withDefaults())).isEqualTo(5000L);
  }
}
