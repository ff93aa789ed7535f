package dev.skipstone.planner.index;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.function.text.CaseFold;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.index.keys.AddressKeys;
import dev.skipstone.planner.index.keys.TextKeys;
import dev.skipstone.planner.index.keys.ValueKeys;
import dev.skipstone.planner.index.segment.Segment;
import dev.skipstone.planner.predicate.BoundsEvidence;
import dev.skipstone.planner.predicate.Judgement;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.Predicate.ColumnTest;
import dev.skipstone.planner.predicate.Predicate.Within;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A test, put in the terms of one kind of index. */
interface IndexProbe {
  /** More alternatives than this would cost more in a text index than they could save. */
  int MOST_TEXTS = 256;

  /**
   * The granules that may hold a match, or null for no opinion.
   *
   * @param bytesAtStake the size of the data files in question, which a lookup must stay well below
   */
  @Nullable BitSet candidates(Segment segment, long bytesAtStake, Context context);

  /** Null if this kind of index cannot help with the test. */
  static @Nullable IndexProbe of(IndexKind kind, ColumnTest test) {
    return switch (kind) {
      case BLOOMFILTER -> {
        List<Object> values =
            test instanceof Within within
                ? within.points()
                : test instanceof Predicate.Holds holds ? holds.values() : null;
        yield values == null ? null : ofValues(values, test.column().type());
      }
      case TEXT -> {
        List<List<Bytes>> alternatives = texts(test);
        yield alternatives == null || alternatives.size() > MOST_TEXTS
            ? null
            : ofTexts(alternatives);
      }
      case CIDR -> test instanceof Predicate.InSubnet subnet ? ofSubnet(subnet) : null;
      case SEARCH -> null; // It depends on the scope too: see SearchProbe.
      case MINMAX -> BoundsEvidence.reads(test) ? ofBounds(test) : null;
    };
  }

  private static IndexProbe ofValues(List<Object> values, DataType type) {
    return (segment, bytes, context) -> {
      if (type == DataType.Primitive.VARCHAR && !foldsAlike(segment, values)) {
        return null;
      }
      ValueKeys keys = new ValueKeys(type, segment.contents().origin().keyRange());
      FlatVector vector = Vector.of(type, values);
      long[] wanted = new long[values.size()];
      Arrays.setAll(wanted, row -> keys.of(vector, row));
      return segment.anyOf(wanted, bytes, context);
    };
  }

  private static IndexProbe ofTexts(List<List<Bytes>> alternatives) {
    return (segment, bytes, context) -> {
      BitSet granules = new BitSet();
      TextKeys keys = new TextKeys(segment.contents().origin().keyRange());
      for (List<Bytes> fragments : alternatives) {
        long[] wanted = keys.required(fragments);
        BitSet found =
            wanted.length == 0 || !foldsAlike(segment, fragments)
                ? null
                : segment.allOf(wanted, bytes / alternatives.size(), context);
        if (found == null) {
          return null;
        }
        granules.or(found);
      }
      return granules;
    };
  }

  private static IndexProbe ofSubnet(Predicate.InSubnet subnet) {
    long[] range = AddressKeys.range(subnet.first().array(), subnet.last().array());
    return (segment, bytes, context) -> {
      BitSet granules = segment.anyInRange(range, bytes, context);
      if (granules != null && subnet.first().length() == Integer.BYTES) {
        granules.or(AddressKeys.unmarked(segment, context));
      }
      return granules;
    };
  }

  private static IndexProbe ofBounds(ColumnTest test) {
    return (segment, bytes, context) -> {
      Judgement judgement = new Judgement(test, segment.contents().granules().count());
      judgement.refine(new BoundsEvidence(column -> segment.bounds(column.type(), context)));
      return judgement.possible();
    };
  }

  /** The fragments that a matching text must contain, for each way in which it can match. */
  private static @Nullable List<List<Bytes>> texts(ColumnTest test) {
    if (test instanceof Predicate.Contains contains) {
      return List.of(contains.fragments());
    }
    if (test instanceof Predicate.Mentions mentions) {
      return mentions.terms().stream().map(List::of).toList();
    }
    if (test instanceof Predicate.Holds holds) {
      return holds.values().stream().map(value -> List.of((Bytes) value)).toList();
    }
    if (!(test instanceof Within within)
        || within.values().isInside(0)
        || within.values().edgeCount() % 2 != 0) {
      return null;
    }
    List<List<Bytes>> prefixes = new ArrayList<>();
    for (int edge = 0; edge < within.values().edgeCount(); edge += 2) {
      Bytes low = (Bytes) within.values().edge(edge);
      Bytes past = low.pastPrefix();
      if (past == null || past.compareTo((Bytes) within.values().edge(edge + 1)) < 0) {
        return null;
      }
      prefixes.add(List.of(low));
    }
    return prefixes;
  }

  /** Whether the text is safe from differences in case folding between Java's Unicode versions. */
  static boolean foldsAlike(Segment segment, List<?> texts) {
    return segment.contents().origin().folding() == CaseFold.VERSION
        || texts.stream().allMatch(text -> CaseFold.isAscii((Bytes) text));
  }
}
