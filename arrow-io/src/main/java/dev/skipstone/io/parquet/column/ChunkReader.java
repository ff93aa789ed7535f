package dev.skipstone.io.parquet.column;

import dev.skipstone.core.vector.DictionaryVector;
import dev.skipstone.core.vector.FlatVector;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.core.vector.VectorBuilder;
import dev.skipstone.core.zone.RowRanges;
import dev.skipstone.io.parquet.decode.MalformedException;
import dev.skipstone.io.parquet.metadata.FileSource;
import dev.skipstone.io.parquet.schema.Conversion;
import dev.skipstone.io.parquet.schema.FieldProjection;
import dev.skipstone.io.parquet.schema.LeafColumn;
import dev.skipstone.io.parquet.variant.VariantAssembler;
import dev.skipstone.io.type.DataType;
import dev.skipstone.io.type.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a table's column from the chunks of its leaves in one row group. */
public final class ChunkReader implements ColumnReader {
  /** Produces one field's vector once the leaves have been read. */
  private interface Part {
    Vector build(int rows, int slots);
  }

  private final FileSource file;
  private final Workspace workspace;
  private final FieldProjection column;
  private final DataType type;
  private final int rowGroup;
  private final RowRanges rows;
  private final List<LeafReader> leaves = new ArrayList<>();
  private final List<Vector> leafVectors = new ArrayList<>();
  private @Nullable Part root;
  private boolean closed;

  public ChunkReader(
      FileSource file,
      Workspace workspace,
      FieldProjection column,
      DataType type,
      int rowGroup,
      RowRanges rows) {
    this.file = file;
    this.workspace = workspace;
    this.column = column;
    this.type = type;
    this.rowGroup = rowGroup;
    this.rows = rows;
  }

  @Override
  public @Nullable FlatVector dictionary() {
    if (column instanceof FieldProjection.Scalar scalar
        && file.footer().chunk(rowGroup, scalar.conversion().leaf()).isDictionaryEncoded()) {
      start();
      return leaves.get(0).dictionaryVector();
    }
    return null;
  }

  @Override
  public Vector read(long base, int[] positions, int count) {
    if (count == 0) {
      return VectorBuilder.of(type).build();
    }
    Part part = start();
    for (int i = 0; i < leaves.size(); i++) {
      leafVectors.set(i, leaves.get(i).read(base, positions, count));
    }
    return part.build(count, count);
  }

  @Override
  public @Nullable Vector readWithin(long mostBytes, long base, int[] positions, int count) {
    start();
    leaves.forEach(leaf -> leaf.mostBytes = mostBytes);
    try {
      return read(base, positions, count);
    } catch (LeafReader.TooLarge e) {
      return null;
    } finally {
      leaves.forEach(leaf -> leaf.mostBytes = Long.MAX_VALUE);
    }
  }

  @Override
  public RowRanges pageAround(long row) {
    start();
    RowRanges common = RowRanges.ALL;
    for (LeafReader leaf : leaves) {
      common = common.intersect(leaf.pageAround(row));
    }
    return common;
  }

  private Part start() {
    if (closed) {
      throw new IllegalStateException("The reader is closed, and its buffers belong to another.");
    }
    if (root == null) {
      root =
          open(
              column,
              rows.intersect(
                  RowRanges.of(
                      file.footer().firstRow(rowGroup), file.footer().firstRow(rowGroup + 1))));
      List<ChunkRanges> plans = new ArrayList<>();
      for (LeafReader leaf : leaves) {
        plans.add(leaf.pages.plan());
      }
      if (!plans.isEmpty()) {
        ChunkRanges.announce(file, plans);
      }
    }
    return root;
  }

  private Part open(FieldProjection field, RowRanges wanted) {
    int first = leaves.size();
    if (field instanceof FieldProjection.Absent absent) {
      FlatVector value = Vector.of(absent.type(), Collections.singletonList(absent.value()));
      return (count, slots) -> DictionaryVector.repeat(value, slots);
    }
    if (field instanceof FieldProjection.Defaulted defaulted) {
      return openDefaulted(defaulted, wanted);
    }
    if (field instanceof FieldProjection.Variant variant) {
      Part parts = open(variant.parts(), wanted);
      VariantAssembler assembler =
          new VariantAssembler(variant.type(), problem -> leaves.get(first).pages.damaged(problem));
      return (count, slots) -> assembler.assemble(parts.build(count, slots));
    }
    if (field instanceof FieldProjection.Scalar scalar) {
      openLeaf(scalar.conversion().leaf(), scalar.conversion(), wanted);
      return (count, slots) -> {
        Vector vector = leafVectors.get(first);
        checkSize(leaves.get(first), vector.size(), slots);
        return vector;
      };
    }
    FieldProjection.Nested nested = (FieldProjection.Nested) field;
    List<Part> members = new ArrayList<>();
    for (FieldProjection member : nested.members()) {
      members.add(open(member, wanted));
    }
    if (nested.witness() != null) {
      openLeaf(nested.witness(), null, wanted);
    }
    NestedAssembler assembler = new NestedAssembler(nested.node(), leaves.get(first));
    boolean isList = nested.node().type().layout() == Layout.LIST;
    return (count, slots) -> {
      checkSize(assembler.witness(), assembler.locate(count), slots);
      if (isList) {
        return assembler.toList(members.get(0).build(count, assembler.elementCount()));
      }
      List<Vector> fields = new ArrayList<>(members.size());
      for (Part member : members) {
        fields.add(member.build(count, slots));
      }
      return assembler.toStruct(fields);
    };
  }

  private Part openDefaulted(FieldProjection.Defaulted field, RowRanges wanted) {
    openLeaf(field.struct().firstLeaf(), null, wanted);
    NestedAssembler assembler = new NestedAssembler(field.struct(), leaves.get(leaves.size() - 1));
    FlatVector valueOrNull = Vector.of(field.type(), Arrays.asList(field.value(), null));
    return (count, slots) -> {
      checkSize(assembler.witness(), assembler.locate(count), slots);
      Vector struct = assembler.toStruct(List.of());
      int[] ids = new int[slots];
      Arrays.setAll(ids, slot -> struct.isNull(slot) ? 1 : 0);
      return new DictionaryVector(ids, valueOrNull, slots);
    };
  }

  private static void checkSize(LeafReader leaf, int found, int expected) {
    if (found != expected) {
      throw leaf.pages.damaged(
          new MalformedException(
              "it has %d values where the column's other parts have %d", found, expected));
    }
  }

  private void openLeaf(LeafColumn leaf, @Nullable Conversion conversion, RowRanges wanted) {
    PageSource pages = new PageSource(file, workspace, rowGroup, leaf, wanted);
    LeafBuffers buffers = workspace.take(file.context().memory());
    leaves.add(
        leaf.levels().repetition() == 0
            ? new FlatLeafReader(pages, leaf, conversion, wanted, buffers)
            : new RepeatedLeafReader(
                pages,
                leaf,
                conversion,
                wanted,
                buffers,
                file.footer().firstRow(rowGroup),
                file.footer().firstRow(rowGroup + 1)));
    leafVectors.add(LeafReader.NO_VALUES);
  }

  @Override
  public int pagesRead() {
    int pages = 0;
    for (LeafReader leaf : leaves) {
      pages += leaf.pagesRead();
    }
    return pages;
  }

  @Override
  public int pageCount() {
    int pages = 0;
    if (root == null) {
      for (LeafColumn leaf : column.leaves()) {
        pages += file.footer().chunk(rowGroup, leaf).pageCount();
      }
    }
    for (LeafReader leaf : leaves) {
      pages += leaf.pages.pageCount();
    }
    return pages;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      // In reverse, so that each leaf of the next chunk gets the buffers that suit its pages.
      for (int i = leaves.size() - 1; i >= 0; i--) {
        workspace.giveBack(leaves.get(i).buffers);
      }
    }
  }
}
