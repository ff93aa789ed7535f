package dev.skipstone.io.storage;

import static java.util.Objects.requireNonNull;

import dev.skipstone.io.SkipstoneException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes under a hidden name beside the target, which it takes on commit. */
final class LocalOutputFile extends OutputFile {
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
      channel = FileChannel.open(hidden, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw failure(e);
    }
    out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      out.write(bytes, offset, length);
      position += length;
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
        Files.createLink(target, hidden); // Unlike a rename, this fails atomically on a rival.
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
