package dev.skipstone.expr.eval;

import static dev.skipstone.io.type.DataType.Primitive.BIGINT;
import static dev.skipstone.io.type.DataType.Primitive.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.LongVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.Functions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoAllowanceTest {
  private static final int ENTRIES = 20_000;

  private final Context roomy = Context.withDefaults();
  private final Context tight = roomy.with(Map.of("memory_limit", "16MB", "threads", "64"));

  @Test
  void claimsShareOneAllowance() {
    MemoBudget memos = new MemoBudget(new Context(tight.settings().with("threads", "2")));
    MemoBudget.Claim first = memos.claim();
    assertThat(first.allows(900_000)).isTrue();
    assertThat(memos.claim().allows(900_000)).isFalse();
    assertThat(memos.claim().allows(1000)).isTrue();
    assertThat(first.allows(900_000)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {5000, ENTRIES})
  void aMemoThatOutgrowsItsAllowanceIsDroppedAndTheResultsStayRight(int entries) {
    Expr.Column number = Expr.Column.fresh("number", BIGINT);
    Expr text =
        Functions.call(
            "lpad",
            List.of(
                Functions.cast(number, VARCHAR, false, roomy),
                dev.skipstone.expr.function.CallArguments.literal(100)),
            roomy);
    Evaluator evaluator = Evaluator.compile(text, List.of(number), new Context(tight.settings()));
    FlatVector dictionary = new LongVector(LongStream.range(0, entries).toArray(), null, entries);
    Random random = new Random(1);
    for (int batch = 0; batch < 10; batch++) {
      int[] ids = random.ints(1000, 0, entries).toArray();
      Vector results =
          evaluator.evaluate(
              new Batch(List.of(new DictionaryVector(ids, dictionary, ids.length)), ids.length));
      assertThat(results.flat().size()).isLessThanOrEqualTo(ids.length);
      assertThat(
              IntStream.range(0, ids.length)
                  .map(row -> Integer.parseInt(String.valueOf(results.get(row)).strip()))
                  .toArray())
          .isEqualTo(ids);
    }
  }
}
