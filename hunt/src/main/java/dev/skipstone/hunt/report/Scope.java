package dev.skipstone.hunt.report;

import dev.skipstone.hunt.indicator.Feed;
import dev.skipstone.sigma.plan.RuleSet.Fate;
import dev.skipstone.sigma.plan.RuleSet.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a hunt looked for and where, and what it did not cover. */
public final class Scope {
  private final Map<String, String> mappings = new LinkedHashMap<>();
  private final List<String> tables = new ArrayList<>();
  private final List<String> limits = new ArrayList<>();
  private final List<Gap> otherGaps = new ArrayList<>();

  /** The best that became of each document in any table, by its position among the rules. */
  private final List<Fate> fates = new ArrayList<>();

  private int indicators;

  /** Something that was not looked at, or not looked for. */
  public record Gap(String place, String title, String status, String reason) {
    @Override
    public String toString() {
      return place + ": " + status + ": " + reason;
    }
  }

  public void addTable(String label) {
    tables.add(label);
  }

  /** A table in which the rules, or all of the hunt, could not run. */
  public void addSkipped(String label, String reason) {
    otherGaps.add(new Gap(label, "", "table left out", reason));
  }

  /** What an option leaves out. The user knows, but a reader of the report does not. */
  public void addLimit(String sentence) {
    limits.add(sentence);
  }

  List<String> limits() {
    return limits;
  }

  public void addRules(String table, String mapping, List<Fate> inTable) {
    mappings.put(table, mapping);
    for (int i = 0; i < inTable.size(); i++) {
      if (i == fates.size()) {
        fates.add(inTable.get(i));
      } else if (worthOf(inTable.get(i)) > worthOf(fates.get(i))) {
        fates.set(i, inTable.get(i));
      }
    }
  }

  private static int worthOf(Fate fate) {
    return fate.couldMatch() ? 2 : fate.reason() == null || fate.status() == Status.RUNS ? 1 : 0;
  }

  public void addFeed(Feed feed) {
    indicators = feed.indicators().size();
    feed.problems()
        .forEach(line -> otherGaps.add(new Gap(line.place(), "", "not looked for", line.reason())));
  }

  public List<String> tables() {
    return tables;
  }

  /** The mapping of each table in which rules ran. */
  public Map<String, String> mappings() {
    return mappings;
  }

  public int indicators() {
    return indicators;
  }

  public long count(Status status) {
    return fates.stream().filter(fate -> fate.status() == status).count();
  }

  public long couldMatch() {
    return fates.stream().filter(Fate::couldMatch).count();
  }

  public List<Gap> gaps() {
    List<Gap> gaps = new ArrayList<>(otherGaps);
    for (Fate fate : fates) {
      if (fate.reason() != null) {
        gaps.add(
            new Gap(
                fate.place().file() + ":" + fate.place().line(),
                Objects.requireNonNullElse(fate.header().title(), fate.header().id()),
                fate.status() == Status.RUNS ? "could not match" : fate.status().toString(),
                fate.reason()));
      }
    }
    return gaps;
  }
}
