package dev.skipstone;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressTest {
  @ParameterizedTest
  @ValueSource(strings = {"rows.parquet", "rows.jsonl", "rows.jsonl.gz"})
  void progressMovesWithinOneRowGroupOrFile(String name, @TempDir Path directory) {
    String file = directory.resolve(name).toString();
    try (Skipstone db = Skipstone.open()) {
      db.execute("SET threads = 1");
      db.execute("COPY (SELECT md5(range::VARCHAR) AS s FROM range(500000)) TO '" + file + "'");
      Query query = db.prepare("FROM '" + file + "'");
      List<Double> shares = new ArrayList<>();
      try (Result result = query.run()) {
        for (ResultBatches batches = new ResultBatches(result); batches.next() != null; ) {
          shares.add(query.progress());
        }
      }
      assertThat(shares).isSorted();
      assertThat(shares.stream().filter(share -> share > 0 && share < 1).distinct())
          .hasSizeGreaterThan(2);
    }
  }
}
