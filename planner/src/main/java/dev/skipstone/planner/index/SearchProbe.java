package dev.skipstone.planner.index;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ColumnPath;
import dev.skipstone.core.value.StoredField;
import dev.skipstone.core.value.VariantView;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.index.keys.SearchKeys;
import dev.skipstone.planner.index.segment.Segment;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.predicate.Predicate.ColumnTest;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A test that one of some terms occurs in one part of a search index's scope.
 *
 * @param parts how many the scope has
 */
record SearchProbe(List<Bytes> terms, int part, int parts) implements IndexProbe {
  /** Longer lists are looked up by the one rarest key of each term. */
  private static final int FEW_TERMS = 16;

  private static final int MOST_KEYS = 12;

  /** Each key may cost a request. */
  private static final int MOST_REMOTE_KEYS = 3;

  /** What a cast to text may make of a variant's values that are not searched. */
  private static final Pattern NO_STRING =
      Pattern.compile(
          "(?is)true|false|null|-?(inf(inity)?|nan)|[{\\[].*|-?\\d+(\\.\\d+)?e[-+]?\\d+|-?\\d+\\.\\d+"
              + "|[-+]?\\d+-\\d\\d-\\d\\d([ T].*)?|\\d\\d:\\d\\d:\\d\\d([.+-].*)?");

  /** The terms of which a row that passes has one, or null if the test implies none. */
  static @Nullable List<Bytes> termsOf(ColumnTest test) {
    ColumnPath column = test.column();
    if (leadsToKeys(column.fields())) {
      return null;
    }
    if (test instanceof Predicate.Mentions mentions) {
      return mentions.terms();
    }
    List<Object> values =
        test instanceof Predicate.Within within
            ? within.points()
            : test instanceof Predicate.Holds holds ? holds.values() : null;
    VariantView view = column.view();
    if (values == null) {
      return null;
    }
    if (column.type().isInteger()) {
      // A variant's 7.0 is cast to 7 too, and is not searched.
      return view == null
          ? values.stream().map(value -> Bytes.of(value.toString())).toList()
          : null;
    }
    boolean areStrings =
        column.type() == DataType.Primitive.VARCHAR
            && (view == null
                || view.mode() == VariantView.Mode.MATCH
                || values.stream()
                    .noneMatch(value -> NO_STRING.matcher(value.toString()).matches()));
    return areStrings ? values.stream().map(Bytes.class::cast).toList() : null;
  }

  private static boolean leadsToKeys(List<StoredField> path) {
    for (int i = 1; i < path.size(); i++) {
      if (path.get(i - 1).type() instanceof DataType.MapOf
          && path.get(i).equals(path.get(i - 1).children().get(0))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public @Nullable BitSet candidates(Segment segment, long bytesAtStake, Context context) {
    if (!IndexProbe.foldsAlike(segment, terms)) {
      return null;
    }
    boolean isRemote = Storage.of(context).isRemote(segment.file().path());
    int most = terms.size() > FEW_TERMS ? 1 : isRemote ? MOST_REMOTE_KEYS : MOST_KEYS;
    SearchKeys keys = new SearchKeys(parts);
    List<long[]> required = terms.stream().map(term -> keys.required(term, part, most)).toList();
    if (required.stream().anyMatch(each -> each.length == 0)) {
      return null;
    }
    if (most == 1) {
      return segment.anyOf(
          required.stream().mapToLong(each -> each[0]).toArray(), bytesAtStake, context);
    }
    BitSet granules = new BitSet();
    for (long[] each : required) {
      long share = bytesAtStake / terms.size();
      // The rarest key alone often leaves one granule, and then the others need no request.
      BitSet found = segment.allOf(Arrays.copyOf(each, 1), share, context);
      if (found != null && found.cardinality() > 1 && each.length > 1) {
        found = segment.allOf(each, share, context);
      }
      if (found == null) {
        return null;
      }
      granules.or(found);
    }
    return granules;
  }
}
