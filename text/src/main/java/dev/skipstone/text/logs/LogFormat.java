package dev.skipstone.text.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.memory.Reservation;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.core.variant.VariantBuilder;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.BatchReader;
import dev.skipstone.core.vector.BytesBuilder;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongBuilder;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.format.FileFormat;
import dev.skipstone.io.format.FileStreams;
import dev.skipstone.io.format.FormatOptions;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import dev.skipstone.text.DroppedRows;
import dev.skipstone.text.TextPart;
import dev.skipstone.text.TextParts;
import dev.skipstone.text.json.JsonRows;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** {@code read_logs}. The columns are always the same, and each file's start tells its kind. */
public final class LogFormat implements FileFormat {
  private static final List<Field> COLUMNS =
      List.of(
          new Field("time", Primitive.TIMESTAMPTZ),
          new Field("event", Primitive.VARIANT),
          new Field("filename", Primitive.VARCHAR));
  private static final int START_BYTES = 4096;
  private static final int MOST_BATCH_BYTES = 1 << 20;

  private final EventTimes times;
  private final Charset charset;
  private final @Nullable DroppedRows dropped;

  public LogFormat(FormatOptions options) {
    this.times = new EventTimes(options.text("time_field"), options.zone());
    this.charset = FileStreams.charset(options);
    this.dropped = options.isOn("ignore_errors") ? new DroppedRows() : null;
  }

  @Override
  public Described describe(List<FileInfo> files, Context unused) {
    return new Described(
        COLUMNS,
        (file, wanted, context) -> {
          Function<TextPart, BatchReader> reader = part -> new Reader(part, wanted, context);
          return file.name().toLowerCase(Locale.ROOT).endsWith(".zip")
              ? new ZipParts(file, reader, context)
              : TextParts.of(file, charset, LogFormat::endOfEvents, reader, context);
        });
  }

  /** Only JSON is cut, as the other kinds need their headers. */
  private static int endOfEvents(byte[] block, boolean isFirst) {
    return isFirst && !firstLine(new String(block, 0, START_BYTES, UTF_8)).startsWith("{")
        ? 0
        : JsonRows.endOfRows(block);
  }

  private static String firstLine(String start) {
    return start.replace("\uFEFF", "").strip().lines().findFirst().orElse("");
  }

  private Events open(TextPart part, Context context) throws IOException {
    byte[] start = part.peek(START_BYTES);
    boolean isUtf8 = part.isUtf8(charset);
    // The kinds start in ASCII, which UTF-16 and UTF-32 only pad with zeros.
    String line =
        firstLine(
            isUtf8
                ? new String(start, UTF_8)
                : new String(start, ISO_8859_1).replaceAll("[\\x00\\xFE\\xFF]", ""));
    InputStream utf8 =
        isUtf8
            ? part
            : ReaderInputStream.builder().setReader(part.text(charset)).setCharset(UTF_8).get();
    LongConsumer lines = dropped == null ? null : dropped.in(part, context);
    if (part.isFirst() && line.startsWith(ZeekEvents.START)) {
      return new ZeekEvents(part, utf8, lines);
    }
    if (part.isFirst() && AuditEvents.canStart(line)) {
      return new AuditEvents(part, utf8, lines);
    }
    if (part.isFirst() && FlowEvents.canStart(line)) {
      return new FlowEvents(part, utf8, lines);
    }
    if (part.isFirst() && line.indexOf(0) > 0 && !line.startsWith("{") && !line.startsWith("[")) {
      throw ErrorCode.INVALID_VALUE.error(
          "Cannot read %s as a log: it is not text. Unpack it if it is a tar file or a zip within a zip, or leave it out with a glob.",
          part.file().path());
    }
    boolean mayBeJson = lines != null && new String(start, ISO_8859_1).contains("\n{");
    if (part.isFirst()
        && !line.isEmpty()
        && !line.startsWith("{")
        && !line.startsWith("[")
        && !mayBeJson) {
      throw ErrorCode.INVALID_VALUE.error(
          "Cannot read %s as a log: it starts with '%s', and so is no JSON, Zeek log, audit log or VPC flow log. Leave it out with a glob, or use read_csv.",
          part.file().path(), ValueText.abbreviate(line));
    }
    return new JsonEvents(part, utf8, JsonEvents.envelopeOf(new String(start, ISO_8859_1)), lines);
  }

  /** Gathers a part's events into batches. */
  private final class Reader implements BatchReader {
    private final TextPart part;
    private final int[] wanted;
    private final Context context;
    private final FlatVector name;
    private final Reservation memory;
    private final VariantBuilder event = new VariantBuilder();
    private final LongBuilder instants = new LongBuilder();
    private final BytesBuilder variants = new BytesBuilder();
    private @Nullable Events events;

    Reader(TextPart part, int[] wanted, Context context) {
      this.part = part;
      this.wanted = wanted;
      this.context = context;
      this.name = Vector.of(Primitive.VARCHAR, List.of(Bytes.of(part.file().path())));
      this.memory = new Reservation(context.memory(), "reading a file");
    }

    @Override
    public @Nullable Batch next() {
      instants.clear();
      variants.clear();
      try {
        events = events == null ? open(part, context) : events;
        for (long bytes = 0;
            bytes < MOST_BATCH_BYTES && variants.size() < Batch.MAX_ROWS && events.next(event); ) {
          int length = event.finish();
          variants.appendBytes(event.bytes(), 0, length);
          instants.appendValue(times.of(event.bytes()));
          bytes += length;
          part.startRow();
        }
      } catch (IOException e) {
        throw FileStreams.failure(part.file(), e);
      }
      memory.resize(variants.retainedBytes());
      int size = variants.size();
      List<Vector> all =
          List.of(instants.build(), variants.build(), DictionaryVector.repeat(name, size));
      return size == 0 ? null : new Batch(Arrays.stream(wanted).mapToObj(all::get).toList(), size);
    }

    @Override
    public void close() {
      memory.close();
      part.close();
    }
  }
}
