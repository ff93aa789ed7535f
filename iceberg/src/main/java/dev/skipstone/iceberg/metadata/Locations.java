package dev.skipstone.iceberg.metadata;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.planner.table.FilePaths;

/**
 * Turns the locations in a table's metadata into paths. They look like URIs, but are not escaped.
 *
 * @param recorded the table's location as its metadata spells it
 * @param root where the table is
 */
public record Locations(String recorded, String root) {
  /**
   * A table that {@code isMoved} is taken to be around its metadata file, wherever it says it is.
   */
  public static Locations of(MetadataFile metadata, boolean isMoved, Storage storage) {
    String recorded = withoutScheme(metadata.table().location()).replaceFirst("/+$", "");
    String file = metadata.file().path();
    int folder = file.lastIndexOf("/metadata/");
    if (isMoved && folder < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot tell where the table of %s was moved to, as that file is in no metadata directory. Move it there, or leave out allow_moved_paths.",
          file);
    }
    return new Locations(
        recorded, isMoved ? file.substring(0, folder) : storage.normalize(recorded));
  }

  /** Relative if the file is below the root. */
  public String shortPath(String location) {
    String path = withoutScheme(location);
    return path.startsWith(recorded)
            && path.startsWith("/", recorded.length())
            && !path.startsWith("//", recorded.length())
        ? path.substring(recorded.length() + 1)
        : path;
  }

  public String path(String location) {
    return FilePaths.resolve(root, shortPath(location));
  }

  private static String withoutScheme(String location) {
    return location.startsWith("file:")
        ? location.substring(location.startsWith("file://") ? "file://".length() : "file:".length())
        : location;
  }
}
