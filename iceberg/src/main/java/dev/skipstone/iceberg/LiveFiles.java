package dev.skipstone.iceberg;

import dev.skipstone.iceberg.delete.DeleteIndex;
import dev.skipstone.iceberg.delete.FileDeletes;
import dev.skipstone.iceberg.manifest.DataManifest;
import dev.skipstone.iceberg.manifest.ManifestStatistics;
import dev.skipstone.iceberg.manifest.Manifests;
import dev.skipstone.iceberg.metadata.Locations;
import dev.skipstone.iceberg.metadata.MetadataFile;
import dev.skipstone.iceberg.metadata.Schemas;
import dev.skipstone.iceberg.partition.HiddenPartitions;
import dev.skipstone.iceberg.partition.Partitions;
import dev.skipstone.io.Context;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.type.StoredField;
import dev.skipstone.io.zone.Bounds;
import dev.skipstone.planner.table.ColumnarFileIndex;
import dev.skipstone.planner.table.DataFile;
import dev.skipstone.planner.table.FileStatistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's data files in the shared index.
 *
 * @param manifests the paths of the data manifests that it holds
 * @param partitionOf the number of each file's partition
 */
record LiveFiles(
    Basis basis,
    Set<String> manifests,
    ColumnarFileIndex index,
    Partitions partitions,
    int[] partitionOf,
    HiddenPartitions hidden) {
  /** What two snapshots must have in common for one's index to be extended into the other's. */
  record Basis(
      String table,
      Locations locations,
      List<StoredField> columns,
      Set<Integer> specs,
      Set<String> deleteManifests) {
    /**
     * Manifests give no file a time. What stands in for one tells apart, in caches and indexes, two
     * files that have had one name and size.
     */
    FileInfo describe(String path, long size, long sequence) {
      return new FileInfo(path, size, Integer.toUnsignedLong(table.hashCode()) + sequence, "");
    }
  }

  /**
   * Loads the files. If the snapshot only adds manifests to an {@code earlier} one, it costs only
   * those.
   */
  static LiveFiles of(
      MetadataFile metadata,
      Travel state,
      Locations locations,
      @Nullable LiveFiles earlier,
      Context context) {
    Schemas schemas = new Schemas(metadata, state.schema());
    Map<Integer, PartitionSpec> specs = schemas.specs();
    Manifests reader = new Manifests(metadata, specs, locations, context);
    List<ManifestFile> all = state.snapshot() == null ? List.of() : reader.of(state.snapshot());
    List<ManifestFile> data =
        all.stream().filter(manifest -> manifest.content() == ManifestContent.DATA).toList();
    List<ManifestFile> deletes =
        all.stream().filter(manifest -> manifest.content() != ManifestContent.DATA).toList();
    Basis basis =
        new Basis(
            metadata.uuid(),
            locations,
            schemas.columns(),
            data.stream().map(ManifestFile::partitionSpecId).collect(Collectors.toSet()),
            pathsOf(deletes));
    Set<String> paths = pathsOf(data);
    Map<Integer, Type> types = new HashMap<>();
    for (var schema : metadata.table().schemas()) {
      schema.idToName().keySet().forEach(id -> types.computeIfAbsent(id, schemas::icebergType));
    }
    LiveFiles base =
        earlier != null
                && earlier.basis.equals(basis)
                && paths.containsAll(earlier.manifests)
                && !earlier.index.isFragmented()
            ? earlier
            : empty(basis, specs, types);
    // A manifest list has the newest first, and the index the oldest.
    List<ManifestFile> added =
        new ArrayList<>(
            data.stream().filter(manifest -> !base.manifests.contains(manifest.path())).toList());
    Collections.reverse(added);
    DeleteIndex deleted =
        new DeleteIndex(
            reader.deletes(deletes),
            specs,
            schemas,
            entry ->
                basis.describe(locations.path(entry.location()), entry.size(), entry.sequence()));
    return base.plus(reader.data(added), paths, deleted, types, context);
  }

  private static LiveFiles empty(
      Basis basis, Map<Integer, PartitionSpec> specs, Map<Integer, Type> types) {
    Map<Integer, PartitionSpec> used = new HashMap<>(specs);
    used.keySet().retainAll(basis.specs());
    Partitions partitions = new Partitions(used, basis.columns(), types);
    return new LiveFiles(
        basis,
        Set.of(),
        ColumnarFileIndex.builder(basis.locations().root()).build(partitions, FileStatistics.NONE),
        partitions,
        new int[0],
        new HiddenPartitions(partitions, new int[0]));
  }

  private LiveFiles plus(
      List<DataManifest> added,
      Set<String> paths,
      DeleteIndex deleted,
      Map<Integer, Type> types,
      Context context) {
    ColumnarFileIndex.Builder files = index.toBuilder();
    int[] numbers =
        Arrays.copyOf(
            partitionOf,
            partitionOf.length
                + added.stream().mapToInt(manifest -> manifest.entries().size()).sum());
    int next = partitionOf.length;
    List<BitSet> hasDeletes = new ArrayList<>();
    for (DataManifest manifest : added) {
      context.checkCancelled();
      BitSet withDeletes = new BitSet();
      for (int row = 0; row < manifest.entries().size(); row++) {
        DataManifest.Entry entry = manifest.entries().get(row);
        FileDeletes deletes =
            deleted.of(
                entry,
                () ->
                    new DataFile(
                        basis.describe(
                            basis.locations().path(entry.location()), entry.size(), entry.added()),
                        List.of(),
                        null,
                        partitions.identities(entry.partition())));
        withDeletes.set(row, deletes != null);
        numbers[next] = partitions.numberOf(entry.partition());
        files.add(
            basis.describe(
                basis.locations().shortPath(entry.location()), entry.size(), entry.added()),
            Partitions.textOf(numbers[next++]),
            entry.rows() < 0
                ? Bounds.UNKNOWN
                : deletes == null ? entry.rows() : deletes.liveRows(entry.rows()),
            deletes);
      }
      hasDeletes.add(withDeletes);
    }
    return new LiveFiles(
        basis,
        paths,
        files.build(partitions, new ManifestStatistics(added, hasDeletes, types)),
        partitions,
        numbers,
        new HiddenPartitions(partitions, numbers));
  }

  long retainedBytes() {
    return index.retainedBytes() + hidden.retainedBytes() + 200L * manifests.size();
  }

  private static Set<String> pathsOf(List<ManifestFile> manifests) {
    return manifests.stream().map(ManifestFile::path).collect(Collectors.toSet());
  }
}
