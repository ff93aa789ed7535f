package dev.skipstone.expr.function.library;

import dev.skipstone.core.runtime.Context;
import dev.skipstone.core.vector.Batch;
import dev.skipstone.core.vector.Vector;
import dev.skipstone.expr.Expr;
import dev.skipstone.expr.eval.Evaluator;
import dev.skipstone.expr.function.Declarations;
import dev.skipstone.expr.function.FunctionLibrary;
import dev.skipstone.expr.function.library.json.JsonFunctions;
import dev.skipstone.expr.function.library.json.JsonWritingFunctions;
import dev.skipstone.expr.function.library.json.VariantFunctions;
import dev.skipstone.expr.function.library.nested.LambdaFunctions;
import dev.skipstone.expr.function.library.nested.ListFunctions;
import dev.skipstone.expr.function.library.nested.ListPickingFunctions;
import dev.skipstone.expr.function.library.nested.ListSearchFunctions;
import dev.skipstone.expr.function.library.nested.ListSummaryFunctions;
import dev.skipstone.expr.function.library.nested.MapFunctions;
import dev.skipstone.expr.function.library.nested.StructFunctions;
import dev.skipstone.expr.function.library.number.ArithmeticFunctions;
import dev.skipstone.expr.function.library.number.MathFunctions;
import dev.skipstone.expr.function.library.text.CharacterFunctions;
import dev.skipstone.expr.function.library.text.EncodingFunctions;
import dev.skipstone.expr.function.library.text.FormatFunctions;
import dev.skipstone.expr.function.library.text.JoiningFunctions;
import dev.skipstone.expr.function.library.text.NetworkFunctions;
import dev.skipstone.expr.function.library.text.PathFunctions;
import dev.skipstone.expr.function.library.text.PatternFunctions;
import dev.skipstone.expr.function.library.text.RegexFunctions;
import dev.skipstone.expr.function.library.text.SearchFunctions;
import dev.skipstone.expr.function.library.text.SimilarityFunctions;
import dev.skipstone.expr.function.library.text.StringFunctions;
import dev.skipstone.expr.function.library.time.CalendarFunctions;
import dev.skipstone.expr.function.library.time.DatePartFunctions;
import dev.skipstone.expr.function.library.time.EpochFunctions;
import dev.skipstone.expr.function.library.time.TimeFunctions;
import dev.skipstone.expr.function.library.time.TimeTextFunctions;
import java.util.List;

/** The built-in functions. A group's class is loaded only when the ones before it lack a name. */
public final class StandardLibrary implements FunctionLibrary {
  @Override
  public void declare(Declarations in) {
    for (Group group : Group.values()) {
      if (in.wantsMore()) {
        group.declare(in);
      }
    }
  }

  @Override
  public Vector evaluate(Expr constant, Context context) {
    return Evaluator.compile(constant, List.of(), context).evaluate(new Batch(List.of(), 1));
  }

  /** Those that queries use most come first. */
  private enum Group {
    LOGIC("Comparisons and logic"),
    ARITHMETIC("Arithmetic"),
    PATTERNS("Patterns"),
    STRINGS("Measuring and cutting strings"),
    DATE_PARTS("Parts of dates and times"),
    CALENDAR("Rounding, moving and measuring time"),
    TIMES("Making dates and times"),
    EPOCHS("Time since 1970"),
    MATH("Mathematics"),
    JOINING("Joining and padding strings"),
    REGEXES("Extracting by regular expression"),
    TIME_TEXT("Dates and times as text"),
    LISTS("Making lists"),
    LIST_PICKING("Picking from lists"),
    LIST_SEARCH("Searching and sorting lists"),
    LAMBDAS("Lambdas"),
    LIST_SUMMARIES("Summaries of lists"),
    STRUCTS("Structs"),
    MAPS("Maps"),
    JSON("Reading JSON"),
    JSON_WRITING("Making JSON"),
    VARIANTS("Variants"),
    SEARCH("Searching every field"),
    NETWORKS("Addresses and URLs"),
    ENCODINGS("Digests and encodings"),
    CHARACTERS("Characters"),
    FORMATS("Formatting"),
    LIKENESS("Likeness"),
    PATHS("Paths"),
    DIALECTS("From Spark and Athena");

    private final String title;

    Group(String title) {
      this.title = title;
    }

    void declare(Declarations in) {
      in.startGroup(title);
      switch (this) {
        case LOGIC -> LogicFunctions.declare(in);
        case ARITHMETIC -> ArithmeticFunctions.declare(in);
        case PATTERNS -> PatternFunctions.declare(in);
        case STRINGS -> StringFunctions.declare(in);
        case DATE_PARTS -> DatePartFunctions.declare(in);
        case CALENDAR -> CalendarFunctions.declare(in);
        case TIMES -> TimeFunctions.declare(in);
        case EPOCHS -> EpochFunctions.declare(in);
        case MATH -> MathFunctions.declare(in);
        case JOINING -> JoiningFunctions.declare(in);
        case REGEXES -> RegexFunctions.declare(in);
        case TIME_TEXT -> TimeTextFunctions.declare(in);
        case LISTS -> ListFunctions.declare(in);
        case LIST_PICKING -> ListPickingFunctions.declare(in);
        case LIST_SEARCH -> ListSearchFunctions.declare(in);
        case LAMBDAS -> LambdaFunctions.declare(in);
        case LIST_SUMMARIES -> ListSummaryFunctions.declare(in);
        case STRUCTS -> StructFunctions.declare(in);
        case MAPS -> MapFunctions.declare(in);
        case JSON -> JsonFunctions.declare(in);
        case VARIANTS -> VariantFunctions.declare(in);
        case JSON_WRITING -> JsonWritingFunctions.declare(in);
        case SEARCH -> SearchFunctions.declare(in);
        case NETWORKS -> NetworkFunctions.declare(in);
        case ENCODINGS -> EncodingFunctions.declare(in);
        case CHARACTERS -> CharacterFunctions.declare(in);
        case FORMATS -> FormatFunctions.declare(in);
        case LIKENESS -> SimilarityFunctions.declare(in);
        case PATHS -> PathFunctions.declare(in);
        case DIALECTS -> DialectFunctions.declare(in);
      }
    }
  }
}
