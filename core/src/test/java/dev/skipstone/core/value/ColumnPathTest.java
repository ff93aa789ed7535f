package dev.skipstone.core.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.io.type.DataType.Primitive;
import dev.skipstone.io.type.Field;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ColumnPathTest {
  /** Scans and the column cache tell columns apart by their paths. */
  @Test
  void viewsWithOtherLookupsAreOtherColumns() {
    ColumnPath variant = ColumnPath.of(StoredField.of(new Field("v", Primitive.VARIANT)));
    assertThat(
            Stream.of(
                    List.of("a", "b"),
                    List.of("a, b"),
                    List.of("a', 'b"),
                    List.of(""),
                    List.<String>of())
                .map(
                    lookups ->
                        variant.viewed(VariantView.ofTexts(VariantView.Mode.TEXTS, lookups))))
        .doesNotHaveDuplicates();
  }
}
