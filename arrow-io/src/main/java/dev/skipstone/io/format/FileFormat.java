package dev.skipstone.io.format;

import dev.skipstone.io.Context;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.Field;
import dev.skipstone.io.vector.BatchReader;
import java.util.List;

/** A way to read files, set up by the options of one call. */
public interface FileFormat {
  /** Looks at some of the files to find the columns of all. */
  Described describe(List<FileInfo> files, Context context);

  /** Opens any of the files that were described. */
  interface Opener {
    /** Reads the columns at these positions, in this order. */
    BatchReader open(FileInfo file, int[] wanted, Context context);
  }

  /** Files whose columns are known. */
  record Described(List<Field> columns, Opener opener) {}
}
