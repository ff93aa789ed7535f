package dev.skipstone.io.remote;

import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.storage.ByteRange;
import dev.skipstone.io.storage.FileInfo;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A service that gives its objects to some credentials, as seen with one of them or another. */
record MemoryStore(
    String service, String credentials, Set<String> readers, Map<String, byte[]> objects)
    implements ObjectStore {
  MemoryStore as(String other) {
    return new MemoryStore(service, other, readers, objects);
  }

  /** Stores an object, and describes it as a listing would. */
  FileInfo add(String name, byte[] bytes) {
    objects.put(name, bytes);
    return new FileInfo("mem://bucket/" + name, bytes.length, 1000, versionOf(bytes));
  }

  private static String versionOf(byte[] bytes) {
    return Integer.toHexString(Arrays.hashCode(bytes));
  }

  @Override
  public @Nullable Body get(ObjectPath path, @Nullable ByteRange range, String version) {
    if (!readers.contains(credentials)) {
      throw ErrorCode.ACCESS_DENIED.error("Cannot read %s: access is denied.", path);
    }
    byte[] bytes = objects.get(path.key());
    if (bytes == null) {
      return null;
    }
    if (!version.isEmpty() && !version.equals(versionOf(bytes))) {
      throw path.changed();
    }
    int from = range == null ? 0 : (int) range.offset();
    return new Body(
        new ByteArrayInputStream(bytes, from, bytes.length),
        bytes.length,
        versionOf(bytes),
        () -> {});
  }

  @Override
  public void delete(ObjectPath path) {
    objects.remove(path.key());
  }

  @Override
  public Object identity() {
    return credentials;
  }

  @Override
  public boolean isKnownToHonourConditions() {
    return true;
  }

  @Override
  public Stored head(ObjectPath path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Page list(ObjectPath directory, String after, boolean recursive, @Nullable String token) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String put(Target target, byte[] bytes, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Upload startUpload(Target target) {
    throw new UnsupportedOperationException();
  }
}
