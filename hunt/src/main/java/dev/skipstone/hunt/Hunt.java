package dev.skipstone.hunt;

import dev.skipstone.Internals;
import dev.skipstone.spi.Command;
import dev.skipstone.spi.Shell;
import dev.skipstone.spi.Usage;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.ParseException;

/** {@code skipstone hunt}. Matches go to the output, and all else to the error stream. */
public final class Hunt implements Command {
  @Override
  public String name() {
    return "hunt";
  }

  @Override
  public String summary() {
    return "Run Sigma rules and indicators over tables";
  }

  @Override
  public Usage usage() {
    return new Usage(
            "hunt --rules PATH | --indicators FILE --table TABLE | --all-tables [OPTION...]")
        .option("--rules PATH", "A rule file, or a directory of them; may be repeated")
        .option("--indicators FILE", "A list, CSV, STIX or MISP file; may be repeated")
        .option("--table TABLE", "The name or path of a table of events; may be repeated")
        .option("--all-tables", "Every table and view that has a name")
        .option("--mapping MAPPING", "auto (the default), a built-in one, or a YAML file")
        .option("--level LEVEL", "Only rules of this level or above, such as high")
        .option("--since TIME", "Only events from this timestamp, or this long ago, such as 7d")
        .option("--until TIME", "Only events before this")
        .option("--time-column COLUMN", "The events' time, if the mapping does not find it")
        .option("--time-unit UNIT", "s, ms, us or ns, for a time that is a number")
        .option("--columns PATH,...", "Show these fields of an event, and not all of it")
        .option("--format FORMAT", "Print matches as table, vertical, csv or jsonl")
        .option("--alerts TABLE", "Append new matches to this Delta table, each once")
        .option("--follow", "With --alerts: go on as commits arrive")
        .option("--report FILE", "Write the hunt as one HTML page")
        .option("--show-sql", "Print each rule's SQL, and run nothing");
  }

  @Override
  public int run(CommandLine line, Shell shell) throws ParseException {
    HuntLine asked = new HuntLine(line);
    if (asked.has("format")) {
      shell.useFormat(asked.get("format"));
    }
    return Internals.explained(() -> new HuntRun(asked, shell).run());
  }
}
