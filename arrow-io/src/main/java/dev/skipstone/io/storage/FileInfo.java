package dev.skipstone.io.storage;

import java.io.Serializable;

/**
 * A file as a listing or a table's log describes it. Two equal values mean the same bytes.
 *
 * @param modified milliseconds since the epoch
 * @param version the store's tag for these very bytes, or empty if a log gave the description
 */
public record FileInfo(String path, long size, long modified, String version)
    implements Serializable {
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
