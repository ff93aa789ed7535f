package dev.skipstone.io.storage;

import dev.skipstone.io.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Files on the heap, for made-up data that must leave no trace. Paths start with a slash. */
public final class MemoryStorage implements Storage {
  private final NavigableMap<String, MemoryFile> files = new ConcurrentSkipListMap<>();
  private final AtomicLong versions = new AtomicLong();

  @Override
  public String normalize(String path) {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  @Override
  public boolean isRemote(String path) {
    return false;
  }

  @Override
  public Object cacheScope(String path) {
    return this;
  }

  @Override
  public @Nullable FileInfo find(String path) {
    MemoryFile file = files.get(path);
    return file == null ? null : file.info;
  }

  @Override
  public List<FileInfo> list(String directory, String from) {
    int depth = normalize(directory).length();
    return walk(directory).stream()
        .filter(file -> file.path().lastIndexOf('/') == depth && file.name().compareTo(from) >= 0)
        .toList();
  }

  @Override
  public List<FileInfo> walk(String directory) {
    String folder = normalize(directory);
    return files.subMap(folder + '/', folder + (char) ('/' + 1)).values().stream()
        .map(MemoryFile::info)
        .toList();
  }

  @Override
  public InputFile open(FileInfo file) {
    MemoryFile found = files.get(file.path());
    if (found == null) {
      throw ErrorCode.NOT_FOUND.error("There is no file at %s in memory.", file.path());
    }
    return found;
  }

  @Override
  public byte @Nullable [] readAll(String path) {
    MemoryFile file = files.get(path);
    return file == null ? null : file.bytes.clone();
  }

  @Override
  public OutputFile create(String path, boolean overwrite) {
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    return new OutputFile() {
      @Override
      public long position() {
        return written.size();
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        written.write(bytes, offset, length);
      }

      @Override
      public FileInfo commit() {
        FileInfo info = new FileInfo(path, written.size(), versions.incrementAndGet(), "");
        MemoryFile file = new MemoryFile(info, written.toByteArray());
        if (overwrite) {
          files.put(path, file);
        } else if (files.putIfAbsent(path, file) != null) {
          throw ErrorCode.ALREADY_EXISTS.error("There is a file at %s in memory.", path);
        }
        return info;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void delete(String path) {
    files.remove(path);
  }

  private static final class MemoryFile implements InputFile {
    private final FileInfo info;
    private final byte[] bytes;

    MemoryFile(FileInfo info, byte[] bytes) {
      this.info = info;
      this.bytes = bytes;
    }

    @Override
    public FileInfo info() {
      return info;
    }

    @Override
    public void read(long offset, ByteBuffer into) {
      if (offset + into.remaining() > bytes.length) {
        throw info.changed();
      }
      into.put(bytes, (int) offset, into.remaining());
    }

    @Override
    public void close() {}
  }
}
