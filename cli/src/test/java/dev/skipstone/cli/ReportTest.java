package dev.skipstone.cli;

import static dev.skipstone.cli.Hunts.failure;
import static dev.skipstone.cli.Hunts.launch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The page of {@code hunt --report}; in a browser, if SKIPSTONE_CHROMIUM is the path of one. */
class ReportTest {
  private static final String CHROMIUM = System.getenv().getOrDefault("SKIPSTONE_CHROMIUM", "");

  /** Shows the report in a frame of the same origin, and writes down what a script finds there. */
  private static final String DRIVER =
      """
      <!doctype html><meta charset='utf-8'><link rel='icon' href='data:,'><output></output>
      <iframe src='report.html'></iframe><script>
      onload = () => {
        const page = frames[0].document, found = [];
        const all = query => Array.from(page.querySelectorAll(query));
        const shown = () => all('#events tbody tr').filter(row => row.offsetHeight > 0).length;
        const set = (id, value, event) => {
          page.getElementById(id).value = value;
          page.getElementById(id).dispatchEvent(new Event(event));
        };
        %s
        document.querySelector('output').textContent = found.join(' ');
      };
      </script>""";

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private Hunts hunts;
  private HttpServer server;
  private String origin;

  @BeforeEach
  void serve(@TempDir Path directory) throws IOException {
    hunts = new Hunts(directory);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    origin = "http://127.0.0.1:" + server.getAddress().getPort();
    server.createContext(
        "/",
        exchange -> {
          String path = exchange.getRequestURI().getPath();
          requests.add(path);
          boolean isPage = List.of("/driver.html", "/report.html").contains(path);
          exchange.getResponseHeaders().set("Content-Type", "text/html");
          exchange.sendResponseHeaders(isPage ? 200 : 404, 0);
          if (isPage) {
            Files.copy(hunts.path(path.substring(1)), exchange.getResponseBody());
          }
          exchange.close();
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private String report(String arguments) throws IOException {
    Hunts.Output output =
        hunts.hunt(
            "--rules @rules.yml --indicators @feed.txt --table events --report @report.html"
                + arguments);
    assertThat(output.status()).as(output.err()).isZero();
    return Files.readString(hunts.path("report.html"));
  }

  private String inBrowser(String script) throws IOException, InterruptedException {
    assumeTrue(!CHROMIUM.isEmpty(), "SKIPSTONE_CHROMIUM is not set");
    hunts.write("driver.html", DRIVER.formatted(script));
    List<String> command =
        new ArrayList<>(
            List.of(
                CHROMIUM,
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + hunts.path("profile"),
                "--dump-dom",
                origin + "/driver.html"));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--no-sandbox"); // It does not start as root otherwise.
    }
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(hunts.path("dom").toFile())
            .redirectError(hunts.path("errors").toFile())
            .start();
    try {
      assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      browser.descendants().forEach(ProcessHandle::destroyForcibly);
      browser.destroyForcibly();
    }
    assertThat(browser.exitValue()).as(Files.readString(hunts.path("errors"))).isZero();
    return Pattern.compile("<output>(.*?)</output>")
        .matcher(Files.readString(hunts.path("dom")))
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  /** Without its policy too, so that the escaping is known to hold by itself. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void hostileTextStaysTextAndLoadsNothing(boolean hasPolicy) throws Exception {
    String hostile =
        "'></pre></title></script><img src=%1$s/image onerror=top.ran=1><script>top.ran=1</script><link rel=stylesheet href=%1$s/style> %%s &lt;"
            .formatted(origin);
    hunts.write(
        "rules.yml",
        """
        {id: "%1$s", title: "%1$s", author: "%1$s", description: "%1$s", falsepositives: ["%1$s"], references: ["%2$s/link"],
         logsource: {product: windows, category: process_creation}, detection: {s: {CommandLine|contains: whoami}, condition: s}}
        ---
        {title: "%1$s", logsource: {product: "%1$s"}, detection: {s: {a: b}, condition: s}}
        """
            .formatted(hostile, origin));
    hunts.write("feed.txt", "evil.example\n<img/src=/feed>\n");
    hunts.land(
        launch(1, "whoami \\u202e" + hostile)
            .replace("ws-1", hostile)
            .replace("{", "{\"" + hostile + "\":\"evil.example\","));
    String page = report("");
    assertThat(page).doesNotContain("\u202e").contains("Content-Security-Policy");
    if (!hasPolicy) {
      hunts.write("report.html", page.replace("Content-Security-Policy", "none"));
    }
    assertThat(
            inBrowser(
                """
                const hostile = all('#hosts button')[0].dataset.filter;
                found.push(top.ran === undefined, all('img, link, a, iframe').length, all('script').length, hostile.length,
                  all('#events pre').filter(event => event.textContent.includes(hostile)).length);"""))
        .isEqualTo("true 0 1 " + hostile.length() + " 2");
    assertThat(requests).containsExactly("/driver.html", "/report.html");
  }

  @Test
  void eventsAreFilteredByTextByLevelAndByAClick() throws Exception {
    hunts.land(
        launch(0, "C:\\\\Temp\\\\whoami.exe"),
        launch(1, "whoami /all"),
        launch(2, "curl evil.example"),
        failure(3, "ann"),
        failure(4, "ann"),
        failure(5, "ann"));
    report("");
    assertThat(
            inBrowser(
                """
                found.push(shown(), all('svg rect').length);
                for (const text of ['WHOAMI', 'whoami ws-1', 'c:\\\\temp', 'absent', '']) {
                  set('filter', text, 'input');
                  found.push(shown());
                }
                set('level', 'medium', 'change');
                found.push(shown());
                all('#rules button')[0].click();
                found.push(shown(), page.getElementById('shown').textContent);"""))
        .isEqualTo("4 4 2 1 1 0 4 1 2 2");
  }

  @Test
  void withoutMatchesItSaysWhatWasNotCovered() throws IOException {
    hunts.write("feed.txt", "evil.example\n???\n");
    hunts.land(launch(1, "dir"));
    assertThat(report(" --since 36500d --level low"))
        .contains(
            "<dt>matches</dt><dd>0</dd>",
            "Events before 36500d ago were left out",
            "below the level low",
            "feed.txt:2",
            "Guessing")
        .doesNotContain("<svg");
  }

  @Test
  void anEventHasALineForEachValue() throws IOException {
    hunts.land(launch(1, "whoami\\nUser: root").replace("{", "{\"a\":{\"b\":[7],\"c\":null},"));
    assertThat(report(""))
        .contains("\nCommandLine: whoami\n    User: root\nComputer: ws-1\n", "\na.b[0]: 7</pre>");
  }

  @Test
  void withAlertsItHoldsThoseOfEarlierRuns() throws IOException {
    hunts.land(launch(1, "whoami"));
    hunts.raise();
    hunts.land(launch(2, "whoami"));
    assertThat(report(" --alerts @alerts")).contains("<dt>matches</dt><dd>2</dd>", "ws-1", "ws-2");
  }
}
