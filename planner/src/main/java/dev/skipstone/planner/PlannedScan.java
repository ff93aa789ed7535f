package dev.skipstone.planner;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.expr.function.Functions;
import dev.skipstone.io.settings.SkippingStage;
import dev.skipstone.planner.catalog.NarrowableSnapshot;
import dev.skipstone.planner.filter.PartitionExpressions;
import dev.skipstone.planner.filter.PredicateBinder;
import dev.skipstone.planner.predicate.Match;
import dev.skipstone.planner.predicate.Predicate;
import dev.skipstone.planner.prune.Amount;
import dev.skipstone.planner.prune.FileSelection;
import dev.skipstone.planner.prune.Funnel;
import dev.skipstone.planner.prune.ScanPlan;
import dev.skipstone.planner.table.FileIndex;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request after planning: its filter is bound, and the table's metadata and indexes have ruled
 * out what they can. No data file has been opened.
 */
public final class PlannedScan {
  private final ScanRequest request;
  private final Set<Predicate> keyTests = Collections.newSetFromMap(new IdentityHashMap<>());
  private final FileSelection selection;
  private final BitSet files;
  private final Funnel funnel = new Funnel();
  private final @Nullable FileSummaries summaries;
  private final long planningNanos;

  public PlannedScan(ScanRequest request, Context context) {
    long start = System.nanoTime();
    this.request = request;
    this.selection = byStatistics(request, bind(context), context);
    if (context.settings().skips(SkippingStage.INDEXES)) {
      selection.consultIndexes();
    }
    this.planningNanos = System.nanoTime() - start;
    this.files = selection.files();
    funnel.include(selection.funnel());
    if (request.table() instanceof NarrowableSnapshot table) {
      funnel.remove(SkippingStage.PARTITIONS, table.unlisted());
    }
    this.summaries = summarise(context);
  }

  /** Guesses how many rows pass the request's filter, from statistics alone. */
  public static long estimateRows(ScanRequest request, Context context) {
    Predicate filter = new PredicateBinder(request.paths(), context).bind(request.filter());
    return RowEstimate.of(request.table().files(), byStatistics(request, filter, context));
  }

  public ScanRequest request() {
    return request;
  }

  public FileSelection selection() {
    return selection;
  }

  /** The positions, in the table's {@link FileIndex}, of the files that are left to read. */
  public BitSet files() {
    return (BitSet) files.clone();
  }

  /** The tests that came from key filters. A reader may leave them to the operator above. */
  public Set<Predicate> keyTests() {
    return keyTests;
  }

  /** A row for each file that answered the request's summary: the keys, then the statistics. */
  public Batch summaries() {
    return summaries == null ? Batch.EMPTY : summaries.rows();
  }

  /** What planning removed. */
  public Funnel funnel() {
    return funnel;
  }

  /** The whole table's files and bytes, listed or not. */
  public Amount total() {
    FileIndex index = request.table().files();
    Amount listed = new Amount(index.count(), 0, 0, index.totalBytes());
    return request.table() instanceof NarrowableSnapshot table
        ? listed.plus(table.unlisted())
        : listed;
  }

  public long planningNanos() {
    return planningNanos;
  }

  /** The files to read, in a form that can be cut into pieces and sent to other processes. */
  public ScanPlan plan() {
    return plan(request.limit());
  }

  /** As {@link #plan()}, with only as many files as surely hold {@code limit} rows. */
  public ScanPlan plan(long limit) {
    BitSet enough = new BitSet();
    long rows = 0;
    for (int file = files.nextSetBit(0);
        file >= 0 && rows < limit;
        file = files.nextSetBit(file + 1)) {
      long live = request.table().files().liveRows(file);
      if (live > 0 && selection.match(file) == Match.ALL) {
        enough.set(file);
        rows += live;
      }
    }
    return new ScanPlan(
        request.outputPaths(),
        request.table().partitionColumns(),
        (rows < limit ? files : enough).stream().mapToObj(selection::plan).toList());
  }

  /** Key filters join the filter, and so prune at every stage just as literals would. */
  private Predicate bind(Context context) {
    Predicate predicate = new PredicateBinder(request.paths(), context).bind(request.filter());
    for (KeyFilter filter : request.keyFilters()) {
      Predicate test = new PredicateBinder(request.paths(), context).bind(filter.test());
      if (!(test instanceof Predicate.Opaque && Functions.canFail(filter.key()))) {
        keyTests.add(test);
        predicate = Predicate.and(List.of(predicate, test));
      }
    }
    return predicate;
  }

  private @Nullable FileSummaries summarise(Context context) {
    SummaryRequest summary = request.summary();
    if (summary == null) {
      return null;
    }
    FileSummaries answers = new FileSummaries(request, summary);
    if (context.settings().skips(SkippingStage.FILE_STATISTICS)) {
      removeAnswered(answers.collect(selection));
    }
    return answers;
  }

  /** Answers more of the request's summary from footers. Unlike planning, this opens files. */
  public void consultFooters(Context context) {
    if (summaries != null && context.settings().skips(SkippingStage.ROW_GROUPS)) {
      removeAnswered(new FooterSummaries(request, summaries).collect(selection, files, context));
    }
  }

  private void removeAnswered(BitSet answered) {
    files.andNot(answered);
    funnel.remove(Funnel.METADATA, FileSelection.amountOf(answered, request.table().files()));
  }

  private static FileSelection byStatistics(
      ScanRequest request, Predicate predicate, Context context) {
    return new FileSelection(
        request.table(), predicate, new PartitionExpressions(request.table(), context), context);
  }
}
