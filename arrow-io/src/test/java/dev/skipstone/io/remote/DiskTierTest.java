package dev.skipstone.io.remote;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.runtime.IoCounters;
import dev.skipstone.core.runtime.SkipstoneRuntime;
import dev.skipstone.io.settings.Settings;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.InputFile;
import dev.skipstone.io.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each statement here has a storage of its own, so it shares nothing with others but the disk. */
class DiskTierTest {
  private static final int KB = 1 << 10;
  private static final int MB = 1 << 20;

  private final Set<String> readers = ConcurrentHashMap.newKeySet();
  private final MemoryStore store =
      new MemoryStore("service", "ann", readers, new ConcurrentHashMap<>());
  private final Path directory;
  private final Path folder;
  private Settings settings;

  DiskTierTest(@TempDir Path temporary) {
    readers.addAll(List.of("ann", "bob"));
    directory = temporary.resolve("cache");
    folder = directory.resolve("skipstone-cache-v1");
    settings = Settings.defaults().with("cache_directory", directory.toString());
  }

  @Test
  void fetchesOnlyWhatIsMissingHoweverRangesAreCut() {
    FileInfo file = logged(add("a", 10 * MB));
    assertTraffic(read(store, file, range(MB, 5 * MB)), 2, 5 * MB, 0);
    assertTraffic(read(store, file, range(MB + 7, 100), range(3 * MB, MB)), 0, 0, MB + 100);
    assertTraffic(read(store, file, range(0, 7 * MB)), 2, 2 * MB, 5 * MB);
    assertTraffic(read(store, file, range(0, 7 * MB)), 0, 0, 7 * MB);

    read(store, file, range(8 * MB, KB));
    read(store, file, range(8 * MB + 2 * KB, KB));
    IoCounters near = read(store, file, range(8 * MB, KB), range(8 * MB + 2 * KB, KB));
    assertTraffic(near, 0, 0, 2 * KB);
  }

  @Test
  void otherCredentialsProveThemselvesWithOneByte() throws IOException {
    FileInfo file = logged(add("a", 9 * MB));
    read(store, file);
    assertTraffic(read(store.as("bob"), file), 1, 1, 9 * MB);
    assertTraffic(read(store.as("bob"), file), 0, 0, 9 * MB);
    assertThatThrownBy(() -> read(store.as("eve"), file)).hasMessageContaining("denied");
    assertTraffic(read(store, file), 0, 0, 9 * MB);

    readers.remove("bob");
    age(Duration.ofHours(25));
    assertThatThrownBy(() -> read(store.as("bob"), file)).hasMessageContaining("denied");
    assertTraffic(read(store, file), 1, 1, 9 * MB);
  }

  @Test
  void aDenialEndsWhatWasProved() {
    FileInfo file = add("a", MB);
    read(store, file, range(0, KB));
    readers.remove("ann");
    assertThatThrownBy(() -> read(store, file, range(KB, KB))).hasMessageContaining("denied");
    assertThatThrownBy(() -> read(store, file, range(0, KB))).hasMessageContaining("denied");
  }

  @Test
  void anotherServiceHasItsOwnObjects() {
    read(store, logged(add("a", KB)));
    MemoryStore other = new MemoryStore("other", "ann", readers, new ConcurrentHashMap<>());
    assertTraffic(read(other, logged(other.add("a", new byte[KB]))), 1, KB, 0);
  }

  @Test
  void versionsNeverMix() {
    FileInfo file = logged(add("a", MB));
    read(store, file, range(0, KB));
    store.add("a", new byte[MB]);
    try (InputFile input = storage(store).open(file)) {
      input.read(0, KB);
      assertThatThrownBy(() -> input.read(KB, KB)).hasMessageContaining("overwritten");
    }
    assertTraffic(read(store, file), 1, MB, 0);

    add("a", MB);
    assertTraffic(read(store, new FileInfo(file.path(), MB, 2000, "")), 2, MB + 1, 0);
    assertTraffic(read(store, store.add("a", new byte[MB])), 1, MB, 0);
  }

  @Test
  void aFileWithNeitherVersionNorTimeIsCheckedEachTime() {
    FileInfo file = new FileInfo(add("a", KB).path(), KB, 0, "");
    read(store, file);
    assertTraffic(read(store, file), 1, 1, KB);
    store.add("a", new byte[KB]);
    assertTraffic(read(store, file), 2, KB + 1, 0);
  }

  @Test
  void ofFilesWithNoKnownSizeOnlyImmutableOnesWithUniqueNamesAreKept() {
    String name = "deletion_vector_0b5e1c3a-1111-4222-8333-0123456789ab.bin";
    String unique = add(name, 100).path();
    String plain = add("0b5e1c3a-1111-4222-8333-0123456789ab/m0.avro", 100).path();
    byte[] bytes = store.objects().get(name);
    for (int requests : new int[] {2, 0}) {
      Context context = new Context(settings);
      Storage storage = new RemoteStorage(store, context);
      assertThat(storage.readImmutable(unique, range(90, 20)))
          .isEqualTo(Arrays.copyOfRange(bytes, 90, 100));
      assertThat(storage.readImmutable(unique, null)).isEqualTo(bytes);
      assertThat(context.io().requests()).isEqualTo(requests);
      storage.readImmutable(plain, null);
      storage.readAll(unique);
      assertThat(context.io().requests()).isEqualTo(requests + 2);
    }
    assertThatThrownBy(() -> storage(store.as("eve")).readImmutable(unique, null))
        .hasMessageContaining("denied");
    storage(store).delete(unique);
    assertThat(storage(store).readImmutable(unique, null)).isNull();
  }

  @Test
  void damageToAnyFileCostsOnlyTime() throws IOException {
    FileInfo file = logged(add("a", 300 * KB));
    read(store, file);
    Random random = new Random(1);
    for (int round = 0; round < 100; round++) {
      List<Path> files = files();
      Path victim = files.get(random.nextInt(files.size()));
      byte[] bytes = Files.readAllBytes(victim);
      if (bytes.length == 0 || round % 3 == 0) {
        Files.delete(victim);
      } else if (round % 3 == 1) {
        Files.write(victim, Arrays.copyOf(bytes, random.nextInt(bytes.length)));
      } else {
        bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
        Files.write(victim, bytes);
      }
      read(store, file);
      assertTraffic(read(store, file), 0, 0, 300 * KB);
    }
  }

  @Test
  void intactBytesInTheWrongPlaceAreNotServed() throws IOException {
    FileInfo file = add("a", MB);
    read(store, file, range(0, KB), range(500 * KB, KB));
    List<Path> extents =
        files().stream().filter(path -> path.toString().endsWith(".1024")).toList();
    Files.write(extents.get(0), Files.readAllBytes(extents.get(1)));
    assertTraffic(read(store, file, range(0, KB), range(500 * KB, KB)), 1, KB, KB);
  }

  @Test
  void theDirectoryMayVanishInMidStatement() throws IOException {
    FileInfo file = add("a", MB);
    read(store, file, range(0, 500 * KB));
    try (InputFile input = storage(store).open(file)) {
      input.read(0, KB);
      PathUtils.deleteDirectory(directory);
      assertThat(input.read(0, MB)).isEqualTo(store.objects().get("a"));
    }
    read(store, file);
    assertTraffic(read(store, file), 0, 0, MB);
  }

  @Test
  void aDirectoryThatCannotBeMadeGivesAWarning() throws IOException {
    Files.writeString(directory, "a file");
    assertUnused("is not a directory");
    settings = settings.with("cache_directory", "s3://bucket/cache");
    assertUnused("URL");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void filesArePrivateAndADirectoryOpenToOthersIsNotTrusted() throws IOException {
    read(store, add("a", KB));
    try (Stream<Path> all = Files.walk(directory)) {
      for (Path path : all.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
            .isEqualTo(Files.isDirectory(path) ? "rwx------" : "rw-------");
      }
    }
    for (Path open : List.of(directory, folder)) {
      Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwx---"));
      assertUnused("other users can write");
      Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwx------"));
    }
    Files.createSymbolicLink(folder, Files.move(folder, directory.resolve("moved")));
    assertUnused("a link");
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void noLinkIsFollowed(@TempDir Path outside) throws IOException {
    Path own = Files.writeString(outside.resolve("own"), "mine");
    Files.setLastModifiedTime(own, FileTime.fromMillis(0));
    FileInfo file = add("a", KB);
    for (int depth = 3; depth > 0; depth--) {
      read(store, file);
      int wanted = folder.getNameCount() + depth;
      try (Stream<Path> all = Files.walk(folder)) {
        for (Path path : all.filter(each -> each.getNameCount() == wanted).toList()) {
          Path target = Files.isDirectory(path, NOFOLLOW_LINKS) ? outside : own;
          PathUtils.delete(path);
          Files.createSymbolicLink(path, target);
        }
      }
      assertTraffic(read(store, file), 1, KB, 0);
      DiskTier.clear(new Context(settings));
      assertThat(outside.toFile().list()).containsExactly("own");
      assertThat(own).hasContent("mine");
    }
  }

  @Test
  void aHugeScanKeepsItsStartAndLeavesWhatIsInUse() throws IOException {
    settings = settings.with("cache_directory_size", "4MB");
    FileInfo inUse = add("in use", MB);
    List<FileInfo> huge = IntStream.range(0, 60).mapToObj(i -> add("h" + i, 250 * KB)).toList();
    read(store, inUse);
    scan(huge);
    assertThat(bytesOnDisk()).isBetween(3L * MB, 4L * MB);
    assertTraffic(read(store, inUse), 0, 0, MB);
    assertThat(scan(huge).bytesFromCache()).isGreaterThan(2L * MB);
    assertTraffic(read(store, inUse), 0, 0, MB);
  }

  @Test
  void theLeastRecentlyUsedGoesFirst() throws IOException {
    settings = settings.with("cache_directory_size", "4MB");
    FileInfo hot = add("hot", 250 * KB);
    List<FileInfo> others = IntStream.range(0, 40).mapToObj(i -> add("f" + i, 250 * KB)).toList();
    read(store, hot);
    for (FileInfo file : others) {
      read(store, file);
      assertTraffic(read(store, hot), 0, 0, 250 * KB);
      assertThat(bytesOnDisk()).isLessThanOrEqualTo(4L * MB);
    }
    assertThat(scan(others.subList(30, 40)).requests()).isZero();

    age(Duration.ofHours(2));
    assertThat(scan(others.subList(0, 14)).requests()).isEqualTo(14);
    assertThat(scan(others.subList(0, 14)).requests()).isZero();
  }

  @Test
  void whatAKilledProcessWasWritingIsRemoved() throws IOException {
    read(store, add("a", KB));
    Path abandoned = Files.write(folder.resolve("incoming/old"), new byte[KB]);
    age(Duration.ofHours(1));
    Path underWay = Files.write(folder.resolve("incoming/new"), new byte[KB]);
    read(store, add("b", KB));
    assertThat(abandoned).doesNotExist();
    assertThat(underWay).exists();
  }

  @Test
  void runtimesShareADirectoryAndItsBound() throws IOException {
    settings = settings.with("cache_directory_size", "2MB");
    List<FileInfo> files = IntStream.range(0, 8).mapToObj(i -> logged(add("f" + i, MB))).toList();
    List<CompletableFuture<Long>> served = new ArrayList<>();
    for (int seed = 0; seed < 3; seed++) {
      Random random = new Random(seed);
      served.add(
          CompletableFuture.supplyAsync(
              () -> readAtRandom(files, random), task -> new Thread(task).start()));
    }
    assertThat(served.stream().mapToLong(CompletableFuture::join).sum()).isPositive();
    assertThat(bytesOnDisk()).isLessThanOrEqualTo(2L * MB);
  }

  private long readAtRandom(List<FileInfo> files, Random random) {
    long served = 0;
    try (SkipstoneRuntime runtime = SkipstoneRuntime.builder().build()) {
      for (int i = 0; i < 80; i++) {
        Context context = new Context(settings, runtime);
        check(
            new RemoteStorage(store, context),
            store,
            files.get(random.nextInt(files.size())),
            range(random.nextInt(700 * KB), 1 + random.nextInt(300 * KB)));
        served += context.io().bytesFromCache();
      }
    }
    return served;
  }

  @Test
  void readsFormatVersion1() throws IOException {
    try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("cache-v1.zip"))) {
      read(store, add("makes the private folder", 1));
      for (ZipEntry file = zip.getNextEntry(); file != null; file = zip.getNextEntry()) {
        Path path = directory.resolve(file.getName());
        Files.createDirectories(path.getParent());
        Files.write(path, zip.readAllBytes());
      }
    }
    byte[] bytes = new byte[MB];
    IntStream.range(0, MB).forEach(i -> bytes[i] = (byte) (i % 251));
    FileInfo file = logged(store.add("frozen", bytes));
    assertTraffic(read(store, file, range(1000, 70_000), range(MB - 8, 8)), 0, 0, 70_008);
  }

  private FileInfo add(String name, int size) {
    byte[] bytes = new byte[size];
    new Random(name.hashCode()).nextBytes(bytes);
    return store.add(name, bytes);
  }

  private static FileInfo logged(FileInfo file) {
    return new FileInfo(file.path(), file.size(), file.modified(), "");
  }

  private static ByteRange range(long offset, long length) {
    return new ByteRange(offset, length);
  }

  private Storage storage(MemoryStore from) {
    return new RemoteStorage(from, new Context(settings));
  }

  /** One statement that reads the ranges, or else the whole file. */
  private IoCounters read(MemoryStore from, FileInfo file, ByteRange... ranges) {
    Context context = new Context(settings);
    check(new RemoteStorage(from, context), from, file, ranges);
    return context.io();
  }

  private IoCounters scan(List<FileInfo> files) {
    Context context = new Context(settings);
    Storage storage = new RemoteStorage(store, context);
    files.forEach(file -> check(storage, store, file));
    return context.io();
  }

  private static void check(Storage storage, MemoryStore from, FileInfo file, ByteRange... ranges) {
    List<ByteRange> wanted = ranges.length == 0 ? List.of(range(0, file.size())) : List.of(ranges);
    byte[] stored = from.objects().get(file.name());
    try (InputFile input = storage.open(file)) {
      input.prefetch(wanted);
      for (ByteRange range : wanted) {
        byte[] bytes = input.read(range.offset(), (int) range.length());
        assertThat(
                Arrays.mismatch(
                    bytes, 0, bytes.length, stored, (int) range.offset(), (int) range.end()))
            .isEqualTo(-1);
      }
    }
  }

  private static void assertTraffic(IoCounters io, long requests, long fetched, long fromDisk) {
    assertThat(List.of(io.requests(), io.bytesRead(), io.bytesFromCache()))
        .as("requests, bytes fetched and bytes from disk")
        .containsExactly(requests, fetched, fromDisk);
  }

  private void assertUnused(String reason) {
    Context context = new Context(settings);
    for (int i = 0; i < 2; i++) {
      check(new RemoteStorage(store, context), store, add("a", KB));
    }
    assertTraffic(context.io(), 2, 2 * KB, 0);
    assertThat(context.warnings()).singleElement().asString().contains("cache_directory", reason);
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private long bytesOnDisk() throws IOException {
    return files().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private void age(Duration by) throws IOException {
    for (Path file : files()) {
      Instant used = Files.getLastModifiedTime(file).toInstant();
      Files.setLastModifiedTime(file, FileTime.from(used.minus(by)));
    }
  }
}
