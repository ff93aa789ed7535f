package dev.skipstone.planner.delta;

import dev.skipstone.io.Context;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import io.delta.kernel.exceptions.KernelEngineException;
import io.delta.kernel.exceptions.KernelException;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.internal.snapshot.LogSegment;
import io.delta.kernel.internal.snapshot.SnapshotManager;
import io.delta.kernel.utils.FileStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files of one table's log, as one statement sees them. */
final class DeltaLog {
  private static final int VERSION_DIGITS = 20;
  private static final String COMMIT_SUFFIX = ".json";

  /** More new commits than this are listed rather than probed one by one. */
  private static final int MAX_PROBES = 8;

  private final String root;
  private final String folder;
  private final Context context;
  private final @Nullable RatifiedCommits catalog;

  /**
   * The files that make up one version.
   *
   * @param commits those after the checkpoint in order, or compacted logs that stand for them
   * @param last the commit file of the version itself
   */
  record Segment(List<FileInfo> checkpoint, List<FileInfo> commits, FileInfo last) {}

  DeltaLog(String location, Context context) {
    this(location, null, context);
  }

  /** Of a catalog-managed table, only the commits that its {@code catalog} has ratified count. */
  DeltaLog(String location, @Nullable RatifiedCommits catalog, Context context) {
    this.catalog = catalog;
    this.root = context.storage().normalize(location);
    this.folder = root + "/_delta_log";
    this.context = context;
  }

  static String commitName(long version) {
    String digits = Long.toString(version);
    return "0".repeat(VERSION_DIGITS - digits.length()) + digits + COMMIT_SUFFIX;
  }

  static long versionOf(FileInfo commit) {
    return Long.parseLong(commit.name().substring(0, VERSION_DIGITS));
  }

  String root() {
    return root;
  }

  String folder() {
    return folder;
  }

  Context context() {
    return context;
  }

  @Nullable RatifiedCommits catalog() {
    return catalog;
  }

  boolean exists() {
    return commit(0) != null
        || context.storage().find(folder + "/_last_checkpoint") != null
        || !commitsFrom(0).isEmpty();
  }

  @Nullable FileInfo commit(long version) {
    if (catalog != null && version > catalog.published()) {
      return version > catalog.latest() ? null : catalog.stagedCommit(version, folder);
    }
    return context.storage().find(folder + "/" + commitName(version));
  }

  /** The commit files that remain, from a version on. */
  List<FileInfo> commitsFrom(long version) {
    List<FileInfo> commits = new ArrayList<>();
    for (FileInfo file : context.storage().list(folder, commitName(version))) {
      String name = file.name();
      if (name.length() == VERSION_DIGITS + COMMIT_SUFFIX.length()
          && name.endsWith(COMMIT_SUFFIX)
          && name.startsWith("00")
          && name.chars().limit(VERSION_DIGITS).allMatch(digit -> digit >= '0' && digit <= '9')) {
        commits.add(file);
      }
    }
    if (catalog != null) {
      commits.removeIf(commit -> versionOf(commit) > catalog.published());
      for (long next = Math.max(version, catalog.published() + 1);
          next <= catalog.latest();
          next++) {
        commits.add(catalog.stagedCommit(next, folder));
      }
    }
    return commits;
  }

  /** All commit files that remain: at least one. */
  List<FileInfo> commits() {
    List<FileInfo> commits = commitsFrom(0);
    if (commits.isEmpty()) {
      throw notATable();
    }
    return commits;
  }

  /** The commits that follow a known one without a gap; null if the log no longer continues it. */
  @Nullable List<FileInfo> commitsAfter(FileInfo known) {
    long version = versionOf(known);
    if (!context.storage().isRemote(folder)) {
      List<FileInfo> probed = new ArrayList<>();
      while (probed.size() < MAX_PROBES) {
        FileInfo next = commit(version + probed.size() + 1);
        if (next == null) {
          // A commit beyond the gap means that one is lost, or that two have just come.
          // The known one is checked last: clean-up deletes the oldest first, so it has not hidden
          // a newer commit.
          return commit(version + probed.size() + 2) == null
                  && known.equals(context.storage().find(known.path()))
              ? probed
              : null;
        }
        probed.add(next);
      }
    }
    // One listing answers both questions.
    List<FileInfo> listed =
        context.storage().isRemote(folder)
            ? context.expect(
                known, List.of(known), asking -> new DeltaLog(root, asking).commitsFrom(version))
            : commitsFrom(version);
    boolean continues =
        !listed.isEmpty()
            && listed.get(0).equals(known)
            && versionOf(listed.get(listed.size() - 1)) == version + listed.size() - 1;
    return continues ? listed.subList(1, listed.size()) : null;
  }

  /** Has Kernel choose the checkpoint and commits of a version, or of the latest. */
  Segment segment(Optional<Long> version) {
    StorageEngine engine = new StorageEngine(context);
    LogSegment segment;
    try {
      segment = new SnapshotManager(new Path(root)).getLogSegmentForVersion(engine, version);
    } catch (TableNotFoundException e) {
      throw notATable().causedBy(e);
    } catch (KernelException
        | KernelEngineException
        | IllegalArgumentException
        | IllegalStateException e) {
      if (e.getCause() instanceof SkipstoneException known) {
        throw known;
      }
      throw ErrorCode.CORRUPT_FILE
          .error(
              "Cannot rebuild %s of the Delta table %s from its log (%s).%s Restore the missing log files, or query another version.",
              version.map(number -> "version " + number).orElse("the latest version"),
              root,
              String.valueOf(e.getMessage())
                  .replaceFirst("^.*path '.*': |^" + Pattern.quote(root) + ": ", "")
                  .replaceFirst("(?s)(?<=.{200}).+", "…"),
              lastMissing(version.orElse(Long.MAX_VALUE)))
          .causedBy(e);
    }

    List<FileInfo> checkpoint = new ArrayList<>();
    List<FileInfo> commits = new ArrayList<>();
    Set<FileStatus> parts = new HashSet<>(segment.getCheckpoints());
    for (FileStatus file : segment.allFilesWithCompactionsReversed()) {
      (parts.contains(file) ? checkpoint : commits).add(engine.infoOf(file));
    }
    Collections.reverse(checkpoint);
    Collections.reverse(commits);
    return new Segment(checkpoint, commits, engine.infoOf(segment.getDeltaFileAtEndVersion()));
  }

  /** A sentence that names an empty checkpoint, or the newest commit missing below a version. */
  private String lastMissing(long version) {
    for (FileInfo file : context.storage().list(folder, "")) {
      if (file.size() == 0 && file.name().contains(".checkpoint.")) {
        return " The checkpoint " + file.path() + " is empty.";
      }
    }
    long missing = -1;
    long expected = 0;
    for (FileInfo commit : commitsFrom(0)) {
      long found = versionOf(commit);
      missing = found > expected && found <= version ? found - 1 : missing;
      expected = found + 1;
    }
    return missing < 0
        ? ""
        : " It has neither "
            + folder
            + "/"
            + commitName(missing)
            + " nor a whole checkpoint after it, such as "
            + commitName(missing + 1).replace(COMMIT_SUFFIX, ".checkpoint*")
            + ".";
  }

  SkipstoneException noSuchVersion(long version) {
    List<FileInfo> commits = commits();
    return ErrorCode.NOT_FOUND.error(
        "The Delta table %s has no version %d: its log holds versions %d to %d. DESCRIBE HISTORY lists them.",
        root, version, versionOf(commits.get(0)), versionOf(commits.get(commits.size() - 1)));
  }

  private SkipstoneException notATable() {
    Storage storage = context.storage();
    if (storage.find(root) != null) {
      return ErrorCode.INVALID_ARGUMENT.error(
          "%s is a file, not a Delta table. Name the folder that holds _delta_log, or use read_parquet.",
          root);
    }
    if (!storage.list(root, "").isEmpty()) {
      return ErrorCode.NOT_FOUND.error(
          "%s is not a Delta table: it has no commits in _delta_log. Name the table's root folder, or use read_parquet for plain files.",
          root);
    }
    return ErrorCode.NOT_FOUND.error(
        "There is no Delta table at %s: the path does not exist, or has no _delta_log. Check its spelling.",
        root);
  }
}
