package dev.skipstone.planner.index.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.skipstone.io.storage.FileInfo;

/** A data file's identity: a digest of its path within the table, size, time and version tag. */
public record FileKey(long high, long low) {
  public static FileKey of(String tableRoot, FileInfo file) {
    String path =
        file.path().startsWith(tableRoot + "/")
            ? file.path().substring(tableRoot.length())
            : file.path();
    String identity = path + '\0' + file.size() + '\0' + file.modified() + '\0' + file.version();
    HashValue128 digest = Hashing.xxh3_128().hashBytesTo128Bits(identity.getBytes(UTF_8));
    return new FileKey(digest.getMostSignificantBits(), digest.getLeastSignificantBits());
  }
}
