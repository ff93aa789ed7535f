package dev.skipstone.planner.index.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostingsTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void keysAndGranulesComeBackAsWritten(long seed) {
    Random random = new Random(seed);
    int granules = 1 + random.nextInt(5000);
    TreeMap<Long, List<Integer>> written = new TreeMap<>();
    for (int i = 0; i < 2000; i++) {
      int draws = random.nextInt(20) == 0 ? 2 * granules : 1 + random.nextInt(3);
      written.put(
          random.nextLong() >>> (24 + random.nextInt(40)),
          random.ints(draws, 0, granules).sorted().distinct().boxed().toList());
    }
    List<PostingWriter.Block> blocks = new ArrayList<>();
    PostingWriter writer = new PostingWriter(granules, blocks::add);
    written.forEach(
        (key, list) ->
            writer.add(key, list.stream().mapToInt(Integer::intValue).toArray(), list.size()));
    writer.flush();

    Map<Long, List<Integer>> read = new TreeMap<>();
    for (Postings postings = new Postings(granules, blocks.iterator()); postings.next(); ) {
      read.put(
          postings.key(),
          IntStream.range(0, postings.count()).map(postings::granule).boxed().toList());
    }
    assertThat(read).isEqualTo(written);
    assertThat(blocks).hasSizeGreaterThan(1);
  }
}
