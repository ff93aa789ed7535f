package dev.skipstone.iceberg.metadata;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.compress.Gzip;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/**
 * One parsed {@code metadata.json}: a table's schemas, partition specs and snapshots.
 *
 * @param nestedDefaults the ids of the fields whose initial default {@code table} cannot hold
 */
public record MetadataFile(FileInfo file, TableMetadata table, Set<Integer> nestedDefaults)
    implements Cacheable {
  private static final int NEWEST_FORMAT = 3;

  /** A small compressed file can hold any amount of text. */
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxDocumentLength(256L << 20).build())
              .build());

  /** The file that a remote location led to when it was last asked. */
  private record LastSeen(FileInfo file) implements Cacheable {
    @Override
    public long retainedBytes() {
      return 500;
    }
  }

  /** The file that a location names, or the current one of the table in that directory. */
  public static MetadataFile at(String location, Context context) {
    String path = Storage.of(context).normalize(location);
    if (!Storage.of(context).isRemote(path)) {
      return read(locate(path, context), context);
    }
    Object scope = Storage.of(context).cacheScope(path);
    Function<Context, FileInfo> question =
        asking -> {
          FileInfo file = locate(path, asking);
          context.cache().put(scope, path, LastSeen.class, new LastSeen(file));
          return file;
        };
    LastSeen last = context.cache().find(scope, path, LastSeen.class);
    return read(
        last == null
            ? question.apply(context)
            : context.expect(List.of(LastSeen.class, path), last.file(), question),
        context);
  }

  private static FileInfo locate(String path, Context context) {
    FileInfo file =
        MetadataFiles.isMetadata(path)
            ? Storage.of(context).find(path)
            : CurrentMetadata.of(path, context);
    if (file == null) {
      throw ErrorCode.NOT_FOUND.error(
          "There is no Iceberg metadata file %s. Check the path, or name the table's directory.",
          path);
    }
    return file;
  }

  static MetadataFile read(FileInfo file, Context context) {
    return Storage.cached(
        context,
        file.path(),
        file,
        MetadataFile.class,
        () -> StorageFileIo.decode("metadata file", file.path(), () -> parse(file, context)));
  }

  private static MetadataFile parse(FileInfo file, Context context) throws IOException {
    try (InputFile input = Storage.of(context).open(file);
        InputStream stored =
            new ByteArrayInputStream(input.read(0, Storage.arrayLength(file.path(), file.size())));
        InputStream text =
            TableMetadataParser.Codec.fromFileName(file.name()) == TableMetadataParser.Codec.GZIP
                ? Gzip.decompressingPadded(stored)
                : stored) {
      JsonNode json = JSON.readTree(text);
      int format = json.path("format-version").asInt();
      if (format > NEWEST_FORMAT) {
        throw ErrorCode.UNSUPPORTED.error(
            "Cannot read %s: it is of Iceberg format version %d, and Skipstone reads versions 1 to %d. Use another engine for this table.",
            file.path(), format, NEWEST_FORMAT);
      }
      Set<Integer> nestedDefaults = MetadataRepairs.bridge(json);
      return new MetadataFile(
          file, TableMetadataParser.fromJson(file.path(), json), nestedDefaults);
    }
  }

  /** Empty for the oldest tables, which have none. */
  public String uuid() {
    return Objects.requireNonNullElse(table.uuid(), "");
  }

  @Override
  public long retainedBytes() {
    return 10_000 + 4 * file.size();
  }
}
