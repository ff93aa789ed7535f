package dev.skipstone.io.disk;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.io.settings.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One statement's use of {@code cache_directory}. Thread-safe. A failure of the disk is never
 * thrown: a read misses, and a write is left out.
 *
 * <pre>
 * skipstone-cache-v1/   1 is the format's version
 *   salt                random bytes, for the digests of credentials
 *   size                the {@link Ledger}
 *   incoming/           files that are being written, and will be renamed into place
 *   objects/NAME/       a {@link CacheEntry}, named by a digest of the service and the path
 * </pre>
 */
public final class CacheDirectory {
  /** The name of our folder, up to the format's version. */
  public static final String FOLDER_PREFIX = "skipstone-cache-v";

  private static final int FORMAT_VERSION = 1;
  private static final int SALT_BYTES = 32;

  private final Path folder;
  private final Path incoming;
  private final Path objects;
  private final long bound;
  private final Instant started;
  private final byte[] salt;

  /** Guarded by the ledger's lock. */
  private boolean isPrepared;

  private volatile boolean hasNoRoom;

  private CacheDirectory(Path folder, Context context) throws IOException {
    this.folder = folder;
    this.incoming = folder.resolve("incoming");
    this.objects = folder.resolve("objects");
    this.bound = context.settings().get(Settings.CACHE_DIRECTORY_SIZE);
    this.started = context.started();
    this.salt = salt(folder);
    PrivateFiles.createFolder(objects);
  }

  /** Null if the setting is off, and with a warning if the directory cannot be used or trusted. */
  public static @Nullable CacheDirectory open(Context context) {
    String directory = context.settings().get(Settings.CACHE_DIRECTORY);
    if (directory.isEmpty()) {
      return null;
    }
    try {
      if (directory.contains("://")) {
        throw new IOException("it is a URL");
      }
      return new CacheDirectory(
          PrivateFiles.claim(pathOf(directory), FOLDER_PREFIX + FORMAT_VERSION), context);
    } catch (IOException | InvalidPathException e) {
      context.warn(
          CacheDirectory.class,
          () ->
              "The cache_directory is not used: %s. Name a local directory that only you can write to."
                  .formatted(reason(e)));
      return null;
    }
  }

  /** What is held of an object, in whichever version; null if nothing is. */
  public @Nullable CacheEntry find(String service, String path) {
    return CacheEntry.load(this, objects.resolve(Digests.of(service, path)));
  }

  /** The entry for a version of an object, which replaces any other; null if there is no room. */
  public @Nullable CacheEntry add(String service, String path, long size, String version) {
    return hasNoRoom
        ? null
        : CacheEntry.create(this, objects.resolve(Digests.of(service, path)), path, size, version);
  }

  /** The entries of all services and credentials. */
  public List<CacheEntry> entries() {
    return filesIn(objects).stream()
        .map(entry -> CacheEntry.load(this, entry))
        .filter(Objects::nonNull)
        .toList();
  }

  public void clear() {
    filesIn(objects).forEach(PrivateFiles::remove);
    filesIn(incoming).forEach(PrivateFiles::remove);
  }

  private static List<Path> filesIn(Path parent) {
    try {
      return PrivateFiles.list(parent);
    } catch (IOException e) {
      return List.of();
    }
  }

  String saltedDigest(String... parts) {
    return Digests.salted(salt, parts);
  }

  /**
   * Adds a file to an entry's folder, whole or not at all. {@code extraBytes} are for the folder.
   */
  boolean publish(Path file, byte[] content, long extraBytes) {
    if (hasNoRoom) {
      return false;
    }
    Path draft = incoming.resolve(UUID.randomUUID().toString());
    try {
      try (FileChannel channel = reserve(draft, Blocks.storedLength(content.length), extraBytes)) {
        if (channel == null) {
          return false;
        }
        Blocks.write(channel, file, content);
      }
      PrivateFiles.touch(draft);
      PrivateFiles.createFolder(Objects.requireNonNull(file.getParent()));
      Files.move(draft, file, ATOMIC_MOVE);
      return true;
    } catch (IOException e) {
      // An entry that another process has just removed says nothing of the next write.
      if (!(e instanceof NoSuchFileException)) {
        hasNoRoom = true;
      }
      PrivateFiles.remove(draft);
      return false;
    }
  }

  /** Makes room for a file, and creates it at full length so that any sweep counts it. */
  private @Nullable FileChannel reserve(Path draft, long length, long extraBytes)
      throws IOException {
    long needed = Sweep.footprint(length) + extraBytes;
    if (needed > bound) {
      return null;
    }
    try (Ledger ledger = Ledger.lock(folder)) {
      if (hasNoRoom) {
        return null;
      }
      if (!isPrepared) {
        PrivateFiles.createFolder(incoming);
        Sweep.removeAbandoned(incoming);
        isPrepared = true;
      }
      long used = ledger.read();
      if (used < 0 || used > bound - needed) {
        Sweep sweep = new Sweep(incoming, objects);
        if (sweep.total() > bound - needed) {
          // A tenth is freed at once, since each sweep visits every file.
          sweep.evict(bound - Math.max(needed, bound / 10), started, bound / 2);
        }
        used = sweep.total();
      }
      hasNoRoom = used > bound - needed;
      ledger.write(hasNoRoom ? used : used + needed);
      if (hasNoRoom) {
        return null;
      }
      FileChannel channel = PrivateFiles.open(draft, CREATE_NEW, WRITE);
      try {
        channel.write(ByteBuffer.allocate(1), length - 1);
        return channel;
      } catch (IOException e) {
        channel.close();
        throw e;
      }
    }
  }

  /** With a new salt, all credentials must prove themselves again, but no entry is lost. */
  @SuppressWarnings("try") // The ledger serves only as a lock.
  private static byte[] salt(Path folder) throws IOException {
    Path name = folder.resolve("salt");
    byte[] salt = Blocks.readSmall(name);
    if (salt != null) {
      return salt;
    }
    try (Ledger unused = Ledger.lock(folder)) {
      salt = Blocks.readSmall(name);
      if (salt == null) {
        salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        PrivateFiles.remove(name);
        try (FileChannel file = PrivateFiles.open(name, CREATE_NEW, WRITE)) {
          Blocks.write(file, name, salt);
        }
      }
      return salt;
    }
  }

  /** No shell expands the tilde of {@code SET cache_directory = '~/.cache'}. */
  private static Path pathOf(String directory) {
    return (directory + "/").startsWith("~/")
        ? Path.of(System.getProperty("user.home"), directory.substring(1))
        : Path.of(directory);
  }

  private static String reason(Exception failure) {
    if (failure instanceof AccessDeniedException) {
      return "access to " + failure.getMessage() + " is denied";
    }
    if (failure instanceof FileAlreadyExistsException) {
      return failure.getMessage() + " is not a directory";
    }
    return failure instanceof NoSuchFileException
        ? failure.getMessage() + " cannot be made"
        : String.valueOf(failure.getMessage());
  }
}
