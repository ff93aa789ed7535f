package dev.skipstone.scan.eval;

import dev.skipstone.io.vector.DictionaryVector;
import dev.skipstone.io.vector.FlatVector;
import dev.skipstone.io.vector.Gather;
import dev.skipstone.io.vector.StructVector;
import dev.skipstone.io.vector.Vector;
import dev.skipstone.planner.expr.Expr;

/** Takes one field out of structs. */
final class FieldReader {
  private final int index;
  private final Gather gather;

  FieldReader(Expr.FieldOf field) {
    this.index = field.index();
    this.gather = new Gather(field.type());
  }

  Vector read(Vector structs) {
    Vector field = ((StructVector) structs.flat()).fields().get(index);
    if (!(structs instanceof DictionaryVector encoded)) {
      return field;
    }
    return field instanceof FlatVector flat
        ? new DictionaryVector(encoded.ids(), flat, encoded.size())
        : gather.rows(field, encoded.ids(), encoded.size());
  }
}
