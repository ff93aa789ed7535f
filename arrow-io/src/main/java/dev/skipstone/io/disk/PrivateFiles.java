package dev.skipstone.io.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Files that only their owner can reach. No link is followed, and any file may be removed by
 * another process at any moment.
 */
final class PrivateFiles {
  private static final Set<PosixFilePermission> FILE = PosixFilePermissions.fromString("rw-------");
  private static final Set<PosixFilePermission> FOLDER =
      PosixFilePermissions.fromString("rwx------");
  private static final int WRITABLE_BY_OTHERS = 0022;
  private static final int OPEN_TO_OTHERS = 0077;
  private static final int STICKY = 01000;

  private PrivateFiles() {}

  /** Makes or checks our folder in a directory that the user chose, which may itself be a link. */
  static Path claim(Path directory, String name) throws IOException {
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory, only(directory, FOLDER));
    }
    Path parent = directory.toRealPath();
    if (isUnix(parent)) {
      // In a sticky directory, such as /tmp, nobody can replace another user's folder.
      int mode = number(parent, "mode");
      refuseIf(number(parent, "uid") != 0 && !isOurs(parent), "another user owns", parent);
      refuseIf(
          (mode & WRITABLE_BY_OTHERS) != 0 && (mode & STICKY) == 0,
          "other users can write to",
          parent);
    }
    Path folder = parent.resolve(name);
    createUnlessTaken(folder);
    refuseIf(!isFolder(folder), "a link or file has the place of", folder);
    if (isUnix(folder)) {
      int mode = number(folder, "mode");
      refuseIf(!isOurs(folder), "another user owns", folder);
      refuseIf((mode & WRITABLE_BY_OTHERS) != 0, "other users can write to", folder);
      if ((mode & OPEN_TO_OTHERS) != 0) {
        Files.setPosixFilePermissions(folder, FOLDER);
      }
    }
    return folder;
  }

  /** Makes a folder within ours, in the place of any link or file. */
  static void createFolder(Path folder) throws IOException {
    BasicFileAttributes found = attributes(folder);
    if (found != null && found.isDirectory()) {
      return;
    }
    if (found != null) {
      Files.deleteIfExists(folder);
    }
    createUnlessTaken(folder);
  }

  static FileChannel open(Path file, OpenOption... options) throws IOException {
    Set<OpenOption> all = new HashSet<>(List.of(options));
    all.add(NOFOLLOW_LINKS);
    return FileChannel.open(file, all, only(file, FILE));
  }

  /** Null if the file is absent. */
  static @Nullable BasicFileAttributes attributes(Path file) throws IOException {
    try {
      return Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  static boolean isFolder(Path path) {
    return Files.isDirectory(path, NOFOLLOW_LINKS);
  }

  /** Empty unless {@code folder} is one. */
  static List<Path> list(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    if (isFolder(folder)) {
      try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
        listing.forEach(files::add);
      } catch (NoSuchFileException e) {
        return List.of();
      } catch (DirectoryIteratorException e) {
        throw e.getCause();
      }
    }
    return files;
  }

  /** Records a use as the time of the last change, since many disks keep no access times. */
  static void touch(Path file) {
    try {
      Files.getFileAttributeView(file, BasicFileAttributeView.class, NOFOLLOW_LINKS)
          .setTimes(FileTime.from(Instant.now()), null, null);
    } catch (IOException e) {
      // The file is gone, or the disk is read-only and nothing is evicted from it.
    }
  }

  /** Removes a file, link or folder as far as it can, and tells whether it is gone. */
  static boolean remove(Path path) {
    try {
      list(path).forEach(PrivateFiles::remove);
      Files.deleteIfExists(path);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static void createUnlessTaken(Path folder) throws IOException {
    try {
      Files.createDirectory(folder, only(folder, FOLDER));
    } catch (FileAlreadyExistsException e) {
      // An earlier run or another process has made it.
    }
  }

  private static boolean isOurs(Path path) throws IOException {
    UserPrincipal owner = Files.getOwner(path, NOFOLLOW_LINKS);
    if (owner.getName().equals(System.getProperty("user.name"))) {
      return true;
    }
    // A container's user may have no name, but owns the files that it makes.
    Path made = Files.createTempFile("skipstone", null);
    try {
      return owner.equals(Files.getOwner(made));
    } finally {
      Files.delete(made);
    }
  }

  private static void refuseIf(boolean isRefused, String reason, Path path) throws IOException {
    if (isRefused) {
      throw new IOException(reason + " " + path);
    }
  }

  private static int number(Path path, String attribute) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:" + attribute, NOFOLLOW_LINKS);
  }

  private static boolean isUnix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  private static FileAttribute<?>[] only(Path path, Set<PosixFilePermission> permissions) {
    return isUnix(path)
        ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(permissions)}
        : new FileAttribute<?>[0];
  }
}
