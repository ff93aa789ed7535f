package dev.skipstone.core.value;

import dev.skipstone.io.type.DataType;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/**
 * What a path in a variant is read as. A view never fails, so a scan can read it like a column. It
 * is NULL where the path leads nowhere.
 *
 * @param target what is cast to or matched; VARIANT for {@link Mode#VALUE}
 * @param zone that of text without one, where the target is an instant; else UTC
 * @param lookups for {@link Mode#TEXTS}; else none
 */
public record VariantView(
    VariantPath path, Mode mode, DataType target, ZoneId zone, List<String> lookups)
    implements Serializable {
  /** How a value is read. */
  public enum Mode {
    /** As it is, in a form that has the same bytes for the same value. */
    VALUE,
    /** As by TRY_CAST. JSON's null gives NULL. */
    CAST,
    /** As a string, number or boolean, and as NULL if it is of another kind. */
    MATCH,
    /** As it is if a cast to the target would fail, and else as NULL. */
    UNFIT,
    /** As the list that {@code VariantTexts.addAt} gives. It may be NULL, and may hold NULLs. */
    TEXTS,
    /**
     * With {@link #OTHER_TEXTS}, the text of every scalar within it, in any order. This list has
     * those that a file keeps in dictionaries, so that each of them is tested only once.
     */
    SHARED_TEXTS,
    OTHER_TEXTS,
    /** Only what one file has in the typed column of this shredded path. */
    TYPED,
    /** The list of what can be searched in the untyped column of this shredded path. */
    UNTYPED,
    /** The same without numbers. */
    UNTYPED_STRINGS;

    public boolean listsTexts() {
      return this == TEXTS || this == SHARED_TEXTS || this == OTHER_TEXTS;
    }
  }

  public VariantView {
    zone = target.isInstant() ? zone : ZoneOffset.UTC;
  }

  public VariantView(VariantPath path, Mode mode, DataType target, ZoneId zone) {
    this(path, mode, target, zone, List.of());
  }

  /** For a mode that gives a list. */
  public static VariantView ofTexts(Mode mode, List<String> lookups) {
    DataType list = new DataType.ListOf(DataType.Primitive.VARCHAR);
    return new VariantView(VariantPath.ROOT, mode, list, ZoneOffset.UTC, List.copyOf(lookups));
  }

  public static VariantView of(VariantPath path) {
    return new VariantView(path, Mode.VALUE, DataType.Primitive.VARIANT, ZoneOffset.UTC);
  }

  public DataType type() {
    return mode == Mode.UNFIT ? DataType.Primitive.VARIANT : target;
  }

  public VariantView at(VariantPath other) {
    return new VariantView(other, mode, target, zone, lookups);
  }

  public VariantView as(Mode other, DataType type) {
    return new VariantView(path, other, type, zone);
  }

  /** As it follows the variant's name: {@code .a['b c']::BIGINT}. Unequal views differ in it. */
  @Override
  public String toString() {
    String type = zone.equals(ZoneOffset.UTC) ? target.toString() : target + " in " + zone;
    return path.toSql()
        + switch (mode) {
          case VALUE -> "";
          case CAST -> "::" + type;
          case MATCH -> " if " + type;
          case UNFIT -> " unless " + type;
          case TEXTS -> " texts at " + lookups.stream().map(VariantView::quoted).toList();
          case SHARED_TEXTS -> " shared texts";
          case OTHER_TEXTS -> " other texts";
          case TYPED -> " typed " + type;
          case UNTYPED -> " untyped";
          case UNTYPED_STRINGS -> " untyped strings";
        };
  }

  private static String quoted(String lookup) {
    return "'" + lookup.replace("'", "''") + "'";
  }
}
