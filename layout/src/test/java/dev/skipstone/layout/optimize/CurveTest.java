package dev.skipstone.layout.optimize;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CurveTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void theHilbertCurveStepsToANeighbourUntilItHasBeenEverywhere(int dimensions) {
    int bits = 3;
    int[][] path = new int[1 << (bits * dimensions)][];
    for (int i = 0; i < path.length; i++) {
      int number = i;
      int[] cell =
          IntStream.range(0, dimensions).map(axis -> (number >> (axis * bits)) & 7).toArray();
      path[(int) Curve.HILBERT.positionOf(cell.clone(), bits)] = cell;
    }
    assertThat(
            IntStream.range(1, path.length)
                .map(
                    step ->
                        IntStream.range(0, dimensions)
                            .map(axis -> Math.abs(path[step][axis] - path[step - 1][axis]))
                            .sum()))
        .containsOnly(1);
  }

  @Test
  void zOrderInterleavesBits() {
    assertThat(Curve.Z_ORDER.positionOf(new int[] {0b110, 0b011}, 3)).isEqualTo(0b101101);
  }
}
