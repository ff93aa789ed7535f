package dev.skipstone.scan.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.zone.RowRanges;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

class SurvivingRowsTest {
  @Test
  void aRunLeavesLaterDeletesToTheNextRun() {
    PeekableIntIterator deleted = RoaringBitmap.bitmapOf(1, 5).getIntIterator();
    SurvivingRows rows = new SurvivingRows();

    rows.start(RowRanges.of(0, 4), 0, 4096, deleted);
    rows.list();
    assertThat(Arrays.copyOf(rows.positions(), rows.count())).containsExactly(0, 2, 3);

    rows.start(RowRanges.of(4, 8), 4, 4096, deleted);
    rows.list();
    assertThat(Arrays.copyOf(rows.positions(), rows.count())).containsExactly(0, 2, 3);
  }
}
