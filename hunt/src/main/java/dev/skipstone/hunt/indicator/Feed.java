package dev.skipstone.hunt.indicator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipstone.core.memory.Cacheable;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Bytes;
import dev.skipstone.core.value.ValueText;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.function.search.Indicator;
import dev.skipstone.io.ErrorCode;
import dev.skipstone.io.SkipstoneException;
import dev.skipstone.io.format.FileStreams;
import dev.skipstone.io.storage.FileInfo;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.DataType;
import dev.skipstone.planner.directory.FileListing;
import dev.skipstone.text.TextPart;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The indicators of some files.
 *
 * @param indicators refanged, each once
 * @param problems what is not looked for, by line
 */
public record Feed(List<Bytes> indicators, List<Problem> problems) implements Cacheable {
  private static final int MOST_CHARACTERS =
      (int) Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);
  private static final Pattern JSON = Pattern.compile("\\s*+(\\{|\\[\\s*+[\"{\\]])");

  /** A line, as {@code file:number}, and what is wrong with it. */
  public record Problem(String place, String reason) {
    @Override
    public String toString() {
      return place + ": " + reason;
    }
  }

  /** Takes what a file says on each line. */
  static final class Builder {
    private final String file;
    private final Map<String, Bytes> indicators = new LinkedHashMap<>();
    private final SortedMap<Long, Set<String>> problems = new TreeMap<>();

    private Builder(String file) {
      this.file = file;
    }

    void add(String text, long line) {
      add(Indicator.parse(text), text, line);
    }

    void add(@Nullable Indicator indicator, String text, long line) {
      if (indicator != null) {
        indicators.putIfAbsent(Indicator.fold(indicator.value()), Bytes.of(indicator.value()));
      } else {
        refuse(line, text, "is no address, network, domain, URL, mail address or hash");
      }
    }

    boolean has(String text) {
      Indicator indicator = Indicator.parse(text);
      return indicator != null && indicators.containsKey(Indicator.fold(indicator.value()));
    }

    void refuse(long line, String reason) {
      problems.computeIfAbsent(line, key -> new LinkedHashSet<>()).add(reason);
    }

    /** The reason goes on from the text, as in "is revoked". */
    void refuse(long line, String text, String reason) {
      refuse(line, "'" + ValueText.abbreviate(text) + "' " + reason + ".");
    }

    SkipstoneException failure(long line, String reason) {
      return ErrorCode.INVALID_VALUE.error(
          "Cannot read the indicators in %s, at line %d: %s. Check that the file is whole.",
          file, line, reason);
    }

    private Feed build() {
      List<Problem> lines =
          problems.entrySet().stream()
              .flatMap(
                  each ->
                      each.getValue().stream()
                          .map(reason -> new Problem(file + ":" + each.getKey(), reason)))
              .toList();
      if (indicators.isEmpty()) {
        throw ErrorCode.INVALID_VALUE.error(
            "There is no indicator in %s. Give a list with one to a line, CSV, STIX 2.1 or MISP JSON.%s",
            file, lines.isEmpty() ? "" : " " + lines.get(0));
      }
      return new Feed(List.copyOf(indicators.values()), lines);
    }
  }

  /** Of files, folders and globs. */
  public static Feed load(List<String> paths, Context context) {
    List<FileInfo> files =
        paths.stream()
            .flatMap(path -> FileListing.of(path, Storage.of(context)).files().stream())
            .distinct()
            .toList();
    List<Feed> feeds =
        files.stream()
            .map(
                file ->
                    Storage.cached(
                        context,
                        file.path(),
                        List.of(Feed.class, file),
                        Feed.class,
                        () -> read(file, context)))
            .toList();
    return feeds.size() == 1 ? feeds.get(0) : union(feeds);
  }

  private static Feed union(List<Feed> feeds) {
    Map<String, Bytes> indicators = new LinkedHashMap<>();
    for (Feed feed : feeds) {
      feed.indicators.forEach(
          value -> indicators.putIfAbsent(Indicator.fold(value.toString()), value));
    }
    return new Feed(
        List.copyOf(indicators.values()),
        feeds.stream().flatMap(feed -> feed.problems.stream()).toList());
  }

  private static Feed read(FileInfo file, Context context) {
    StringBuilder text = new StringBuilder();
    try (TextPart part = TextPart.whole(file, context);
        BufferedReader lines = part.text(UTF_8)) {
      char[] block = new char[1 << 16];
      for (int count; (count = lines.read(block)) >= 0; part.startRow()) {
        if (text.append(block, 0, count).length() > MOST_CHARACTERS) {
          throw ErrorCode.LIMIT_EXCEEDED.error(
              "Cannot read the indicators in %s: it has over %d MB of text. Split it, or raise the JVM's -Xmx.",
              file.path(), MOST_CHARACTERS >> 20);
        }
      }
    } catch (CharacterCodingException e) {
      throw ErrorCode.INVALID_VALUE
          .error(
              "Cannot read the indicators in %s: it is not text in UTF-8. Save it as that, or unpack it if it is an archive.",
              file.path())
          .causedBy(e);
    } catch (IOException e) {
      throw FileStreams.failure(file, e);
    }
    Builder feed = new Builder(file.path());
    if (JSON.matcher(text).lookingAt()) {
      JsonFeed.read(text.toString(), feed);
    } else {
      TextFeed.read(text.toString(), feed);
    }
    return feed.build();
  }

  /** As the argument of {@code has_indicator}. */
  Expr.Literal literal() {
    return new Expr.Literal(indicators, new DataType.ListOf(DataType.Primitive.VARCHAR));
  }

  @Override
  public long retainedBytes() {
    return 400L * indicators.size() + 200L * problems.size();
  }
}
