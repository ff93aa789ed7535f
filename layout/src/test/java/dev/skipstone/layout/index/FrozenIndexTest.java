package dev.skipstone.layout.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.io.settings.Settings;
import dev.skipstone.planner.prune.ScanPlan;
import dev.skipstone.planner.table.TableRef;
import dev.skipstone.scan.Filter;
import dev.skipstone.scan.TableQueries;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Indexes of format version 1 keep working. The fixture must never be regenerated. */
class FrozenIndexTest {
  private static final String TABLE = "src/test/tables/indexed-v1";

  static Stream<Filter> needles() {
    return Stream.of(
        Filter.equal("n", 25),
        Filter.equal("x", 6.25),
        Filter.equal("wide", new BigDecimal("37.50")),
        Filter.equal("s", "Größe 8e296a067a37563370ded05f5a3bf3ec"),
        Filter.like("s", "%067a37563370ded%"),
        Filter.like("s", "%öße 8e29%"),
        Filter.call("ip_in_cidr", "ip", "10.24.0.0/16"),
        Filter.call("ip_in_cidr", "ip", "2001:db8:25::/48"),
        Filter.greater("n", 20).and(Filter.less("n", 39)));
  }

  @ParameterizedTest
  @MethodSource("needles")
  void eachKindLeavesJustTheFileWithTheNeedle(Filter needle) {
    Settings onlyIndexes = Settings.defaults().with("skipping", "indexes");
    ScanPlan plan =
        (ScanPlan) TableQueries.of(TableRef.of("delta", TABLE), onlyIndexes).where(needle).plan();
    assertThat(plan.files())
        .singleElement()
        .satisfies(planned -> assertThat(planned.file().partitionValues()).containsExactly(1L));
  }

  @Test
  void aSearchIndexStillFindsWordsRunsAndNumbers() {
    TableRef table = TableRef.of("delta", "src/test/tables/searched-v1");
    Settings onlyIndexes = Settings.defaults().with("skipping", "indexes");
    for (Filter needle :
        List.of(
            Filter.call("search", "s", "größe 8e296a067a37563370ded05f5a3bf3ec"),
            Filter.call("search", "peer.ip", "10.1.2.5"),
            Filter.equal("n", 25))) {
      ScanPlan plan = (ScanPlan) TableQueries.of(table, onlyIndexes).where(needle).plan();
      assertThat(plan.files())
          .singleElement()
          .satisfies(planned -> assertThat(planned.file().partitionValues()).containsExactly(1L));
    }
  }

  @Test
  void theDefinitionsOpenWhole() {
    List<IndexStatus> indexes = Indexes.of(TableRef.of("delta", TABLE), Settings.defaults()).list();
    assertThat(indexes).hasSize(7).allMatch(index -> index.coveredFiles() == 3);
    assertThat(indexes).map(IndexStatus::options).containsOnlyOnce(new IndexOptions(0.0001, null));
  }
}
