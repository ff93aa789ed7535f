package dev.skipstone.io.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.parquet.column.ColumnReader;
import dev.skipstone.io.parquet.decode.BufferAllowance;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.decode.PageBuffer;
import dev.skipstone.io.parquet.metadata.FileSource;
import dev.skipstone.io.parquet.write.Compression;
import dev.skipstone.io.parquet.write.ParquetWriter;
import dev.skipstone.io.parquet.write.WriteOptions;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType.Primitive;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage is an error that names the file: never a raw exception, a hang or fewer rows. */
class DamagedFileTest {
  private static final int ROWS = 300;
  private static final int MUTATIONS = Integer.getInteger("mutations", 700);
  private static final ColumnPath X = TestFiles.x(Primitive.BIGINT);
  private static final String TABLE =
      """
      SELECT range * range AS a, if(range % 3 = 0, NULL, 'text' || range) AS b, range % 2 = 0 AS c, (range / 7)::DECIMAL(20, 2) AS d,
        [{e: n, f: 'f' || n} FOR n IN range(range % 4)] AS g, range / 3 AS h, uuid '00000000-0000-4000-8000-00000000000a' AS i FROM range(300)
      """;

  @TempDir Path directory;

  private Path numbers(Long... values) {
    return TestFiles.ofColumn(
        directory.resolve("f"),
        Primitive.BIGINT,
        List.of(values),
        WriteOptions.DEFAULTS.withCompression(Compression.NONE).withDictionaryBytes(0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMPRESSION uncompressed",
        "COMPRESSION uncompressed, PARQUET_VERSION v2",
        "COMPRESSION snappy",
        "COMPRESSION lz4_raw"
      })
  void survivesMutationsOfDuckDbFiles(String options) throws Exception {
    mutate(TestFiles.fromDuckDb(directory.resolve("f"), TABLE, options));
  }

  @Test
  void survivesMutationsOfIndexedFiles() throws Exception {
    Path file = directory.resolve("indexed");
    try (ParquetFile source =
        TestFiles.open(TestFiles.fromDuckDb(directory.resolve("f"), TABLE, ""))) {
      List<Vector> columns =
          source.schema().stream()
              .<Vector>map(
                  field -> Vector.of(field.type(), TestFiles.readAll(source, ColumnPath.of(field))))
              .toList();
      ParquetWriter.write(
          file.toString(),
          source.schema(),
          List.of(new Batch(columns, ROWS)),
          WriteOptions.DEFAULTS.withPageRows(50).withBloomColumns(Set.of("a", "b")),
          Context.withDefaults());
    }
    mutate(file);
  }

  @Test
  void aFootersChunkIsCheckedOnlyWhenItsColumnIsUsed() throws Exception {
    Path path =
        TestFiles.fromDuckDb(
            directory.resolve("f"), "SELECT range AS a, range AS b FROM range(9)", "");
    TestFiles.editFooter(
        path,
        footer ->
            footer.getRow_groups().get(0).getColumns().get(1).getMeta_data().setNum_values(8));
    try (ParquetFile file = TestFiles.open(path)) {
      assertThat(TestFiles.readAll(file, ColumnPath.of(file.schema().get(0)))).hasSize(9);
      assertThatThrownBy(() -> TestFiles.readAll(file, ColumnPath.of(file.schema().get(1))))
          .isInstanceOf(SkipstoneException.class)
          .hasMessageContainingAll(path.toString(), "column 'b' has 8 values");
    }
  }

  private static void mutate(Path path) throws IOException {
    byte[] sound = Files.readAllBytes(path);
    Random random = new Random(sound.length);
    int refused = 0;
    for (int round = 0; round < MUTATIONS; round++) {
      byte[] bytes = sound.clone();
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        int at = bytes.length - 1 - random.nextInt(random.nextBoolean() ? bytes.length : 1500);
        bytes[at] =
            (byte) (random.nextBoolean() ? random.nextInt() : bytes[at] ^ (1 << random.nextInt(8)));
      }
      Files.write(path, bytes);
      SkipstoneRuntime.shared().clearCache();
      try (ParquetFile file = TestFiles.open(path)) {
        readEverything(file);
      } catch (SkipstoneException e) {
        assertThat(e).hasMessageContaining(path.toString());
        assertThat(e.code())
            .as(e.getMessage())
            .isIn(
                ErrorCode.CORRUPT_FILE,
                ErrorCode.UNSUPPORTED,
                ErrorCode.OVERFLOW,
                ErrorCode.LIMIT_EXCEEDED);
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(MUTATIONS / 10);
  }

  private static void readEverything(ParquetFile file) {
    for (StoredField field : file.schema()) {
      ParquetColumn column = file.column(ColumnPath.of(field));
      List<Object> values = TestFiles.readAll(file, ColumnPath.of(field));
      assertThat(values).hasSize(ROWS);
      assertThat(column.rowGroupBounds().zoneCount()).isEqualTo(1);
      column.pages(0);
      column.mayContainAny(0, values.stream().filter(Objects::nonNull).limit(2).toList());
      try (ColumnReader reader = column.reader(0, RowRanges.of(120, ROWS))) {
        assertThat(reader.read(120, new int[] {3, 90, 179}, 3).size()).isEqualTo(3);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"parquet-mr", "parquet-mr (build 6aa21f8)", "parquet-mr version 1.2.8", ""})
  void aChunkThatRunsPastItsStatedSizeIsNoDamage(String writer) throws Exception {
    Path file =
        TestFiles.fromDuckDb(
            directory.resolve("f"),
            "SELECT ['a', 'b' || range % 2] AS l, 'c' AS s, [range % 2] AS m FROM range(300)",
            "");
    List<List<Object>> sound = columnsOf(file);
    for (int missing : new int[] {0, 13, 6}) {
      TestFiles.editFooter(
          file,
          footer ->
              footer.setCreated_by(writer).getRow_groups().get(0).getColumns().stream()
                  .map(ColumnChunk::getMeta_data)
                  .forEach(
                      chunk ->
                          chunk.setTotal_compressed_size(chunk.total_compressed_size - missing)));
      SkipstoneRuntime.shared().clearCache();
      assertThat(columnsOf(file)).isEqualTo(sound);
    }
  }

  private static List<List<Object>> columnsOf(Path path) {
    try (ParquetFile file = TestFiles.open(path)) {
      return file.schema().stream()
          .map(field -> TestFiles.readAll(file, ColumnPath.of(field)))
          .toList();
    }
  }

  @Test
  void aTimeOutsideTheDayIsRefused() {
    Path file =
        TestFiles.ofColumn(
            directory.resolve("f"), Primitive.TIME, List.of(-1L), WriteOptions.DEFAULTS);
    assertThatThrownBy(() -> TestFiles.readAll(file, TestFiles.x(Primitive.TIME)))
        .hasMessageContainingAll(file.toString(), "beyond the range of TIME");
  }

  @Test
  void verifiesPageChecksums() throws IOException {
    Path file = numbers(0x0102030405060708L);
    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("\10\7\6\5")]++;
    Files.write(file, bytes);
    assertThatThrownBy(() -> TestFiles.readAll(file, X))
        .hasMessageContainingAll("column 'x'", "page at byte 4", "checksum");
  }

  @Test
  void reportsACutFile() throws IOException {
    Path file = numbers(1L);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 40));
    assertThatThrownBy(() -> TestFiles.open(file)).hasMessageContainingAll(file.toString(), "cut");
  }

  @Test
  void neverReadsAnOverwrittenFileWithItsOldFooter() throws IOException {
    Path file = numbers(1L, 2L);
    FileInfo logged = new FileInfo(file.toString(), Files.size(file), 0, "");
    Supplier<List<Object>> read =
        () -> {
          try (ParquetFile open =
              ParquetFile.open(logged, Context.withDefaults(), new ReadBuffers())) {
            return TestFiles.readAll(open, X);
          }
        };
    assertThat(read.get()).containsExactly(1L, 2L);
    Files.setLastModifiedTime(file, FileTime.fromMillis(1000));
    assertThat(read.get()).containsExactly(1L, 2L);
    numbers(3L, 4L);
    assertThatThrownBy(read::get).hasMessageContainingAll(file.toString(), "overwritten");
  }

  @Test
  void refusesLzoAndEncryptionByName() throws IOException {
    Path file = numbers(1L);
    TestFiles.editFooter(
        file,
        footer ->
            footer
                .getRow_groups()
                .get(0)
                .getColumns()
                .get(0)
                .getMeta_data()
                .setCodec(CompressionCodec.LZO));
    assertThatThrownBy(() -> TestFiles.readAll(file, X)).hasMessageContaining("LZO");
    Path encrypted = Files.writeString(directory.resolve("e"), "PARE and something secret PARE");
    assertThatThrownBy(() -> TestFiles.open(encrypted)).hasMessageContaining("encryption");
  }

  @Test
  void aBatchPastTheLimitIsNotCalledDamage() {
    Path path = numbers(1L);
    Context context = Context.withDefaults();
    MalformedException refusal =
        catchThrowableOfType(
            MalformedException.class,
            () -> new PageBuffer(new BufferAllowance()).allocate(PageBuffer.MAX_BYTES + 1L));
    try (FileSource file = new FileSource(Storage.of(context).find(path.toString()), context)) {
      SkipstoneException error =
          file.damaged(file.footer().root().firstLeaf(), "page at byte 4", refusal);
      assertThat(error.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
      assertThat(error).hasMessageContaining("limit is 1024 MB").hasMessageNotContaining("damaged");
    }
  }

  @Test
  void aLongNameIsNotRepeatedForEachFieldBelowIt() throws IOException {
    Path file = numbers(1L);
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("root").setNum_children(1));
    schema.add(new SchemaElement("g".repeat(3_000_000)).setNum_children(20_000));
    for (int i = 0; i < 20_000; i++) {
      schema.add(new SchemaElement("f" + i).setType(Type.INT32));
    }
    TestFiles.editFooter(file, footer -> footer.setSchema(schema).setRow_groups(List.of()));
    try (ParquetFile open = TestFiles.open(file)) {
      assertThat(open.schema().get(0).children()).hasSize(20_000);
    }
  }

  @Test
  void limitsTheDepthOfASchema() throws IOException {
    Path file = numbers(1L);
    SchemaElement group =
        new SchemaElement("g").setNum_children(1).setRepetition_type(FieldRepetitionType.OPTIONAL);
    TestFiles.editFooter(
        file, footer -> footer.getSchema().addAll(1, Collections.nCopies(100_000, group)));
    assertThatThrownBy(() -> TestFiles.open(file)).hasMessageContaining("limit of 200 levels");
  }
}
