package dev.skipstone.engine.window;

import dev.skipstone.engine.plan.WindowCall;
import dev.skipstone.engine.plan.WindowCall.Edge;
import dev.skipstone.engine.plan.WindowCall.Exclusion;
import dev.skipstone.engine.plan.WindowCall.Side;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.ExprPrinter;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.type.Interval;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Each row's frame, as consecutive <i>pieces</i> of rows. There is one piece, or with an exclusion
 * three: before the hole, the current row if it is kept within the hole, and after the hole.
 */
final class Frames {
  private final OrderedRows rows;
  private final WindowCall.Frame frame;
  private final int[] starts;
  private final int[] ends;

  Frames(WindowCall.Frame frame, OrderedRows rows) {
    this.rows = rows;
    this.frame = frame;
    this.starts = edges(frame.start(), false);
    this.ends = edges(frame.end(), true);
  }

  int pieces() {
    return frame.exclusion() == Exclusion.NO_OTHERS ? 1 : 3;
  }

  /** Whether each frame of a partition is the one before it, and perhaps further rows. */
  boolean onlyGrow() {
    return pieces() == 1
        && frame.start().side() == Side.PRECEDING
        && frame.start().offset() == null
        && IntStream.range(1, rows.size()).allMatch(row -> ends[row - 1] <= ends[row]);
  }

  int from(int piece, int row) {
    return piece == 0 ? starts[row] : Math.max(starts[row], piece == 1 ? row : holeEnd(row));
  }

  /** The end of a piece, which is never before its start. */
  int to(int piece, int row) {
    int end = ends[row];
    if (pieces() > 1 && piece < 2) {
      end =
          Math.min(
              end,
              piece == 0 ? holeStart(row) : frame.exclusion() == Exclusion.TIES ? row + 1 : row);
    }
    return Math.max(end, from(piece, row));
  }

  /** The rows whose frame is not that of the row before. */
  int[] firstOfEachRun() {
    int[] firsts = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < firsts.length; row++) {
      firsts[count] = row;
      count +=
          row > 0 && pieces() == 1 && starts[row] == starts[row - 1] && ends[row] == ends[row - 1]
              ? 0
              : 1;
    }
    return Arrays.copyOf(firsts, count);
  }

  private int holeStart(int row) {
    return frame.exclusion() == Exclusion.CURRENT_ROW ? row : rows.peers().start(row);
  }

  private int holeEnd(int row) {
    return frame.exclusion() == Exclusion.CURRENT_ROW ? row + 1 : rows.peers().end(row);
  }

  private int[] edges(Edge edge, boolean isEnd) {
    OrderedRows.Runs partitions = rows.partitions;
    Expr.Literal offset = edge.offset();
    int[] edges = new int[rows.size()];
    if (edge.side() != Side.CURRENT && offset == null) {
      int step = edge.side() == Side.PRECEDING ? 0 : 1;
      for (int row = 0; row < edges.length; row++) {
        edges[row] = partitions.starts()[partitions.runOf()[row] + step];
      }
      return edges;
    }
    if (offset != null && (offset.value() == null || isNegative(offset.value()))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A window frame cannot reach %s %s. Use an offset of zero or more.",
          ExprPrinter.print(offset), edge.side());
    }
    if (frame.unit() == WindowCall.Unit.RANGE && offset != null) {
      return new RangeEdges(rows, edge.side(), offset).find(isEnd);
    }
    long distance =
        offset == null
            ? 0
            : Math.min(Integer.MAX_VALUE, (Long) Objects.requireNonNull(offset.value()));
    long shift = (edge.side() == Side.PRECEDING ? -distance : distance) + (isEnd ? 1 : 0);
    if (frame.unit() == WindowCall.Unit.ROWS) {
      for (int row = 0; row < edges.length; row++) {
        edges[row] = clamp(row + shift, partitions.start(row), partitions.end(row));
      }
    } else {
      int[] groupStarts = rows.peers().starts();
      int[] groupOf = rows.peers().runOf();
      for (int row = 0; row < edges.length; row++) {
        edges[row] =
            groupStarts[
                clamp(
                    groupOf[row] + shift,
                    groupOf[partitions.start(row)],
                    groupOf[partitions.end(row) - 1] + 1)];
      }
    }
    return edges;
  }

  private static boolean isNegative(Object offset) {
    return offset instanceof Interval span
        ? span.totalDays() < 0
        : offset instanceof Number number && number.doubleValue() < 0;
  }

  private static int clamp(long value, int least, int greatest) {
    return (int) Math.max(least, Math.min(greatest, value));
  }
}
