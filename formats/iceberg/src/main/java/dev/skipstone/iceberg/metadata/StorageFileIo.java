package dev.skipstone.iceberg.metadata;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.Storage;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Lets Iceberg's library read manifests and their lists through a statement's storage: each file
 * whole, in one request.
 */
public final class StorageFileIo implements FileIO {
  private final transient Context context;
  private final transient UnaryOperator<String> paths;

  /** {@code paths} turns a location in the metadata into a path of the storage. */
  public StorageFileIo(Context context, UnaryOperator<String> paths) {
    this.context = context;
    this.paths = paths;
  }

  /**
   * Runs a reader of the library, whose failures say neither which file is at fault nor what to do.
   */
  public static <T> T decode(String kind, String path, Callable<T> reader) {
    try {
      return reader.call();
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof SkipstoneException known) {
          throw known;
        }
      }
      throw ErrorCode.CORRUPT_FILE
          .error(
              "Cannot read the Iceberg %s %s: %s. It is damaged or of a newer format: restore it, or query another version of the table.",
              kind,
              path,
              Objects.requireNonNullElse(e.getMessage(), "its encoding is invalid")
                  .replaceFirst("(?s)(?<=.{200}).+", "…"))
          .causedBy(e);
    }
  }

  @Override
  public InputFile newInputFile(String location) {
    context.checkCancelled();
    String path = paths.apply(location);
    byte[] bytes = Storage.of(context).readImmutable(path, null);
    if (bytes == null) {
      throw ErrorCode.NOT_FOUND.error(
          "Cannot read %s: there is no such file. If its snapshot has expired, query a later one; if the table was moved, allow_moved_paths says where to look.",
          path);
    }
    return new InMemoryInputFile(location, bytes);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    throw readOnly(location);
  }

  @Override
  public void deleteFile(String location) {
    throw readOnly(location);
  }

  private static SkipstoneException readOnly(String location) {
    return ErrorCode.READ_ONLY.error(
        "Cannot write %s: Skipstone only reads Iceberg tables.", location);
  }
}
