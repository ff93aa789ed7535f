package dev.skipstone.bench;

import dev.skipstone.bench.suite.QueryBenchmark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.help.HelpFormatter;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the benchmarks, and prints a Markdown table for each. */
public final class Main {
  private static final Options OPTIONS =
      new Options()
          .addOption(
              null,
              "quick",
              false,
              "Measure briefly, in one JVM. With no NAME, run only the core suite.")
          .addOption(
              Option.builder()
                  .longOpt("set")
                  .hasArg()
                  .argName("NAME=VALUE,...")
                  .desc(
                      "Set a parameter, such as rows=14000000, files=1000,10000 or tables=DIRECTORY.")
                  .get())
          .addOption(
              Option.builder()
                  .longOpt("chart")
                  .hasArg()
                  .argName("FILE")
                  .desc("Draw QueryBenchmark's figures as SVG.")
                  .get())
          .addOption(null, "verbose", false, "Show JMH's own output.")
          .addOption("h", "help", false, "Show this, and the benchmarks' names.");

  private Main() {}

  public static void main(String[] arguments) throws IOException, RunnerException {
    try {
      run(new DefaultParser().parse(OPTIONS, arguments));
    } catch (ParseException e) {
      System.err.println("Error: " + e.getMessage() + ". See bench/run --help.");
      System.exit(2);
    }
  }

  private static void run(CommandLine line) throws IOException, ParseException, RunnerException {
    if (line.hasOption("help")) {
      HelpFormatter.builder()
          .setShowSince(false)
          .get()
          .printHelp(
              "bench/run [OPTION...] [NAME...]",
              "A NAME is any part of a benchmark's name.",
              OPTIONS,
              "",
              false);
      benchmarksNamed("").forEach(name -> System.out.println("  " + name));
      return;
    }
    Set<String> chosen = choose(line);
    if (line.hasOption("chart") && !chosen.contains(QueryBenchmark.class.getName())) {
      throw new ParseException("The chart needs QueryBenchmark among the names");
    }
    for (String benchmark : chosen) {
      System.err.println("Running " + benchmark);
      Figures figures = Figures.of(new Runner(options(benchmark, line).build()).run());
      System.out.println(figures.toMarkdown());
      if (line.hasOption("chart") && benchmark.equals(QueryBenchmark.class.getName())) {
        Files.writeString(Path.of(line.getOptionValue("chart")), SpeedChart.draw(figures));
      }
    }
  }

  private static Set<String> choose(CommandLine line) throws ParseException {
    if (line.getArgList().isEmpty()) {
      return benchmarksNamed(line.hasOption("quick") ? QueryBenchmark.class.getPackageName() : "");
    }
    Set<String> chosen = new LinkedHashSet<>();
    for (String name : line.getArgList()) {
      Set<String> found = benchmarksNamed(name);
      if (found.isEmpty()) {
        throw new ParseException("No benchmark has '" + name + "' in its name");
      }
      chosen.addAll(found);
    }
    return chosen;
  }

  /** The classes whose full names contain the text, in any case. */
  static Set<String> benchmarksNamed(String text) {
    return BenchmarkList.defaultList()
        .getAll(OutputFormatFactory.createFormatInstance(System.err, VerboseMode.SILENT), List.of())
        .stream()
        .map(BenchmarkListEntry::getUserClassQName)
        .filter(name -> name.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT)))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static ChainedOptionsBuilder options(String benchmark, CommandLine line)
      throws ParseException {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(benchmark + "."))
            .shouldFailOnError(true)
            .verbosity(line.hasOption("verbose") ? VerboseMode.NORMAL : VerboseMode.SILENT)
            .forks(line.hasOption("quick") ? 0 : 1);
    if (line.hasOption("quick")) {
      options
          .warmupIterations(1)
          .warmupTime(TimeValue.milliseconds(600))
          .measurementIterations(3)
          .measurementTime(TimeValue.milliseconds(120));
    }
    for (String setting : Objects.requireNonNullElse(line.getOptionValues("set"), new String[0])) {
      String[] parts = setting.split("=", 2);
      if (parts.length < 2) {
        throw new ParseException("--set takes NAME=VALUE, but was given '" + setting + "'");
      }
      options.param(parts[0], parts[1].split(","));
    }
    return options;
  }
}
