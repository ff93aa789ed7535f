package dev.skipstone.expr.function.library.text;

import dev.skipstone.expr.function.Declarations;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The parts of file paths, with either slash. */
public final class PathFunctions {

  private PathFunctions() {}

  public static void declare(Declarations in) {
    if (in.declares(
        "parse_filename",
        "The last part of a path with either slash, perhaps without its extension.",
        "parse_filename('C:\\Windows\\cmd.exe', true)")) {
      in.add("VARCHAR, BOOLEAN? -> VARCHAR")
          .values(
              row -> {
                String name = row.text(0).substring(lastSlash(row.text(0)) + 1);
                return row.has(1) && row.integer(1) == 1 && name.contains(".")
                    ? name.substring(0, name.lastIndexOf('.'))
                    : name;
              });
    }
    if (in.declares(
        "parse_dirpath", "A path without its last part.", "parse_dirpath('/var/log/auth.log')")) {
      in.add("VARCHAR -> VARCHAR")
          .values(
              row ->
                  row.text(0)
                      .substring(
                          0,
                          row.length(0) == 1 && lastSlash(row.text(0)) == 0
                              ? 1
                              : Math.max(0, lastSlash(row.text(0)))));
    }
    if (in.declares(
        "parse_dirname", "The first directory of a path.", "parse_dirname('var/log/auth.log')")) {
      in.add("VARCHAR -> VARCHAR")
          .values(row -> lastSlash(row.text(0)) < 0 ? "" : parts(row.textToSplit(0)).get(0));
    }
    if (in.declares("parse_path", "The parts of a path.", "parse_path('/var/log/auth.log')")) {
      in.add("VARCHAR -> VARCHAR[]").values(row -> parts(row.textToSplit(0)));
    }
  }

  private static int lastSlash(String path) {
    return Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\'));
  }

  private static List<String> parts(String path) {
    Stream<String> root =
        path.startsWith("/") || path.startsWith("\\")
            ? Stream.of(path.substring(0, 1))
            : Stream.empty();
    return Stream.concat(
            root,
            Arrays.stream(path.replace('\\', '/').split("/", -1)).filter(part -> !part.isEmpty()))
        .toList();
  }
}
