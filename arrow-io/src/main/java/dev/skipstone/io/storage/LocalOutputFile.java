package dev.skipstone.io.storage;

import static java.util.Objects.requireNonNull;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/** Writes under a hidden name beside the target, which it takes on commit. */
final class LocalOutputFile extends OutputFile {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path target;
  private final Path hidden;
  private final boolean overwrite;
  private final FileChannel channel;
  private final OutputStream out;
  private long position;

  LocalOutputFile(Path target, boolean overwrite) {
    this.target = target;
    this.overwrite = overwrite;
    this.hidden = target.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      if (hidden.getParent() != null && !Files.isDirectory(hidden.getParent())) {
        Files.createDirectories(hidden.getParent());
      }
      channel =
          FileChannel.open(
              hidden,
              Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
              accessOf(target));
    } catch (IOException e) {
      throw failure(e);
    }
    out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
  }

  /**
   * A new file gets no wider permissions than the one that it replaces, and never replaces a
   * device.
   */
  private static FileAttribute<?>[] accessOf(Path target) throws IOException {
    if (!Files.exists(target)) {
      return new FileAttribute<?>[0];
    }
    if (!Files.isRegularFile(target)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot write %s: it is a directory, device or pipe. Name a file.", target);
    }
    PosixFileAttributeView view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    return view == null
        ? new FileAttribute<?>[0]
        : new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(view.readAttributes().permissions())
        };
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      // Smaller parts go through the buffer. The channel's stream keeps any array that it is given.
      for (int done = 0; done < length; done += BUFFER_BYTES / 2) {
        out.write(bytes, offset + done, Math.min(BUFFER_BYTES / 2, length - done));
      }
      position += length;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void write(ByteBuffer bytes) {
    if (!bytes.isDirect() || bytes.remaining() < BUFFER_BYTES) {
      super.write(bytes);
      return;
    }
    try {
      out.flush();
      while (bytes.hasRemaining()) {
        position += channel.write(bytes);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public FileInfo commit() {
    try {
      out.flush();
      channel.force(false); // A log must never name a file that a power cut could empty.
      channel.close();
      if (overwrite) {
        Files.move(hidden, target, StandardCopyOption.ATOMIC_MOVE);
      } else {
        Files.createLink(target, hidden); // Unlike a rename, this fails if the target exists.
        Files.deleteIfExists(hidden); // Before it is described, as this moves the change time.
      }
      return requireNonNull(LocalStorage.describe(target));
    } catch (IOException e) {
      throw failure(e);
    } finally {
      close();
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
      Files.deleteIfExists(hidden);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private SkipstoneException failure(IOException cause) {
    return LocalStorage.failure("write", target, cause);
  }
}
