package dev.skipstone.sql.statement;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.sql.bind.Extensions;
import dev.skipstone.sql.export.ArrowFileExport;
import dev.skipstone.sql.export.CsvExport;
import dev.skipstone.sql.export.JsonLinesExport;
import dev.skipstone.sql.export.LineWriter;
import dev.skipstone.sql.export.TextCompression;
import dev.skipstone.sql.export.TextExport;
import dev.skipstone.sql.parse.SqlStatement;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.Locale;

/** {@code COPY (query) TO 'path'}. The file appears whole or not at all. */
final class Copy {
  private final String path;
  private final Options options;
  private final Context context;

  private Copy(SqlStatement.Copy copy, Context context) {
    this.path = Storage.of(context).normalize(copy.path());
    this.options = new Options("COPY", copy.options());
    this.context = context;
  }

  static Outcome run(SqlStatement.Copy copy, Request request) {
    Copy target = new Copy(copy, request.context());
    String format = target.format();
    if (format.equals("delta")) {
      return Writes.copyToDelta(copy, target.path, target.options, request);
    }
    try (Outcome source = Statements.run(copy.source(), request)) {
      return Outcome.changed(target.write(format, source)).fedBy(source);
    }
  }

  private String format() {
    return options.text("format", Extensions.of(path).format()).toLowerCase(Locale.ROOT);
  }

  private long write(String format, Outcome source) {
    ZoneId zone = context.settings().get(Settings.TIME_ZONE);
    return switch (format) {
      case "arrow" -> toFile(out -> ArrowFileExport.write(source.columns(), source, out));
      case "parquet" -> Writes.copyToParquet(source, path, options, context);
      case "csv", "tsv" -> {
        CsvExport csv =
            new CsvExport(
                options.parsed(
                    "delimiter", format.equals("tsv") ? "\t" : ",", CsvExport::delimiter),
                options.flag("header", true),
                options.flag("escape_formulas", context.settings().get(Settings.ESCAPE_FORMULAS)),
                zone);
        yield toText(csv, source);
      }
      case "jsonl", "json", "ndjson" -> toText(new JsonLinesExport(zone), source);
      default ->
          throw ErrorCode.INVALID_ARGUMENT.error(
              "Cannot tell in which format to write %s. Add (FORMAT arrow), parquet, csv, jsonl or delta.",
              path);
    };
  }

  private long toText(TextExport export, Outcome source) {
    TextCompression compression =
        options.parsed("compression", Extensions.of(path).compression(), TextCompression::named);
    return toFile(
        file -> {
          try (OutputStream text = compression.around(unclosable(file))) {
            return new LineWriter(export, source.columns(), text, context).write(source.source());
          }
        });
  }

  private long toFile(Content content) {
    options.refuseOthers();
    try (OutputFile file = Storage.of(context).create(path, true)) {
      long rows = content.writeTo(file);
      context.checkCancelled();
      file.commit();
      return rows;
    } catch (IOException e) {
      throw ErrorCode.IO.error("Cannot write %s: %s.", path, e.getMessage()).causedBy(e);
    }
  }

  /** Codecs close their stream to finish it, which must not discard the file. */
  private static OutputStream unclosable(OutputFile file) {
    return new OutputStream() {
      @Override
      public void write(int value) {
        file.write(value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        file.write(bytes, offset, length);
      }
    };
  }

  /** Writes a file's bytes and counts its rows. */
  private interface Content {
    long writeTo(OutputFile file) throws IOException;
  }
}
