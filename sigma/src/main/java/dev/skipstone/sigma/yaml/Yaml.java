package dev.skipstone.sigma.yaml;

import dev.skipstone.core.text.Spelling;
import dev.skipstone.io.storage.FileInfo;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * A node of a document. No object is ever constructed from a tag, and a scalar stays the text that
 * was written, so {@code no} and {@code 010} are not turned into something else.
 */
public final class Yaml {
  public static final int MOST_BYTES = 16 << 20;
  private static final int MOST_DEPTH = 50;
  private static final int MOST_ALIASES = 200;

  private static final String NO_BREAK_SPACE = "\u00A0";
  private static final String RETYPE_SPACES =
      "YAML does not take a no-break space, as in text from a web page, for a space. Type it again, or quote the value.";

  private final Node node;
  private final SourceLine place;

  private Yaml(Node node, SourceLine place) {
    this.node = node;
    this.place = place;
  }

  /** Hands over each document that is not empty, up to the first that is malformed. */
  public static void read(String file, byte[] content, Consumer<Yaml> documents) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MOST_BYTES);
    options.setNestingDepthLimit(MOST_DEPTH);
    options.setMaxAliasesForCollections(MOST_ALIASES);

    StreamReader text = new StreamReader(new UnicodeReader(new ByteArrayInputStream(content)));
    try {
      Composer composer = new Composer(new ParserImpl(text, options), new OnlyNulls(), options);
      while (composer.checkNode()) {
        Yaml document = at(composer.getNode(), file);
        if (!document.isNull()) {
          documents.accept(document);
        }
      }
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark();
      throw new SourceLine(file, (mark == null ? text.getLine() : mark.getLine()) + 1)
          .refuse(
              "This is not valid YAML: %s.%s The rest of the file was not read.",
              e.getProblem(),
              new String(content, StandardCharsets.UTF_8).contains(":" + NO_BREAK_SPACE)
                  ? " " + RETYPE_SPACES
                  : "");
    } catch (YAMLException e) {
      throw new SourceLine(file, text.getLine() + 1)
          .refuse(
              "This is not valid YAML: %s. The rest of the file was not read.",
              e.getCause() instanceof CharacterCodingException
                  ? "it is not UTF-8, so save it as that"
                  : e.getMessage());
    }
  }

  public static void checkSize(FileInfo file) {
    if (file.size() > MOST_BYTES) {
      throw new SourceLine(file.path(), 1)
          .refuse("The file is larger than %d MB. Split it.", MOST_BYTES >> 20);
    }
  }

  private static Yaml at(Node node, String file) {
    return new Yaml(node, new SourceLine(file, node.getStartMark().getLine() + 1));
  }

  /** For the value in a map, where its key is. */
  public SourceLine place() {
    return place;
  }

  public boolean isNull() {
    return node.getTag().equals(Tag.NULL);
  }

  public boolean isMap() {
    return node instanceof MappingNode;
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  public String text() {
    if (!(node instanceof ScalarNode scalar) || isNull()) {
      throw place.refuse("Expected one value, but found %s.", describe());
    }
    if (!node.getTag().equals(Tag.STR) && !node.getTag().startsWith(Tag.PREFIX)) {
      throw place.refuse("YAML reads %s as a tag. Put the value in quotes.", node.getTag());
    }
    // Such a line would be taken for a keyword, or for another field.
    if (scalar.isPlain()
        && (scalar.getValue().startsWith(NO_BREAK_SPACE)
            || scalar.getValue().contains(":" + NO_BREAK_SPACE))) {
      throw place.refuse("%s", RETYPE_SPACES);
    }
    return scalar.getValue();
  }

  /** One value as it is written, or a line such as {@code Note: a} that YAML took for a map. */
  public String prose() {
    if (node instanceof MappingNode map
        && map.getValue().size() == 1
        && map.getValue().get(0).getKeyNode() instanceof ScalarNode key
        && map.getValue().get(0).getValueNode() instanceof ScalarNode value) {
      return key.getValue() + ": " + value.getValue();
    }
    return node instanceof ScalarNode scalar && !isNull() ? scalar.getValue() : "";
  }

  public boolean truth() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes" -> true;
      case "false", "no" -> false;
      default -> throw place.refuse("Expected true or false, but found '%s'.", text());
    };
  }

  /** A list's items, or anything else as the only item. */
  public List<Yaml> items() {
    return node instanceof SequenceNode list
        ? list.getValue().stream().map(item -> at(item, place.file())).toList()
        : List.of(this);
  }

  public List<String> texts() {
    return items().stream().map(Yaml::text).toList();
  }

  /**
   * A map's own entries, and then those that it merges with {@code <<}. The library's merging never
   * ends for a map that merges itself.
   */
  public Map<String, Yaml> entries() {
    Map<String, Yaml> entries = new LinkedHashMap<>();
    Set<Node> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Yaml> maps = new ArrayDeque<>(List.of(this));
    while (!maps.isEmpty()) {
      Yaml map = maps.pop();
      if (seen.add(map.node)) {
        Map<String, Yaml> own = map.writtenEntries();
        Yaml merged = own.remove("<<");
        own.forEach(entries::putIfAbsent);
        List<Yaml> next = merged == null ? List.of() : merged.items();
        for (int i = next.size() - 1; i >= 0; i--) {
          maps.push(next.get(i));
        }
      }
    }
    return entries;
  }

  private Map<String, Yaml> writtenEntries() {
    if (!(node instanceof MappingNode map)) {
      throw place.refuse("Expected keys with values, but found %s.", describe());
    }
    Map<String, Yaml> entries = new LinkedHashMap<>();
    for (NodeTuple entry : map.getValue()) {
      Yaml key = at(entry.getKeyNode(), place.file());
      if (entries.put(key.text(), new Yaml(entry.getValueNode(), key.place)) != null) {
        throw key.place.refuse(
            "The key %s is given twice. Join the two, or rename one.", key.text());
      }
    }
    return entries;
  }

  /** The value of a key, unless it is absent or null. */
  public Optional<Yaml> find(String key) {
    return Optional.ofNullable(entries().get(key)).filter(value -> !value.isNull());
  }

  public Yaml get(String key) {
    return find(key).orElseThrow(() -> place.refuse("The key %s is missing.", key));
  }

  /** The items of a key's value; none if it is absent. */
  public List<Yaml> items(String key) {
    return find(key).map(Yaml::items).orElse(List.of());
  }

  public List<String> texts(String key) {
    return find(key).map(Yaml::texts).orElse(List.of());
  }

  public Map<String, Yaml> entries(String key) {
    return find(key).map(Yaml::entries).orElse(Map.of());
  }

  /** Whether it is one value without quotes. */
  public boolean isBare() {
    return node instanceof ScalarNode scalar && scalar.isPlain();
  }

  /** A misspelt key would otherwise change the meaning unseen. */
  public void allowOnly(String... keys) {
    List<String> known = List.of(keys);
    entries()
        .forEach(
            (key, value) -> {
              if (!known.contains(key)) {
                throw value.place.refuse(
                    "The key %s is unknown here.%s The keys are %s.",
                    key, Spelling.suggest(key, known), String.join(", ", known));
              }
            });
  }

  private String describe() {
    return isNull() ? "nothing" : isMap() ? "a map" : isList() ? "a list" : "one value";
  }

  private static final class OnlyNulls extends Resolver {
    @Override
    protected void addImplicitResolvers() {

      addImplicitResolver(Tag.NULL, NULL, "~nN\0");
      addImplicitResolver(Tag.NULL, EMPTY, null);
    }
  }
}
