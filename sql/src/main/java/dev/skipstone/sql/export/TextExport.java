package dev.skipstone.sql.export;

import dev.skipstone.io.type.Field;
import dev.skipstone.io.vector.BatchReader;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** A way of writing rows as text. */
public interface TextExport {
  /** Writes all the rows and counts them. Flushes {@code out} and leaves it open. */
  long write(List<Field> columns, BatchReader rows, Writer out) throws IOException;
}
