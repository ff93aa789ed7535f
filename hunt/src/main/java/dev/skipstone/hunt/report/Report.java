package dev.skipstone.hunt.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.skipstone.Result;
import dev.skipstone.ResultBatches;
import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.value.Timestamps;
import dev.skipstone.hunt.report.Findings.Alert;
import dev.skipstone.hunt.report.Findings.Cause;
import dev.skipstone.io.storage.OutputFile;
import dev.skipstone.io.storage.Storage;
import dev.skipstone.io.type.Field;
import dev.skipstone.sigma.plan.RuleSet.Status;
import dev.skipstone.sql.explain.Quantities;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * One page that holds all it needs. Its policy lets the browser load nothing, and run one script.
 */
public final class Report {
  private static final int MOST_CAUSES = 12;
  private static final int MOST_HOSTS = 12;

  private final Scope scope;
  private final Findings findings = new Findings();
  private final Html page = new Html();

  public Report(Scope scope) {
    this.scope = scope;
  }

  /** Takes the rows of a result in the shape of alerts, as they are read. */
  public void watch(Result alerts) {
    List<String> names = alerts.columns().stream().map(Field::name).toList();
    new ResultBatches(alerts).observe(batch -> findings.add(batch, names));
  }

  /** Replaces any file at the path, and returns that in full. */
  public String write(String path, Context context) {
    String script = resource("report.js");
    page.add(
        """
        <!doctype html><html lang='en'><meta charset='utf-8'>
        <meta http-equiv='Content-Security-Policy' content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-%s'">
        <meta name='viewport' content='width=device-width, initial-scale=1'><title>Hunt report</title><style>""",
        Base64.getEncoder().encodeToString(Hashing.sha256().hashString(script, UTF_8).asBytes()));
    page.addResource(resource("report.css"));
    page.add("</style><main>");
    addSummary(context.started());
    if (findings.count > 0) {
      page.add("<h2>Timeline</h2>");
      findings.timeline.writeTo(page);
      page.add("<div class='pair'>");
      addCauses();
      addHosts();
      page.add("</div>");
      addEvents();
    }
    addGaps();
    page.add("</main><script>");
    page.addResource(script);
    page.add("</script></html>");
    String location = Storage.of(context).normalize(path);
    try (OutputFile out = Storage.of(context).create(location, true)) {
      out.write(page.toString().getBytes(UTF_8));
      out.commit();
    }
    return location;
  }

  private static String resource(String name) {
    try {
      // A browser hashes a script with its line ends made uniform.
      return Resources.toString(Resources.getResource(Report.class, name), UTF_8)
          .replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void addSummary(Instant written) {
    page.add(
        "<h1>Hunt report</h1><p class='aside'>Written %s UTC by Skipstone, on ",
        Timeline.format(Timestamps.of(written)));
    page.add(
        "%s.</p><dl class='figures'>",
        String.join(
            ", ",
            scope.tables().stream()
                .map(
                    table ->
                        scope.mappings().containsKey(table)
                            ? table + " (" + scope.mappings().get(table) + ")"
                            : table)
                .toList()));
    long indicators = findings.byCause.keySet().stream().filter(Report::isIndicator).count();
    figure(Quantities.count(findings.count), "matches");
    figure(
        Quantities.count(findings.byHost.keySet().stream().filter(host -> !host.isEmpty()).count()),
        "hosts");
    if (!scope.mappings().isEmpty()) {
      figure(Quantities.count(findings.byCause.size() - indicators), "rules matched");
      long all =
          scope.count(Status.RUNS) + scope.count(Status.UNEVALUABLE) + scope.count(Status.INVALID);
      figure(
          Quantities.count(scope.couldMatch()) + " of " + Quantities.count(all),
          "rules could have matched");
    }
    if (scope.indicators() > 0) {
      figure(
          Quantities.count(indicators) + " of " + Quantities.count(scope.indicators()),
          "indicators matched");
    }
    page.add("</dl><p class='legend'>");
    for (int level = 0; level < Findings.LEVELS.size(); level++) {
      int each = level;
      long count = findings.byHost.values().stream().mapToLong(counts -> counts[each]).sum();
      if (count > 0) {
        page.add(
            "<span class='level %s'>%1$s %s</span> ",
            Findings.LEVELS.get(level), Quantities.count(count));
      }
    }
    page.add("</p>");
  }

  private static boolean isIndicator(Cause cause) {
    return Findings.LEVELS.get(cause.level()).equals("indicator");
  }

  private void figure(String value, String label) {
    page.add("<div><dt>%s</dt><dd>%s</dd></div>", label, value);
  }

  private void addCauses() {
    page.add("<section id='rules'><h2>Rules and indicators with most matches</h2><table>");
    findings.byCause.entrySet().stream()
        .sorted(
            Map.Entry.<Cause, Long>comparingByValue()
                .reversed()
                .thenComparing(each -> each.getKey().level())
                .thenComparing(each -> each.getKey().name()))
        .limit(MOST_CAUSES)
        .forEach(
            each -> {
              page.add("<tr><td class='number'>%s<td>", Quantities.count(each.getValue()));
              addLevel(each.getKey().level());
              page.add("<td><button data-filter='%s'>%1$s</button>", each.getKey().name());
              addCredit(each.getKey());
            });
    page.add("</table>");
    addRest(findings.byCause.size() - MOST_CAUSES);
  }

  /** The licence of the public rules asks that each match name the author. */
  private void addCredit(Cause cause) {
    if (!cause.author().isEmpty()) {
      page.add(" <span class='aside'>by %s</span>", cause.author());
    }
  }

  private void addLevel(int level) {
    page.add("<span class='level %s'>%1$s</span>", Findings.LEVELS.get(level));
  }

  private void addHosts() {
    page.add("<section id='hosts'><h2>Hosts with most matches</h2><table>");
    findings.byHost.entrySet().stream()
        .sorted(
            Comparator.comparingLong(
                    (Map.Entry<String, long[]> each) -> -LongStream.of(each.getValue()).sum())
                .thenComparing(Map.Entry::getKey))
        .limit(MOST_HOSTS)
        .forEach(
            each -> {
              long[] counts = each.getValue();
              page.add(
                  "<tr><td class='number'>%s<td>", Quantities.count(LongStream.of(counts).sum()));
              addLevel(
                  IntStream.range(0, counts.length)
                      .filter(level -> counts[level] > 0)
                      .findFirst()
                      .orElseThrow());
              if (each.getKey().isEmpty()) {
                page.add("<td class='aside'>none named");
              } else {
                page.add("<td><button data-filter='%s'>%1$s</button>", each.getKey());
              }
            });
    page.add("</table>");
    addRest(findings.byHost.size() - MOST_HOSTS);
  }

  private void addRest(int more) {
    page.add(
        "<p class='aside'>%s</p></section>",
        more > 0 ? "And " + Quantities.count(more) + " more." : "");
  }

  private void addEvents() {
    List<Alert> events = findings.events();
    page.add(
        """
        <h2>Events</h2><p class='filters'><input id='filter' type='search' placeholder='Filter by any text' aria-label='Filter by any text'>
        <select id='level' aria-label='Level'><option value=''>all levels""");
    events.stream()
        .map(alert -> Findings.LEVELS.get(alert.cause().level()))
        .distinct()
        .forEach(level -> page.add("<option>%s", level));
    page.add(
        "</select> <output id='shown'>%s</output> of %1$s shown.", Quantities.count(events.size()));
    if (events.size() < findings.count) {
      page.add(
          " <span class='aside'>The page holds the most severe of %s matches, and up to %s for each rule.</span>",
          Quantities.count(findings.count), Findings.MOST_OF_ONE);
    }
    page.add("</p><table id='events'><thead><tr><th>Time (UTC)<th>Level<th>Host<th>Match<tbody>");
    events.forEach(this::addEvent);
    page.add("</table>");
  }

  private void addEvent(Alert alert) {
    Cause cause = alert.cause();
    page.add(
        "<tr data-level='%s'><td class='time'>%s<td>",
        Findings.LEVELS.get(cause.level()),
        alert.time() == null ? "" : Timeline.format(alert.time()));
    addLevel(cause.level());
    page.add("<td>%s<td><details><summary>%s", alert.host(), cause.name());
    addCredit(cause);
    page.add(
        " <span class='aside'>%s</span></summary><pre>%s</pre><dl>",
        isIndicator(cause) ? "in " + alert.where() : alert.where(), alert.event());
    detail("Description", cause.description());
    detail("False positives", String.join("\n", cause.falsePositives()));
    detail("References", String.join("\n", cause.references()));
    detail(isIndicator(cause) ? "Kind" : "Rule", cause.id());
    detail("Table", alert.table());
    detail("Alert", alert.id());
    page.add("</dl></details>");
  }

  private void detail(String name, String text) {
    if (!text.isEmpty()) {
      page.add("<dt>%s<dd>%s", name, text);
    }
  }

  /** By reason, since hundreds of rules may share one. */
  private void addGaps() {
    Map<String, List<Scope.Gap>> byReason = new LinkedHashMap<>();
    scope
        .gaps()
        .forEach(
            gap ->
                byReason
                    .computeIfAbsent(gap.status() + ": " + gap.reason(), key -> new ArrayList<>())
                    .add(gap));
    page.add("<section id='gaps'><h2>What was not covered</h2>");
    scope.limits().forEach(limit -> page.add("<p>%s</p>", limit));
    if (byReason.isEmpty()) {
      page.add("<p>Every rule and indicator that was used could have matched.</p>");
    }
    byReason.entrySet().stream()
        .sorted(Comparator.comparingInt(each -> -each.getValue().size()))
        .forEach(
            each -> {
              page.add(
                  "<details><summary><b>%s</b> %s</summary><ul>",
                  Quantities.count(each.getValue().size()), each.getKey());
              each.getValue()
                  .forEach(
                      gap ->
                          page.add(
                              "<li>%s <span class='aside'>%s</span>", gap.title(), gap.place()));
              page.add("</ul></details>");
            });
    page.add("</section>");
  }
}
