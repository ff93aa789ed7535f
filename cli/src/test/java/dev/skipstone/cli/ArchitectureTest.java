package dev.skipstone.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

/** Holds the modules to the shape that docs/contributing/architecture.md describes. */
class ArchitectureTest {
  private static final Path ROOT = Path.of("..");

  /** Each may use only those before it. */
  private static final List<String> CORE =
      List.of(
          "core",
          "arrow-io",
          "text",
          "expr",
          "functions",
          "planner",
          "scan",
          "engine",
          "layout",
          "sql",
          "cli");

  private static final String COMPILED = "not(scope) or scope = 'compile' or scope = 'provided'";
  private static final Pattern PACKAGE =
      Pattern.compile("\\b(dev\\.skipstone(?:\\.[a-z0-9]+)*)(?:;|\\.[A-Z])");

  @Test
  void aCoreModuleIsCompiledOnlyAgainstThoseBeforeIt() throws Exception {
    for (String module : CORE) {
      assertThat(usedBy(module, COMPILED))
          .as(module)
          .isSubsetOf(CORE.subList(0, CORE.indexOf(module)));
    }
    assertThat(usedBy("sql", COMPILED)).contains("layout");
  }

  @Test
  void onlyTheCommandLineShipsMoreThanDeltaAndS3() throws Exception {
    for (String module : CORE.subList(0, CORE.indexOf("cli"))) {
      assertThat(usedBy(module, "scope = 'runtime'")).as(module).isSubsetOf("delta", "s3");
    }
  }

  @Test
  void eachVendorsLibraryStaysInItsModule() throws Exception {
    assertThat(modulesThatMention("import io\\.delta\\.kernel")).containsExactly("formats/delta");
    assertThat(modulesThatMention("import software\\.amazon"))
        .containsExactlyInAnyOrder("stores/s3", "catalog");
    assertThat(modulesThatMention("import org\\.apache\\.calcite")).containsExactly("sql");
  }

  @Test
  void nothingThatShipsAsksForACollection() throws Exception {
    assertThat(modulesThatMention("\\.gc\\(\\)")).isEmpty();
  }

  @Test
  void noModuleOutgrowsItsJob() throws Exception {
    for (String module : modules()) {
      assertThat(sources(module).stream().mapToLong(source -> source.lines().count()).sum())
          .as(module)
          .isBetween(1L, 18_000L);
    }
  }

  @Test
  void packagesFormNoCycle() throws Exception {
    Map<String, Set<String>> uses = new TreeMap<>();
    for (String module : modules()) {
      for (String source : sources(module)) {
        // The first is the file's own.
        List<String> named = PACKAGE.matcher(source).results().map(name -> name.group(1)).toList();
        Set<String> used = uses.computeIfAbsent(named.get(0), own -> new TreeSet<>());
        used.addAll(named);
        used.remove(named.get(0));
      }
    }
    assertThat(uses).hasSizeGreaterThan(50);
    while (uses.values().removeIf(used -> Collections.disjoint(used, uses.keySet()))) {
      // Packages that use none of those left are in no cycle.
    }
    assertThat(uses.keySet()).as("packages in a cycle, or above one").isEmpty();
  }

  @Test
  void nothingThatShipsUsesHadoop() throws Exception {
    assertThat(modulesThatMention("import org\\.apache\\.hadoop")).isEmpty();
    assertThat(getClass().getResource("/org/apache/hadoop/conf/Configuration.class")).isNull();
  }

  private static List<String> modules() throws Exception {
    return Stream.concat(texts(ROOT, "/project/modules/module").stream(), Stream.of("spark"))
        .toList();
  }

  private static List<String> usedBy(String module, String scopeTest) throws Exception {
    return texts(
            ROOT.resolve(module),
            "/project/dependencies/dependency[groupId = 'dev.skipstone']["
                + scopeTest
                + "]/artifactId")
        .stream()
        .map(artifact -> artifact.substring("skipstone-".length()))
        .toList();
  }

  private static List<String> texts(Path project, String xpath) throws Exception {
    var pom =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(project.resolve("pom.xml").toFile());
    var nodes =
        (NodeList)
            XPathFactory.newDefaultInstance()
                .newXPath()
                .evaluate(xpath, pom, XPathConstants.NODESET);
    return IntStream.range(0, nodes.getLength())
        .mapToObj(i -> nodes.item(i).getTextContent())
        .toList();
  }

  /** Of those that the command line ships. */
  private static List<String> modulesThatMention(String regex) throws Exception {
    List<String> found = new ArrayList<>();
    for (String module : modules()) {
      if (!List.of("bench", "spark").contains(module)
          && sources(module).stream().anyMatch(Pattern.compile(regex).asPredicate())) {
        found.add(module);
      }
    }
    return found;
  }

  private static List<String> sources(String module) throws IOException {
    List<String> sources = new ArrayList<>();
    try (Stream<Path> files = Files.walk(ROOT.resolve(module).resolve("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        sources.add(Files.readString(file));
      }
    }
    return sources;
  }
}
